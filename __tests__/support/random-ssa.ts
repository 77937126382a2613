// Random x86 functions in SSA form, and an interpreter for them that shares nothing with the passes.

import { blocksOf } from './mir';
import { range } from './random';

/** The blocks that are on every path to each block. One that cannot run has only the entry. */
function strictDominators(successors) {
  const reachedWithout = (avoided) => {
    const reached = new Set([0]);
    for (const block of reached)
      if (block !== avoided) for (const next of successors[block]) reached.add(next);
    return reached;
  };
  const all = range(successors.length);
  const reached = all.map(reachedWithout);
  const canRun = reachedWithout(-1);
  return all.map((block) =>
    canRun.has(block) ? all.filter((other) => other !== block && !reached[other].has(block)) : [0],
  );
}

/** It has loops, irreducible ones too, and each store shows a value that came a long way. */
export function randomBody(draw) {
  const count = 4 + draw(9);
  const blocks = range(count);
  const successors = blocks.map(() => [
    ...new Set(range([1, 1, 1, 2, 2, 3, 0][draw(7)]).map(() => 1 + draw(count - 1))),
  ]);
  const predecessors = blocks.map((block) => blocks.filter((other) => successors[other].includes(block)));
  const dominators = strictDominators(successors);
  let next = 0;
  const fresh = (amount) => range(amount).map(() => `%${next++}`);
  const phis = blocks.map((block) => fresh(predecessors[block].length > 0 ? draw(3) : 0));
  const sums = blocks.map((block) => fresh(block === 0 ? 3 : draw(2)));
  const pick = (block, own = sums[block]) => {
    const values = [
      ...dominators[block].flatMap((other) => [...phis[other], ...sums[other]]),
      ...phis[block],
      ...own,
    ];
    return values[Math.max(draw(values.length), draw(values.length))];
  };
  const exit = (block) => {
    const [first, second, third] = successors[block];
    if (third) return [`JMP64r ${pick(block)}`];
    const last = second ?? first;
    if (!last) return ['RET 0'];
    const test = second
      ? [
          `TEST64rr ${pick(block)}, ${sums[0][0]}, implicit-def $eflags`,
          `JCC_1 %bb.${first}, 4, implicit $eflags`,
        ]
      : [];
    return last === block + 1 && draw(2) ? test : [...test, `JMP_1 %bb.${last}`];
  };
  const lines = blocks.map((block) => [
    `successors: ${successors[block].map((other) => `%bb.${other}`).join(', ')}`,
    ...phis[block].map(
      (reg) =>
        `${reg}:gr64 = PHI ${predecessors[block].map((from) => `${pick(from)}, %bb.${from}`).join(', ')}`,
    ),
    ...sums[block].map((reg) =>
      block === 0
        ? `${reg}:gr64 = MOV64ri ${draw(1000)}`
        : `${reg}:gr64 = ADD64rr ${pick(block, [])}, ${pick(block, [])}, implicit-def dead $eflags`,
    ),
    ...range(draw(2)).map(() => `MOV64mr $noreg, 1, $noreg, 0, $noreg, ${pick(block)}`),
    ...exit(block),
  ]);
  return lines.map((text, block) => `bb.${block}:\n  ${text.join('\n  ')}\n`).join('');
}

/** The first values that the file's function stores. */
export function storesOf(text, limit = 12) {
  const blocks = blocksOf(text);
  const labels = [...text.matchAll(/^ *bb\.(\d+):\n(?: *successors:(.*))?/gm)];
  const layout = labels.map((match) => match[1]);
  const values = new Map();
  const stores = [];
  let [block, previous, flag] = [layout[0], undefined, false];
  for (let step = 0; step < 600 && stores.length < limit; step++) {
    const onEntry = new Map(values);
    let next = layout[layout.indexOf(block) + 1];
    for (const line of blocks[block]) {
      const [, result, opcode, rest] = /^(?:(%\d+)\S* = )?(\w+) ?(.*)/.exec(line);
      const [first, second] = (rest.match(/%\d+/g) ?? []).map((reg) => values.get(reg));
      const target = /%bb\.(\d+)/.exec(rest)?.[1];
      if (opcode === 'PHI')
        values.set(result, onEntry.get(new RegExp(`(%\\d+), %bb\\.${previous}\\b`).exec(rest)[1]));
      else if (opcode === 'MOV64ri') values.set(result, Number(rest));
      else if (opcode === 'ADD64rr') values.set(result, (first * 31 + second + 7) % 1009);
      else if (opcode === 'COPY') values.set(result, first);
      else if (opcode === 'MOV64mr') stores.push(first);
      else if (opcode === 'TEST64rr') flag = first % 2 === 0;
      else if (opcode === 'RET') return stores.slice(0, limit);
      else if (opcode === 'JMP64r')
        next = labels[layout.indexOf(block)][2].match(/(?<=%bb\.)\d+/g)[first % 3];
      else if (opcode === 'JMP_1' || (opcode === 'JCC_1' && flag)) {
        next = target;
        break;
      }
    }
    [previous, block] = [block, next];
  }
  return stores.slice(0, limit);
}
