// A test's RUN lines, read and run as lit would.

import path from 'node:path';
import { spawnTool } from '../llvm/spawn';
import { quoteForShell } from '../support/shell';

export interface RunLine {
  /** Where it starts in the file. */
  readonly offset: number;
  /** The commands of its pipeline, without the FileCheck at the end. */
  readonly stages: readonly string[];
  /** Those that FileCheck is given. Absent if the line does not end in FileCheck. */
  readonly prefixes: readonly string[] | undefined;
}

/** The files of one test, and the programs that stand for the names `mirpipe` and `llc`. */
export interface Surroundings {
  readonly test: string;
  readonly temporary: string;
  locate(tool: 'mirpipe' | 'llc'): Promise<readonly string[]>;
}

const RUN = /^(?:\xef\xbb\xbf)?[ \t]*(?:[#;]|\/\/)[ \t]*RUN:(.*)/gm;
const QUOTED = String.raw`'[^']*'|"(?:\\.|[^"\\])*"`;
const STAGE = new RegExp(String.raw`(?:${QUOTED}|\\.|\|\||[^|])+`, 'g');
const SUBSTITUTION = new RegExp(`${QUOTED}|%[sSpt%]`, 'g');

/** `text` has one character for each byte. */
export function findRunLines(text: string): RunLine[] {
  const lines: { offset: number; command: string }[] = [];
  for (const match of text.matchAll(RUN)) {
    const command = Buffer.from(match[1], 'latin1').toString().trim();
    const last = lines.at(-1);
    if (last?.command.endsWith('\\')) last.command = `${last.command.slice(0, -1)} ${command}`;
    else lines.push({ offset: match.index, command });
  }
  return lines.map(({ offset, command }) => {
    const stages = (command.match(STAGE) ?? []).map((stage) => stage.trim());
    const last = stages.at(-1) ?? '';
    if (!/^FileCheck(?:-\d+)?\s/.test(last)) return { offset, stages, prefixes: undefined };
    const given = [...last.matchAll(/\s--?check-prefix(?:es)?[= ]+["']?([\w,-]+)/g)];
    const prefixes = given.flatMap(([, list]) => list.split(','));
    return { offset, stages: stages.slice(0, -1), prefixes: prefixes.length > 0 ? prefixes : ['CHECK'] };
  });
}

/** Whether it starts with a program that makes MIR. */
export function callsTool({ stages: [first = ''] }: RunLine): boolean {
  return /^(?:\S*\/)?(?:mirpipe|llc)(?:-\d+)?\s/.test(first);
}

/** Returns what the last stage prints. Each runs by itself, so that the failure of any is seen. */
export async function execute({ stages }: RunLine, surroundings: Surroundings): Promise<Buffer> {
  let output: Buffer = Buffer.alloc(0);
  for (const stage of stages) {
    const script = [`cd ${quoteForShell(path.dirname(surroundings.test))} || exit`];
    for (const tool of ['mirpipe', 'llc'] as const) {
      if (!new RegExp(`(?:^|[;&(]\\s*)${tool}\\s`).test(stage)) continue;
      script.push(`${tool}() { ${(await surroundings.locate(tool)).map(quoteForShell).join(' ')} "$@"; }`);
    }
    script.push(substitute(stage, surroundings));
    output = (await spawnTool('/bin/sh', ['-c', script.join('\n')], { input: output })).stdout;
  }
  return output;
}

/** A path stays one word whatever it holds, inside quotes or not. */
function substitute(command: string, { test, temporary }: Surroundings): string {
  const folder = path.dirname(test);
  const values: Record<string, string> = {
    '%s': test,
    '%S': folder,
    '%p': folder,
    '%t': temporary,
    '%%': '%',
  };
  return command.replace(SUBSTITUTION, (found) => {
    if (found[0] === '%') return quoteForShell(values[found]);
    return found.replace(/%[sSpt%]/g, (name) => found[0] + quoteForShell(values[name]) + found[0]);
  });
}
