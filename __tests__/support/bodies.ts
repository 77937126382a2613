import { mirFile, runPasses } from './mir';

/** The lines of some MIR, however it is indented. */
export const linesOf = (text) => text.split('\n').flatMap((line) => line.trim() || []);

/** A file for a function's body, which may have been put together from parts of any indentation. */
export function fileOf(body, parts = {}) {
  const lines = linesOf(body).map((line) => (line.startsWith('bb.') ? line : `  ${line}`));
  return mirFile(lines.join('\n'), parts);
}

/** Runs passes on a body. `liveIns` has each block's list by its number, and `order` the numbers as laid out. */
export async function runOnBody(passes, body, { header = '', ir = '', ...config } = {}) {
  const result = await runPasses(passes, fileOf(body, { header, ir }), config);
  const liveIns = {};
  const order = [];
  for (const line of linesOf(result.text)) {
    if (line.startsWith('bb.')) order.push(Number.parseInt(line.slice('bb.'.length), 10));
    else if (line.startsWith('liveins: ')) liveIns[order.at(-1)] = line.slice('liveins: '.length);
  }
  return { ...result, liveIns, order, changed: result.report.changed };
}

export const FRAMED = 'frameInfo: { isCalleeSavedInfoValid: true }';

/** `!1` and `!2` are variables. */
export const DEBUG_IR = `
  define void @f() { ret void }
  !1 = !DILocalVariable(name: "a", scope: !3)
  !2 = !DILocalVariable(name: "b", scope: !3)
  !3 = distinct !DISubprogram(name: "f")
`;
