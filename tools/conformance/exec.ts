// Builds the examples, and small programs, under `mirpipe exec` in each of its forms.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { type Case, type Project, runCases } from './project';

const WORDS = /^sink \d+\nthe \d+\nload \d+\nnot a letter: 2\n$/;
const SMALL = 'int f(int a, int b) { int x = a * b + 3; return a > 5 ? x : b; }\n';

/** A plugin whose pass changes nothing. `body` runs for each function. */
const probe = (body = '', isStateless = true) => `
  import { appendFileSync } from 'node:fs';
  import { threadId } from 'node:worker_threads';
  const run = (fn) => { ${body} };
  export default { name: 'probe', isStateless: ${isStateless},
    apply: (p) => p.addPass({ name: 'probe', description: '', stages: { ssa: 'machine-sink' }, run }) };`;
const PROBE = 'mirpipe exec --no-config --plugin ./probe.mjs --passes probe';
const LOGGING = probe("appendFileSync(import.meta.dirname + '/seen', fn.name + '\\n');");

function setUp(project: Project): void {
  project.copy('examples');
  project.write('f.c', SMALL);
  project.write('main.c', 'int f(int, int);\nint main(int count, char **_) { return f(count, 0); }\n');
  project.write('probe.mjs', LOGGING);
}

/** The functions that the logging plugin has been given since the last call. */
function takeSeen(project: Project): string[] {
  return project.sh('touch seen; sort seen; rm seen').split('\n').filter(Boolean);
}

/** Waits for a command to print something, and forgets the rest. */
type Until = (wanted: RegExp) => Promise<void>;

/** Runs a command that does not end by itself. */
async function during({ folder, env }: Project, command: string, work: (until: Until) => Promise<void>) {
  const child = spawn('sh', ['-c', `exec ${command}`], { cwd: folder, env });
  const closed = once(child, 'close');
  let printed = '';
  child.stderr.on('data', (text) => {
    printed += text;
  });
  try {
    await work(async (wanted) => {
      for (let tries = 0; tries < 1200 && !wanted.test(printed); tries++) await setTimeout(100);
      assert.match(printed, wanted);
      printed = '';
    });
  } finally {
    child.kill();
    await closed;
  }
}

