import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { deflateRawSync } from 'node:zlib';
import type { FunctionReport, RunReport } from 'mirpipe';
import { recordChanges } from '../changes';
import { printDiff } from '../diff/print';
import { describeDivergence } from '../explain';
import type { FunctionData, FunctionEntry, PageIndex } from './data';
import { SourceLines } from './source-lines';

function pack({ passes, divergence }: FunctionReport, isTrace: boolean, source: SourceLines): FunctionData {
  const changes = recordChanges(passes, isTrace);
  const title = 'From the other compiler (-) to the traced one (+)';
  return {
    isTrace,
    passes: passes.map(({ snapshots: _text, listings: _data, decisions: _decisions, ...report }, at) => ({
      ...report,
      ...changes[at],
    })),
    lines: source.of(changes),
    divergence: divergence && {
      pass: divergence.pass,
      summary: describeDivergence(divergence),
      diff: printDiff(title, { before: divergence.other, after: divergence.traced }, 2, false),
    },
  };
}

function entryOf({ name, demangled, passes, divergence }: FunctionReport, file: number): FunctionEntry {
  const remarks = passes.flatMap((pass) => pass.remarks ?? []);
  return {
    name,
    demangled,
    file,
    differs: divergence !== undefined || passes.some(({ check }) => check?.verdict === 'differs'),
    changedBy: passes.filter((pass) => pass.changed).map((pass) => pass.pass),
    applied: remarks.filter((remark) => remark.kind === 'applied').length,
    overruled: remarks.filter((remark) => remark.overruledBy !== undefined).length,
  };
}

/** Names and code reach the page only as data, which its script turns into text nodes. */
export function printDocument({ files, statistics, isTrace }: RunReport): string {
  const index: PageIndex = {
    files: files.map(({ input, error }) => ({ input, error })),
    functions: files.flatMap((file, at) => file.functions.map((fn) => entryOf(fn, at))),
    statistics,
  };
  const functions = files.flatMap((file) => {
    const source = new SourceLines(file.input);
    const compress = (data: FunctionData) =>
      deflateRawSync(JSON.stringify(data), { level: 2 }).toString('base64');
    return file.functions.map((fn) => compress(pack(fn, isTrace === true, source)));
  });
  const packageRoot = path.dirname(require.resolve('mirpipe/package.json'));
  const script = readFileSync(path.join(packageRoot, 'dist/report-page.js'), 'utf8');
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>mirpipe report</title>
<body>
<noscript>This report needs JavaScript.</noscript>
<script id="index" type="application/json">${JSON.stringify(index).replaceAll('<', '\\u003c')}</script>
<script id="functions" type="text/plain">${functions.join('\n')}</script>
<script>${script}</script>
</html>
`;
}
