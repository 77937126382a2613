// Builds real programs through `mirpipe exec` with the example plugins, and with one that adds calls, and runs them.

import assert from 'node:assert/strict';
import { platformNamed, X86_64 } from './platforms';
import { type Case, type Project, runCases } from './project';

const CONFORMANCE = '"$ROOT"/tools/conformance';
const CONTROL_FLOW = `${CONFORMANCE}/programs/control-flow.c`;
const EXCEPTIONS = `${CONFORMANCE}/programs/hazards/exceptions.cpp`;

const example = (file: string) => `"$ROOT"/examples/${file}`;
const plugin = (file: string) => `--no-config --plugin ${example(file)}`;
const authored = (pass: string) => `--config ${CONFORMANCE}/authored.config.ts --passes ${pass}`;

class Build {
  constructor(
    private readonly project: Project,
    private readonly source: string,
    private readonly platform = X86_64,
    private readonly libraries = source === EXCEPTIONS ? '-lstdc++' : '',
  ) {}

  /** With no flags for mirpipe, it is the stock compiler's. */
  compile(flags = '', cflags = ''): this {
    const clang = `clang-22 ${this.platform.compileFlags.join(' ')} -O2 -w -c ${this.source} -o main.o ${cflags}`;
    // LLVM's verifier wants each register to be one connected range, though its allocator does not.
    const verify = flags.includes('share-registers') ? '' : '-mllvm -verify-machineinstrs';
    this.project.sh(flags ? `mirpipe exec ${flags} --reporter json -- ${clang} ${verify}` : clang);
    return this;
  }

  /** Links it with these files, and runs it. */
  start(files = '') {
    const { project, platform, libraries } = this;
    project.sh(`clang-22 ${platform.linkFlags?.join(' ')} -O2 main.o ${files} ${libraries} -lm -o main`);
    return project.run(`ulimit -t 120; exec ${platform.emulator ?? ''} ./main`);
  }

  /** Checks that with mirpipe the program prints what it did without. Returns its standard error. */
  keepsOutput(flags: string, { statistic = '', cflags = '', files = '' } = {}): string {
    const expected = this.compile().start();
    const { status, stdout, stderr } = this.compile(flags, cflags).start(files);
    assert.deepEqual([expected.status, status, stdout], [0, 0, expected.stdout]);
    if (statistic)
      assert.match(this.project.read('mirpipe-report.json'), new RegExp(`"${statistic}": *[1-9]`));
    return stderr;
  }
}

function keepsOutput(
  flags: string,
  statistic: string,
  source = CONTROL_FLOW,
  platform = X86_64,
  cflags = '',
): Case {
  return (project) => void new Build(project, source, platform).keepsOutput(flags, { statistic, cflags });
}

const PEEPHOLE = plugin('peephole/multiply-to-shift.ts');
const HASH = example('peephole/hash.c');
const COUNTER = plugin('block-counter/block-counter.ts');
const REPORT = example('block-counter/report.c');

const CASES: Record<string, Case> = {
  peephole: keepsOutput(PEEPHOLE, 'NumRewritten', HASH),
  'peephole with -g'(project) {
    new Build(project, HASH).compile(PEEPHOLE, '-g');
    assert.doesNotMatch(project.sh('llvm-objdump-22 -d main.o'), /imul/);
    assert.match(project.sh('llvm-dwarfdump-22 --name=scaled main.o'), /DW_AT_location[^"]*DW_OP_reg/);
  },
  licm: keepsOutput(plugin('licm/licm.ts'), 'NumHoisted'),
  heuristic: keepsOutput(plugin('heuristic/keep-loads-early.ts'), 'NumSunk'),
  'custom-pass': keepsOutput(plugin('custom-pass/remove-unused.ts'), 'NumSunk'),
  'block-counter'(project) {
    assert.match(new Build(project, EXCEPTIONS).keepsOutput(COUNTER, { files: REPORT }), /^1 main bb\.0$/m);
  },
  'block-counter under LTO'(project) {
    project.sh(`clang-22 -c ${REPORT}`);
    for (const kind of ['full', 'thin']) {
      project.sh(
        `mirpipe exec ${COUNTER} -- clang-22 -O2 -flto=${kind} -fuse-ld=lld ${HASH} report.o -o main`,
      );
      // The loop's body runs once for each letter of "mirpipe".
      assert.match(project.sh('./main'), /^7 hash bb\.\d+$/m);
    }
  },
  'return-protector'(project) {
    const [flags, thumb1] = [
      `--config ${example('return-protector/mirpipe.config.ts')}`,
      platformNamed('thumb1'),
    ];
    new Build(project, CONTROL_FLOW, thumb1).keepsOutput(flags, { statistic: 'NumProtected' });
    const build = new Build(project, example('return-protector/smash.c'), thumb1);
    assert.match(build.compile().start().stdout, /diverted/);
    const { stdout, signal } = build.compile(flags).start();
    assert.deepEqual([stdout, signal], ['overwriting\n', 'SIGILL']);
  },
  'generic MIR': keepsOutput(
    authored('subtract'),
    'NumRewritten',
    CONTROL_FLOW,
    platformNamed('aarch64'),
    '-fglobal-isel',
  ),
  'calls among exceptions': keepsOutput(authored('call-everywhere'), 'NumCalls', EXCEPTIONS),
  'live intervals': keepsOutput(authored('share-registers'), 'NumShared'),
};

for (const name of ['x86-64', 'aarch64', 'riscv64', 'thumb1', 'thumb2', 'arm']) {
  CASES[`calls on ${name}`] = (project) => {
    const build = new Build(project, CONTROL_FLOW, platformNamed(name));
    const stderr = build.keepsOutput(authored('trace-calls'), {
      files: `${CONFORMANCE}/runtime/trace-calls.c`,
    });
    assert.match(stderr, /^main was first, and [1-9]\d+ calls were balanced$/m);
  };
}

runCases(CASES, process.argv.length > 2 ? process.argv.slice(2) : undefined);
