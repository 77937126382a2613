import { transform } from 'mirpipe';
import { bodyOf } from './support/allocated';
import { outlineOf, X86 } from './support/framed';
import { answering, blocksOf, mirFile } from './support/mir';
import { range, seeded } from './support/random';

async function speed(blocks, { header = '', ...config } = {}) {
  const settings = { presets: ['speed'], verify: true, check: true, ...config };
  const result = await transform(mirFile(bodyOf(blocks), { header }), settings);
  return { ...result, passes: result.functions[0].passes };
}

test('a chain of moves that duplication leaves becomes one move', async () => {
  const move = (to, from) => `$${to} = ORRXrs $xzr, $${from}, 0`;
  const end = `${move('x0', 'x2')}; RET undef $lr, implicit $x0`;
  const { text } = await speed(
    [
      'liveins: $x0, $x1, $x2; CBZX $x0, %bb.2',
      `liveins: $x1; ${move('x2', 'x1')}; B %bb.3`,
      'liveins: $x2; $x2 = ADDXri $x2, 1, 0',
      `liveins: $x2; ${end}`,
    ],
    { mtriple: 'aarch64', header: 'frameInfo: { isCalleeSavedInfoValid: true }' },
  );
  expect(blocksOf(text)[1].map((line) => line.replace('killed ', ''))).toEqual([
    move('x0', 'x1'),
    'RET undef $lr, implicit $x0',
  ]);
});

test("a local's store, the sum that it stores and the frame all leave the path that returns at once", async () => {
  const { text } = await speed(
    [
      `liveins: $rdi, $rsi, $rbx; ${X86.prologue}; ~rsi = ADD64ri32 ~rsi, 7, implicit-def dead $eflags;
        MOV64mr $rsp, 1, $noreg, -8, $noreg, ~rsi :: (store (s64) into %stack.0); ${X86.fork('$rdi', 2)}`,
      X86.call('trace'),
      `${X86.epilogue}; RET 0`,
    ],
    { header: `${X86.header}\nstack:\n  - { id: 0, size: 8 }` },
  );
  expect(outlineOf(text)).toEqual([
    'TEST64rr JCC_1',
    'PUSH64r ADD64ri32 MOV64mr CALL64pcrel32 POP64r RET',
    'RET',
  ]);
});

test('it leaves other targets alone', async () => {
  const blocks = ['tB %bb.2, 14, $noreg', 'tBX_RET 14, $noreg', 'tBX_RET 14, $noreg'];
  const { passes } = await speed(blocks, {
    mtriple: 'thumbv6m',
    header: 'frameInfo: { isCalleeSavedInfoValid: true }',
  });
  expect(passes.filter(({ changed }) => changed)).toEqual([]);
});

/** Any graph of blocks that compute in four registers, one of them callee-saved, and now and then call. */
function randomFunction(draw) {
  const regs = ['rax', 'rdi', 'rsi', 'rbx'];
  const reg = () => `~${regs[draw(4)]}`;
  const liveIns = `liveins: ${regs.map((name) => `$${name}`).join(', ')}`;
  const step = () => {
    const [first, second] = [reg(), reg()];
    if (draw(7) === 0)
      return `${X86.call('g')}, implicit $rdi, implicit-def $rax; ~rdi = COPY ~rbx; ~rsi = MOV64ri 3`;
    return [
      first === second ? 'NOOP' : `${first} = COPY ${second}`,
      `${first} = ADD64rr ${first}, ${second}, implicit-def dead $eflags`,
      `MOV64mr ${first}, 1, $noreg, 0, $noreg, ${second} :: (store (s64))`,
      `${first} = MOV64ri ${draw(9)}`,
    ][draw(4)];
  };
  const count = 3 + draw(6);
  const blocks = range(count).map((at) => {
    const target = 1 + draw(count);
    const ends = [
      `JMP_1 %bb.${at + 1 + draw(count - at)}`,
      ...(target === at + 1 ? [] : [X86.fork(reg(), target)]),
    ];
    const start = at === 0 ? [X86.prologue, '~rbx = COPY $rdi'] : [];
    return [liveIns, ...start, step(), step(), draw(3) === 0 ? ends[0] : ends.at(-1)].join('; ');
  });
  return [...blocks, `${liveIns}; ${X86.epilogue}; RET 0, $rax`];
}

test('random functions compute the same, whatever plugins answer', async () => {
  const changes = { 'fast-path': 0, 'jump-removal': 0 };
  for (let seed = 1; seed <= 120; seed++) {
    const draw = seeded(seed);
    const plugins = [
      { ...answering('fast-path', 'split', () => true), name: 'split' },
      answering('jump-removal', 'replace', () => draw(5) > 0),
    ];
    const { passes } = await speed(randomFunction(draw), { header: X86.header, plugins });
    for (const { pass, check } of passes.filter(({ changed }) => changed)) {
      expect({ seed, pass, check }).toEqual({ seed, pass, check: { verdict: 'same' } });
      changes[pass]++;
    }
  }
  expect(changes['fast-path']).toBeGreaterThan(40);
  expect(changes['jump-removal']).toBeGreaterThan(40);
});
