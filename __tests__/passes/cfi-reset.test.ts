import { runOnBlocks } from '../support/allocated';
import { RISCV } from '../support/framed';

const { header, mtriple, call } = RISCV;
const directives = (flag, ...texts) => texts.map((text) => `${flag}CFI_INSTRUCTION ${text}`).join('; ');
const SAVE = `liveins: $x1, $x8; ${RISCV.prologue}; ${directives('frame-setup ', 'offset $x1, -8', 'offset $x8, -16')}`;
const RESTORE = `${RISCV.epilogue}; ${directives('frame-destroy ', 'restore $x1', 'restore $x8', 'def_cfa_offset 0')}`;
const RESET = directives('', 'def_cfa $x2, 0', 'restore $x1', 'restore $x8');
const ENTRY = 'liveins: $x10, $x1, $x8; BEQ $x10, $x0, %bb.2';

const run = (blocks) => runOnBlocks('cfi-reset', blocks, { header, mtriple });

test('a block with no frame gets the first row again if one with a frame is above it', async () => {
  const { code, report } = await run([
    ENTRY,
    `${SAVE}; PseudoBR %bb.3`,
    'PseudoRET',
    `${call('g')}; ${RESTORE}; PseudoRET`,
  ]);
  expect(code[2]).toBe(`${RESET}; PseudoRET`);
  expect(report.statistics).toEqual({ NumResets: 1 });
});

test('so does a block that comes after an epilogue elsewhere', async () => {
  const { code } = await run([
    `${SAVE}; BEQ undef $x10, $x0, %bb.2`,
    `${RESTORE}; PseudoBR %bb.3`,
    `successors:; ${call('abort')}`,
    'PseudoRET',
  ]);
  expect(code.map((text) => text.includes(RESET))).toEqual([false, false, false, true]);
});

test('so does a block below an epilogue that leaves its last part to a routine', async () => {
  const partial = `$x2 = frame-destroy ADDI $x2, 16; ${directives('frame-destroy ', 'def_cfa_offset 16')}`;
  const { code } = await run([
    ENTRY,
    `${SAVE}; ${partial}; frame-destroy PseudoTAIL &__riscv_restore_1`,
    'PseudoRET',
  ]);
  expect(code[2]).toBe(`${RESET}; PseudoRET`);
});

test.each([
  ['an epilogue is above it', [ENTRY, `${SAVE}; ${RESTORE}; PseudoRET`, 'PseudoRET']],
  ['it has been reset', [ENTRY, `${SAVE}; PseudoBR %bb.1`, `${RESET}; PseudoRET`]],
  ['the function has no directives', [ENTRY, '$x2 = frame-setup ADDI $x2, -16; PseudoBR %bb.1', 'PseudoRET']],
])('nothing changes if %s', async (_, blocks) => {
  expect((await run(blocks)).isChanged).toBe(false);
});
