// Passes for examples.ts, for the parts of the authoring API that no example uses.

import {
  Builder,
  defineConfig,
  definePass,
  definePlugin,
  liveIntervals,
  mir,
  rule,
  type VirtualRegister,
} from 'mirpipe';

const traceCalls = definePass({
  name: 'trace-calls',
  description: 'Calls a function on entry, and gives its result to another before each return',
  stages: { ssa: 'localstackalloc' },
  changes: 'behaviour',
  run(fn) {
    const word = `i${fn.ir?.module.layout.pointerBits(0)}`;
    const enter = fn.module.declareFunction('trace_enter', `${word} (ptr, ${word})`);
    const leave = fn.module.declareFunction('trace_leave', `void (${word})`);
    const depth = Builder.atStart(fn.entry).call(
      enter,
      fn.module.addString(fn.name),
      -123456789,
    ) as VirtualRegister;
    for (const block of fn.blocks) if (block.isReturn) Builder.atEnd(block).call(leave, depth);
  },
});

const callEverywhere = definePass({
  name: 'call-everywhere',
  description: 'Calls a function at both ends of each block',
  stages: { ssa: 'machine-sink' },
  changes: 'behaviour',
  statistics: { NumCalls: 'calls added' },
  run(fn, context) {
    const callee = fn.module.declareFunction('getpid', 'i32 ()');
    for (const block of fn.blocks) {
      for (const builder of [Builder.atStart(block), Builder.atEnd(block)]) {
        if (builder.areFlagsLive) continue;
        builder.call(callee);
        context.count('NumCalls');
      }
    }
  },
});

const addition = rule(
  '%sum(s32) = G_ADD %x, %y',
  mir`
    %ones:_(s32) = G_CONSTANT i32 -1
    %inverse = G_XOR %x, %ones
    %difference = G_SUB %inverse, %y
    %sum = G_XOR %difference, %ones`,
);

const subtract = definePass({
  name: 'subtract',
  description: 'Adds by subtracting',
  stages: { generic: 'legalizer' },
  statistics: { NumRewritten: 'additions rewritten' },
  run(fn, context) {
    for (const instr of fn.instrs) if (addition.apply(instr)) context.count('NumRewritten');
  },
});

const shareRegisters = definePass({
  name: 'share-registers',
  description: 'Gives one name to registers that are never live together',
  stages: { unallocated: 'register-coalescer' },
  statistics: { NumShared: 'registers renamed' },
  run(fn, context) {
    const intervals = fn.get(liveIntervals);
    const groups: VirtualRegister[][] = [];
    for (const reg of fn.virtualRegisters) {
      const isApart = (other: VirtualRegister) =>
        other.regClass === reg.regClass && !intervals.of(other).overlaps(intervals.of(reg));
      const group = groups.find((members) => members.every(isApart));
      if (group) group.push(reg);
      else groups.push([reg]);
    }
    for (const [first, ...others] of groups) {
      for (const reg of others) reg.replaceWith(first);
      context.count('NumShared', others.length);
    }
  },
});

const authored = definePlugin({
  name: 'authored',
  apply(pipeline) {
    for (const pass of [traceCalls, callEverywhere, subtract, shareRegisters]) pipeline.addPass(pass);
  },
});

export default defineConfig({ plugins: [authored] });
