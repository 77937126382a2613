import { DEBUG_IR, debugValue, runOnBlocks } from '../support/allocated';
import { answering } from '../support/mir';

const PASS = 'machine-cp';
const X86_INPUTS = 'liveins: $rdi, $rsi, $rbx';
const CALL = 'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp';
const AARCH64 = { mtriple: 'aarch64-linux-gnu' };
const RISCV = { mtriple: 'riscv64-linux-gnu' };
const options = (values) => ({ options: { [PASS]: values } });

const propagate = async (block, config?, inputs = X86_INPUTS) =>
  (await runOnBlocks(PASS, [`${inputs}; ${block}`], config)).code[0];

describe('forward', () => {
  test('a use reads the source, which loses its kill flag, and the copy goes', async () => {
    expect(await propagate('~rax = COPY killed $rdi; $rcx = MOV64rr killed ~rax; RET 0, $rcx')).toBe(
      '$rcx = MOV64rr $rdi; RET 0, $rcx',
    );
  });

  test.each([
    ['is not renamable', '$rax = COPY $rdi; $rcx = MOV64rr $rax; RET 0, $rcx'],
    ['is tied', '~rax = COPY $rdi; ~rax = NOT64r ~rax; RET 0, $rax'],
    ['is also implicit', '~rax = COPY $rdi; $rcx = MOV64rr ~rax, implicit $eax; RET 0, $rcx'],
    ['needs another class', '~xmm0 = COPY $rdi; $xmm1 = MOVAPSrr ~xmm0; RET 0, $xmm1'],
    [
      'would read a reserved register',
      '$rsp = COPY $rdi; ~rax = COPY $rsp; $rcx = MOV64rr ~rax; RET 0, $rcx',
    ],
    [
      'follows a write to part of the source',
      '~rax = COPY $rdi; $dil = MOV8ri 1; $rcx = MOV64rr ~rax; RET 0, $rcx',
    ],
    [
      'follows a call that clobbers the source',
      `~r12 = COPY $rdi; ${CALL}; $rcx = MOV64rr ~r12; RET 0, $rcx`,
    ],
    ['could not be encoded', '~cl = COPY $bh; $sil = MOV8rr ~cl; RET 0, $sil'],
  ])('an operand stays if it %s', async (_, block) => {
    expect(await propagate(block)).toBe(block);
  });

  test("inline assembly takes the source only if it is in the constraint's class", async () => {
    const block = (classId) =>
      `~eax = COPY $edi; INLINEASM &"", 1, ${9 + ((classId + 1) << 16)}, ~eax; RET 0`;
    const outcomes = await Promise.all([0, 35].map((classId) => propagate(block(classId))));
    expect(outcomes.map((code) => code.includes('COPY'))).toEqual([true, false]);
  });

  test('a hard-wired zero is forwarded, and RISC-V then simplifies', async () => {
    const block =
      '~x5 = COPY $x0; $x10 = SUB $x11, ~x5; $x11 = AND $x11, ~x5; PseudoRET implicit $x10, implicit $x11';
    expect(await propagate(block, RISCV, 'liveins: $x11')).toBe(
      '$x10 = ADDI $x11, 0; $x11 = ADDI $x0, 0; PseudoRET implicit $x10, implicit $x11',
    );
  });
});

describe('redundant and dead copies', () => {
  test.each(['$rax = COPY $rdi', '$rdi = COPY $rax', '$edi = COPY $eax'])(
    '%s repeats a copy',
    async (copy) => {
      const kill = copy.endsWith('$rdi') ? '' : 'killed ';
      expect(await propagate(`$rax = COPY ${kill}$rdi; ${copy}; RET 0, $rax`)).toMatch(
        /^\$rax = COPY (killed )?\$rdi; RET 0, \$rax$/,
      );
    },
  );

  test.each([
    [
      'the low byte of the destination',
      '$rax = COPY $rbx; $al = MOV8ri 1; $rcx = MOV64rr $rax; $rax = COPY $rbx',
    ],
    [
      'the high byte of the destination',
      '$rax = COPY $rbx; $ah = MOV8ri 1; $rcx = MOV64rr $rax; $rax = COPY $rbx',
    ],
    ['part of the source', '$rax = COPY $rbx; $bh = MOV8ri 1; $rcx = MOV64rr $rbx; $rbx = COPY $rax'],
    ['part of its result', '$rax = COPY $rbx; $al = MOV8ri 1; $rcx = MOV64ri 0'],
  ])('a copy stays if %s was overwritten in between', async (_, lines) => {
    const block = `${lines}; RET 0, implicit $rax, implicit $rbx, implicit $rcx`;
    expect(await propagate(block)).toBe(block);
  });

  test('a copy stays if a call in between preserves only half of its register', async () => {
    const block =
      '$q8 = COPY $q9; BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp; $q8 = COPY $q9; RET_ReallyLR implicit $q8';
    expect(await propagate(block, AARCH64, 'liveins: $q9')).toBe(block);
  });

  test('copies go that are overwritten, clobbered or not live out', async () => {
    const { code } = await runOnBlocks(PASS, [
      `${X86_INPUTS}; $rax = COPY $rdi; ${CALL}; $r12 = COPY $rbx; $r12 = MOV64ri 1; $r13 = COPY $rbx; $r14 = COPY $rbx`,
      'liveins: $r12, $r14b; RET 0, implicit $r12, implicit $r14b',
    ]);
    expect(code[0]).toBe(`${CALL}; $r12 = MOV64ri 1; $r14 = COPY $rbx`);
  });

  test('a copy stays that only a landing pad reads', async () => {
    const { isChanged } = await runOnBlocks(PASS, [
      `successors: %bb.1, %bb.2; ${X86_INPUTS}; $r12 = COPY $rdi; ${CALL}; $r12 = MOV64ri 1`,
      'RET 0',
      '(landing-pad) liveins: $r12; RET 0, $r12',
    ]);
    expect(isChanged).toBe(false);
  });
});

