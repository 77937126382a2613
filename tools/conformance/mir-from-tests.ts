// Makes MIR from LLVM's tests in IR, to see everything that llc really prints.

import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';

/** In SSA form, after register allocation, and with the frame laid out. */
const STAGES = ['machine-sink', 'shrink-wrap', 'block-placement'];
export const LARGEST_TEST = 24 * 1024;

/** The triples of tests that name none, by their folder under `CodeGen`. */
const DEFAULT_TRIPLES: Record<string, string> = { AArch64: 'aarch64', ARM: 'arm', AMDGPU: 'amdgcn' };

export type TargetFlags = Partial<Record<'mtriple' | 'mcpu' | 'mattr', string>>;

export function parseTargetFlags(line: string): TargetFlags {
  const found = Array.from(line.matchAll(/-(mtriple|march|mcpu|mattr)[= ]["']?([^\s"']+)/g));
  const { march, ...others } = Object.fromEntries(found.map(([, name, value]) => [name, value]));
  return march ? { mtriple: march.replace('x86-64', 'x86_64').replace(/^x86$/, 'i686'), ...others } : others;
}

export const llcFlags = (target: TargetFlags) =>
  Object.entries(target).map(([name, value]) => `-${name}=${value}`);

export const firstRunLine = (text: string) => /RUN:.*\bllc\b(?:.*\\\n)*.*/.exec(text)?.[0] ?? '';

/** Writes a file for each stage that llc reaches, and lists it with its flags in `index.tsv`. */
export function makeMir(folder: string, name: string, outputFolder: string): void {
  const input = path.join(folder, name);
  if (statSync(input).size > LARGEST_TEST) return;
  const text = readFileSync(input, 'utf8');
  const triple = /^target triple/m.test(text) ? undefined : DEFAULT_TRIPLES[name.split(path.sep)[0]];
  const flags = llcFlags({ ...(triple && { mtriple: triple }), ...parseTargetFlags(firstRunLine(text)) });
  for (const stage of STAGES) {
    const made = name.replace(/\.ll$/, `.${stage}.mir`);
    const output = path.join(outputFolder, made);
    if (existsSync(output)) continue;
    mkdirSync(path.dirname(output), { recursive: true });
    const { status } = spawnSync('llc-22', [...flags, `-stop-before=${stage}`, input, '-o', output], {
      stdio: 'ignore',
      timeout: 10_000,
      env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' },
    });
    if (status !== 0) {
      rmSync(output, { force: true });
      return;
    }
    appendFileSync(path.join(outputFolder, 'index.tsv'), `${made}\t${stage}\t${flags.join(' ')}\n`);
  }
}
