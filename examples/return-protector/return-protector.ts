import {
  Builder,
  definePass,
  definePlugin,
  type FrameBlocks,
  frameBlocks,
  type MachineFunction,
  mir,
  type PhysicalRegister,
  pooledConstant,
  valueOperand,
} from 'mirpipe';

/** Predicates, as MIR spells them. */
const ALWAYS = '14, $noreg';
const IF_NOT_EQUAL = '1, $cpsr';

/** A low register that holds nothing where any prologue or epilogue goes. `prologepilog` saves it if it must. */
function findFreeRegister(
  fn: MachineFunction,
  { saves, restores }: FrameBlocks,
): PhysicalRegister | undefined {
  const ends = restores.map(Builder.atEnd);
  // The comparison sets the flags.
  if (ends.some((end) => end.areFlagsLive)) return undefined;
  return fn.target.tables
    .regClass('tgpr')
    .members.find((reg) => !saves[0].hasLiveIn(reg) && !ends.some((end) => end.isLive(reg)));
}

function protect(
  fn: MachineFunction,
  { saves: [save], restores }: FrameBlocks,
  reg: PhysicalRegister,
  cookie: number,
) {
  const word = (fields = {}) =>
    valueOperand('stack-object', fn.frame.addObject({ size: 4, alignment: 4, ...fields }));
  const token = word();
  // `prologepilog` makes this object the slot in which it saves lr.
  const savedAddress = word({ type: 'spill-slot', 'callee-saved-register': '$lr' });
  const addCookie = mir`
    ${reg} = tLDRpci ${pooledConstant(fn, `i32 ${cookie}`, 4)}, ${ALWAYS}
    ${reg} = tADDhirr ${reg}, $lr, ${ALWAYS}`;

  save.addLiveIn(fn.target.tables.register('lr'));
  const start = Builder.atStart(save);
  start.insert(addCookie);
  start.insert(mir`tSTRspi ${reg}, ${token}, 0, ${ALWAYS}`);

  const trap = fn.createBlock(fn.lastBlock);
  Builder.atEnd(trap).insert(mir`tTRAP`);
  for (const block of restores) {
    const end = Builder.atEnd(block);
    end.splitBlock();
    // The epilogue is about to reload lr, so it can serve as a second register.
    end.insert(mir`
      ${reg} = tLDRspi ${savedAddress}, 0, ${ALWAYS}
      $lr = tMOVr ${reg}, ${ALWAYS}`);
    end.insert(addCookie);
    end.insert(mir`
      $lr = tMOVr ${reg}, ${ALWAYS}
      ${reg} = tLDRspi ${token}, 0, ${ALWAYS}
      tCMPhir ${reg}, $lr, ${ALWAYS}
      tBcc ${trap}, ${IF_NOT_EQUAL}`);
    block.addSuccessor(trap, 0);
  }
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
