// Random Hexagon functions must do the same after each pass over copies, whatever plugins answer.
// The interpreter forgets a register that a flag or a live-in list says is dead, so it checks those too.

import { definePlugin } from 'mirpipe';
import { bodyOf, DEBUG_IR, debugValue } from '../support/allocated';
import { mirFile, runPasses, withLiveness } from '../support/mir';
import { seeded } from '../support/random';

const HEXAGON = { mtriple: 'hexagon' };
const SINGLES = [0, 1, 2, 3, 16, 17].map((number) => `r${number}`);
const PAIRS = ['d0', 'd1', 'd8'];
const RUNS = Number(process.env.COPY_PROPERTY_RUNS ?? 100);

function randomBlocks(draw) {
  const single = () => `~${SINGLES[draw(SINGLES.length)]}`;
  const pair = () => `~${PAIRS[draw(PAIRS.length)]}`;
  const copy = () => `${single()} = COPY ${single()}`;
  const favourite = copy();
  const makers = [
    ...[copy, copy, copy, copy, () => favourite, () => favourite],
    () => `${pair()} = COPY ${pair()}`,
    () => `${pair()} = A2_combinew ${single()}, ${single()}`,
    () => `${single()} = A2_add ${single()}, ${single()}`,
    () => `${single()} = A2_tfrsi ${draw(100)}`,
    (reg = single()) => `${reg} = M2_acci ${reg}, ${single()}, ${single()}`,
    (reg = single()) => `${reg} = A2_tfrt undef $p0, ${single()}, implicit ${reg}(tied-def 0)`,
    () => `S2_storeri_io $r29, 0, ${single()}`,
    () => `S2_storerd_io $r29, 0, ${pair()}`,
    () => debugValue(single().replace('~', '$')),
    () =>
      `$r0 = COPY ${single()}; J2_call &g, hexagoncsr, implicit $r0, implicit-def $r0; ~r1 = COPY $r0; ~r2 = COPY ~r16; ~r3 = A2_tfrsi 1`,
  ];
  const count = 2 + draw(7);
  return Array.from({ length: count }, (_, number) => {
    const lines = Array.from({ length: draw(5) }, () => makers[draw(makers.length)]());
    if (draw(2)) lines.unshift(favourite);
    if (number === 0) lines.unshift(`liveins: ${SINGLES.map((name) => `$${name}`).join(', ')}`);
    if (number === count - 1 || (number > 0 && draw(5) === 0))
      lines.push(`$r0 = COPY ${single()}`, 'PS_jmpret $r31, implicit-def $pc, implicit $r0');
    else lines.push(`J2_jumpt undef $p0, %bb.${1 + draw(count - 1)}, implicit-def $pc`);
    return lines.join('; ');
  });
}

const halvesOf = (name) => (name[0] === 'd' ? [0, 1].map((half) => `r${2 * name.slice(1) + half}`) : [name]);
const registersIn = (text) =>
  Array.from(
    text.matchAll(/(killed |dead )?(?:renamable )?\$([rd]\d+)\b(?::0x(\w+))?/g),
    ([, flag, name, lanes]) => ({
      isLast: Boolean(flag),
      // The high half has the lower bit of a lane mask.
      halves: halvesOf(name).filter((_, half) => !lanes || Number.parseInt(lanes.at(-1), 16) & (2 >> half)),
    }),
  ).filter(({ halves }) => !/r29|r31/.test(halves[0]));

/** What the function stores, passes and returns, with branches and predicates drawn from `draw`. */
function trace(text, draw) {
  const blocks = text.split(/^ *bb\.\d+.*\n/m).slice(1);
  const events = [];
  let values = new Map(SINGLES.map((name, index) => [name, 1000 * (index + 1)]));
  for (let [number, steps] = [0, 0]; steps < 25; steps++) {
    const lines = blocks[number++].split('\n');
    const listed = registersIn(lines.find((line) => line.includes('liveins:')) ?? '').flatMap(
      ({ halves }) => halves,
    );
    values = new Map([...values].filter(([name]) => listed.includes(name)));
    for (const line of lines) {
      const [, left = '', opcode, right] = /^ *(.* = )?([A-Z]\w+) (.*)/.exec(line) ?? [];
      if (!opcode || opcode === 'DBG_VALUE') continue;
      const uses = registersIn(right.replace(/implicit-def .*?(,|$)/g, ''));
      const inputs = uses.flatMap(({ halves }) => halves.map((name) => values.get(name) ?? Number.NaN));
      for (const { isLast, halves } of uses) if (isLast) for (const name of halves) values.delete(name);
      if (/store|call|ret/.test(opcode)) events.push(inputs);
      if (opcode === 'PS_jmpret') return events;
      if (opcode === 'J2_jumpt' && draw(2)) number = Number(/%bb\.(\d+)/.exec(right)[1]);
      if (opcode === 'J2_call')
        values = new Map([...values].filter(([name]) => name.slice(1) >= 16)).set('r0', inputs[0] + 7);
      const [result] = registersIn(left);
      const outputs = {
        COPY: () => inputs,
        A2_combinew: () => inputs.toReversed(),
        A2_tfrsi: () => [Number(right)],
        A2_tfrt: () => [inputs[draw(2)]],
      }[opcode]?.() ?? [inputs.reduce((sum, input) => (sum * 31 + input) % 999983, 1)];
      for (const [index, name] of result?.halves.entries() ?? [])
        values.set(name, result.isLast ? Number.NaN : outputs[index]);
    }
  }
  return events;
}

const randomFunction = (seed) =>
  withLiveness(mirFile(bodyOf(randomBlocks(seeded(seed))), { ir: DEBUG_IR }), HEXAGON);

const answeringAtRandom = (pass, draw) =>
  definePlugin({
    name: 'random',
    apply(pipeline) {
      for (const name of Object.keys(pipeline.passes.get(pass).decisions))
        pipeline.anyDecision(pass, name).tap('random', () => draw(3) > 0);
    },
  });

const withoutDebugValues = (text) => text.replace(/^ *DBG_VALUE.*\n/gm, '');

test.each([
  ['machine-cp', ['NumDeletes', 'NumCopyForwards', 'NumCopyBackwardPropagated']],
  ['postra-machine-sink', ['NumPostRACopySink']],
  ['rdf-copy', ['NumPropagated', 'NumRedundant', 'NumDead', 'NumMerged', 'NumCoalesced']],
])(
  '%s keeps behaviour and liveness, and ignores debug values',
  async (pass, statistics) => {
    const counted = new Set();
    for (let seed = 1; seed <= RUNS; seed++) {
      const before = await randomFunction(seed);
      const run = (text) => {
        const plugins = seed % 2 ? [answeringAtRandom(pass, seeded(seed))] : [];
        const options = pass === 'machine-cp' ? { [pass]: { foldSpillChains: true } } : {};
        return runPasses(pass, text, { ...HEXAGON, plugins, options });
      };
      const { text: after, report } = await run(before);
      for (const name of Object.keys(report.statistics)) counted.add(name);
      const [expected, actual] = [before, after].map((text) =>
        [1, 2, 3, 4].map((path) => trace(text, seeded(path))),
      );
      expect(expected.flat(2)).not.toContain(Number.NaN);
      expect({ before, after, events: actual }).toEqual({ before, after, events: expected });
      expect((await run(withoutDebugValues(before))).text).toBe(withoutDebugValues(after));
    }
    expect([...counted]).toEqual(expect.arrayContaining(statistics));
  },
  600_000,
);
