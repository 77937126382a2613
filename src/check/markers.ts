// Some instructions compute nothing, but govern the code around them. Each rule here finds the places
// where one function breaks with them, and a pass must add none.

import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { isFrameKind, type Names } from './names';
import { membersOf } from './roles';
import type { Summary } from './summary';
import { directiveOf } from './unwinding';
import type { Pair, Verdict } from './verdict';

interface Rule {
  readonly reason: string;
  /** Whether breaking it makes the program wrong. */
  readonly isCertain: boolean;
  find(survey: Summary): readonly Instr[];
}

const RULES: Rule[] = [
  { reason: 'a stack object is used outside its lifetime', isCertain: true, find: deadAccesses },
  {
    reason: 'code stands before the instruction at which an indirect branch must arrive',
    isCertain: true,
    find: ({ branchTargets }) => branchTargets.filter((instr) => codeBefore(instr)?.isCall === false),
  },
  {
    reason: 'a result that is written early shares a register with an input',
    isCertain: true,
    find: ({ earlyClobbers }) => earlyClobbers.filter(overwritesInput),
  },
  {
    reason: 'an unwind directive gives a row that is wrong for the code below it',
    isCertain: true,
    find: ({ directives, unwinding }) =>
      directives.filter(
        (instr) =>
          instr.flags.length === 0 &&
          !unwinding?.repairs.has(instr) &&
          !/^(adjust|escape)/.test(directiveOf(instr) ?? ''),
      ),
  },
  {
    reason: 'an unwind directive no longer follows the instruction that it describes',
    isCertain: false,
    find: ({ directives, unwinding }) =>
      directives.filter(
        (instr) =>
          /^(def|adjust)_cfa/.test(directiveOf(instr) ?? '') &&
          unwinding?.repairs.has(instr) === false &&
          !codeBefore(instr)?.writes(unwinding.subjectOf(instr)),
      ),
  },
];

/** Undefined if the second function keeps to its markers as well as the first does. */
export function checkMarkers({ before, after }: Pair<Summary>, names: Pair<Names>): Verdict | undefined {
  const fault = (reason: string, at: Instr | Block, isCertain: boolean): Verdict =>
    isCertain
      ? { verdict: 'differs', reason, before: { at: before.fn.entry, path: [] }, after: { at, path: [] } }
      : { verdict: 'unchecked', reason: `'${at}': ${reason}` };
  for (const { reason, isCertain, find } of RULES) {
    const found = find(after);
    if (found.length === 0) continue;
    const known = new Set(find(before).map((instr) => outline(instr, names.before)));
    const added = found.find((instr) => !known.has(outline(instr, names.after)));
    if (!added) continue;
    const isRowUnknown = directiveOf(added) && (after.unwinding?.isAmbiguous || restoresRow(added.block));
    return fault(reason, added, isCertain && !isRowUnknown);
  }

  const labelled = new Map(before.labelled.map((instr) => [labelsOf(instr), outline(instr, names.before)]));
  const moved = after.labelled.find(
    (instr) => labelled.has(labelsOf(instr)) && labelled.get(labelsOf(instr)) !== outline(instr, names.after),
  );
  if (moved) return fault('its label stood on another instruction', moved, false);

  // Until llc has repaired the rows, blocks may go anywhere.
  const [old, fresh] = [before.unwinding, after.unwinding];
  if (!old || !fresh || old.repairs.size + fresh.repairs.size === 0 || fresh.stale.length <= old.stale.length)
    return undefined;
  const isCertain = old.stale.length === 0 && old.repairs.size > 0;
  return fault(
    'the block gets the unwind row of the one above it, which is wrong for it',
    fresh.stale[0],
    isCertain,
  );
}

/** Such a block describes a frame of its own, and then gives the blocks below the row that it began with. */
function restoresRow({ instrs }: Block): boolean {
  return /remember_state.*restore_state/.test(instrs.map(directiveOf).join());
}

function outline({ opcode, operands }: Instr, names: Names): string {
  const values = operands.flatMap((operand) =>
    operand.kind === 'register' ? [] : isFrameKind(operand.kind) ? names.of(operand) : `${operand.value}`,
  );
  return `${opcode.name} ${values}`;
}

function labelsOf({ annotations }: Instr): string {
  return `${annotations?.get('pre-instr-symbol')} ${annotations?.get('post-instr-symbol')}`;
}

/** The instruction above it in its block that takes up space. */
function codeBefore(instr: Instr): Instr | undefined {
  let { previous } = instr;
  while (previous?.has(Trait.meta | Trait.position | Trait.debug)) previous = previous.previous;
  return previous;
}

function overwritesInput(instr: Instr): boolean {
  return instr.defs.some((def) => {
    const { reg } = def;
    const isEarly = def.isEarlyClobber || instr.opcode.operands[def.index]?.isEarlyClobber;
    if (!isEarly || reg.isVirtual || reg.isConstant || def.tiedOperand) return false;
    return instr.uses.some(
      (use) => !use.isUndef && !use.isImplicit && !use.reg.isVirtual && use.reg.overlaps(reg),
    );
  });
}

/** The accesses that name an object, on a path where its lifetime has not started or has ended. */
function deadAccesses({ fn, lifetimeMarkers }: Summary): Instr[] {
  const objectOf = ({ operands: [object] }: Instr) => (object?.kind === 'stack-object' ? object.value : -1);
  const found: Instr[] = [];
  if (lifetimeMarkers.length === 0) return found;
  const started = lifetimeMarkers.filter(({ opcode }) => opcode.name === 'LIFETIME_START');
  const bits = new Map([...new Set(started.map(objectOf))].map((id, at) => [id, 1n << BigInt(at)]));
  const deadOnEntry = new Map([[fn.entry, (1n << BigInt(bits.size)) - 1n]]);
  const pending = [fn.entry];
  for (const block of pending) {
    let dead = deadOnEntry.get(block) ?? 0n;
    for (let instr = block.first; instr; instr = instr.next) {
      const { name } = instr.opcode;
      if (name === 'LIFETIME_START') dead &= ~(bits.get(objectOf(instr)) ?? 0n);
      else if (name === 'LIFETIME_END') dead |= bits.get(objectOf(instr)) ?? 0n;
      else if (instr.has(Trait.load | Trait.store)) {
        const operands = membersOf(instr).flatMap((member) => member.operands);
        if (
          operands.some(
            (operand) => operand.kind === 'stack-object' && dead & (bits.get(operand.value) ?? 0n),
          )
        )
          found.push(instr);
      }
    }
    for (const successor of block.successors) {
      const known = deadOnEntry.get(successor);
      if (known !== undefined && (known | dead) === known) continue;
      deadOnEntry.set(successor, (known ?? 0n) | dead);
      pending.push(successor);
    }
  }
  return found;
}
