import {
  type Block,
  blockOperand,
  definePass,
  definePlugin,
  defOf,
  type FrameBlocks,
  frameBlocks,
  type Instr,
  immediate,
  LiveUnits,
  type MachineFunction,
  type Operand,
  type PhysicalRegister,
  physicalRegisters,
  pooledConstant,
  useOf,
  valueOperand,
} from 'mirpipe';

const CANDIDATES = ['r0', 'r1', 'r2', 'r3', 'r4', 'r5', 'r6', 'r7'];
const ALWAYS = 14;
const NOT_EQUAL = 1;

const liveBeforeTerminators = (block: Block) => new LiveUnits(block.fn).addLiveAboveTerminators(block);

/** A low register that holds nothing where any prologue or epilogue goes. `prologepilog` saves it if it must. */
function findFreeRegister(
  fn: MachineFunction,
  { saves, restores }: FrameBlocks,
): PhysicalRegister | undefined {
  const { tables } = fn.target;
  const atEnds = restores.map(liveBeforeTerminators);
  // The comparison sets the flags.
  if (atEnds.some((live) => live.overlaps(tables.register('cpsr')))) return undefined;
  const points = [...saves.map((block) => new LiveUnits(fn).addLiveIns(block)), ...atEnds];
  return CANDIDATES.map((name) => tables.register(name)).find(
    (reg) => !fn.get(physicalRegisters).isReserved(reg) && !points.some((live) => live.overlaps(reg)),
  );
}

function protect(
  fn: MachineFunction,
  { saves, restores }: FrameBlocks,
  reg: PhysicalRegister,
  cookie: number,
) {
  const { tables } = fn.target;
  const [lr, cpsr] = [tables.register('lr'), tables.register('cpsr')];
  const word = (fields = {}) => [
    valueOperand('stack-object', fn.frame.addObject({ size: '4', alignment: '4', ...fields })),
    immediate(0),
  ];
  const token = word();
  // `prologepilog` makes this object the slot in which it saves lr.
  const savedAddress = word({ type: 'spill-slot', 'callee-saved-register': '$lr' });
  const constant = pooledConstant(fn, `i32 ${cookie}`, 4);
  const make = (opcode: string, ...operands: Operand[]) =>
    fn.createInstr(opcode, [...operands, immediate(ALWAYS), useOf(tables.noRegister)]);
  const combine = (): Instr[] => [
    make('tLDRpci', defOf(reg), constant),
    make('tADDhirr', defOf(reg), useOf(reg), useOf(lr)),
  ];

  const [save] = saves;
  const start = save.first;
  for (const instr of [...combine(), make('tSTRspi', useOf(reg), ...token)]) save.insert(instr, start);
  if (!save.hasLiveIn(lr)) save.setLiveIns([...save.liveIns, { reg: lr, laneMask: undefined }]);

  const trap = fn.createBlock(fn.lastBlock);
  trap.append(fn.createInstr('tTRAP', []));
  for (const block of restores) {
    const exit = splitBeforeTerminators(block);
    if (fn.frame.savePoints.length > 0) fn.frame.setPoints(save, exit);
    // The epilogue is about to reload lr, so it can serve as a second register.
    const check = [
      make('tLDRspi', defOf(reg), ...savedAddress),
      make('tMOVr', defOf(lr), useOf(reg)),
      ...combine(),
      make('tMOVr', defOf(lr), useOf(reg)),
      make('tLDRspi', defOf(reg), ...token),
      make('tCMPhir', useOf(reg), useOf(lr)),
      fn.createInstr('tBcc', [blockOperand(trap), immediate(NOT_EQUAL), useOf(cpsr)]),
    ];
    for (const instr of check) block.append(instr);
    block.addSuccessor(exit, 1);
    block.addSuccessor(trap, 0);
  }
}

/** Moves a block's terminators and edges to a new block that follows it. */
function splitBeforeTerminators(block: Block): Block {
  const { fn } = block;
  const live = liveBeforeTerminators(block);
  const exit = fn.createBlock(block);
  for (const instr of block.terminators) exit.append(instr);
  for (const successor of block.successors) exit.addSuccessor(successor, block.probabilityOf(successor));
  for (const successor of exit.successors) block.removeSuccessor(successor);
  const registers = fn.get(physicalRegisters).allocatable(fn.target.tables.regClass('gpr'));
  exit.setLiveIns(registers.filter((reg) => live.overlaps(reg)).map((reg) => ({ reg, laneMask: undefined })));
  return exit;
}

const returnProtector = definePass({
  name: 'return-protector',
  description: 'Traps if the saved return address changes between entry and return',
  stages: { allocated: 'prologepilog' },
  statistics: {
    NumProtected: 'functions protected',
    NumUnwrapped: 'functions whose save point was given up',
  },
  changes: 'behaviour',
  isMandatory: true,
  supports: (target) => target.name === 'arm' && target.frameLowering.supports(target),
  run(fn, context) {
    if (fn.get(frameBlocks).restores.length === 0) return;
    let reg = findFreeRegister(fn, fn.get(frameBlocks));
    if (!reg && fn.frame.savePoints.length > 0) {
      fn.frame.clearPoints();
      context.count('NumUnwrapped');
      reg = findFreeRegister(fn, fn.get(frameBlocks));
    }
    if (!reg) throw fn.error(`no register is free to protect the return address of '${fn.name}'`);
    const [cookie] = crypto.getRandomValues(new Int32Array(1));
    protect(fn, fn.get(frameBlocks), reg, cookie);
    context.count('NumProtected');
  },
});

declare module 'mirpipe' {
  interface Passes {
    'return-protector': typeof returnProtector;
  }
}

export default definePlugin({
  name: 'return-protector',
  apply: (pipeline) => pipeline.addPass(returnProtector, { before: 'prologepilog' }),
});
