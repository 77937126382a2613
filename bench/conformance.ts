// The figures that are not timings. The conformance commands measure them, and print a line for each.

import { spawnSync } from 'node:child_process';
import { ROOT } from '../tools/conformance/shell';

const CPUS = 'x86-64,aarch64,riscv64';
const compare = (platforms: string, passes: string, programs: string) =>
  `conformance --platforms ${platforms} --passes ${passes} --programs ${programs}`;
const frames = (variant: string, programs: string) =>
  `conformance:frames --variants ${variant} --programs ${programs}`;

const COMMANDS: Record<string, string[]> = {
  agreement: [
    compare('x86-64', 'machine-sink', 'duktape,templates,stb-image --csmith 2'),
    compare('x86-64', 'machine-sink', 'none --csmith 200'),
    compare('aarch64,riscv64,hexagon', 'machine-sink', 'duktape'),
    compare('thumb1', 'machine-sink', 'templates'),
    compare('amdgpu', 'machine-sink,si-skip-branches', 'kernels,control-flow --csmith 2'),
    compare(
      `${CPUS},thumb1,hexagon`,
      'machine-cp,postra-machine-sink,early-tailduplication,tailduplication',
      'stb-image,control-flow',
    ),
    compare(CPUS, 'shrink-wrap', 'stb-image,control-flow'),
  ].map((command) => `${command} --no-run`),
  programs: ['conformance --compile --platforms x86-64 --programs none --csmith 200'],
  'own-passes': [
    compare(`${CPUS},hexagon`, 'rdf-copy', 'stb-image'),
    compare('hexagon', 'rdf-copy', 'duktape'),
    ...['stb-image,control-flow --csmith 3', 'duktape'].flatMap((programs) => [
      compare('hexagon', 'post-RA-sched', programs),
      compare('hexagon', 'post-RA-sched', `${programs} --set post-RA-sched.breakAntiDependencies=none`),
    ]),
    'conformance:gvn-sink --csmith 0 --answers= --platforms x86-64 --programs duktape,templates,stb-image',
    'conformance:gvn-sink --csmith 0 --answers= --platforms aarch64,riscv64,hexagon,thumb2 --programs stb-image --levels mir',
  ],
  frames: [
    frames('O2', 'none --csmith 100'),
    ...['O2-pointer', 'Os', 'Os-pointer', 'random', 'random-pointer'].map((variant, index) =>
      frames(variant, `none --csmith 34 --first-seed ${101 + 34 * index}`),
    ),
    frames('O2', 'duktape'),
    frames('O2,Os', 'stb-image,control-flow'),
  ],
  faults: ['conformance:check --programs stb-image'],
};

async function runAll(title: string, commands: readonly string[]): Promise<void> {
  console.log(`\n## ${title}`);
  for (const command of commands) {
    const [script, ...flags] = command.split(' ');
    const words = ['run', '--silent', script, '--', ...flags];
    console.log(`\n$ npm ${words.join(' ')}`);
    if (spawnSync('npm', words, { cwd: ROOT, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  }
}

export const CONFORMANCE_BENCHMARKS = Object.fromEntries(
  Object.entries(COMMANDS).map(([name, commands]) => [name, () => runAll(name, commands)]),
);
