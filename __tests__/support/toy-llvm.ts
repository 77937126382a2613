import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI, project, ROOT } from './cli';
import { sinkable } from './sinkable';

const TOY = `#!${process.execPath}\n${readFileSync(path.join(ROOT, '__tests__/fixtures/toy-llvm.cjs'))}`;
const TOOLS = ['llc', 'opt', 'llvm-objdump'].map((tool) => `bin/${tool}`);

/** IR with a function for each entry. fixtures/toy-llvm.cjs says what becomes of the numbers. */
export function toyModule(source, factors) {
  const functions = Object.entries(factors).map(
    ([name, factor]) => `define i64 @${name}() {\n  ret i64 ${factor}\n}\n`,
  );
  return `source_filename = "${source}"\ntarget triple = "x86_64-unknown-linux-gnu"\n${functions.join('')}`;
}

/** A project whose configuration runs machine-sink with the toy LLVM. */
export function toyProject(files = {}) {
  const made = project({
    ...Object.fromEntries(TOOLS.map((tool) => [tool, TOY])),
    'template.mir': sinkable('NAME', 'FACTOR'),
    'mirpipe.config.json': JSON.stringify({ passes: ['machine-sink'], llc: 'bin/llc' }),
    'a.ll': toyModule('a.c', { f: 3, g: 4, h: 5 }),
    'tmp/.keep': '',
    ...files,
  });
  const at = (name) => path.join(made.folder, name);
  for (const tool of TOOLS) chmodSync(at(tool), 0o755);
  const options = { cwd: made.folder, env: { PATH: process.env.PATH, TMPDIR: at('tmp') }, encoding: 'utf8' };
  return {
    ...made,
    at,
    options,
    /** `line` is split at spaces, and `words` are not. */
    mirpipe: (line, ...words) => spawnSync(process.execPath, [CLI, ...line.split(' '), ...words], options),
    leftovers: () => readdirSync(at('tmp')).filter((name) => name.startsWith('mirpipe')),
  };
}
