import { mirFile, runPasses } from './mir';

/** A body with one string for each block, and `;` between its lines. `~` stands for `renamable $`. */
export function bodyOf(blocks) {
  const print = (text, number) => {
    const [, attributes = '', lines] = /^(\(.*?\))?(.*)/s.exec(text);
    return `bb.${number} ${attributes}:\n${lines.replace(/(^|;)\s*/g, '\n  ').slice(1)}\n`;
  };
  return blocks.map(print).join('').replaceAll('~', 'renamable $');
}

/** Runs a pass on such blocks, and gives each back in the same notation, without its lists. */
export async function runOnBlocks(pass, blocks, { header = '', ir = '', ...config } = {}) {
  const result = await runPasses(pass, mirFile(bodyOf(blocks), { header, ir }), config);
  const code = Object.values(result.blocks).map((lines) => lines.join('; ').replaceAll('renamable $', '~'));
  const liveIns = result.text
    .split(/^ *bb\.\d+.*$/m)
    .slice(1)
    .map((text) => /liveins: (.*)/.exec(text)?.[1] ?? '');
  return { ...result, code, liveIns, isChanged: result.report.changed };
}

export const debugValue = (reg, variable = 1) => `DBG_VALUE ${reg}, $noreg, !${variable}, !DIExpression()`;

export const DEBUG_IR = `
  define void @f() { ret void }
  !1 = !DILocalVariable(name: "a", scope: !3)
  !2 = !DILocalVariable(name: "b", scope: !3)
  !3 = distinct !DISubprogram(name: "f")
`;

/** The header of a function whose frame is laid out. */
export const FRAMED = 'frameInfo:\n  isCalleeSavedInfoValid: true\n';
