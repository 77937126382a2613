// Reads and reprints a folder of LLVM's own MIR tests, and checks that llc reads each result as it
// reads the original. A file that llc rejects must get a located error or pass, but never crash.
// With --make-mir, the folder holds tests in IR, and what llc prints for them must all be read.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { SourceError } from 'mirpipe';
import { firstRunLine, llcFlags, makeMir, parseTargetFlags, type TargetFlags } from './mir-from-tests';
import { api } from './mirpipe';
import { cached, hashOf } from './shell';

const command = new Command('llvm-tests')
  .argument('<folder>', "llvm/test, or a part of it; an index.tsv in it may give each file's flags")
  .option('--only <pattern>', 'a regular expression for the paths to try', (text) => new RegExp(text))
  .option('--every <count>', 'try one file in so many', Number, 1)
  .option('--make-mir <folder>', 'compile the .ll files to MIR in this folder, and try that')
  .option('--sample <count>', 'compile only so many .ll files, the same ones each time', Number)
  .option('--from-llc', 'the files are what llc printed, so each must be read; implied by --make-mir')
  .option('--presets <names...>', 'also run these presets on each file, with the verifier')
  .option('--simplify-mir', 'print with --simplify-mir')
  .option('--read-only', 'run llc only on files that mirpipe refuses')
  .parse();
const flags = command.opts<{
  only?: RegExp;
  every: number;
  makeMir?: string;
  sample?: number;
  fromLlc?: boolean;
  presets?: string[];
  simplifyMir?: boolean;
  readOnly?: boolean;
}>();
const folder = flags.makeMir ?? command.args[0];
const isWanted = (name: string) => flags.only?.test(name) ?? true;

function compileTests(source: string): void {
  const sample = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ll') && isWanted(name))
    .map((name) => ({ name, hash: hashOf(name, 40) }))
    .sort((a, b) => a.hash.localeCompare(b.hash))
    .slice(0, flags.sample);
  for (const { name } of sample) makeMir(source, name, folder);
}

function listTests(): [name: string, flags: string | undefined][] {
  const index = path.join(folder, 'index.tsv');
  if (!existsSync(index))
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .sort()
      .map((name) => [name, undefined]);
  const rows = readFileSync(index, 'utf8')
    .split('\n')
    .map((line) => line.split('\t'));
  return rows.map(([name, , targetFlags]) => [name, targetFlags]);
}

/** What llc prints after reading `text`; empty if it rejects it. */
async function readByLlc(text: string, target: TargetFlags): Promise<string> {
  const options = ['-x=mir', '-run-pass=none', ...llcFlags(target)];
  if (/^callSites:\s*-/m.test(text)) options.push('-emit-call-site-info');
  const key = hashOf(`${options}\n${text}`, 40);
  const file = await cached(`llvm-tests/${key}`, async (output) => {
    const { status, stdout, error } = spawnSync('llc-22', options, { input: text, maxBuffer: 2 ** 28 });
    if (error) throw error;
    writeFileSync(output, status === 0 ? stdout : '');
  });
  // llc prints metadata that the IR does not use by its address in memory.
  return readFileSync(file, 'utf8').replace(/<0x[\da-f]+>/g, '<address>');
}

const FAILURES = {
  crashed: 'crashed, or got an error with no location',
  refused: 'printed or accepted by llc, but refused',
  failed: 'read, but a pass failed',
  differs: 'read differently by llc after reprinting',
};
const SUCCESSES = {
  same: 'read the same by llc after reprinting',
  read: 'read and reprinted',
  located: 'rejected by llc, and refused with a located error',
  mended: 'rejected by llc, but accepted after reprinting',
  lenient: 'rejected by llc, but read',
};
type Outcome = keyof typeof FAILURES | keyof typeof SUCCESSES;

async function tryTest(name: string, targetFlags: string | undefined): Promise<[Outcome, detail?: string]> {
  const text = readFileSync(path.join(folder, name), 'utf8');
  const target = parseTargetFlags(targetFlags ?? firstRunLine(text));
  let printed: string;
  try {
    const config = { ...target, passes: [], reprint: true, simplifyMir: flags.simplifyMir };
    printed = (await api.transform(text, config, name)).text;
  } catch (error) {
    if (!(error instanceof SourceError)) return ['crashed', String(error)];
    const isValid = flags.makeMir || flags.fromLlc || (await readByLlc(text, target));
    return isValid ? ['refused', error.format()] : ['located'];
  }
  for (const preset of flags.presets ?? []) {
    try {
      await api.transform(text, { ...target, presets: [preset], verify: true }, name);
    } catch (error) {
      // Not every target has a plugin.
      if (!String(error).includes('target extract')) return ['failed', `${preset}: ${error}`];
    }
  }
  if (flags.readOnly) return ['read'];
  const expected = await readByLlc(text, target);
  if (!expected) return (await readByLlc(printed, target)) ? ['mended'] : ['lenient', ''];
  const actual = (await readByLlc(printed, target)).split('\n');
  const lines = expected.split('\n');
  const at = lines.findIndex((line, index) => line !== actual[index]);
  return at < 0 && lines.length === actual.length ? ['same'] : ['differs', `- ${lines[at]}\n+ ${actual[at]}`];
}

async function main(): Promise<void> {
  if (flags.makeMir) compileTests(command.args[0]);
  const tests = listTests()
    .filter(([name]) => name.endsWith('.mir') && isWanted(name))
    .filter((_, index) => index % flags.every === 0);
  if (tests.length === 0) command.error(`no MIR file in ${folder}`);
  const counts = new Map<string, number>();
  for (const [name, targetFlags] of tests) {
    const [outcome, detail] = await tryTest(name, targetFlags);
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (detail !== undefined) console.log(`${outcome}: ${name}\n${detail}`.trimEnd());
    if (outcome in FAILURES) process.exitCode = 1;
  }
  for (const [outcome, label] of Object.entries({ ...SUCCESSES, ...FAILURES }))
    console.log(`${String(counts.get(outcome) ?? 0).padStart(6)}  ${label}`);
}

main();
