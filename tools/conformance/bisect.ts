// Checks `bisect` on real builds: seeded faults in passes, and then the cases that are not one plain fault.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { quoteForShell } from '../../src/support/shell';
import { fail, list } from './command-line';
import { type Case, type Project, runCases, withProject } from './project';

const flags = new Command('conformance:bisect')
  .option('--faults <count>', 'how many to plant', Number, 30)
  .option('--first <seed>', 'of the first fault', Number, 0)
  .option('--cases <names>', "by default, all; or 'none'", list)
  .parse()
  .opts<{ faults: number; first: number; cases?: string[] }>();

const PASSES = ['early', 'machine-sink', 'middle', 'postra-machine-sink', 'late'];
/** The functions are those that each program's test runs. */
const PROGRAMS = [
  {
    files: ['json-main', 'tokens', 'hashes'],
    level: '-O2',
    functions: ['jsmn_parse', 'XXH32', 'XXH32_update', 'XXH32_digest', 'XXH32_reset', 'main', 'jsmn_init'],
  },
  {
    files: ['words-main', 'lexer', 'packing'],
    level: '-O1',
    functions: [
      'stb_c_lexer_get_token',
      'stbrp_pack_rects',
      'stbrp_init_target',
      'stb_c_lexer_get_location',
      'main',
    ],
  },
];

function setUp(project: Project, { files, level } = PROGRAMS[0]): void {
  project.copy('tools/conformance/programs/several');
  const objects = files.map((file) => `${file}.o`).join(' ');
  const compile = `ccache clang-22 ${level} -w -MMD -c`;
  // A limit on processor time, which a busy machine cannot exceed for a program that is right.
  const check = '(ulimit -t 1; ./program) | cmp - expected';
  project.write(
    'Makefile',
    `test: program\n\t${check}\nprogram: ${objects}\n\tclang-22 $^ -o $@\n%.o: %.c\n\t${compile} $<\n-include *.d\n`,
  );
  project.write(
    'build.ninja',
    `rule cc\n  command = ${compile} $in -MF $out.d\n  depfile = $out.d\n  deps = gcc\nrule run\n  command = clang-22 $in -o program && ${check}\n` +
      `${files.map((file) => `build ${file}.o: cc ${file}.c\n`).join('')}build test: run ${objects}\n`,
  );
  project.sh('make -s program; ./program > expected; rm *.o *.d');
}

/** `faults` are as faults.config.ts takes them, and `command` is a shell's. */
function bisect(project: Project, faults: string, command: string, moreFlags = '') {
  const { status, stdout, stderr } = project.run(
    `TMPDIR=$PWD MIRPIPE_FAULTS='${faults}' mirpipe bisect --config "$ROOT"/tools/conformance/faults.config.ts ` +
      `--json ${moreFlags} -- sh -c ${quoteForShell(command)}`,
  );
  const report = status === 0 ? JSON.parse(stdout) : undefined;
  return { stderr, report, culprit: `${report?.pass} on ${report?.function}` };
}

/** Makes `jsmn_init` leave the position at 1. */
const SURE_FAULT = 'middle:jsmn_init:0';
/** Compiles one small file, so that a case takes a few seconds. */
const COMPILE = 'clang-22 -O2 -S small.c';
const SMALL =
  'int f(int x) { return x ^ 64; }\nvoid g(int *p) { *p = 64; }\nvoid h(int *p) { *p = 32; }\nchar k(char *p) { return *p; }\n';

