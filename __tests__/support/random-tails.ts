// Random programs whose blocks end alike, as IR and as MIR, and an interpreter for the IR.

import { range } from './random';

/**
 * Blocks that compute a few values by one of two recipes, and join, perhaps in a loop.
 * A block uses its own values and the entry's, so every use is dominated by its definition.
 */
function randomGraph(draw) {
  const count = 4 + draw(5);
  const hubs = [1 + draw(count - 1), 1 + draw(count - 1)];
  const successors = range(count).map((block) => {
    if (draw(3) === 0 || block === 0)
      return [...new Set([Math.min(block + 1, count - 1), 1 + draw(count - 1)])];
    return draw(9) === 0 ? [] : [hubs[draw(4) === 0 ? 1 : 0]];
  });
  const recipes = range(2).map(() =>
    range(1 + draw(5)).map(() => ({
      op: ['add', 'xor', 'store', 'load'][draw(4)],
      back: [draw(3), draw(6)],
    })),
  );
  let next = 3;
  const blocks = successors.map((targets, block) => {
    const from = range(count).filter((other) => successors[other].includes(block));
    const phis = range(from.length > 0 ? draw(3) : 0).map(() => next++);
    const values = [0, 1, 2, ...phis];
    const pick = (back) => values.at(-1 - ((draw(8) === 0 ? draw(6) : back) % values.length));
    const steps = recipes[draw(5) === 0 ? 1 : 0].slice(draw(4) === 0 ? 1 : 0).map(({ op, back }) => {
      const step = { op, inputs: back.map(pick), result: op === 'store' ? undefined : next++ };
      if (step.result) values.push(step.result);
      return step;
    });
    return { targets, from, phis, steps, pick, test: pick(0) };
  });
  const inputsOf = ({ from }, phi) => from.map((other) => [blocks[other].pick(phi), other]);
  return blocks.map((block) => ({ ...block, inputs: block.phis.map((_, phi) => inputsOf(block, phi)) }));
}

export function randomIr(draw) {
  const lines = randomGraph(draw).flatMap(({ targets, phis, inputs, steps, test }, block) => [
    `b${block}:`,
    ...phis.map(
      (phi, at) =>
        `  %${phi} = phi i64 ${inputs[at].map(([value, from]) => `[ %${value}, %b${from} ]`).join(', ')}`,
    ),
    ...steps.map(({ op, inputs: [first, second], result }) => {
      if (op === 'store') return `  store i64 %${first}, ptr @g, align 8`;
      return `  %${result} = ${op === 'load' ? 'load i64, ptr @g, align 8' : `${op} i64 %${first}, %${second}`}`;
    }),
    ...(targets.length === 2 ? [`  %c${block} = trunc i64 %${test} to i1`] : []),
    [
      `  ret i64 %${test}`,
      `  br label %b${targets[0]}`,
      `  br i1 %c${block}, label %b${targets[0]}, label %b${targets[1]}`,
    ][targets.length],
  ]);
  return `@g = global i64 0\n\ndefine i64 @f(i64 %0, i64 %1, i64 %2) {\n${lines.join('\n')}\n}\n`;
}

export function randomMir(draw) {
  const address = '$noreg, 1, $noreg, 0, $noreg';
  const lines = randomGraph(draw).flatMap(({ targets, phis, inputs, steps, test }, block) => [
    `bb.${block}:`,
    ...(block === 0 ? ['  liveins: $rdi, $rsi, $rdx'] : []),
    ...(block === 0 ? ['rdi', 'rsi', 'rdx'].map((reg, at) => `  %${at}:gr64 = COPY $${reg}`) : []),
    ...phis.map(
      (phi, at) =>
        `  %${phi}:gr64 = PHI ${inputs[at].map(([value, from]) => `%${value}, %bb.${from}`).join(', ')}`,
    ),
    ...steps.map(({ op, inputs: [first, second], result }) => {
      if (op === 'store') return `  MOV64mr ${address}, %${first} :: (store (s64))`;
      if (op === 'load')
        return `  %${result}:gr64 = MOV64rm ${address} :: (load (s64))\n  MOV64mr ${address}, %${result} :: (store (s64))`;
      if (op === 'add') return `  %${result}:gr64 = ADD64rr %${first}, %${second}, implicit-def dead $eflags`;
      return `  CMP64rr %${first}, %0, implicit-def $eflags\n  %${result}:gr64 = CMOV64rr %${second}, %1, 4, implicit $eflags`;
    }),
    ...(targets.length === 2
      ? [
          `  TEST64rr %${test}, %${test}, implicit-def $eflags`,
          `  JCC_1 %bb.${targets[1]}, 4, implicit $eflags`,
        ]
      : []),
    targets.length === 0 ? `  $rax = COPY %${test}\n  RET 0, $rax` : `  JMP_1 %bb.${targets[0]}`,
  ]);
  return lines.join('\n');
}

/** What the function stores and returns in its first trips through the source's blocks. */
export function traceOf(text, parameters) {
  const [, ...parts] = text.replace(/;.*/g, '').split(/^(\S+):/m);
  const blocks = new Map(range(parts.length / 2).map((at) => [`%${parts[2 * at]}`, parts[2 * at + 1]]));
  const values = new Map(parameters.map((value, at) => [`%${at}`, value]));
  const read = (name, from = values) => from.get(name) ?? assertDefined(name);
  const trace = [];
  let [block, previous, memory] = ['%b0', '', 0];
  for (let trips = 0; trips < 400 && trace.length < 10; trips += /^%b\d+$/.test(block) ? 1 : 0) {
    const onEntry = new Map(values);
    for (const [, result, op, rest] of blocks.get(block).matchAll(/^ {2}(?:(\S+) = )?(\w+) (.*)/gm)) {
      const names = rest.match(/%[\w.]+/g) ?? [];
      if (op === 'phi') values.set(result, read(names[names.indexOf(previous) - 1], onEntry));
      else if (op === 'add') values.set(result, (read(names[0]) * 31 + read(names[1]) + 7) % 1009);
      else if (op === 'xor') values.set(result, read(names[0]) ^ read(names[1]));
      else if (op === 'trunc') values.set(result, read(names[0]) % 2);
      else if (op === 'load') values.set(result, memory);
      else if (op === 'ret') return [...trace, read(names[0])].slice(0, 10);
      else if (op === 'br') [previous, block] = [block, names[names.length === 1 ? 0 : 2 - read(names[0])]];
      else {
        memory = read(names[0]);
        trace.push(memory);
      }
    }
  }
  return trace.slice(0, 10);
}

function assertDefined(name) {
  throw new Error(`${name} is used before it is defined`);
}
