import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { CLI, project } from './cli';

/** Its loops are smaller without loop strength reduction, and `mix` needs more registers than x86-64 has. */
export const LOOPS = `long table[64][3];
__attribute__((noinline)) long sum(int n, int *p) { long s = 0; for (int i = 0; i < n; i++) s += table[i][1] * p[3 * i] + i * 7; return s; }
__attribute__((noinline)) void fill(int n, short *p) { for (int i = 0; i < n; i++) table[i][1] = p[5 * i + 1] + i * 9; }
__attribute__((noinline)) long mix(volatile long *p) {
  long v[18], s = 0;
#pragma unroll
  for (int i = 0; i < 18; i++) v[i] = p[i];
#pragma unroll
  for (int i = 0; i < 18; i++) s = s * v[i] + v[17 - i] + p[0];
  return s;
}
int printf(const char *, ...);
int a[200] = {1, 2, 3, 4, 5, 6, 7}; short b[400] = {9, 8, 7, 6, 5, 4, 3};
int main(void) { fill(60, b); printf("%ld %ld\\n", sum(60, a), mix(table[0])); }
`;

/** A project with a.c and its IR, a.ll, and a folder of its own for temporary files. */
export function llvmProject(files = {}) {
  const made = project({ 'a.c': LOOPS, 'tmp/.keep': '', ...files });
  const at = (name) => path.join(made.folder, name);
  const options = { cwd: made.folder, env: { ...process.env, TMPDIR: at('tmp') }, encoding: 'utf8' };
  const sh = (line) => execFileSync('sh', ['-c', line], options);
  sh('clang-22 -Os -w -fwrapv -S -emit-llvm a.c');
  return {
    ...made,
    at,
    options,
    sh,
    /** `line` is split at spaces, and `words` are not. */
    mirpipe: (line, ...words) => spawnSync(process.execPath, [CLI, ...line.split(' '), ...words], options),
    leftovers: () => readdirSync(at('tmp')).filter((name) => name.startsWith('mirpipe')),
  };
}
