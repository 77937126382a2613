import { DEBUG_IR, debugValue, FRAMED, runOnBlocks } from '../support/allocated';
import { answering } from '../support/mir';

const PASS = 'share-code';
const LIVE = 'liveins: $x0, $x1, $x2, $x3';
const RETURN = 'RET_ReallyLR implicit $x0';
const CALL = 'BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, implicit $x0, implicit-def $x0';
const set = (reg, value) => `$${reg} = MOVi64imm ${value}`;
const load = (reg, offset = 0) => `$${reg} = LDRXui $x1, ${offset} :: (load (s64))`;
const store = (reg, base = 'x2') => `STRXui $${reg}, $${base}, 0 :: (store (s64))`;
/** Neither can be merged or hoisted. */
const [LEFT, RIGHT] = [1, 2].map((offset) => `STRXui $xzr, $x3, ${offset} :: (volatile store (s64))`);

async function run(blocks, { options = {}, ...config } = {}) {
  const result = await runOnBlocks(PASS, blocks, {
    mtriple: 'aarch64',
    header: FRAMED,
    check: true,
    options: { [PASS]: options },
    ...config,
  });
  const code = result.code.map((text) => text.replace(/killed |dead /g, ''));
  return { ...result, code, count: (part) => code.join().split(part).length - 1 };
}

const diamond = (left, right, config?, live = '$x0') =>
  run(
    [
      `${LIVE}; CBZX $x3, %bb.2`,
      `${LIVE}; ${left}; B %bb.3`,
      `${LIVE}; ${right}`,
      `liveins: ${live}; ${RETURN}`,
    ],
    config,
  );

describe('tails', () => {
  test('are merged in another order, and with other registers for what dies in them', async () => {
    const { code, liveIns } = await diamond(
      `${LEFT}; ${load('x8')}; ${store('x8')}; ${set('x0', 1)}`,
      `${RIGHT}; ${set('x0', 2)}; ${load('x9')}; ${store('x9')}`,
    );
    expect([code[1], code[2], code[4]]).toEqual([
      `${LEFT}; ${set('x0', 1)}; B %bb.4`,
      `${RIGHT}; ${set('x0', 2)}`,
      `${load('x9')}; ${store('x9')}`,
    ]);
    expect(liveIns[3]).toBe('$x0, $x1, $x2');
  });

  test.each([
    ['the values come from different registers', store('x0'), store('x1')],
    ['a later instruction needs the result', `${load('x0')}; ${store('x0', 'x1')}`, load('x0')],
    ['a store in between may overlap', `${load('x0')}; ${store('xzr')}`, load('x0')],
    ['a call comes after it', `${store('x1')}; ${CALL}`, store('x1')],
    ['the stack pointer moves after it', `${set('x0', 1)}; $sp = ADDXri $sp, 0, 0`, set('x0', 1)],
  ])('stay apart if %s', async (_, left, right) => {
    const options = { heads: false, speculationLimit: 0 };
    expect((await diamond(`${LEFT}; ${left}`, `${RIGHT}; ${right}`, { options })).isChanged).toBe(false);
  });

  test('keep their registers if the code after them reads one', async () => {
    const tail = (reg) => `${load(reg)}; ${store(reg)}`;
    const { isChanged } = await diamond(`${LEFT}; ${tail('x1')}`, `${RIGHT}; ${tail('x9')}`, {}, '$x0, $x1');
    expect(isChanged).toBe(false);
  });

  test('take a branch with them, whichever way round it is', async () => {
    const { count } = await run([
      `${LIVE}; CBZX $x3, %bb.2`,
      `${LIVE}; ${LEFT}; ${load('x8')}; CBZX $x8, %bb.4; B %bb.3`,
      `${LIVE}; ${RIGHT}; ${load('x9')}; CBNZX $x9, %bb.3; B %bb.4`,
      `${LIVE}; ${LEFT}; ${RETURN}`,
      `${LIVE}; ${RIGHT}; ${RETURN}`,
    ]);
    expect([count('LDRXui'), count('$x8') + count('$x9')]).toEqual([1, 2]);
  });

  test('that do not return are merged only if that pays for the jump', async () => {
    const stop = (code, line) => `successors:; ${LIVE}; ${line}; ${code}${CALL}`;
    const both = (code) => run([`${LIVE}; CBZX $x3, %bb.2`, stop(code, LEFT), stop(code, RIGHT)]);
    expect((await both('')).count('BL ')).toBe(2);
    expect((await both(`${load('x0')}; `)).count('BL ')).toBe(1);
  });

  test('leave behind no debug value that names their results', async () => {
    const tail = `${load('x0')}; ${debugValue('$x0')}`;
    const { code } = await diamond(`${LEFT}; ${tail}`, `${RIGHT}; ${tail}`, { ir: DEBUG_IR });
    expect(code[2]).toBe(`${RIGHT}; ${debugValue('$noreg')}`);
  });

  test('stay if a plugin says so', async () => {
    const plugins = [answering(PASS, 'merge-tail', () => false)];
    expect((await diamond(`${LEFT}; ${load('x0')}`, `${RIGHT}; ${load('x0')}`, { plugins })).isChanged).toBe(
      false,
    );
  });
});

