import { defineAnalysis, type Instr, LiveUnits } from 'mirpipe';
import { isStackObject } from 'mirpipe/codegen';

/** What one walk over a function tells about its frame. */
export interface Survey {
  readonly written: LiveUnits;
  /** The instructions that name stack objects, debug instructions aside. */
  readonly references: readonly Instr[];
  /** Those, the debug values that do, and the pseudo-instructions around calls, in layout order. */
  readonly pending: readonly Instr[];
  readonly callFrameSize: number;
  readonly hasCallFrames: boolean;
}

/** Whether nothing comes back from a call, neither a return nor an unwinder, to need the registers that it overwrites. */
function isFinalCall(instr: Instr): boolean {
  if (!instr.isCall || instr.block.successors.length > 0) return false;
  const { ir } = instr.fn;
  const name = instr.operands.find((operand) => operand.kind === 'global')?.value;
  if (!ir || name === undefined || ir.has('uwtable')) return false;
  const attributes = ir.module.callee(name)?.attributes;
  return Boolean(attributes?.has('noreturn') && attributes.has('nounwind'));
}

export const survey = defineAnalysis<Survey>({
  name: 'frame-survey',
  dependsOn: 'instructions',
  compute(fn) {
    const { frameLowering } = fn.target;
    const written = new LiveUnits(fn);
    const references: Instr[] = [];
    const pending: Instr[] = [];
    let callFrameSize = -1;
    for (const block of fn.blocks) {
      for (let instr = block.first; instr; instr = instr.next) {
        if (!isFinalCall(instr)) written.addWrites(instr);
        const change = frameLowering.callFrameChange(instr);
        if (change !== undefined) {
          callFrameSize = Math.max(callFrameSize, Math.abs(change));
          pending.push(instr);
        } else if (instr.operands.some(isStackObject)) {
          pending.push(instr);
          if (!instr.isDebug) references.push(instr);
        }
        for (let index = 0; index < instr.bundled.length; index++)
          if (instr.bundled[index].operands.some(isStackObject)) references.push(instr);
      }
    }
    const hasCallFrames = callFrameSize >= 0;
    return { written, references, pending, callFrameSize: Math.max(callFrameSize, 0), hasCallFrames };
  },
});
