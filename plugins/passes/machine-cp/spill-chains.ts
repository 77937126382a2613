import { type Block, type Instr, makeUndefined, type PhysicalRegister } from 'mirpipe';
import {
  canCopyDirectly,
  debugOperands,
  hasImplicitOperands,
  isRenamable,
  physicalOf,
  reassign,
} from 'mirpipe/codegen';
import { asPlainCopy, type PlainCopy } from './copies';
import { approves, type CopyContext } from './definition';

interface Link extends PlainCopy {
  /** The copy that last touched the destination, if nothing else has since. */
  readonly above: Link | undefined;
  /** The chain that this copy is paired in. */
  chain: Chain | undefined;
}

/** Innermost first. Each reload undoes the spill at the same index. */
interface Chain {
  readonly spills: Link[];
  readonly reloads: Link[];
}

/**
 * Shortens the chains in which each register is evicted into the one just freed. One free register
 * is enough, so long as nothing else touches those in the middle:
 *
 *     $a = COPY $b            $a = COPY $b
 *     $b = COPY $c            $b = COPY $d
 *     $c = COPY $d
 *     ...uses $d       =>     ...uses $d
 *     $d = COPY $c
 *     $c = COPY $b            $d = COPY $b
 *     $b = COPY $a            $b = COPY $a
 */
export function foldSpillChains(block: Block, context: CopyContext): void {
  for (const chain of findChains(block, context)) if (chain.spills.length > 2) fold(chain, context);
}

function findChains(block: Block, context: CopyContext): Chain[] {
  const chains: Chain[] = [];
  /** The registers that a copy was the last thing to touch. */
  const lastTouched = new Map<PhysicalRegister, Link>();
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.isDebug) continue;
    const copy = asPlainCopy(instr, context);
    const link = copy && isFoldable(copy) && { ...copy, above: lastTouched.get(copy.to), chain: undefined };
    const spill = link && lastTouched.get(link.from);
    for (const reg of lastTouched.keys())
      if ([instr, ...instr.bundled].some((member) => member.reads(reg) || member.writes(reg)))
        lastTouched.delete(reg);
    if (!link) continue;
    lastTouched.set(link.to, link).set(link.from, link);
    if (spill && !spill.chain && spill.to === link.from && spill.from === link.to) pair(spill, link, chains);
  }
  return chains;
}

function isFoldable({ instr, destination, source }: PlainCopy): boolean {
  return isRenamable(destination) && isRenamable(source) && !source.isUndef && !hasImplicitOperands(instr);
}

/** Wraps the pair round the chain whose outermost pair borrowed its register, or starts a new chain. */
function pair(spill: Link, reload: Link, chains: Chain[]): void {
  let chain = reload.above?.chain;
  const innerSpill = chain?.spills.at(-1);
  if (
    !chain ||
    chain.reloads.at(-1) !== reload.above ||
    innerSpill?.above !== spill ||
    innerSpill.to !== spill.from
  ) {
    chain = { spills: [], reloads: [] };
    chains.push(chain);
  }
  chain.spills.push(spill);
  chain.reloads.push(reload);
  spill.chain = chain;
  reload.chain = chain;
}

function fold({ spills, reloads }: Chain, context: CopyContext): void {
  const [spill, reload] = [spills[0], reloads[0]];
  const outermost = spills[spills.length - 1];
  const free = outermost.from;
  if (!canCopyDirectly(spill.from, free, spill.instr.fn.target.tables)) return;
  const instrsOf = (links: Link[]) => links.map(({ instr }) => instr);
  const subject = { spills: instrsOf(spills), reloads: instrsOf(reloads) };
  const action = () => `keep ${spill.from} in ${free}, in place of a chain of ${spills.length} evictions`;
  if (!approves(context, 'fold-spill-chain', subject, spill.instr, action)) return;
  const borrowed = spills.slice(1).map(({ from }) => from);
  undefineDebugValues(outermost.instr, reloads[reloads.length - 1].instr, borrowed);
  reassign(spill.destination, free);
  reassign(reload.source, free);
  for (const { instr } of [...spills.slice(1, -1), ...reloads.slice(1, -1)]) instr.erase();
  context.count('NumSpillageChains');
  context.count('SpillageChainsLength', 2 * spills.length);
  context.count('NumDeletes', 2 * (spills.length - 2));
}

function undefineDebugValues(start: Instr, end: Instr, regs: PhysicalRegister[]): void {
  for (let instr = start.next; instr && instr !== end; instr = instr.next) {
    if (!instr.isDebug) continue;
    if (debugOperands(instr).some((operand) => regs.some((reg) => reg.overlaps(physicalOf(operand)))))
      makeUndefined(instr);
  }
}