const CASES: Record<string, Case> = {
  make(project) {
    const build = (flags = '') => project.sh(`cd compile; mirpipe exec ${flags} -- make -s -j2`);
    project.sh('cd compile; make -s -j2; mv build ../stock');
    assert.match(project.sh(`${PROBE} -- make -s -j2 -C compile`), /3 files compiled/);
    project.sh('for name in main parse hash; do cmp stock/$name.o compile/build/$name.o; done');
    assert.match(build(), /machine-sink: changed [1-9].*3 files compiled/s);
    assert.match(project.sh('compile/build/words'), WORDS);
    assert.match(build(), /no compile went through mirpipe: either there was nothing to rebuild/);
  },

  ninja(project) {
    const build = (flags = '') => project.sh(`cd ninja; mirpipe exec ${flags} ninja`);
    assert.match(build(), /2 files compiled/);
    assert.equal(project.sh('ninja/build/demo'), '85 -1 43\n');
    assert.match(build('--reporter diff'), /no work to do/);
    appendFileSync(project.at('heuristic/keep-loads-early.ts'), '// An edit.\n');
    assert.match(build(), /2 files compiled/);
    assert.match(build('--preset size'), /2 files compiled/);
  },

  cmake(project) {
    const configure = 'CC=clang-22 CXX=clang++-22 cmake -G Ninja -DCMAKE_BUILD_TYPE=MinSizeRel';
    const launchers = ['C', 'CXX']
      .map((name) => `'-DCMAKE_${name}_COMPILER_LAUNCHER=mirpipe;exec'`)
      .join(' ');
    assert.match(
      project.sh(`cd cmake; mirpipe exec env ${configure} -B build ${launchers}`),
      /tests of the compiler/,
    );
    assert.doesNotMatch(project.sh('cmake --build cmake/build; cp cmake/build/words launched'), /changed/);
    assert.match(project.sh('./launched'), WORDS);
    const nested = project.sh('cd cmake; mirpipe exec --reporter measure cmake --build build --clean-first');
    assert.match(nested, /3 files: \d+ of \d+ functions differ.* -\d.*\(all\).*3 files compiled/s);
    project.sh('cmp launched cmake/build/words');
  },

  bypass(project) {
    project.write('conftest.c', SMALL);
    const steps = [
      '-E f.c -o f.i',
      '-O1 -S -emit-llvm f.c',
      '-c stock.s',
      '-O1 -c conftest.c',
      'main.o stock.o',
      '--version',
    ];
    project.write('steps', steps.map((step) => `clang-22 -Werror ${step}\n`).join(''));
    const stock = project.sh('clang-22 -S f.c -o stock.s; clang-22 -c main.c; sh -e steps');
    assert.ok(project.sh(`${PROBE} sh -e steps`).startsWith(`${stock}mirpipe: warning: no compile`));
    assert.deepEqual(takeSeen(project), []);
    assert.match(project.sh(`${PROBE} gcc -c f.c`), /'gcc' is not clang/);
    project.sh(`CCC_OVERRIDE_OPTIONS='#+-Df=g' ${PROBE} clang-22 -O1 -S f.c; ${PROBE} sh -c 'llc-22 f.ll'`);
    project.sh(`${PROBE} "$(command -v llc-22)" f.ll; ${PROBE} mirpipe compile --no-config f.ll`);
    assert.deepEqual(takeSeen(project), ['f', 'f', 'g']);
  },

  lto(project) {
    for (const kind of ['full', 'thin', 'thin']) {
      const flags = `-O1 -fno-inline -flto=${kind} -fuse-ld=lld -Wl,-E,--thinlto-cache-dir=lto`;
      project.sh(
        `clang-22 ${flags} main.c f.c -o stock; ${PROBE} clang-22 ${flags} main.c f.c; cmp stock a.out`,
      );
      assert.deepEqual(takeSeen(project), ['f', 'main']);
    }
    const measuring = 'mirpipe exec --preset size --reporter measure clang-22 -O2 -flto=thin -fuse-ld=lld';
    assert.match(project.sh(`${measuring} lookup.c ninja/main.c`), /^a\.out: .* bytes /s);
    assert.match(project.sh(`${PROBE} sh -c 'clang-22 -flto -c f.c'`), /no pass has run on .* -flto/);
  },

  ccache(project) {
    const compile = 'ccache clang-22 -Os -c lookup.c -o';
    project.sh(`mirpipe exec --preset size ${compile} first.o; ${compile} cached.o`);
    project.sh(`mirpipe exec --preset size ${compile} second.o; clang-22 -Os -c lookup.c`);
    project.sh('cmp cached.o lookup.o; cmp first.o second.o; if cmp -s first.o lookup.o; then false; fi');
    project.write('bin/prefix', '#!/bin/sh\nexec mirpipe exec "$@"\n');
    assert.match(
      project.sh('CCACHE_PREFIX=prefix ccache clang-22 -c f.c', 2),
      /put 'mirpipe exec' before it/,
    );
  },

  failures(project) {
    project.sh(`${PROBE} sh -c 'exit 7'`, 7);
    project.sh(`${PROBE} no-such-program`, 127);
    assert.equal(project.run("exec mirpipe exec --no-config sh -c 'kill -HUP $$'").signal, 'SIGHUP');
    assert.match(project.sh(`${PROBE} clang-19 -c f.c`, 1), /is of LLVM 19/);
    assert.match(project.sh(`${PROBE} clang-22 --target=mips -c f.c`, 1), /mirpipe target extract/);
    assert.match(project.sh('mirpipe exec --passes gvn-sink clang-22 -c f.c', 2), /works on IR/);
    project.write('probe.mjs', probe("throw new Error('no good');"));
    assert.match(
      project.sh(`${PROBE} clang-22 -O1 -c f.c`, 1),
      /^f\.c: error: in function 'f', plugin 'probe'.*no good/,
    );
    project.write('probe.mjs', probe("process.kill(process.pid, 'SIGKILL');"));
    const orphaned = `${PROBE} sh -c 'trap "" TERM; clang-22 -O1 -c f.c; echo status $?' | cat`;
    assert.match(project.sh(orphaned), /mirpipe ended before the compile did.*status 1/s);
    assert.ok(!existsSync(project.at('f.o')));
  },

  paths(project) {
    const recording = `${PROBE} clang-22 -frecord-command-line -c f.c`;
    project.sh(`${recording}; mv f.o first.o; ${recording}; cmp f.o first.o`);
    project.write('Makefile', `all:\n\t@+${PROBE} make -s inner\ninner:\n\t@echo inner\n`);
    assert.match(project.sh('make -j2'), /^inner\n/);
    for (const name of ['with space', 'long'.repeat(30)]) {
      project.write(`${name}/probe.mjs`, probe());
      project.sh(`cd '${name}'; TMPDIR=$PWD ${PROBE} clang-22 -MD -c ../f.c`);
      assert.ok(project.read(`${name}/f.d`).includes(`${name.replace(' ', '\\ ')}/probe.mjs`));
      assert.deepEqual(readdirSync(project.at(name)).sort(), ['f.d', 'f.o', 'probe.mjs']);
    }
  },

  threads(project) {
    project.write(
      'many.c',
      Array.from({ length: 40 }, (_, index) => SMALL.replace('f', `f${index}`)).join(''),
    );
    const build = (until: string) =>
      `${PROBE} -j 2 sh -c 'for round in $(seq 20); do for n in 1 2 3 4; do clang-22 -O1 -c many.c -o $n.o & done; wait; ${until}; done'`;
    const noteThread =
      "if (threadId > 0) appendFileSync('worker', ''); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);";
    project.write('probe.mjs', probe(noteThread, false));
    project.sh(`${build('[ $round = 1 ] || break')}; [ ! -e worker ]; mv 1.o one-thread.o`);
    project.write('probe.mjs', probe(noteThread));
    project.sh(
      `${build('[ ! -e worker ] || break')}; rm worker; for n in 1 2 3 4; do cmp one-thread.o $n.o; done`,
    );
    project.write('probe.mjs', probe(`${noteThread} if (threadId > 0) process.exit(1);`));
    assert.match(project.sh(build('[ ! -e worker ] || break')), /a thread was lost.*\d failed/s);
  },

  watch(project) {
    const configure = (preset: string) =>
      project.write('mirpipe.config.json', `{ "presets": ["${preset}"] }`);
    configure('llvm');
    return during(project, 'mirpipe watch -- ninja -C ninja', async (until) => {
      await until(/\d+ bytes of code\nwatching/);
      configure('none-such');
      await until(/error: .*none-such/);
      configure('size');
      await until(/bytes of code, -\d+ since the last run.*-\d+ {2}\w+ \(lookup\.c\)/s);
    });
  },

  /** The worker may become another user, and then builds a bridge of its own. */
  async distcc(project) {
    const { folder } = project;
    const finder = createServer().listen(0, '127.0.0.1');
    await once(finder, 'listening');
    const { port } = finder.address() as AddressInfo;
    finder.close();
    chmodSync(folder, 0o755);
    project.sh(`mkdir -m 1777 shared; echo ${folder}/worker/clang-22 >commands`);
    project.write(
      'worker/clang-22',
      `#!/bin/sh\nmkdir -p ${folder}/shared/cache\nexport XDG_CACHE_HOME=${folder}/shared/cache\nexec mirpipe exec --preset size /usr/bin/clang-22 "$@"\n`,
    );
    const daemon = `distccd --daemon --no-detach --log-stderr --log-level info --listen 127.0.0.1 --allow 127.0.0.1 -p ${port}`;
    await during(project, `env DISTCC_CMDLIST=${folder}/commands ${daemon}`, async (until) => {
      await until(/listening on/);
      const hosts = `DISTCC_DIR=${folder} DISTCC_FALLBACK=0 DISTCC_HOSTS=127.0.0.1:${port}`;
      project.sh(`${hosts} distcc clang-22 -Os -c lookup.c -o remote.o`);
    });
    project.sh('mirpipe exec --preset size clang-22 -Os -c lookup.c; clang-22 -Os -c lookup.c -o stock.o');
    const codeOf = (name: string) => project.sh(`llvm-objdump-22 -d - <${name}`);
    assert.equal(codeOf('remote.o'), codeOf('lookup.o'));
    assert.notEqual(codeOf('remote.o'), codeOf('stock.o'));
  },
};

const names = process.argv.slice(2);
runCases(CASES, names.length > 0 ? names : Object.keys(CASES).filter((name) => name !== 'distcc'), setUp);
