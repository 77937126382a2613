import { mirFile, runningPass, runPasses } from '../support/mir';

const X86 = { mtriple: 'x86_64-linux-gnu' };
const HEXAGON = { mtriple: 'hexagon-unknown-elf' };
const RETURN = 'PS_jmpret $r31, implicit-def dead $pc';

/** Whether `--check` accepts an edit of a function's one block. */
async function accepts(target, liveIns, lines, edit) {
  const { plugins } = runningPass({
    name: 'edit',
    stages: { framed: '' },
    run: (fn) => edit(fn.entry.instrs, fn),
  });
  const text = mirFile(['bb.0:', `liveins: ${liveIns}`, ...lines].join('\n  '), {
    header: 'frameInfo:\n  isCalleeSavedInfoValid: true',
  });
  return runPasses('edit', text, { ...target, plugins, check: true }).then(
    ({ report }) => report.check.verdict === 'same',
    (error) => (error.message.includes('changed what') ? false : Promise.reject(error)),
  );
}

const renaming = (names) => (instrs, fn) => {
  for (const operand of instrs.flatMap((instr) => instr.registerOperands))
    if (operand.reg.name in names) operand.setRegister(fn.target.tables.register(names[operand.reg.name]));
};

test('a result may take the register that an implicit use keeps alive', async () => {
  const lines = [
    '$r9d = MOVZX32rr8 $r11b, implicit $r11d, implicit-def $r9',
    'MOV64mr $rdi, 1, $noreg, 0, $noreg, $r9 :: (store (s64))',
    'RET64',
  ];
  expect(await accepts(X86, '$r11d, $rdi', lines, renaming({ r9d: 'r11d', r9: 'r11' }))).toBe(true);
});

test.each([
  ['', true],
  [', implicit $ecx', false],
])("the rest of a narrow write's register counts only if it is read: '%s'", async (use, isAccepted) => {
  const lines = [
    `$cl = MOV8ri 1${use}, implicit-def $ecx`,
    'MOV32mr $rdi, 1, $noreg, 0, $noreg, $ecx :: (store (s32))',
    'RET64',
  ];
  expect(await accepts(X86, '$ecx, $edx, $rdi', lines, renaming({ cl: 'dl', ecx: 'edx' }))).toBe(isAccepted);
});

test.each([
  ['', true],
  [', implicit $r2', false],
])("a predicated write's old value counts only if it is read: '%s'", async (use, isAccepted) => {
  const lines = [`$r2 = A2_tfrt $p0, $r1${use}`, 'S2_storeri_io $r0, 0, $r2 :: (store (s32))', RETURN];
  expect(await accepts(HEXAGON, '$d0, $d1, $p0', lines, renaming({ r2: 'r3' }))).toBe(isAccepted);
});

test.each([
  [4, true],
  [2, false],
])("Hexagon's stores swap only if their offsets keep them apart: %i", async (offset, isAccepted) => {
  const lines = [
    'S2_storeri_io $r0, 0, $r1 :: (store (s32))',
    `S2_pstorerht_io $p0, $r0, ${offset}, $r2 :: (store (s16))`,
    RETURN,
  ];
  const swap = ([first, second], fn) => fn.entry.insert(second, first);
  expect(await accepts(HEXAGON, '$d0, $d1, $p0', lines, swap)).toBe(isAccepted);
});