const CASES: Record<string, Case> = {
  ninja(project) {
    setUp(project);
    const { report, culprit, stderr } = bisect(project, SURE_FAULT, 'ninja');
    assert.deepEqual([report?.file, culprit], ['tokens.c', 'middle on jsmn_init'], stderr);
    assert.match(stderr, /^-.*MOV\d+mi/m);
    project.sh(`llc-22 -run-pass=none ${quoteForShell(report.mir)} -o /dev/null`);
  },
  'two-changes'(project) {
    const command = `${COMPILE} && grep -Eq '[$](64|32), [(]' small.s`;
    const { report, culprit, stderr } = bisect(project, 'early:g:0 late:h:0', command);
    assert.deepEqual([culprit, report?.needs.length], ['late on h', 1], stderr);
    assert.match(stderr, /needs these changes together with it:\n {2}early@ssa on g, in small.c/);
    assert.match(report.decision, /^rewrite: bb.0\[0\] MOV32mi/);
  },
  llvm(project) {
    const { culprit, stderr } = bisect(project, '', `${COMPILE} && ! grep -q movzbl small.s`);
    assert.equal(culprit, 'x86-fixup-bw-insts on k', stderr);
    assert.match(stderr, /^\+.*MOVZX32rm8/m);
  },
  hang(project) {
    const command = `${COMPILE} && grep -qF '$32, (' small.s || { sleep 300 & echo $! >> sleepers; wait; }`;
    const { report, culprit, stderr } = bisect(project, 'middle:h:0', command, '--timeout 2s');
    assert.deepEqual([culprit, report?.problem], ['middle on h', 'took over 2 s'], stderr);
    for (const pid of project.read('sleepers').trim().split('\n')) {
      const stat = `/proc/${pid}/stat`;
      assert(!existsSync(stat) || / Z /.test(readFileSync(stat, 'utf8')), `process ${pid} is left`);
    }
  },
  flaky(project) {
    const command = `${COMPILE} && echo >> runs && test $(wc -l < runs) != 2`;
    assert.match(bisect(project, '', command).stderr, /error: the command is flaky/);
  },
  'no-rebuild'(project) {
    assert.match(
      bisect(project, '', `test -e small.s || ${COMPILE}`).stderr,
      /in run 2, nothing was compiled/,
    );
    project.copy('tools/conformance/programs/several');
    const partly = `${COMPILE}; test -e once.s || clang-22 -O2 -S tokens.c -o once.s`;
    assert.match(bisect(project, '', partly).stderr, /error: in run 2, 'tokens.c' was not compiled again/);
  },
  'always-bad'(project) {
    assert.match(bisect(project, '', `${COMPILE}; false`).stderr, /error: the command is bad even with/);
  },
};

function plantFaults(projects: readonly Project[]): void {
  for (const [index, project] of projects.entries()) setUp(project, PROGRAMS[index]);
  const tally = { planted: 0, failing: 0, found: 0, mostRuns: 0, leastMargin: Number.POSITIVE_INFINITY };
  for (let seed = flags.first; tally.planted < flags.faults; seed++, tally.planted++) {
    const { functions } = PROGRAMS[seed % 2];
    const [pass, name] = [PASSES[seed % PASSES.length], functions[Math.floor(seed / 3) % functions.length]];
    const fault = `${pass}:${name}:${(seed * 2654435761) % 1009}`;
    const { report, culprit, stderr } = bisect(projects[seed % 2], fault, 'make -s -j2', '--timeout 10m');
    if (stderr.includes('good with everything on')) {
      console.log(`${fault}: the test passes`);
      continue;
    }
    tally.failing++;
    const margin = Math.log2(report?.candidates) + 6 - report?.runs;
    console.log(`${fault}: ${report?.runs} runs for ${report?.candidates} candidates; it ${report?.problem}`);
    if (culprit !== `${pass} on ${name}` || margin < 0) fail(fault, stderr);
    else tally.found++;
    tally.mostRuns = Math.max(tally.mostRuns, report?.runs);
    tally.leastMargin = Math.min(tally.leastMargin, margin);
  }
  console.log(tally);
}

async function main(): Promise<void> {
  const names = flags.cases?.filter((name) => name !== 'none');
  await runCases(CASES, names, (project) => project.write('small.c', SMALL));
  if (flags.faults > 0) await withProject((first) => withProject((second) => plantFaults([first, second])));
}

main();
