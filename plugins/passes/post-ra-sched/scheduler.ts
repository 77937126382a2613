// A top-down list scheduler: each cycle takes the most urgent instructions that are ready and fit.

import { placeDebugInstrs } from './debug-values';
import type { Estimate, SchedulingContext } from './definition';
import type { Graph, Node } from './graph';
import type { GraphBuilder } from './graph-builder';
import { type Issue, machinesFor } from './issue';
import type { Region } from './regions';

export function scheduleRegion(region: Region, graphs: GraphBuilder, context: SchedulingContext): void {
  const { block, instrs } = region;
  const graph = graphs.build(region);
  const newMachine = machinesFor(graph, block.fn.target);
  const order = listSchedule(graph, newMachine(), priorities(graph, context));
  if (order.every((node, index) => node.index === index)) return;

  const before = estimate(graph.nodes, graph, newMachine());
  const after = estimate(order, graph, newMachine());
  const scheduled = order.map(({ instr }) => instr);
  const isTaken = context.decide(
    'reorder',
    cost(after) < cost(before),
    { instrs, scheduled, before, after },
    () => ({
      applied: 'Reordered',
      refused: 'OrderKept',
      message: `${instrs.length} instructions take ${describe(before)} as they stand, and ${describe(after)} when scheduled`,
      instr: instrs[0],
    }),
  );
  if (!isTaken) return;
  let position = region.end;
  for (const instr of placeDebugInstrs(region, scheduled).toReversed()) {
    if (instr.next !== position) block.insert(instr, position);
    position = instr;
  }
  context.count('NumReordered');
  context.count('NumCyclesSaved', before.cycles - after.cycles);
}

/** A group counts besides its cycle, since it takes room in the code where a stall does not. */
function cost({ cycles, groups }: Estimate): number {
  return cycles + groups;
}

function describe({ cycles, groups }: Estimate): string {
  return `${cycles} cycles (${groups} busy)`;
}

function priorities({ nodes, exit }: Graph, context: SchedulingContext): number[] {
  if (!context.isTapped('priority')) return nodes.map(({ height }) => height);
  return nodes.map(({ instr, depth, height, outgoing }) => {
    const dependents = outgoing.flatMap(({ to }) => (to === exit ? [] : to.instr));
    return context.decide('priority', height, { instr, depth, height, dependents });
  });
}

function listSchedule({ nodes, exit }: Graph, machine: Issue, priority: readonly number[]): Node[] {
  const precedes = (first: Node, second: Node) =>
    (priority[second.index] - priority[first.index] ||
      second.outgoing.length - first.outgoing.length ||
      first.index - second.index) < 0;
  const awaited = nodes.map(({ incoming }) => incoming.length);
  const released = nodes.filter(({ incoming }) => incoming.length === 0);
  const order = [];
  while (released.length > 0) {
    let best: Node | undefined;
    for (const node of released) if ((!best || precedes(node, best)) && machine.admits(node)) best = node;
    if (!best) {
      machine.advance();
      continue;
    }
    released.splice(released.indexOf(best), 1);
    machine.start(best);
    order.push(best);
    for (const { to } of best.outgoing) if (to !== exit && --awaited[to.index] === 0) released.push(to);
  }
  return order;
}

function estimate(order: readonly Node[], { exit }: Graph, machine: Issue): Estimate {
  for (const node of order) machine.wait(node);
  if (exit) machine.wait(exit);
  return machine.estimate;
}
