import type { FileReport, FunctionReport, RemarkReport, RunReport } from 'mirpipe';

const TAGS = { applied: 'Passed', refused: 'Missed', analysis: 'Analysis' };

/**
 * LLVM's reader of remarks takes a scalar's raw text and strips single quotes from its ends, so the
 * styles that a YAML library would choose between do not all survive it. This one does.
 */
function quote(text: string): string {
  return `'${text.replaceAll("'", "''").replace(/[\p{Cc}\u2028\u2029\ufffe\uffff]/gu, ' ')}'`;
}

/** opt-viewer drops a remark with no location, so without debug information it gets the MIR's own. */
function printLocation(file: FileReport, fn: FunctionReport, remark: RemarkReport): string {
  const inMir = { file: file.input, line: (fn.line ?? 1) + (remark.lineInFunction ?? 0), column: 0 };
  const { file: path, line, column } = remark.source ?? inMir;
  return `{ File: ${quote(path)}, Line: ${line}, Column: ${column} }`;
}

/** Joined, the values read as a sentence. */
function argumentsOf(remark: RemarkReport): [key: string, value: string][] {
  const { kind, instr, from, to, overruledBy } = remark;
  const parts: [string, string][] = [['String', kind]];
  if (instr !== undefined) parts.push(['String', ' for '], ['Instruction', instr]);
  if (from !== undefined)
    parts.push(['String', to === undefined ? ' in ' : ' from '], ['From', `%bb.${from}`]);
  if (to !== undefined) parts.push(['String', ' to '], ['To', `%bb.${to}`]);
  parts.push(['String', ': ']);
  if (overruledBy !== undefined) {
    parts.push(['String', 'plugin '], ['OverruledBy', overruledBy], ['String', ' overruled the decision ']);
    parts.push(['Decision', remark.decision ?? ''], ['String', ', where the pass held that ']);
  }
  parts.push(['Reason', remark.message]);
  return parts;
}

export function printRemarks(run: RunReport): string {
  let text = '';
  for (const file of run.files) {
    for (const fn of file.functions) {
      for (const { pass, remarks = [] } of fn.passes) {
        for (const remark of remarks) {
          const lines = [
            `--- !${TAGS[remark.kind]}`,
            `Pass:            ${quote(pass)}`,
            `Name:            ${quote(remark.name)}`,
            `DebugLoc:        ${printLocation(file, fn, remark)}`,
            `Function:        ${quote(fn.name)}`,
            'Args:',
            ...argumentsOf(remark).map(([key, value]) => `  - ${`${key}:`.padEnd(16)} ${quote(value)}`),
            '...',
          ];
          text += `${lines.join('\n')}\n`;
        }
      }
    }
  }
  return text;
}
