// Builds real programs through `mirpipe exec` with the example plugins, and with one that adds calls, and runs them.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fail } from './command-line';
import { PLATFORMS, type Platform, X86_64 } from './platforms';
import { MIRPIPE, ROOT, withTemporaryFolder } from './shell';

const example = (file: string) => path.join(ROOT, 'examples', file);
const program = (file: string) => path.join(__dirname, 'programs', file);
const platformNamed = (name: string) => PLATFORMS.find((platform) => platform.name === name) as Platform;
const AUTHORED = path.join(__dirname, 'authored.config.ts');

class Build {
  constructor(
    private readonly folder: string,
    private readonly platform = X86_64,
  ) {}

  run([command, ...words]: readonly string[], mayFail = false) {
    const result = spawnSync(command, words, {
      cwd: this.folder,
      encoding: 'utf8',
      timeout: 120_000,
      maxBuffer: 2 ** 26,
    });
    assert.ok(mayFail || result.status === 0, `${[command, ...words].join(' ')}\n${result.stderr}`);
    return result;
  }

  /** With no flags for mirpipe, it is the stock compiler's. Returns what the passes counted. */
  compile(flags: readonly string[], source: string, ...words: string[]): Record<string, number> {
    const clang = [
      'clang-22',
      ...this.platform.compileFlags,
      '-O2',
      '-w',
      '-c',
      source,
      '-o',
      'main.o',
      ...words,
    ];
    // LLVM's verifier wants each register to be one connected range, though its allocator does not.
    const verifies = !flags.includes('share-registers');
    if (flags.length === 0) return this.run(clang) && {};
    return this.exec(flags, verifies ? [...clang, '-mllvm', '-verify-machineinstrs'] : clang);
  }

  exec(flags: readonly string[], command: readonly string[]): Record<string, number> {
    const config = flags.includes('--config') ? [] : ['--no-config'];
    this.run([
      process.execPath,
      MIRPIPE,
      'exec',
      ...config,
      ...flags,
      '--reporter',
      'json',
      '--set',
      'json.file=report.json',
      '--',
      ...command,
    ]);
    const counts: Record<string, number> = {};
    for (const [, name, count] of readFileSync(path.join(this.folder, 'report.json'), 'utf8').matchAll(
      /"(Num\w+)": *(\d+)/g,
    ))
      counts[name] = Math.max(counts[name] ?? 0, Number(count));
    return counts;
  }

  link(...words: string[]): this {
    this.run([
      'clang-22',
      ...(this.platform.linkFlags ?? []),
      '-O2',
      'main.o',
      ...words,
      '-lm',
      '-o',
      'main',
    ]);
    return this;
  }

  start(mayFail = false) {
    return this.run([this.platform.emulator ?? [], './main'].flat(), mayFail);
  }

  expected(source: string, ...libraries: string[]): string {
    this.compile([], source);
    return this.link(...libraries).start().stdout;
  }
}

function keepsOutput(
  flags: string[],
  source: string,
  statistic: string,
  platform = X86_64,
  ...words: string[]
) {
  return (folder: string) => {
    const build = new Build(folder, platform);
    const expected = build.expected(source);
    assert.ok(build.compile(flags, source, ...words)[statistic] > 0, `nothing counted ${statistic}`);
    assert.equal(build.link().start().stdout, expected);
  };
}

const PEEPHOLE = ['--plugin', example('peephole/multiply-to-shift.ts')];
const COUNTER = ['--plugin', example('block-counter/block-counter.ts')];

