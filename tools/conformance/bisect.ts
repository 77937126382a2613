// Checks `bisect` on real builds: seeded faults in passes, and then the cases that are not one plain fault.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { choose, fail, list } from './command-line';
import { MIRPIPE, withTemporaryFolder } from './shell';

const { values } = parseArgs({
  options: {
    faults: { type: 'string', default: '30' },
    first: { type: 'string', default: '0' },
    cases: { type: 'string' },
  },
});

const CONFIG = path.join(__dirname, 'faults.config.ts');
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

class Project {
  constructor(
    readonly folder: string,
    { files, level }: (typeof PROGRAMS)[number],
  ) {
    cpSync(path.join(__dirname, 'programs/several'), folder, { recursive: true });
    const objects = files.map((file) => `${file}.o`).join(' ');
    const compile = `ccache clang-22 ${level} -w -MMD -c`;
    // A limit on processor time, which a busy machine cannot exceed for a program that is right.
    const check = '(ulimit -t 1; ./program) | cmp - expected';
    this.write(
      'Makefile',
      `test: program\n\t${check}\nprogram: ${objects}\n\tclang-22 $^ -o $@\n%.o: %.c\n\t${compile} $<\n-include *.d\n`,
    );
    this.write(
      'build.ninja',
      `rule cc\n  command = ${compile} $in -MF $out.d\n  depfile = $out.d\n  deps = gcc\nrule run\n  command = clang-22 $in -o program && ${check}\n` +
        `${files.map((file) => `build ${file}.o: cc ${file}.c\n`).join('')}build test: run ${objects}\n`,
    );
    this.shell('make -s program && ./program > expected && rm *.o *.d');
  }

  write(name: string, text: string): void {
    writeFileSync(path.join(this.folder, name), text);
  }

  shell(script: string): string {
    return execFileSync('sh', ['-c', script], {
      cwd: this.folder,
      encoding: 'utf8',
      env: this.environment(''),
    });
  }

  bisect(faults: string, command: readonly string[], flags: readonly string[] = []) {
    const words = [MIRPIPE, 'bisect', '--config', CONFIG, '--json', ...flags, '--', ...command];
    const { status, stdout, stderr } = spawnSync(process.execPath, words, {
      cwd: this.folder,
      encoding: 'utf8',
      env: this.environment(faults),
    });
    return { stderr, report: status === 0 ? JSON.parse(stdout) : undefined };
  }

  private environment(faults: string) {
    return {
      ...process.env,
      MIRPIPE_FAULTS: faults,
      TMPDIR: this.folder,
      CCACHE_DIR: path.join(this.folder, 'ccache'),
    };
  }
}

const MAKE = ['make', '-s', '-j2'];
const script = (text: string) => ['sh', '-c', text];
/** Makes `jsmn_init` leave the position at 1. */
const SURE_FAULT = 'middle:jsmn_init:0';
/** Compiles one small file, so that a case takes a few seconds. */
const COMPILE = 'clang-22 -O2 -S small.c';
const SMALL =
  'int f(int x) { return x ^ 64; }\nvoid g(int *p) { *p = 64; }\nvoid h(int *p) { *p = 32; }\nchar k(char *p) { return *p; }\n';

