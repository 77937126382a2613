import {
  type Block,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterOperand,
  type SimplerForm,
} from 'mirpipe';
import {
  canCopyDirectly,
  fitsOperand,
  isIndependent,
  isRenamable,
  liveParts,
  matchingPart,
  mayClearWiderRegister,
  physicalOf,
  reassign,
  redirectDebugOperand,
  requiredClass,
} from 'mirpipe/codegen';
import { asPlainCopy, countsAsCopy, type PlainCopy } from './copies';
import { approves, type CopyContext } from './definition';
import { KnownCopies, type KnownCopy } from './known-copies';

/**
 * Walks down a block, making uses read a copy's source, and then erases the copies left unread:
 *
 *     $b = COPY $a
 *     $a = COPY $b        ; redundant: the two are equal already
 *     $c = ADD $b, 1      ; becomes ADD $a, 1, after which the first copy is dead
 */
export class ForwardPropagation {
  private readonly known: KnownCopies;
  private readonly liveOuts: LiveUnits;
  /** What the landing pads and `asm goto` targets of the current block need. */
  private sideExitRegisters: PhysicalRegister[] | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: CopyContext,
  ) {
    this.known = new KnownCopies(fn.target.tables);
    this.liveOuts = new LiveUnits(fn);
  }

  run(block: Block): void {
    for (let instr = block.first, next: Instr | undefined; instr; instr = next) {
      next = instr.next;
      if (instr.isDebug) this.noteDebugUses(instr);
      else this.visit(instr);
    }
    if (this.known.all.length === 0) return;
    this.readLiveOuts(block);
    for (const known of this.known.all) if (!known.isNeeded) this.eraseDead(known);
    this.known.clear();
    this.sideExitRegisters = undefined;
  }

  private visit(instr: Instr): void {
    const { known, context } = this;
    const hasCopies = known.all.length > 0;
    if (instr.bundled.length === 0) {
      if (hasCopies) {
        const copy = asPlainCopy(instr, context);
        if (copy && this.eraseIfRedundant(copy)) return;
        this.forwardUses(instr);
      }
      this.simplify(instr);
    }
    if (hasCopies) {
      this.recordReads(instr);
      // The last move of an expanded wide copy declares the whole register, which earlier moves have filled.
      if (!instr.isCopy && countsAsCopy(instr, context))
        for (const def of instr.defs) if (def.isImplicit) known.read(physicalOf(def));
      this.recordWrites(instr);
      if (instr.isCall || instr.opcode.name === 'INLINEASM_BR') this.readAtSideExits(instr.block);
    }
    const copy = asPlainCopy(instr, context);
    if (copy && !copy.to.isConstant) known.add(copy);
  }

  private eraseIfRedundant({ instr, source, to, from }: PlainCopy): boolean {
    const repeated = this.copyThatEquates(to, from);
    const known = repeated ?? this.copyThatEquates(from, to);
    if (!known || known.copy.destination.isDead || mayClearWiderRegister(instr)) return false;
    // Copying back is what would give an undefined source a value.
    if (!repeated && known.copy.source.isUndef) return false;
    // A reserved register may change, or ignore a write, with no instruction saying so.
    const physical = this.fn.get(physicalRegisters);
    if (physical.isReserved(to) || physical.isReserved(from)) return false;
    const earlier = known.copy.instr;
    const action = () => `erase the copy, since '${earlier}' has made its registers equal`;
    if (!approves(this.context, 'erase-redundant', { instr, earlier }, instr, action)) return false;
    known.keepAlive(to, instr);
    if (!source.isUndef) known.copy.source.isUndef = false;
    instr.erase();
    this.context.count('NumDeletes');
    return true;
  }

  private copyThatEquates(to: PhysicalRegister, from: PhysicalRegister): KnownCopy | undefined {
    const known = this.known.intact(to);
    return known && matchingPart(to, known.copy.to, known.copy.from) === from ? known : undefined;
  }

  private forwardUses(instr: Instr): void {
    const { operands } = instr;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && operand.isEarlyClobber) this.known.spoil(physicalOf(operand));
    }
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'register' || operand.isDef || operand.isUndef || !operand.isRenamable) continue;
      const known = this.known.intact(physicalOf(operand));
      if (known) this.forward(operand, known);
    }
  }

  private forward(operand: RegisterOperand, known: KnownCopy): void {
    const { context } = this;
    const { instr } = operand;
    const { instr: copy, source, to, from } = known.copy;
    const replacement = matchingPart(physicalOf(operand), to, from);
    if (!replacement) return;
    const obstacle = this.obstacleToForwarding(operand, known.copy, replacement);
    if (obstacle) {
      context.remark?.({
        kind: 'refused',
        name: 'CannotForward',
        message: `cannot read ${replacement} in place of ${operand.reg}: ${obstacle}`,
        instr,
      });
      return;
    }
    const action = () => `read ${replacement} in place of ${operand.reg}`;
    if (!approves(context, 'forward', { instr, operand, replacement, copy }, instr, action)) return;
    reassign(operand, replacement);
    operand.isUndef = source.isUndef;
    known.keepAlive(from, instr);
    context.count('NumCopyForwards');
  }

  private obstacleToForwarding(
    use: RegisterOperand,
    { from }: PlainCopy,
    replacement: PhysicalRegister,
  ): string | undefined {
    const { instr } = use;
    if (!isRenamable(use) || !isIndependent(use)) return 'the operand is fixed, or tied to another';
    const physical = this.fn.get(physicalRegisters);
    if (physical.isReserved(from) && !physical.isConstantBetweenCalls(from))
      return 'the register is reserved';
    const isCopy = countsAsCopy(instr, this.context);
    const fits =
      isCopy && !requiredClass(use)
        ? canCopyDirectly(from, physicalOf(instr.registerAt(0)), this.fn.target.tables) &&
          this.fn.target.copies.canEncode(instr, replacement)
        : fitsOperand(replacement, use) && fitsOperand(from, use);
    if (!fits) return 'the register is of another class';
    if (isCopy && instr.writes(from) && !instr.defs.some(({ reg }) => reg === from))
      return 'the copy would overlap itself';
    return undefined;
  }

  private simplify(instr: Instr): void {
    const simpler = this.fn.target.copies.simplify(instr);
    if (simpler) this.rewrite(instr, simpler);
  }

  private rewrite(instr: Instr, simpler: SimplerForm): void {
    const action = () => `write it as a plainer ${simpler.opcode}`;
    if (!approves(this.context, 'simplify', { instr, simpler }, instr, action)) return;
    instr.spliceOperands(0, instr.opcode.operands.length, ...simpler.operands);
    instr.setOpcode(this.fn.target.tables.opcode(simpler.opcode));
    this.context.count('NumSimplified');
  }

  private recordReads({ operands, bundled }: Instr): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && operand.readsRegister) this.known.read(physicalOf(operand));
    }
    for (let index = 0; index < bundled.length; index++) this.recordReads(bundled[index]);
  }

  private recordWrites({ operands, bundled, hiddenDefs }: Instr): void {
    for (let index = 0; index < hiddenDefs.length; index++) this.known.spoil(hiddenDefs[index]);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register-mask') this.known.clobber(operand.value);
      else if (operand.kind === 'register' && operand.isDef) this.known.write(physicalOf(operand));
    }
    for (let index = 0; index < bundled.length; index++) this.recordWrites(bundled[index]);
  }

  /** Control may leave from the middle of the block, before a later write makes a copy look dead. */
  private readAtSideExits({ successors }: Block): void {
    this.sideExitRegisters ??= successors
      .filter((successor) => successor.isSideEntry)
      .flatMap(({ liveIns }) => liveIns.flatMap(liveParts));
    for (const reg of this.sideExitRegisters) this.known.read(reg);
  }

  private readLiveOuts(block: Block): void {
    const { fn, known } = this;
    if (known.all.every(({ isNeeded }) => isNeeded)) return;
    const isListed = block.successors.length === 0 || fn.tracksLiveness;
    known.readAll(isListed ? this.liveOuts.clear().addLiveOuts(block) : undefined);
  }

  private noteDebugUses({ operands }: Instr): void {
    if (this.known.all.length === 0) return;
    for (const operand of operands) {
      if (operand.kind !== 'register') continue;
      const reg = physicalOf(operand);
      for (const holder of new Set(reg.units.map((unit) => this.known.holderOf(unit)))) {
        if (!holder || holder.isNeeded) continue;
        const { to, from } = holder.copy;
        holder.debugUses ??= [];
        holder.debugUses.push([
          operand,
          this.known.intact(reg) === holder ? matchingPart(reg, to, from) : undefined,
        ]);
      }
    }
  }

  private eraseDead({ copy: { instr, to }, debugUses = [] }: KnownCopy): void {
    if (this.fn.get(physicalRegisters).isReserved(to)) return;
    const action = () => `erase the copy, since nothing reads ${to}`;
    if (!approves(this.context, 'erase-dead', { instr }, instr, action)) return;
    for (const [operand, replacement] of debugUses) redirectDebugOperand(operand, replacement);
    instr.erase();
    this.context.count('NumDeletes');
  }
}
