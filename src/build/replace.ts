// Puts a template's code in the place of instructions, and carries along what is known of them.

import { isLiveAt } from '../analysis/live-registers';
import { forgetDebugUses } from '../edit/debug-values';
import type { Code } from '../machine/code';
import type { Annotation, Instr } from '../machine/instr';
import type { Operand, RegisterOperand } from '../machine/operand';
import type { Register } from '../machine/register';
import { Trait } from '../machine/target/opcode';
import { DoesNotFit, Draft } from './draft';

/** They say where an instruction belongs, whatever it computes. `nsw` and its like speak of one operation. */
const PLACE_FLAGS = ['frame-setup', 'frame-destroy', 'nomerge', 'unpredictable'];
const FLOAT_FLAGS = ['nnan', 'ninf', 'nsz', 'arcp', 'contract', 'afn', 'reassoc'];

/**
 * The last of `old` is replaced, and the others, which feed it, are erased if nothing else then uses them.
 * Returns the new instructions, or why they cannot go there, in which case no instruction has changed.
 */
export function replace(
  old: readonly Instr[],
  code: Code,
  captured?: ReadonlyMap<string, Operand>,
  approve?: () => boolean,
): Instr[] | string {
  const root = old[old.length - 1];
  const { next, block } = root;
  if (!root.isAttached) return 'it is in no block';
  if (root.bundleHead || root.bundled.length > 0) return 'it is a bundle, or in one';
  let draft: Draft;
  try {
    draft = new Draft(code, block, next, captured);
  } catch (error) {
    if (error instanceof DoesNotFit) return error.message;
    throw error;
  }
  const { instrs } = draft;
  const definitionOf = (reg: Register) => instrs.findLast((instr) => instr.writes(reg));
  const lost = root.defs.find((def) => !definitionOf(def.reg) && isNeeded(def));
  if (lost?.isImplicit) return `its ${lost.reg} is live`;
  if (lost) throw draft.error(`the code that replaces '${root}' must define ${lost.reg}`);
  const clobbered = draft.clobbers.find((reg) => !root.writes(reg) && isLiveAt(reg, block, next));
  if (clobbered) return `${clobbered} is live, and the new code overwrites it`;
  if (instrs.length === 0 && root.isLabelled) return 'a symbol marks it';
  if (approve?.() === false) return 'a plugin has refused';

  const main =
    (root.defs[0] && definitionOf(root.defs[0].reg)) ??
    instrs.findLast((instr) => instr.isCall === root.isCall);
  carryFlags(old, instrs, main);
  carryAccesses(old, instrs);
  carryAnnotations(root, instrs, root.isCall ? (instrs.findLast((instr) => instr.isCall) ?? main) : main);
  const killed = root.uses.filter((use) => use.isKill);
  root.erase();
  draft.insert(root.debugLocation);
  draft.markDeadResults();
  for (const { reg } of killed) {
    const last = instrs.findLast((instr) => instr.reads(reg));
    const use = last?.uses.findLast((operand) => operand.reg === reg);
    // The value may be one that the new code has put there.
    const earlier = last ? instrs.slice(0, instrs.indexOf(last)) : [];
    if (use?.readsRegister && !earlier.some((instr) => instr.writes(reg))) use.isKill = true;
  }
  for (const instr of old.slice(0, -1).reverse())
    if (!instr.defs.some(({ reg }) => reg.isVirtual && reg.firstUse)) instr.erase();
  for (const { reg } of old.flatMap((instr) => instr.defs))
    if (reg.isVirtual && !reg.firstDef) forgetDebugUses(reg);
  return instrs;
}

/** Whether anything reads what the operand writes. */
export function isNeeded({ reg, isDead, instr }: RegisterOperand): boolean {
  if (isDead) return false;
  return reg.isVirtual
    ? reg.firstUse !== undefined
    : !reg.isNone && !reg.isConstant && isLiveAt(reg, instr.block, instr.next);
}

function carryFlags(old: readonly Instr[], instrs: readonly Instr[], main: Instr | undefined): void {
  const root = old[old.length - 1];
  const place = root.flags.filter((flag) => PLACE_FLAGS.includes(flag));
  const float = FLOAT_FLAGS.filter((flag) => old.every(({ flags }) => flags.includes(flag)));
  const isQuiet =
    old.some(({ flags }) => flags.includes('nofpexcept')) &&
    !old.some((instr) => instr.mayRaiseFloatException);
  for (const instr of instrs) {
    const added = [
      ...place,
      ...(instr === main && instr.has(Trait.floatException | Trait.generic) ? float : []),
      ...(isQuiet && instr.has(Trait.floatException) ? ['nofpexcept'] : []),
    ];
    if (added.length > 0) instr.update({ flags: [...new Set([...added, ...instr.flags])] });
  }
}

/** Where one instruction does the loads, or the stores, they are those that were done before. Otherwise nothing is claimed. */
function carryAccesses(old: readonly Instr[], instrs: readonly Instr[]): void {
  const accessing = old.filter((instr) => instr.mayLoad || instr.mayStore);
  if (accessing.length === 0 || accessing.some((instr) => instr.memoryOperands.length === 0)) return;
  const accesses = accessing.flatMap((instr) => instr.memoryOperands);
  for (const instr of instrs) {
    const kinds = (['mayLoad', 'mayStore'] as const).filter((kind) => instr[kind]);
    const isHeir = (kind: (typeof kinds)[number]) =>
      accessing.some((other) => other[kind]) && instrs.every((other) => other === instr || !other[kind]);
    if (kinds.length > 0 && instr.memoryOperands.length === 0 && kinds.every(isHeir))
      instr.update({
        memoryOperands: accesses.filter(
          (access) => (access.isLoad && instr.mayLoad) || (access.isStore && instr.mayStore),
        ),
      });
  }
}

function carryAnnotations(root: Instr, instrs: readonly Instr[], main: Instr | undefined): void {
  const heirs: Partial<Record<Annotation, Instr>> = {
    'pre-instr-symbol': instrs[0],
    'post-instr-symbol': instrs.at(-1),
  };
  for (const [key, value] of root.annotations ?? []) {
    const heir = heirs[key] ?? main;
    if (heir && (key !== 'debug-instr-number' || hasSameResults(root, heir)))
      heir.update({ annotations: new Map(heir.annotations).set(key, value) });
  }
  if (!root.isCall || !main?.isCall) return;
  main.callRecords = root.callRecords;
  main.original = root;
}

/** Debug instructions name a result by its instruction's number and its own index. */
function hasSameResults(root: Instr, heir: Instr): boolean {
  return root.defs.every((def) => {
    const other = heir.operands[def.index];
    return (
      other?.kind !== 'register' || other.isUse || (other.reg === def.reg && other.subReg === def.subReg)
    );
  });
}
