import type { PhysicalRegister } from 'mirpipe';
import type { Region } from './region';
import type { Frameless } from './registers';
import type { Value, Values } from './values';

export type Colors = ReadonlyMap<Value, PhysicalRegister>;

/** Values that are to share a register. */
interface Group {
  readonly members: Value[];
  choices: readonly PhysicalRegister[];
}

/**
 * Gives each value a register that needs no saving, or returns one that it has no room for. With
 * `coalesces`, the ends of copies share one where they can.
 */
export function assignColors(
  frameless: Frameless,
  region: Region,
  values: Values,
  coalesces: boolean,
): { colors: Colors } | { misfit: Value } {
  const groups = new Map<Value, Group>(
    values.all.map((value) => [value, { members: [value], choices: choicesOf(value, frameless) }]),
  );
  const groupOf = (value: Value) => groups.get(value) as Group;
  const neighboursOf = ({ members }: Group) =>
    new Set(members.flatMap(({ neighbours }) => Array.from(neighbours, groupOf)));
  const openChoices = (group: Group) => {
    const taken = [...neighboursOf(group)].flatMap(({ choices }) => (choices.length === 1 ? choices : []));
    return group.choices.filter((reg) => !taken.includes(reg));
  };

  const copies = values.copies.toSorted(
    (first, second) => region.visitsOf(second.instr.block) - region.visitsOf(first.instr.block),
  );
  for (const { destination, source } of coalesces ? copies : []) {
    const [one, other] = [groupOf(destination), groupOf(source)];
    if (one === other || neighboursOf(one).has(other)) continue;
    const shared = openChoices(other);
    const choices = openChoices(one).filter((reg) => shared.includes(reg));
    if (choices.length === 0) continue;
    const group = { members: [...other.members, ...one.members], choices };
    for (const member of group.members) groups.set(member, group);
  }

  for (const group of new Set(groups.values())) {
    const open = openChoices(group);
    if (open.length === 0) return { misfit: group.members[0] };
    // A value that stays at home needs no copy at an exit.
    const homesOf = ({ members }: Group) => members.map(({ home }) => home);
    const wanted = [...neighboursOf(group)].flatMap((other) =>
      other.choices.length > 1 ? homesOf(other) : [],
    );
    const best =
      homesOf(group).find((reg) => open.includes(reg)) ??
      open.find((reg) => !wanted.includes(reg)) ??
      open[0];
    group.choices = [best];
  }
  return { colors: new Map(values.all.map((value) => [value, groupOf(value).choices[0]])) };
}

function choicesOf({ web, home }: Value, frameless: Frameless): PhysicalRegister[] {
  const others = frameless.free.filter((reg) => reg !== home && web.fits(home, reg));
  return frameless.needsSaving(home) ? others : [home, ...others];
}

export type Move = readonly [to: PhysicalRegister, from: PhysicalRegister];

/** The copies that send values home, in an order that overwrites none too soon. Undefined if they form a ring. */
export function movesHome(values: readonly Value[], colors: Colors): Move[] | undefined {
  const pending = values
    .map((value): Move => [value.home, colors.get(value) as PhysicalRegister])
    .filter(([to, from]) => to !== from);
  const moves: Move[] = [];
  while (pending.length > 0) {
    const ready = pending.findIndex(([to]) => !pending.some(([, from]) => from === to));
    if (ready < 0) return undefined;
    moves.push(...pending.splice(ready, 1));
  }
  return moves;
}
