import type { Rule } from '../build/rule';
import type { Instr } from '../machine/instr';
import type { Stage } from '../machine/stage';
import type { Opcode } from '../machine/target/opcode';
import { getOrCreate } from '../support/collections';
import { yesOrNo } from './decision';
import { definePass, type Pass, type Place } from './pass';
import type { Plugin } from './plugin';

export interface Peephole extends Pick<Pass, 'changes' | 'supports'> {
  readonly description?: string;
  /** By default `ssa`. */
  readonly stage?: Stage;
  /** In LLVM's pipeline; by default where the stage's passes usually run. */
  readonly place?: Place;
}

const USUAL_PLACES: Record<Stage, string> = {
  generic: 'legalizer',
  ssa: 'machine-sink',
  unallocated: 'machine-scheduler',
  allocated: 'removeredundantdebugvalues',
  framed: 'postrapseudos',
};

/**
 * A plugin with one pass, which always runs. It replaces each instruction by the first rule that applies.
 * What a rule has made is not replaced again, so no set of rules can loop.
 */
export function definePeephole(name: string, rules: readonly Rule[], settings: Peephole = {}): Plugin {
  const {
    stage = 'ssa',
    place = USUAL_PLACES[stage],
    description = 'Rewrites instructions by rules',
    ...rest
  } = settings;
  const pass = definePass({
    name,
    description,
    stages: { [stage]: place },
    decisions: {
      rewrite: yesOrNo<{ instr: Instr; rule: number }>('Whether to apply the rule with this index'),
    },
    statistics: { NumRewritten: 'instructions rewritten' },
    ...rest,
    run(fn, context) {
      const byOpcode = new Map<Opcode, number[]>();
      for (const [index, rule] of rules.entries())
        getOrCreate(byOpcode, rule.opcodeOn(fn.target), () => []).push(index);
      for (const instr of fn.instrs) {
        const isRewritten = byOpcode.get(instr.opcode)?.some((rule) => {
          const explain = () => ({
            applied: 'Rewritten',
            refused: 'Kept',
            message: `rule ${rule} applies`,
            instr,
          });
          return (
            instr.isAttached &&
            rules[rule].apply(instr, () => context.decide('rewrite', true, { instr, rule }, explain))
          );
        });
        if (isRewritten) context.count('NumRewritten');
      }
    },
  });
  return { name, isStateless: true, apply: (pipeline) => pipeline.addPass(pass, { stage }) };
}
