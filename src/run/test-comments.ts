// FileCheck looks for a test's CHECK lines in the output. If comments were copied there, each would match itself.

const SUFFIX = String.raw`-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+)`;
const END = String.raw`(?:\{LITERAL\})?:`;
const DIRECTIVE = String.raw`\b(?:RUN|CHECK[\w-]*|\w+${SUFFIX})${END}`;
/** `--check-prefix` can make a directive of any label. Capitals are the custom. */
const CUSTOM_DIRECTIVE = String.raw`(?!(?:TODO|FIXME|NOTE):)[A-Z][A-Z\d_-]+${END}`;
const MARK = new RegExp(String.raw`(?:[;#]|/\*)(?:[ \t]*${CUSTOM_DIRECTIVE}|[^\n;#"]*?${DIRECTIVE})`);

/** Not a debug record, nor a comment that llc writes too. */
const COMMENT_LINE =
  /(?<=^|^\xef\xbb\xbf)[ \t]*(?:#(?!dbg_)|;(?! ModuleID =| Function Attrs:)).*(?:\r?\n)?/gm;
/** Strings are matched so as to be passed over. llc's own comments at the end of a line have no label. */
const LABELLED_COMMENT =
  /("[^"\n]*"|'[^'\n]*')|(?<![ \t])[ \t]*(?:(?:;(?! Function Attrs:)|(?<=[ \t])#(?!\d|dbg_))[^\n:]*:.*|\/\*\s*[\w-]+(?:\{LITERAL\})?:\s.*?\*\/)/g;

export function isTest(text: string): boolean {
  return MARK.test(text);
}

export function withoutComments(chunks: readonly Buffer[]): Buffer {
  const text = Buffer.concat(chunks).toString('latin1');
  return Buffer.from(text.replace(COMMENT_LINE, '').replace(LABELLED_COMMENT, '$1'), 'latin1');
}