const CASES: Record<string, (project: Project) => void> = {
  ninja(project) {
    const { report, stderr } = project.bisect(SURE_FAULT, ['ninja']);
    assert.deepEqual(
      [report?.file, report?.function, report?.pass],
      ['tokens.c', 'jsmn_init', 'middle'],
      stderr,
    );
    assert.match(stderr, /^-.*MOV\d+mi/m);
    project.shell(`llc-22 -run-pass=none ${report.mir} -o /dev/null`);
  },
  'two-changes'(project) {
    const command = script(`${COMPILE} && grep -Eq '[$](64|32), [(]' small.s`);
    const { report, stderr } = project.bisect('early:g:0 late:h:0', command);
    assert.deepEqual([report?.function, report?.pass, report?.needs.length], ['h', 'late', 1], stderr);
    assert.match(stderr, /needs these changes together with it:\n {2}early@ssa on g, in small.c/);
    assert.match(report.decision, /^rewrite: bb.0\[0\] MOV32mi/);
  },
  llvm(project) {
    const { report, stderr } = project.bisect('', script(`${COMPILE} && ! grep -q movzbl small.s`));
    assert.deepEqual([report?.function, report?.pass], ['k', 'x86-fixup-bw-insts'], stderr);
    assert.match(stderr, /^\+.*MOVZX32rm8/m);
  },
  hang(project) {
    const command = script(
      `${COMPILE} && grep -qF '$32, (' small.s || { sleep 300 & echo $! >> sleepers; wait; }`,
    );
    const { report, stderr } = project.bisect('middle:h:0', command, ['--timeout', '2s']);
    assert.deepEqual(
      [report?.function, report?.pass, report?.problem],
      ['h', 'middle', 'took over 2 s'],
      stderr,
    );
    for (const pid of project.shell('cat sleepers').trim().split('\n')) {
      const stat = `/proc/${pid}/stat`;
      assert(!existsSync(stat) || / Z /.test(readFileSync(stat, 'utf8')), `process ${pid} is left`);
    }
  },
  flaky(project) {
    const command = script(`${COMPILE} && echo >> runs && test $(wc -l < runs) != 2`);
    assert.match(project.bisect('', command).stderr, /error: the command is flaky/);
  },
  'no-rebuild'(project) {
    rmSync(path.join(project.folder, 'small.s'), { force: true });
    const { stderr } = project.bisect('', script(`test -e small.s || ${COMPILE}`));
    assert.match(stderr, /error: in run 2, nothing was compiled/);
    const partly = script(`${COMPILE}; test -e once.s || clang-22 -O2 -S tokens.c -o once.s`);
    assert.match(project.bisect('', partly).stderr, /error: in run 2, 'tokens.c' was not compiled again/);
  },
  'always-bad'(project) {
    assert.match(
      project.bisect('', script(`${COMPILE}; false`)).stderr,
      /error: the command is bad even with/,
    );
  },
};

function plantFaults(projects: readonly Project[]): void {
  const tally = { planted: 0, failing: 0, found: 0, mostRuns: 0, leastMargin: Number.POSITIVE_INFINITY };
  for (let seed = Number(values.first); tally.planted < Number(values.faults); seed++, tally.planted++) {
    const { functions } = PROGRAMS[seed % 2];
    const [pass, name] = [PASSES[seed % PASSES.length], functions[Math.floor(seed / 3) % functions.length]];
    const fault = `${pass}:${name}:${(seed * 2654435761) % 1009}`;
    const { report, stderr } = projects[seed % 2].bisect(fault, MAKE, ['--timeout', '10m']);
    if (stderr.includes('good with everything on')) {
      console.log(`${fault}: the test passes`);
      continue;
    }
    tally.failing++;
    const margin = Math.log2(report?.candidates) + 6 - report?.runs;
    console.log(`${fault}: ${report?.runs} runs for ${report?.candidates} candidates; it ${report?.problem}`);
    if (report?.function !== name || report.pass !== pass || margin < 0) fail(fault, stderr);
    else tally.found++;
    tally.mostRuns = Math.max(tally.mostRuns, report?.runs);
    tally.leastMargin = Math.min(tally.leastMargin, margin);
  }
  if (tally.planted > 0) console.log(tally);
}

withTemporaryFolder(async (folder) => {
  const projects = PROGRAMS.map((program, index) => new Project(path.join(folder, String(index)), program));
  projects[0].write('small.c', SMALL);
  const names = values.cases === undefined ? undefined : list(values.cases).filter((name) => name !== 'none');
  for (const [name, check] of choose('case', Object.entries(CASES), names, ([key]) => key)) {
    try {
      check(projects[0]);
      console.log(`${name}: ok`);
    } catch (error) {
      fail(name, error);
    }
  }
  // Ninja has taken away the depfiles that Make would need.
  projects[0].shell('rm -f *.o');
  plantFaults(projects);
});
