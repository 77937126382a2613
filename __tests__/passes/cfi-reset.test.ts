import { FRAMED, linesOf, runOnBody } from '../support/bodies';

const PROLOGUE = `
  $x2 = frame-setup ADDI $x2, -16
  frame-setup CFI_INSTRUCTION def_cfa_offset 16
  frame-setup SD $x1, $x2, 8
  frame-setup CFI_INSTRUCTION offset $x1, -8`;
const EPILOGUE = `
  $x1 = frame-destroy LD $x2, 8
  frame-destroy CFI_INSTRUCTION restore $x1
  $x2 = frame-destroy ADDI $x2, 16
  frame-destroy CFI_INSTRUCTION def_cfa_offset 0`;
const RESET = `
  CFI_INSTRUCTION def_cfa $x2, 0
  CFI_INSTRUCTION restore $x1`;
const CALL = 'PseudoCALL &g, csr_ilp32_lp64, implicit-def dead $x1';

const run = (body, passes = ['cfi-reset'], config = {}) =>
  runOnBody(passes, body, {
    header: `${FRAMED}\ntracksRegLiveness: false`,
    mtriple: 'riscv64-linux-gnu',
    ...config,
  });

/** bb.2 has no frame. */
const around = (above, rest = 'PseudoRET') => `
  bb.0:
    BEQ $x10, $x0, %bb.2
  bb.1:
    ${above}
  bb.2:
    ${rest}`;

test('a block with no frame gets the first row again if one with a frame is above it', async () => {
  const { blocks, report } = await run(`
    bb.0:
      BEQ $x10, $x0, %bb.2
    bb.1:
      ${PROLOGUE}
      PseudoBR %bb.3
    bb.2:
      PseudoRET
    bb.3:
      ${CALL}
      ${EPILOGUE}
      PseudoRET`);
  expect(blocks[2]).toEqual([...linesOf(RESET), 'PseudoRET']);
  expect(report.statistics).toEqual({ NumResets: 1 });
});

test('so does a block that comes after an epilogue elsewhere', async () => {
  const { blocks, report } = await run(`
    bb.0:
      ${PROLOGUE}
      BEQ $x10, $x0, %bb.2
    bb.1:
      ${EPILOGUE}
      PseudoBR %bb.3
    bb.2:
      successors:
      ${CALL}
    bb.3:
      PseudoRET`);
  expect(blocks[3]).toEqual([...linesOf(RESET), 'PseudoRET']);
  expect(report.statistics).toEqual({ NumResets: 1 });
});

test('so does a block below an epilogue that leaves its last part to a routine', async () => {
  const { blocks } = await run(
    around(`
      ${PROLOGUE}
      $x2 = frame-destroy ADDI $x2, 16
      frame-destroy CFI_INSTRUCTION def_cfa_offset 16
      frame-destroy PseudoTAIL &__riscv_restore_1`),
  );
  expect(blocks[2]).toEqual([...linesOf(RESET), 'PseudoRET']);
});

test('on AArch64, only the first part of a split epilogue leaks its row', async () => {
  const body = `
    bb.0:
      CBZX $x0, %bb.2
    bb.1:
      $sp = frame-setup SUBXri $sp, 16, 0
      frame-setup CFI_INSTRUCTION def_cfa $w29, 16
      frame-setup CFI_INSTRUCTION offset $w30, -8
      frame-destroy CFI_INSTRUCTION def_cfa $wsp, 16
      B %bb.3
    bb.2:
      CBZX $x1, %bb.4
      B %bb.4
    bb.3:
      $sp = frame-destroy ADDXri $sp, 16, 0
      frame-destroy CFI_INSTRUCTION def_cfa_offset 0
      RET undef $lr
    bb.4:
      RET undef $lr`;
  const { blocks, report } = await run(body, ['cfi-reset'], { mtriple: 'aarch64' });
  expect(blocks[2].slice(0, 2)).toEqual(['CFI_INSTRUCTION def_cfa $sp, 0', 'CFI_INSTRUCTION restore $w30']);
  expect(report.statistics).toEqual({ NumResets: 1 });
});

test.each([
  ['an epilogue is above it', around(`${PROLOGUE}${EPILOGUE}\nPseudoRET`)],
  ['it has been reset', around(`${PROLOGUE}\nPseudoBR %bb.1`, `${RESET}\nPseudoRET`)],
  ['the function has no directives', around('$x2 = frame-setup ADDI $x2, -16\nPseudoBR %bb.1')],
])('nothing changes if %s', async (_, body) => {
  expect((await run(body)).changed).toBe(false);
});

test.each([
  [['fast-path', 'jump-removal'], 'riscv64', ['fast-path', 'jump-removal', 'cfi-reset']],
  [['compact-layout', 'cfi-reset'], 'riscv64', ['compact-layout', 'cfi-reset']],
  [['cfi-reset', 'share-code'], 'riscv64', ['cfi-reset', 'share-code', 'cfi-reset']],
  [['machine-cp'], 'riscv64', ['machine-cp']],
  [['jump-removal'], 'x86_64', ['jump-removal']],
])('%j on %s runs as %j', async (passes, mtriple, expected) => {
  const { functions } = await run('bb.0:\nsuccessors:', passes, { mtriple });
  expect(functions[0].passes.map(({ pass }) => pass)).toEqual(expected);
});

test('it need not be named to reset a row after jump-removal', async () => {
  const { blocks } = await run(around(`${PROLOGUE}\nPseudoBR %bb.1`), ['jump-removal']);
  expect(blocks[2]).toEqual([...linesOf(RESET), 'PseudoRET']);
});
