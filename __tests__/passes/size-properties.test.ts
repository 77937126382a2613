// Random functions must compute the same after the passes of the `size` preset, whatever plugins answer.
// `check` is the judge, and a walk of each block tests the flags and live-in lists that it does not read.

import { definePlugin, LiveUnits, physicalRegisters } from 'mirpipe';
import { bytesOf } from 'mirpipe/codegen';
import { bodyOf, DEBUG_IR, debugValue, FRAMED } from '../support/allocated';
import { mirFile, runPasses, withFunction, withLiveness } from '../support/mir';
import { range, seeded } from '../support/random';

const PASSES = ['share-code', 'rdf-copy', 'recolor', 'share-code', 'compact-layout'];
const RUNS = Number(process.env.SIZE_PROPERTY_RUNS ?? 25);
const FLAGS = 'implicit-def $eflags';

/** `a` and `b` are registers and `n` is a small number. Each machine's first register carries arguments and results. */
const MACHINES = {
  x86_64: {
    registers: ['rax', 'rcx', 'rsi', 'r8', 'r9', 'r10'],
    constant: (a, n) => `${a} = MOV64ri32 ${n}`,
    steps: [
      (a, b) => `${a} = ADD64rr ${a}, ${b}, ${FLAGS}`,
      (a, b, n) => `${a} = MOV64rm ${b}, 1, $noreg, ${8 * n}, $noreg :: (load (s64))`,
      (a, b, n) => `MOV64mr ${b}, 1, $noreg, ${8 * n}, $noreg, ${a} :: (store (s64))`,
      (a) => `${narrow(a)} = MOV32r0 ${FLAGS}, implicit-def ${a.replace('~', '$')}`,
      (a, b) =>
        `${narrow(a)} = AND32rr ${narrow(a)}, ${narrow(b)}, ${FLAGS}, implicit-def ${a.replace('~', '$')}`,
      (_, b, n) =>
        range(8)
          .map((at) => `MOV64mi32 ${b}, 1, $noreg, ${999 + at}, $noreg, ${n}`)
          .join('; '),
    ],
    call: 'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $rax, implicit-def $rax',
    branch: (a, n, target) => `CMP64ri8 ${a}, 0, ${FLAGS}; JCC_1 ${target}, ${4 + (n % 2)}, implicit $eflags`,
    jump: 'JMP_1',
    exit: 'RET 0, $rax',
  },
  riscv64: {
    registers: ['x10', 'x11', 'x12', 'x16', 'x28', 'x29'],
    constant: (a, n) => `${a} = ADDI $x0, ${n}`,
    steps: [
      (a, b) => `${a} = AND ${a}, ${b}`,
      (a, b, n) => `${a} = SRLI ${b}, ${n + 1}`,
      (a, b, n) => `${a} = LD ${b}, ${8 * n} :: (load (s64))`,
      (a, b, n) => `SD ${a}, ${b}, ${8 * n} :: (store (s64))`,
    ],
    call: 'PseudoCALL &g, csr_ilp32d_lp64d, implicit $x10, implicit-def $x10',
    branch: (a, n, target) => `${n % 2 ? 'BEQ' : 'BNE'} ${a}, $x0, ${target}`,
    jump: 'PseudoBR',
    exit: 'PseudoRET implicit $x10',
  },
};

const narrow = (reg) => (/\d/.test(reg) ? `${reg}d` : reg.replace('~r', '~e'));

