// What `compile` does before LLVM runs. compile.llvm.ts has the rest, with a real LLVM.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { CLI, project } from '../support/cli';

const script = (text) => `#!/bin/sh\nPATH=/usr/bin:/bin\n${text}\n`;
const llc = (version) =>
  script(
    `[ "$1" = --version ] && echo 'LLVM version ${version}' && exit\necho "out of luck: $*" >&2; exit 1`,
  );

/** A project in which stand-ins for LLVM's tools are all that is on the PATH. `undefined` leaves a file out. */
function setUp(changes = {}) {
  const files = Object.entries({
    'bin/llc': llc('22.1.8'),
    'bin/llvm-config': script('echo -I$PWD/include'),
    'bin/c++': script('echo built >> builds; sleep 0.3; for last; do :; done; touch "$last"'),
    'include/llvm/CodeGen/MachineFunction.h': '',
    'a.ll': 'target triple = "x86_64-unknown-linux-gnu"\n',
    'a.mir': '--- |\n...\n',
    ...changes,
  }).filter(([, content]) => content !== undefined);
  const made = project(Object.fromEntries(files));
  const at = (name) => path.join(made.folder, name);
  for (const [name] of files) chmodSync(at(name), 0o755);
  const options = {
    cwd: made.folder,
    env: { PATH: at('bin'), XDG_CACHE_HOME: at('cache') },
    encoding: 'utf8',
  };
  return {
    ...made,
    at,
    options,
    mirpipe: (line) => spawnSync(process.execPath, [CLI, ...line.split(' ')], options),
  };
}

test("a failure shows llc's error and keeps the earlier object", () => {
  const { mirpipe, read } = setUp({ 'a.o': 'earlier' });
  const { status, stderr } = mirpipe('compile a.ll -O3 --mcpu znver3 -- -function-sections');
  expect([status, read('a.o')]).toEqual([1, 'earlier']);
  expect(stderr).toMatch(
    /llc failed:\nout of luck: -load=\S+\.so -mcpu=znver3 -O3 -function-sections -filetype=obj/,
  );
});

test('position independence follows the module, and the file type follows the output', () => {
  const { mirpipe } = setUp({ 'a.ll': '!0 = !{i32 8, !"PIC Level", i32 2}\n' });
  expect(mirpipe('compile a.ll -o a.s').stderr).toContain('-relocation-model=pic -filetype=asm');
  expect(mirpipe('compile a.ll --relocation-model static').stderr).not.toContain('=pic');
});

test('the bridge is built once, however many compiles start together, and again for a new LLVM', async () => {
  const { options, read, at, write, mirpipe } = setUp();
  const start = () =>
    once(spawn(process.execPath, [CLI, 'compile', 'a.ll'], { ...options, stdio: 'ignore' }), 'exit');
  await Promise.all([start(), start(), start()]);
  expect([read('builds'), readdirSync(at('cache/mirpipe/bridge'))]).toEqual([
    'built\n',
    [expect.stringMatching(/\.so$/)],
  ]);
  write('bin/llc', llc('22.1.8'));
  mirpipe('compile a.ll');
  expect(read('builds')).toBe('built\nbuilt\n');
});

test.each([
  ['compile a.ll --llc nowhere', {}, /cannot find llc at 'nowhere'; install LLVM 22 \('apt install llvm-22'/],
  [
    'compile a.ll',
    { 'bin/llc': llc('19.1.7') },
    /is LLVM 19\.1\.7, but the target's tables are from LLVM 22/,
  ],
  [
    'compile a.ll',
    { 'include/llvm/CodeGen/MachineFunction.h': undefined },
    /headers.*'apt install llvm-22-dev'/,
  ],
  ['compile a.ll', { 'bin/c++': undefined }, /no C\+\+ compiler.*'apt install g\+\+'/],
  [
    'compile a.ll',
    { 'bin/c++': script('echo no room >&2; exit 1') },
    /cannot build mirpipe's bridge.*\nno room/,
  ],
  ['compile a.ll -- -stop-after=greedy', {}, /llc cannot be given '-stop-after=greedy'/],
  ['compile a.ll -o ./a.ll', {}, /is the input/],
  ['compile a.ll b.ll', {}, /one file/],
])('%s is wrong usage', (line, files, message) => {
  expect(setUp(files).mirpipe(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test.each([
  ['compile a.mir', {}, /this is MIR/],
  [
    'compile a.ll',
    { 'bin/llc': script("echo 'LLVM version 22.1.8'") },
    /llc ended without compiling anything/,
  ],
])('%s fails', (line, files, message) => {
  expect(setUp(files).mirpipe(line)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
