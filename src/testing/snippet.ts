/** What goes around a function's body. */
export interface SnippetParts {
  /** More YAML fields of the function, such as `stack:`. */
  readonly header?: string;
  /** The embedded IR module. The function is `@f`. */
  readonly ir?: string;
}

/** Removes the indentation that a template literal has from the code around it. */
export function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split(/\r?\n/);
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return `${lines.map((line) => line.slice(indent)).join('\n')}\n`;
}

function indented(text: string): string {
  return dedent(text).replace(/^(?=.)/gm, '  ');
}

/** A MIR file with one function, `f`. */
export function mirFile(body: string, { header = '', ir = '' }: SnippetParts = {}): string {
  const module = ir && `--- |\n${indented(ir)}...\n`;
  const liveness = /\btracksRegLiveness:/.test(header) ? '' : 'tracksRegLiveness: true\n';
  return `${module}---\nname: f\n${liveness}${header && dedent(header)}body: |\n${indented(body)}...\n`;
}

/** A snippet is a whole file, or else the body of a function. */
export function toFile(snippet: string, parts: SnippetParts): string {
  return /^\s*name:/m.test(snippet) ? dedent(snippet) : mirFile(snippet, parts);
}