function randomBlocks({ registers, constant, steps, call, branch, jump, exit }, draw) {
  const any = () => `~${registers[draw(registers.length)]}`;
  const [first, ...others] = registers;
  const makers = [
    ...steps,
    (a, _, n) => constant(a, n),
    (a, b) => (a === b ? constant(a, 1) : `${a} = COPY ${b}`),
    (a) => debugValue(a.replace('~', '$')),
    () => [call, ...others.map((name, at) => constant(`~${name}`, at))].join('; '),
  ];
  const step = () => makers[draw(makers.length)](any(), any(), draw(3));
  // Blocks share a few lines, in any order, so that there is something to merge.
  const favourites = range(3).map(step);
  const tested = any();
  const count = 4 + draw(12);
  const target = (not?) => {
    const number = draw(2) ? count - 1 - draw(2) : 1 + draw(count - 1);
    return number === not ? target(not) : number;
  };
  return range(count).map((number) => {
    const lines = range(draw(5)).map(() => (draw(3) ? favourites[draw(3)] : step()));
    if (number === 0) lines.unshift(`liveins: ${registers.map((name) => `$${name}`).join(', ')}`);
    const kind = number === 0 ? 3 : number === count - 1 ? 0 : draw(7);
    if (kind === 0) lines.push(`$${first} = COPY ~${others[draw(others.length)]}`, exit);
    else if (kind < 3) lines.push(`${jump} %bb.${number + 1 + draw(count - number - 1)}`);
    else lines.push(branch(tested, draw(2), `%bb.${target(number + 1)}`));
    return lines.join('; ');
  });
}

async function randomFunction(mtriple, seed) {
  const body = bodyOf(randomBlocks(MACHINES[mtriple], seeded(seed)));
  return withLiveness(mirFile(body, { ir: DEBUG_IR, header: FRAMED }), { mtriple });
}

/** The uses and live-ins of registers that flags and lists say are dead. */
function deadReads(fn) {
  const isLost = (live, reg) =>
    !reg.isNone && !fn.get(physicalRegisters).isReserved(reg) && !live.overlaps(reg);
  return fn.blocks.flatMap((block) => {
    const live = new LiveUnits(fn).addLiveIns(block);
    const found = [];
    for (const instr of block.instrs.filter(({ isDebug }) => !isDebug)) {
      if (instr.uses.some(({ reg }) => isLost(live, reg))) found.push(`${instr}`);
      live.stepForward(instr);
    }
    return [
      ...found,
      ...block.successors.filter(({ liveIns }) => liveIns.some(({ reg }) => isLost(live, reg))).map(String),
    ];
  });
}

const answeringAtRandom = (draw) =>
  definePlugin({
    name: 'random',
    apply(pipeline) {
      for (const pass of new Set(PASSES))
        for (const name of Object.keys(pipeline.passes.get(pass).decisions))
          pipeline.anyDecision(pass, name).tap('random', () => draw(3) > 0);
    },
  });

const withoutDebugValues = (text) => text.replace(/^ *(DBG_VALUE.*)?\n/gm, '');
const bytesIn = (fn) =>
  fn.blocks.flatMap(({ instrs }) => instrs).reduce((sum, instr) => sum + bytesOf(instr), 0);

test.each([
  ['x86_64', ['NumRelayed']],
  ['riscv64', []],
])(
  'on %s the passes keep behaviour and liveness, shrink the code, and ignore debug values',
  async (mtriple, more) => {
    const counted = new Set();
    let saved = 0;
    for (let seed = 1; seed <= RUNS; seed++) {
      const before = await randomFunction(mtriple, seed);
      const run = (text, check) =>
        runPasses(PASSES, text, {
          mtriple,
          check,
          plugins: seed % 2 ? [answeringAtRandom(seeded(seed))] : [],
        });
      const { text: after, functions } = await run(before, true);
      for (const { statistics } of functions[0].passes)
        for (const name of Object.keys(statistics)) counted.add(name);
      const measure = async (text) =>
        (await withFunction(text, (fn) => [bytesIn(fn), deadReads(fn)], { mtriple })).value;
      const [[bytesBefore], [bytesAfter, dead]] = [await measure(before), await measure(after)];
      saved += bytesBefore - bytesAfter;
      expect({ seed, dead }).toEqual({ seed, dead: [] });
      expect(withoutDebugValues((await run(withoutDebugValues(before), false)).text)).toBe(
        withoutDebugValues(after),
      );
    }
    expect(saved).toBeGreaterThan(RUNS);
    const expected = [
      'NumTails',
      'NumHoisted',
      'NumSpeculated',
      'NumRecolored',
      'NumCopies',
      'NumReused',
      'NumReordered',
      ...more,
    ];
    expect([...counted]).toEqual(expect.arrayContaining(expected));
  },
  600_000,
);