const CHECKS: Record<string, (folder: string) => void> = {
  peephole: keepsOutput(PEEPHOLE, example('peephole/hash.c'), 'NumRewritten'),
  'peephole with -g'(folder) {
    const build = new Build(folder);
    build.compile(PEEPHOLE, example('peephole/hash.c'), '-g');
    assert.doesNotMatch(build.run(['llvm-objdump-22', '-d', 'main.o']).stdout, /imul/);
    assert.match(
      build.run(['llvm-dwarfdump-22', '--name=scaled', 'main.o']).stdout,
      /DW_AT_location[^"]*DW_OP_reg/,
    );
  },
  licm: keepsOutput(['--plugin', example('licm/licm.ts')], program('control-flow.c'), 'NumHoisted'),
  heuristic: keepsOutput(
    ['--plugin', example('heuristic/keep-loads-early.ts')],
    program('control-flow.c'),
    'NumSunk',
  ),
  'custom-pass': keepsOutput(
    ['--plugin', example('custom-pass/remove-unused.ts')],
    program('control-flow.c'),
    'NumSunk',
  ),
  'block-counter'(folder) {
    const build = new Build(folder);
    const source = program('hazards/exceptions.cpp');
    const expected = build.expected(source, '-lstdc++');
    build.compile(COUNTER, source);
    const { stdout, stderr } = build.link(example('block-counter/report.c'), '-lstdc++').start();
    assert.equal(stdout, expected);
    assert.match(stderr, /^1 main bb\.0$/m);
  },
  'block-counter under LTO'(folder) {
    const build = new Build(folder);
    build.run(['clang-22', '-c', example('block-counter/report.c')]);
    for (const kind of ['full', 'thin']) {
      build.exec(COUNTER, [
        'clang-22',
        '-O2',
        `-flto=${kind}`,
        '-fuse-ld=lld',
        example('peephole/hash.c'),
        'report.o',
        '-o',
        'main',
      ]);
      // The loop's body runs once for each letter of "mirpipe".
      assert.match(build.start().stderr, /^7 hash bb\.\d+$/m);
    }
  },
  'return-protector'(folder) {
    const flags = ['--config', example('return-protector/mirpipe.config.ts')];
    keepsOutput(flags, program('control-flow.c'), 'NumProtected', platformNamed('thumb1'))(folder);
    const build = new Build(folder, platformNamed('thumb1'));
    assert.match(build.expected(example('return-protector/smash.c')), /diverted/);
    build.compile(flags, example('return-protector/smash.c'));
    const { stdout, signal } = build.link().start(true);
    assert.deepEqual([stdout, signal], ['overwriting\n', 'SIGILL']);
  },
  'generic MIR': keepsOutput(
    ['--config', AUTHORED, '--passes', 'subtract'],
    program('control-flow.c'),
    'NumRewritten',
    platformNamed('aarch64'),
    '-fglobal-isel',
  ),
  'calls among exceptions'(folder) {
    const build = new Build(folder);
    const source = program('hazards/exceptions.cpp');
    const expected = build.expected(source, '-lstdc++');
    assert.ok(build.compile(['--config', AUTHORED, '--passes', 'call-everywhere'], source).NumCalls > 0);
    assert.equal(build.link('-lstdc++').start().stdout, expected);
  },
  'live intervals': keepsOutput(
    ['--config', AUTHORED, '--passes', 'share-registers'],
    program('control-flow.c'),
    'NumShared',
  ),
};

for (const name of ['x86-64', 'aarch64', 'riscv64', 'thumb1', 'thumb2', 'arm']) {
  CHECKS[`calls on ${name}`] = (folder) => {
    const build = new Build(folder, platformNamed(name));
    const source = program('control-flow.c');
    const expected = build.expected(source);
    build.compile(['--config', AUTHORED, '--passes', 'trace-calls'], source);
    const { stdout, stderr } = build.link(path.join(__dirname, 'runtime/trace-calls.c')).start();
    assert.equal(stdout, expected);
    assert.match(stderr, /^main was first, and [1-9]\d+ calls were balanced$/m);
  };
}

async function main(): Promise<void> {
  const wanted = process.argv.slice(2);
  for (const [name, check] of Object.entries(CHECKS)) {
    if (wanted.length > 0 && !wanted.some((word) => name.includes(word))) continue;
    await withTemporaryFolder(async (folder) => check(folder)).then(
      () => console.log(`${name}: right`),
      (error) => fail(name, error),
    );
  }
}

main();
