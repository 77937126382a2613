/** What the reader refuses. Each is far above what llc writes; docs/mir.md lists them. */
export const LIMITS = {
  fileBytes: 500 * 2 ** 20,
  /** Of parentheses in an operand, as in a chain of inlined debug locations. */
  operandNesting: 1000,
  headerNesting: 100,
  /** On one block or one memory operand; and a block's lists of successors and live-ins. */
  attributes: 100,
} as const;
