import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sh } from './shell';

const SOURCE = path.join(__dirname, 'programs/hazards/exceptions.cpp');

/** Innermost first. */
const FRAMES = [
  ['innermost', 'throw Failure{code}'],
  ['seven', '  innermost(code);'],
  ['passes_through', 'return seven('],
  ['cleans_up', 'return passes_through(code)'],
  ['attempt', 'return cleans_up(code)'],
  ['Holder::Holder', 'Holder::Holder(int code)'],
];

/** Has gdb stop the program `exceptions` at its first throw, and checks each frame's function and line. */
export async function checkBacktrace(object: string): Promise<void> {
  const executable = `${object}.out`;
  await sh`clang++-22 -no-pie -fuse-ld=lld ${object} -o ${executable}`;
  const session = await sh`gdb -nx -batch -ex ${'catch throw'} -ex run -ex backtrace ${executable}`;
  const frames = session.split('\n').filter((line) => /^#\d/.test(line) && line.includes('exceptions.cpp'));
  const lines = readFileSync(SOURCE, 'utf8').split('\n');
  for (const [index, [name, code]] of FRAMES.entries()) {
    const line = lines.findIndex((text) => text.includes(code)) + 1;
    if (!frames[index]?.includes(name) || !frames[index].endsWith(`exceptions.cpp:${line}`))
      throw new Error(`the debugger does not show ${name} at line ${line}:\n${session}`);
  }
}
