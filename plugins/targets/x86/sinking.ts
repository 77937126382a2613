import type { Block, Instr, SinkingRules } from 'mirpipe';
import { Code, codeOf } from './branches';

/** Flags cannot be copied cheaply, and x87 values must stay in stack order. */
const IMMOVABLE_CLASSES = new Set(['ccr', 'dfccr', 'rfp32', 'rfp64', 'rfp80']);

function canReplaceNullTest(load: Instr, tester: Block): boolean {
  const { tables, branches } = tester.fn.target;
  const exit = branches.analyze(tester);
  if (exit?.kind !== 'conditional' || ![Code.equal, Code.notEqual].includes(codeOf(exit.condition)))
    return false;
  const test = tester.instrs.findLast((instr) => instr.writes(tables.register('eflags')));
  if (!test || !/^TEST(32|64)rr$/.test(test.opcode.name)) return false;
  const pointer = test.registerAt(0).reg;
  // An address is a base, a scale, an index, a displacement and a segment.
  return (
    test.registerAt(1).reg === pointer &&
    load.uses.some(
      (base) =>
        base.reg === pointer &&
        load.immediateAt(base.index + 1) === 1 &&
        load.immediateAt(base.index + 3) !== undefined,
    )
  );
}

export const sinking: Partial<SinkingRules> = {
  canMoveDefs: (regClass) => !IMMOVABLE_CLASSES.has(regClass.name),
  canReplaceNullTest,
};
