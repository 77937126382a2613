import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { deflateRawSync } from 'node:zlib';
import type { FunctionReport, Listing, RunReport } from 'mirpipe';
import { getOrCreate } from '../../support';
import type { FunctionData, FunctionEntry, PackedBlock, PackedInstr, PageIndex } from './data';

function pack({ passes }: FunctionReport): FunctionData {
  const texts = new Map<string, number>();
  const listings: PackedBlock[][] = [];
  const add = (listing: Listing) =>
    listings.push(
      listing.map((block) => ({
        ...block,
        instrs: block.instrs.map(({ id, text, copyOf }): PackedInstr => {
          const index = getOrCreate(texts, text, () => texts.size);
          return copyOf === undefined ? [id, index] : [id, index, copyOf];
        }),
      })),
    );
  add(passes[0]?.listings?.before ?? []);
  const packed = passes.map(({ snapshots: _, listings: own, ...report }) => {
    if (own && report.changed) add(own.after);
    return { ...report, listing: listings.length - 1 };
  });
  return { texts: [...texts.keys()], listings, passes: packed };
}

function entryOf({ name, passes }: FunctionReport, file: number): FunctionEntry {
  const remarks = passes.flatMap((pass) => pass.remarks ?? []);
  return {
    name,
    file,
    changedBy: passes.filter((pass) => pass.changed).map((pass) => pass.pass),
    applied: remarks.filter((remark) => remark.kind === 'applied').length,
    overruled: remarks.filter((remark) => remark.overruledBy !== undefined).length,
  };
}

/** Names and code reach the page only as data, which its script turns into text nodes. */
export function printDocument({ files, statistics }: RunReport): string {
  const index: PageIndex = {
    files: files.map(({ input, error }) => ({ input, error })),
    functions: files.flatMap((file, at) => file.functions.map((fn) => entryOf(fn, at))),
    statistics,
  };
  const functions = files.flatMap((file) =>
    file.functions.map((fn) => deflateRawSync(JSON.stringify(pack(fn)), { level: 2 }).toString('base64')),
  );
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
