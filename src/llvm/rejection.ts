import { unquote } from '../ir/syntax';
import { MirFile } from '../mir/file';
import type { Source } from '../support/source';

export interface Rejection {
  readonly functionName: string;
  /** The gist of llc's complaint. */
  readonly message: string;
}

/** Works out from llc's errors which function of a MIR file it failed on. */
export function findRejection(stderr: string, mir: Source): Rejection | undefined {
  const verifier = /^\*\*\* Bad machine code: (.*) \*\*\*\n- function: +(.*)/m.exec(stderr);
  if (verifier) return { functionName: verifier[2], message: verifier[1] };

  const crash = /Running pass '(.*)' on function '@(.*)'/.exec(stderr);
  if (crash) {
    const message = /^LLVM ERROR: (.*)/m.exec(stderr)?.[1] ?? `a crash in ${crash[1]}`;
    return { functionName: unquote(crash[2]), message };
  }

  const [, line, message] = /\.mir:(\d+):\d+: (?:error: )?(.*)/.exec(stderr) ?? [];
  if (line === undefined) return undefined;
  const offset = mir.offsetOfLine(Number(line));
  const document = new MirFile(mir).functions.find(({ start, end }) => start <= offset && offset < end);
  return document && { functionName: document.name, message };
}
