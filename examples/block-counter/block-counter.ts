import { Builder, definePass, definePlugin, mir } from 'mirpipe';

const blockCounter = definePass({
  name: 'block-counter',
  description: 'Counts how often each block runs',
  stages: { ssa: 'localstackalloc' },
  changes: 'behaviour',
  isMandatory: true,
  run(fn) {
    const name = fn.module.addString(fn.name);
    for (const block of fn.blocks) {
      const value = `{ i64, i64, ptr } { i64 0, i64 ${block.number}, ptr ${name} }, section "counts", align 8`;
      const count = fn.module.addGlobal(`${fn.name}.${block.number}.count`, `internal global ${value}`);
      // Unlike INC, these leave the flags as they are.
      Builder.atStart(block).insert(mir`
        %old = MOV64rm $rip, 1, $noreg, ${count}, $noreg
        %new = LEA64r %old, 1, $noreg, 1, $noreg
        MOV64mr $rip, 1, $noreg, ${count}, $noreg, %new`);
    }
  },
});

export default definePlugin({
  name: 'block-counter',
  isStateless: true,
  apply: (pipeline) => pipeline.addPass(blockCounter, { stage: 'ssa' }),
});
