import { type Block, definePass, definePlugin, type MachineFunction, valueOperand } from 'mirpipe';
import { reachableFrom } from 'mirpipe/codegen';

type Part = 'frame-setup' | 'frame-destroy';

/** The unwind directives of a prologue or an epilogue. They are what llc's `cfi-fixup` goes by. */
function directivesOf({ instrs }: Block, part: Part): string[] {
  return instrs.flatMap(({ flags, operands: [operand] }) =>
    operand?.kind === 'cfi' && flags.includes(part) ? [operand.value] : [],
  );
}

const holds = (block: Block, part: Part) => directivesOf(block, part).length > 0;

/** The blocks that control can enter before the prologue, or after an epilogue. */
function findFrameless(fn: MachineFunction): Set<Block> {
  const restores = fn.blocks.filter((block) => holds(block, 'frame-destroy'));
  // Tail merging may have left the rest of an epilogue in a successor.
  const after = restores
    .flatMap(({ successors }) => successors)
    .filter((next) => !holds(next, 'frame-destroy'));
  return reachableFrom([fn.entry, ...after], (block) =>
    holds(block, 'frame-setup') ? [] : block.successors,
  );
}

/** The directives that bring back the row which the function starts with. */
function initialRow(fn: MachineFunction): string[] {
  const directives = fn.blocks.flatMap((block) => [
    ...directivesOf(block, 'frame-setup'),
    ...directivesOf(block, 'frame-destroy'),
  ]);
  const saved = new Set(directives.flatMap((text) => /^(?:offset|restore) (\$\w+)/.exec(text)?.[1] ?? []));
  return [
    `def_cfa ${fn.target.frames.stackPointer(fn.target)}, 0`,
    ...[...saved].map((reg) => `restore ${reg}`),
  ];
}

/** A row runs on in layout order, so a block with no frame would get the row of one above it that has a frame. */
function findStaleBlocks(fn: MachineFunction): Block[] {
  const frameless = findFrameless(fn);
  return fn.blocks.filter((block) => {
    const { previous, first } = block;
    if (!previous || !frameless.has(block)) return false;
    const [operand] = first?.flags.length === 0 ? first.operands : [];
    if (operand?.kind === 'cfi' && operand.value.startsWith('def_cfa ')) return false;
    const hasFrame = !frameless.has(previous) || holds(previous, 'frame-setup');
    return hasFrame && fn.target.frames.leaksUnwindRow?.(previous);
  });
}

const pass = definePass({
  name: 'cfi-reset',
  description: 'Tells unwinders where code with no frame follows code with one, if llc will not',
  stages: { framed: 'fentry-insert' },
  statistics: { NumResets: 'blocks whose unwind row was reset' },
  supports: (target) => target.frames.leaksUnwindRow !== undefined,
  run(fn, context) {
    if (!fn.blocks.some((block) => holds(block, 'frame-setup'))) return;
    const row = initialRow(fn);
    for (const block of findStaleBlocks(fn)) {
      const { first } = block;
      for (const text of row)
        block.insert(fn.createInstr('CFI_INSTRUCTION', [valueOperand('cfi', text)]), first);
      context.count('NumResets');
    }
  },
});

declare module 'mirpipe' {
  interface Passes {
    'cfi-reset': typeof pass;
  }
}

export default definePlugin({ name: 'cfi-reset', apply: (pipeline) => pipeline.addPass(pass) });
