import { type Block, type BranchRules, blockOperand, type Instr, opposites, ordinaryBranches } from 'mirpipe';

const OPPOSITE_TESTS = opposites(
  ['', 'pt', 'new', 'newpt'].map((hint) => [`J2_jumpt${hint}`, `J2_jumpf${hint}`]),
);
const LOOP_END = /^ENDLOOP([01])$/;

const ordinary = ordinaryBranches({
  isJump: ({ opcode }) => opcode.name === 'J2_jump',
  isConditional: ({ opcode }) => OPPOSITE_TESTS.has(opcode.name) || LOOP_END.test(opcode.name),
  createJump: (target) => target.fn.createInstr('J2_jump', [blockOperand(target)]),
});

/** An `ENDLOOP` only marks the last packet. The hardware goes where the loop's set-up told it to. */
function followRedirect(branch: Instr, old: Block, replacement: Block): void {
  const [, level] = LOOP_END.exec(branch.opcode.name) ?? [];
  if (!level) return;
  const setUp = new RegExp(`^J2_loop${level}[ir]`);
  const above = new Set([branch.block]);
  for (const block of above) {
    const instr = block.instrs.findLast(({ opcode }) => setUp.test(opcode.name));
    const start = instr?.operands[0];
    if (!instr) for (const predecessor of block.predecessors) above.add(predecessor);
    else if (start?.kind === 'block' && start.value === old) instr.setOperand(0, blockOperand(replacement));
  }
}

function hasExceptionLabel(block: Block): boolean {
  for (let instr = block.first; instr; instr = instr.next) if (instr.opcode.name === 'EH_LABEL') return true;
  return false;
}

export const branches: Partial<BranchRules> = {
  analyze: (block) => (hasExceptionLabel(block) ? undefined : ordinary.analyze(block)),
  build: ordinary.build,
  invert({ opcode, operands }) {
    const opposite = OPPOSITE_TESTS.get(opcode);
    return opposite ? { opcode: opposite, operands } : undefined;
  },
  followRedirect,
};