describe('backward', () => {
  const STORE = (reg) => `MOV64mr $rdi, 1, $noreg, 0, $noreg, ${reg}`;

  test('the definition and the uses in between take the destination', async () => {
    expect(await propagate(`~rcx = MOV64ri 1; ${STORE('~rcx')}; $rax = COPY killed ~rcx; RET 0, $rax`)).toBe(
      `$rax = MOV64ri 1; ${STORE('$rax')}; RET 0, $rax`,
    );
  });

  test.each([
    ['reads the destination', STORE('$rsi')],
    ['needs the source where it is', STORE('$r12')],
    ['reads part of the source', '$eax = MOV32rr ~r12d'],
    ['clobbers the destination', CALL],
  ])('nothing changes if the code in between %s', async (_, between) => {
    const block = `~r12 = MOV64ri 1; ${between}; $rsi = COPY killed ~r12; RET 0, $rsi`;
    expect(await propagate(block)).toBe(block);
  });
});

describe("the target's own moves", () => {
  const MOVES = options({ useTargetMoves: true });

  test('count as copies only when asked', async () => {
    const block = '~x5 = ADDI $x11, 0; $x10 = SLLI ~x5, 1; PseudoRET implicit $x10';
    expect(await propagate(block, RISCV, 'liveins: $x11')).toBe(block);
    expect(await propagate(block, { ...RISCV, ...MOVES }, 'liveins: $x11')).toBe(
      '$x10 = SLLI $x11, 1; PseudoRET implicit $x10',
    );
  });

  test('stay if they clear the top of a register', async () => {
    const block = '$eax = MOV32rr $edi; $edi = MOV32rr $eax; RET 0, $rdi';
    expect(await propagate(block, MOVES)).toBe(block);
  });
});

describe('spill chains', () => {
  const chain = (middle) =>
    `~rax = COPY ~rbx; ~rbx = COPY ~rsi; ~rsi = COPY ~rdi; $rdi = MOV64ri 1; ${middle}; ~rdi = COPY ~rsi; ~rsi = COPY ~rbx; ~rbx = COPY ~rax; RET 0, implicit $rdi, implicit $rsi, implicit $rbx`;
  const countCopies = async (middle, config) =>
    (await propagate(chain(middle), config)).match(/COPY/g).length;

  test('keep their innermost and outermost pairs', async () => {
    expect(await propagate(chain('NOOP implicit $rdi'), options({ foldSpillChains: true }))).toMatch(
      /^~rax = COPY ~rbx; \$rbx = COPY ~rdi; \$rdi = MOV64ri 1; NOOP implicit \$rdi; ~rdi = COPY \$rbx; ~rbx = COPY ~rax; RET/,
    );
  });

  test('stay by default, and if a register in the middle is used', async () => {
    expect(await countCopies('NOOP implicit $rdi', {})).toBe(6);
    expect(await countCopies('NOOP implicit $sil', options({ foldSpillChains: true }))).toBe(6);
  });
});

describe('debug values', () => {
  test('use the source of a dead copy while it lasts, and do not keep the copy', async () => {
    const block = `$rax = COPY $rdi; ${debugValue('$eax')}; $rdi = MOV64ri 1; ${debugValue('$rax', 2)}; RET 0, $rdi`;
    expect(await propagate(block, { ir: DEBUG_IR })).toBe(
      `${debugValue('$edi')}; $rdi = MOV64ri 1; ${debugValue('$noreg', 2)}; RET 0, $rdi`,
    );
  });

  test("follow a definition to the copy's destination, whose old value is lost", async () => {
    const block = `~rcx = MOV64ri 1; ${debugValue('$ecx')}; ${debugValue('$rsi', 2)}; $rsi = COPY killed ~rcx; RET 0, $rsi`;
    expect(await propagate(block, { ir: DEBUG_IR })).toBe(
      `$rsi = MOV64ri 1; ${debugValue('$esi')}; ${debugValue('$noreg', 2)}; RET 0, $rsi`,
    );
  });
});

test.each([
  ['forward', '~rax = COPY $rdi; $rcx = MOV64rr ~rax; RET 0, $rcx'],
  ['backward', '~rcx = MOV64ri 1; $rax = COPY killed ~rcx; RET 0, $rax'],
  ['erase-redundant', '$rax = COPY $rdi; $rdi = COPY $rax; RET 0, $rdi'],
  ['erase-dead', '$rax = COPY $rdi; RET 0'],
])('a plugin can decline %s', async (decision, block) => {
  expect(await propagate(block)).not.toBe(block);
  expect(await propagate(block, { plugins: [answering(PASS, decision, () => false)] })).toBe(block);
});
