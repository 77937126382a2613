import {
  addIncoming,
  type Block,
  createPhi,
  defOf,
  forgetDebugUses,
  type Instr,
  incomingOf,
  type MachineFunction,
  type RegisterClass,
  type RegisterOperand,
  removeIncoming,
  retarget,
  splitEdge,
  useOf,
  type VirtualRegister,
  valueFrom,
} from 'mirpipe';
import {
  cloneUse,
  fitBranchesToLayout,
  goesStraightOn,
  mergeDetails,
  operationOf,
  reversePostorder,
  Trait,
} from 'mirpipe/codegen';
import { allSame, type Level } from '../level';
import { callFrameStep, watchCuts } from './cuts';
import { canVary, commonClass, findObstacle, virtualDefs, virtualUses } from './legality';

const nameOf = ({ reg, subReg }: RegisterOperand) => (subReg ? `${reg}.${subReg.name}` : `${reg}`);

/** Only virtual registers may differ: immediates cannot become a PHI. */
const kindOf = (instr: Instr) => operationOf(instr, ({ reg }) => !reg.isVirtual);

export class MirLevel implements Level<Block, Instr> {
  readonly name = 'mir';
  readonly canSplit: boolean;
  readonly order: readonly Block[];
  readonly kindOf = kindOf;
  readonly findObstacle = findObstacle;
  readonly canVary = canVary;
  private readonly rank: Int32Array;

  constructor(private readonly fn: MachineFunction) {
    ({ blocks: this.order, rank: this.rank } = fn.get(reversePostorder));
    this.canSplit = !fn.target.branches.needsStructuredFlow;
  }

  sourcesOf(join: Block): Block[] {
    const isInCall = join.attributes.callFrameSize !== undefined;
    if (isInCall || join.isSideEntry || join.liveIns.length > 0) return [];
    // A label or the target's prologue must stay above all code, and may change what that does.
    for (let instr = join.first, end = join.insertionPoint; instr && instr !== end; instr = instr.next)
      if (!instr.isPhi && !instr.isDebug) return [];
    return join.predecessors.filter((block) => this.rank[block.id] >= 0 && goesStraightOn(block));
  }

  *tailOf({ last }: Block): Generator<Instr, undefined> {
    for (let instr = last; instr; instr = instr.previous)
      if (!instr.isDebug && !instr.isTerminator) yield instr;
  }

  incomingOf(phi: Instr): [Block, string][] {
    return incomingOf(phi).map(({ block, value }) => [block, nameOf(value)]);
  }

  resultsOf(instr: Instr): string[] {
    return virtualDefs(instr).map(({ reg }) => `${reg}`);
  }

  operandsOf(instr: Instr): string[] {
    return virtualUses(instr).map(({ reg }) => `${reg}`);
  }

  usersOf(instr: Instr): Instr[][] | undefined {
    const uses = virtualDefs(instr).map(({ reg }) => reg.uses);
    const isPartInPhi = uses.flat().some((use) => use.subReg && use.instr.isPhi);
    if (isPartInPhi) return undefined;
    // A PHI may list a predecessor twice, which is still one use.
    return uses.map((list) =>
      list.map((use) => use.instr).filter((user, at, users) => !user.isPhi || users.indexOf(user) === at),
    );
  }

  isFree(instr: Instr): boolean {
    const isSubRegisterMove = /^(?:SUBREG_TO_REG|INSERT_SUBREG|REG_SEQUENCE)$/.test(instr.opcode.name);
    return instr.isCopy || isSubRegisterMove || instr.has(Trait.meta) || callFrameStep(instr) !== 0;
  }

  watchCuts(): (instr: Instr) => boolean {
    return watchCuts(this.fn);
  }

  split(join: Block, blocks: readonly Block[]): Block {
    // The block that falls into the join gets the new one below it, so that neither needs a jump.
    const first = blocks.find((block) => block.next === join) ?? blocks[blocks.length - 1];
    const others = new Set(blocks.filter((block) => block !== first));
    const values = join.phis.map((phi) => [phi, blocks.map((block) => valueFrom(phi, block))] as const);
    const middle = splitEdge(first, join) as Block;
    for (const block of others) {
      retarget(block, join, middle);
      fitBranchesToLayout(block, undefined);
    }
    for (const [phi, inputs] of values) {
      if (!allSame(inputs.map(nameOf))) {
        const { regClass } = phi.registerAt(0).reg as VirtualRegister;
        const merged = this.addPhi(
          middle,
          regClass as RegisterClass,
          blocks,
          inputs.map((input) => cloneUse(input)),
        );
        removeIncoming(phi, new Set([middle]));
        addIncoming(phi, { value: useOf(merged), block: middle });
      }
      removeIncoming(phi, others);
    }
    return middle;
  }

  supplyByPhi(row: readonly Instr[], operand: number, target: Block): void {
    const uses = row.map((instr) => virtualUses(instr)[operand]);
    const regClass = commonClass(uses) as RegisterClass;
    const existing = target.phis.find(
      (phi) =>
        (phi.registerAt(0).reg as VirtualRegister).regClass === regClass &&
        uses.every(({ reg, instr }) => nameOf(valueFrom(phi, instr.block)) === `${reg}`),
    );
    for (const { reg } of uses) reg.clearKillFlags();
    const blocks = row.map(({ block }) => block);
    const reg =
      existing?.registerAt(0).reg ??
      this.addPhi(
        target,
        regClass,
        blocks,
        uses.map((use) => useOf(use.reg)),
      );
    uses[0].setRegister(reg, uses[0].subReg);
  }

  merge(row: readonly Instr[], target: Block): void {
    const [kept, ...others] = row;
    mergeDetails(row);
    for (const [index, { reg }] of virtualDefs(kept).entries()) {
      const defs = row.map((instr) => virtualDefs(instr)[index]);
      reg.constrain(commonClass(defs) as RegisterClass);
      for (const def of defs) {
        forgetDebugUses(def.reg);
        for (const use of def.reg.uses) use.setRegister(reg, use.subReg);
      }
    }
    for (const instr of others) instr.erase();
    target.insert(kept, target.insertionPoint);
    for (const { reg } of virtualUses(kept)) reg.clearKillFlags();
  }

  foldPhi(phi: Instr): void {
    const { block } = phi;
    const result = phi.registerAt(0).reg as VirtualRegister;
    const value = phi.registerAt(1);
    const source = value.reg as VirtualRegister;
    if (source === result || incomingOf(phi).some((incoming) => incoming.value.isUndef)) return;
    phi.erase();
    if (!value.subReg && result.regClass && source.constrain(result.regClass)) {
      result.replaceWith(source);
      source.clearKillFlags();
      return;
    }
    const { definition } = source;
    const position =
      definition?.block === block && !definition.isPhi ? definition.next : block.insertionPoint;
    block.insert(this.fn.createInstr('COPY', [defOf(result), cloneUse(value)]), position);
  }

  private addPhi(
    target: Block,
    regClass: RegisterClass,
    blocks: readonly Block[],
    values: readonly RegisterOperand[],
  ): VirtualRegister {
    const reg = this.fn.createRegister(regClass);
    const phi = createPhi(target, reg);
    for (const [index, block] of blocks.entries()) addIncoming(phi, { value: values[index], block });
    return reg;
  }
}
