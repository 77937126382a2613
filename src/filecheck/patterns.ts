// Turns a function's MIR into FileCheck patterns. The names are those that LLVM's update_mir_test_checks.py
// gives, so that either tool can refresh a test with no change to the other's lines.

const RESULT = String.raw`(?:dead |undef )*%\d+(?:\.[a-z\d_]+)?(?::[a-z\d_]+)?(?:\([<>a-z\d ]+\))?`;
/** Its groups are the results and the opcode. Thumb's opcodes start with a small letter. */
const DEFINITION = new RegExp(`^( *${RESULT}(?:, ${RESULT})*) = (?:[a-z-]+ )*([A-Zt]\\w+)`);

const SHORT_NAMES = new Map(
  Object.entries({
    C: ['CONSTANT', 'FCONSTANT'],
    DEF: ['IMPLICIT_DEF'],
    EVEC: ['EXTRACT_VECTOR_ELT'],
    GV: ['GLOBAL_VALUE'],
    INT: ['INTRINSIC', 'INTRINSIC_W_SIDE_EFFECTS'],
    IVEC: ['INSERT_VECTOR_ELT'],
    MV: ['MERGE_VALUES'],
    SHUF: ['SHUFFLE_VECTOR'],
    UV: ['UNMERGE_VALUES'],
  }).flatMap(([short, opcodes]) => opcodes.map((opcode) => [opcode, short] as const)),
);

/** A register is a variable from its definition on. One that a PHI reads before then keeps its number. */
export function toPatterns(lines: readonly string[]): string[] {
  const variables = new Map<string, string>();
  const counts = new Map<string, number>();
  const createName = (opcode: string) => {
    const stem = stemOf(opcode);
    const count = counts.get(stem) ?? 0;
    counts.set(stem, count + 1);
    return stem + (count || '');
  };
  return lines.map((line) => {
    const [, results = '', opcode = ''] = DEFINITION.exec(line) ?? [];
    return line.replace(/%\d+\b|\{\{|\[\[/g, (found, at) => {
      if (found[0] !== '%') return `{{\\${found[0]}\\${found[0]}}}`;
      if (at >= results.length) return variables.has(found) ? `[[${variables.get(found)}]]` : found;
      if (!variables.has(found)) variables.set(found, createName(opcode));
      return `[[${variables.get(found)}:%[0-9]+]]`;
    });
  });
}

function stemOf(opcode: string): string {
  const bare = opcode.replace(/^G_/, '');
  const stem = bare.endsWith('_PSEUDO') ? bare.slice(0, 7) : (SHORT_NAMES.get(bare) ?? bare);
  // A count may follow, which must not run into the opcode's own digits.
  return stem.replace(/\d$/, '$&_');
}
