// Plants one seeded fault, for the checks of `bisect` and `reduce`. MIRPIPE_FAULTS lists `pass:function:seed`.

import {
  defineConfig,
  definePass,
  definePlugin,
  type Instr,
  immediate,
  type MachineFunction,
  yesOrNo,
} from 'mirpipe';

const faults = (process.env.MIRPIPE_FAULTS ?? '').split(' ').map((fault) => fault.split(':'));

/** Each way to get an instruction wrong. They leave the function well formed. */
function spoilersOf(instr: Instr): (() => void)[] {
  const { operands, opcode } = instr;
  const spoilers = [];
  const at = opcode.operands.length - 1;
  const last = instr.immediateAt(at);
  if (last !== undefined && /^(JCC|CMOV|SETCC|(ADD|SUB|CMP|AND|SH[LR]|ROL|MOV)\d+[rm]i)/.test(opcode.name))
    spoilers.push(() => instr.setOperand(at, immediate(last < 0 || last > 2 ** 30 ? 1 : last ^ 1)));
  if (/^SUB\d+rr$/.test(opcode.name) && instr.registerAt(1).reg.isVirtual)
    spoilers.push(() => instr.spliceOperands(1, 2, operands[2], operands[1]));
  if (/^MOV\d+m[ri]/.test(opcode.name)) spoilers.push(() => instr.erase());
  return spoilers;
}

function victimOf(pass: string, fn: MachineFunction): { instr: Instr; spoil(): void } | undefined {
  const fault = faults.find(([name, target]) => name === pass && target === fn.name);
  if (!fault) return undefined;
  const ways = fn.blocks.flatMap(({ instrs }) =>
    instrs.flatMap((instr) => spoilersOf(instr).map((spoil) => ({ instr, spoil }))),
  );
  return ways[Number(fault[2]) % ways.length];
}

/** It drops kill flags, which is harmless, so that every function has changes to search. */
const peephole = (name: string, stages: { ssa: string } | { framed: string }, asks: boolean) =>
  definePass({
    name,
    description: 'Drops kill flags',
    stages,
    decisions: { rewrite: yesOrNo<{ instr: Instr }>('Whether to rewrite an instruction') },
    run(fn, context) {
      const victim = victimOf(name, fn);
      for (const instr of fn.blocks.flatMap((block) => block.instrs)) {
        if (instr !== victim?.instr && !instr.uses.some((use) => use.isKill)) continue;
        if (asks && !context.decide('rewrite', true, { instr })) continue;
        for (const use of instr.uses) use.isKill = false;
        if (instr === victim?.instr) victim.spoil();
      }
    },
  });

const plugin = definePlugin({
  name: 'faults',
  apply(pipeline) {
    pipeline.addPass(peephole('early', { ssa: 'machine-sink' }, true), { before: 'machine-sink' });
    pipeline.addPass(peephole('middle', { ssa: 'machine-sink' }, false), { after: 'machine-sink' });
    pipeline.addPass(peephole('late', { framed: 'machine-cp,1' }, true), { after: 'machine-cp' });
    for (const name of ['machine-sink', 'postra-machine-sink']) {
      const pass = pipeline.passes.get(name);
      const { run } = pass;
      pass.run = (fn, context) => {
        const victim = victimOf(name, fn);
        victim?.spoil();
        run(fn, context);
      };
    }
  },
});

export default defineConfig({ plugins: [plugin], check: false });
