import { DEBUG_IR, debugValue, runOnBlocks } from '../support/allocated';
import { outlineOf, RISCV, X86 } from '../support/framed';
import { answering } from '../support/mir';

const PASS = 'fast-path';

async function run({ header, mtriple }, blocks, config = {}) {
  const result = await runOnBlocks(PASS, blocks, { header, mtriple, check: true, ...config });
  if (result.isChanged) expect(result.report.check).toEqual({ verdict: 'same' });
  return { ...result, outline: outlineOf(result.text) };
}

describe('on x86-64', () => {
  const { prologue, epilogue, call, fork } = X86;
  const entry = (work = '') =>
    `liveins: $rdi, $rsi, $rbx; ${prologue}; ~rbx = COPY $rdi; ${work}${fork('$rsi', 2)}`;
  const slow = `liveins: $rbx; ${call('refill')}`;
  const end = (work = '') =>
    `liveins: $rbx; ${work}$rax = MOV64rm ~rbx, 1, $noreg, 0, $noreg; ${epilogue}; RET 0, $rax`;

  test('a rare call gets the prologue, and the code after it is copied for the other path', async () => {
    const { outline, code, report } = await run(X86, [entry(), slow, end()]);
    expect(outline).toEqual([
      'TEST64rr JCC_1 JMP_1',
      'MOV64rm RET',
      'PUSH64r MOV64rr',
      'CALL64pcrel32',
      'MOV64rm POP64r RET',
    ]);
    expect(code[3]).toContain('MOV64rm killed ~rdi');
    expect(code[4]).toContain('offset $rbx, -16; $rbx = MOV64rr killed $rdi');
    expect(report.statistics).toEqual({ NumFastPaths: 1, NumBlocksCopied: 1, NumPrologues: 1 });
  });

  test("blocks with no frame list the caller's registers as live", async () => {
    const { liveIns } = await run(X86, [entry(), slow, end()]);
    for (const list of liveIns.slice(0, 3)) expect(list).toContain('$rbx');
  });

  test('each of two calls gets a prologue', async () => {
    const { outline } = await run(X86, [entry(), slow, `liveins: $rbx; ${fork('~rbx', 4)}`, slow, end()]);
    expect(outline.filter((block) => block.startsWith('PUSH64r'))).toHaveLength(2);
    expect(outline).toContain('MOV64rm RET');
  });

  test('a debug value follows its register, or becomes undefined, and changes no code', async () => {
    const work = `${debugValue('$rbx')}; ${debugValue('$rsp', 2)}; `;
    const { code, outline } = await run(X86, [entry(work), slow, end()], { ir: DEBUG_IR });
    expect(code[0]).toContain(`${debugValue('$rdi')}; ${debugValue('$noreg', 2)}`);
    const plain = await run(X86, [entry(), slow, end()]);
    expect(outline.map((block) => block.replaceAll('DBG_VALUE ', ''))).toEqual(plain.outline);
  });

  test('a copy that clears the top of a register stays a real move', async () => {
    const widening = entry().replace('~rbx = COPY $rdi', '~ebx = COPY $edi, implicit-def $rbx');
    const { code } = await run(X86, [widening, slow, end()]);
    expect(code[0]).toMatch(/~e(?!di|bx)\w+ = COPY killed \$edi/);
  });

  const crowd = ['rax', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r9', 'r10', 'r11'];
  test.each([
    ['the path uses the stack', [entry(), slow, end('$rcx = MOV64rm $rsp, 1, $noreg, 0, $noreg; ')]],
    ['an instruction needs a callee-saved register', [entry(), slow, end('NOOP implicit $rbx; ')]],
    [
      'the values outnumber the caller-saved registers',
      [
        entry(),
        slow,
        end(
          `${crowd.map((reg) => `~${reg} = MOV64ri 1; `).join('')}NOOP ${crowd.map((reg) => `implicit $${reg}`)}; `,
        ),
      ],
    ],
    [
      "the body reads the caller's value of a saved register",
      [entry().replace('killed ', '').replace('~rbx = COPY $rdi; ', ''), slow, end()],
    ],
    [
      'the prologue is in two pieces',
      [entry().replace('; frame-setup CFI', '; NOOP; frame-setup CFI'), slow, end()],
    ],
    ['every path calls', [entry(), slow, end(`${call('g')}; `)]],
  ])('nothing changes, whatever a plugin says, if %s', async (_, blocks) => {
    expect((await run(X86, blocks, { plugins: [answering(PASS, 'split', () => true)] })).isChanged).toBe(
      false,
    );
  });

  test('a prologue that changes the flags does not go where they are live', async () => {
    const adjust = (opcode, flag) => `$rsp = ${flag} ${opcode} $rsp, 16, implicit-def dead $eflags`;
    const blocks = (slowPath) => [
      entry().replace('; ~rbx', `; ${adjust('SUB64ri32', 'frame-setup')}; ~rbx`),
      slowPath,
      end().replace('$rbx = frame', `${adjust('ADD64ri32', 'frame-destroy')}; $rbx = frame`),
    ];
    expect((await run(X86, blocks(slow))).isChanged).toBe(true);
    const reading = slow.replace('; ', ', $eflags; $al = SETCCr 8, implicit $eflags; ');
    expect((await run(X86, blocks(reading))).isChanged).toBe(false);
  });

  test.each([
    ['a plugin says so', { plugins: [answering(PASS, 'split', () => false)] }],
    ['it would grow too much', { options: { [PASS]: { growthLimit: 0 } } }],
    ['the function is sanitized', { ir: 'define void @f() sanitize_address { ret void }' }],
  ])('nothing changes if %s', async (_, config) => {
    expect((await run(X86, [entry(), slow, end()], config)).isChanged).toBe(false);
  });
});

describe('on RISC-V, where llc describes one prologue', () => {
  const { prologue, epilogue, call } = RISCV;
  const start = `liveins: $x10, $x11, $x1, $x8; ${prologue}`;
  const end = `${epilogue}; PseudoRET`;

  test("an argument stays in its register above the guard, and the guard's value moves aside", async () => {
    const { code } = await run(RISCV, [
      `${start}; ~x8 = COPY $x10; ~x10 = LBU ~x10, 0; BEQ ~x10, $x0, %bb.2`,
      `liveins: $x8; ${call('work')}; SW $x0, ~x8, 0`,
      end,
    ]);
    expect(code[0]).toMatch(/^~x(1[1-7]) = LBU ~x10, 0; BEQ (killed )?~x\1, /);
    expect(code[4]).toMatch(/frame-setup SD .*; \$x8 = ADDI killed \$x10, 0$/);
  });

  const guards = (first, second) => [
    `${start}; BLT ~x10, $x0, %bb.3`,
    'liveins: $x10, $x11; BGE ~x10, ~x11, %bb.4',
    end,
    first,
    second,
  ];
  const failing = (name) => `successors:; ${call(name)}`;

  test('each call that never returns gets a prologue whose directives end with its block', async () => {
    const { code, outline } = await run(RISCV, guards(failing('low'), failing('high')));
    expect(outline.slice(0, 3)).toEqual(['BLT', 'BGE', 'PseudoRET']);
    for (const block of code.slice(3)) {
      expect(block).toMatch(
        /^CFI_INSTRUCTION remember_state; .*PseudoCALL.*; CFI_INSTRUCTION restore_state$/,
      );
      expect(block).toContain('; CFI_INSTRUCTION def_cfa_offset 16');
    }
  });

  test.each([
    ['llc could merge the two blocks', failing('fail'), failing('fail')],
    ['both calls return', `${call('low')}; PseudoBR %bb.2`, `${call('high')}; PseudoBR %bb.2`],
  ])('there are never two prologues if %s', async (_, first, second) => {
    expect((await run(RISCV, guards(first, second))).isChanged).toBe(false);
  });
});