describe('heads', () => {
  test('a load that both arms make is hoisted, and check can tell that it is safe', async () => {
    const { code, report } = await diamond(`${load('x0')}; ${LEFT}`, `${load('x0')}; ${RIGHT}`);
    expect(code[0]).toBe(`${load('x0')}; CBZX $x3, %bb.2`);
    expect(report.check).toEqual({ verdict: 'same' });
  });

  test('nothing is hoisted that overwrites what the branch tests', async () => {
    expect((await diamond(`${load('x3')}; ${LEFT}`, `${load('x3')}; ${RIGHT}`)).isChanged).toBe(false);
  });

  const chain = (head, last) =>
    run([
      `${LIVE}; CBZX $x3, %bb.3`,
      `liveins: ${last.includes('$x0') ? '$x0, ' : ''}$x1, $x2, $x3; CBZX $x2, %bb.4`,
      last,
      ...[LEFT, RIGHT].map((line) => `liveins: $x1, $x3; ${head}; ${store('x0', 'x1')}; ${line}; ${RETURN}`),
    ]);

  test('two arms of a chain of branches share an instruction that does the third no harm', async () => {
    const { code, liveIns } = await chain(set('x0', 5), 'RET_ReallyLR');
    expect([code[0], liveIns[1]]).toEqual([`${set('x0', 5)}; CBZX $x3, %bb.3`, '$x0, $x1, $x2, $x3']);
  });

  test.each([
    ['needs the register', set('x0', 5), `liveins: $x0; ${RETURN}`],
    ['might fault on the load', load('x0'), 'RET_ReallyLR'],
  ])('they do not if the third %s', async (_, head, last) => {
    expect((await chain(head, last)).isChanged).toBe(false);
  });
});

describe('speculation', () => {
  test('empties an arm, and so saves its jump', async () => {
    const { code } = await run([
      `${LIVE}; CBZX $x3, %bb.2`,
      `${set('x0', 1)}; B %bb.3`,
      `liveins: $x1; ${load('x0')}`,
      `liveins: $x0; ${RETURN}`,
    ]);
    expect(code).toEqual([`${set('x0', 1)}; CBNZX $x3, %bb.3`, load('x0'), RETURN]);
  });

  test('spares a register that the other arm reads', async () => {
    expect((await diamond(set('x0', 1), RIGHT)).isChanged).toBe(false);
  });

  test('puts what destroys the flags above the comparison', async () => {
    const zero = '$eax = MOV32r0 implicit-def dead $eflags';
    const blocks = (tested) => [
      `liveins: $eax, $rdi; TEST32rr $${tested}, $${tested}, implicit-def $eflags; JCC_1 %bb.2, 4, implicit $eflags`,
      `${zero}; JMP_1 %bb.3`,
      'liveins: $rdi; $eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32))',
      'liveins: $eax; RET 0, $eax',
    ];
    expect((await run(blocks('edi'), { mtriple: 'x86_64' })).code[0]).toMatch(/^\$eax = MOV32r0.*; TEST32rr/);
    expect((await run(blocks('eax'), { mtriple: 'x86_64' })).isChanged).toBe(false);
  });
});

test.each([
  ['cleanup', 1],
  ['catch ptr null', 2],
])('a pad that only goes where a cleanup goes, and is a %s, leaves %i', async (clause, pads) => {
  const pad = (name, purpose) => `${name}:\n %${name}.0 = landingpad { ptr, i32 }\n ${purpose}\n unreachable`;
  const ir = `define void @f() personality ptr null {\n unreachable\n${pad('a', 'cleanup')}\n${pad('b', clause)}\n}`;
  const label = (number) => `EH_LABEL <mcsymbol .L${number}>`;
  const invoke = (number) =>
    `successors: %bb.${number + 1}, %bb.${number + 3}; liveins: $x0; ${label(`s${number}`)}; ${CALL}; ${label(`e${number}`)}`;
  const { text } = await run(
    [
      invoke(0),
      invoke(1),
      `liveins: $x0; ${RETURN}`,
      `(%ir-block.a, landing-pad) liveins: $x0; ${label(3)}; B %bb.5`,
      `(%ir-block.b, landing-pad) liveins: $x0; ${label(4)}`,
      `successors:; liveins: $x0; ${CALL}`,
    ],
    { ir },
  );
  expect(text.match(/landing-pad/g)).toHaveLength(pads);
});
