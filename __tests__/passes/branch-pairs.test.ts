// `JNE a; JNP b` is one test of floating-point equality only while the block falls into `a`.

import { splitEdge } from 'mirpipe';
import { fitBranchesToLayout } from 'mirpipe/codegen';
import { FRAMED, fileOf, runOnBody } from '../support/bodies';
import { withFunction } from '../support/mir';

const comparing = (branches, first, second, third = '') => `
  bb.0:
    liveins: $xmm0, $xmm1
    UCOMISDrr $xmm0, $xmm1, implicit-def $eflags, implicit $mxcsr
    ${branches}
  bb.1:
    ${first}
  bb.2:
    ${second}
  ${third && `bb.3:\n${third}`}`;
const returning = (value) => `
  $eax = MOV32ri ${value}
  RET 0, $eax`;

/** Where the entry block's branches lead for each outcome of the comparison, past blocks with no code. */
function outcomes(fn) {
  const follow = (block, holding) => {
    const { first } = block;
    if (first?.opcode.name === 'MOV32ri') return first.immediateAt(1);
    const taken = block.terminators.find(
      (instr) => instr.opcode.name === 'JMP_1' || holding.includes(instr.immediateAt(1)),
    );
    const next = taken?.operands[0].value ?? block.next;
    expect(block.successors.includes(next)).toBe(true);
    return follow(next, holding);
  };
  const codes = { equal: [4, 11], unequal: [5, 11], unordered: [4, 10] };
  return Object.values(codes).map((holding) => follow(fn.entry, holding));
}

const PAIRS = [
  ['JNE with JNP', 'JCC_1 %bb.1, 5, implicit $eflags\nJCC_1 %bb.2, 11, implicit $eflags'],
  ['JP with JE', 'JCC_1 %bb.1, 10, implicit $eflags\nJCC_1 %bb.2, 4, implicit $eflags'],
];

test.each(PAIRS)('share-code can erase the block that %s falls into', async (_, pair) => {
  const body = comparing(pair, 'JMP_1 %bb.3', returning(1), returning(2));
  const { text, changed } = await runOnBody('share-code', body, { header: FRAMED });
  expect(changed).toBe(true);
  await withFunction(text, (fn) => expect(outcomes(fn)).toEqual([1, 2, 2]));
});

test.each(PAIRS.flatMap((pair) => [1, 2].map((to) => [...pair, to])))(
  'an edge of %s can be split (%#)',
  (_, pair, to) =>
    withFunction(fileOf(comparing(pair, returning(2), returning(1))), (fn) => {
      expect(splitEdge(fn.entry, fn.blocks[to])).toBeDefined();
      expect(outcomes(fn)).toEqual([1, 2, 2]);
    }),
);

test('branches beyond analysis get a jump when the block that they fall into moves away', () => {
  const branches = 'JCC_1 %bb.2, 10, implicit $eflags\nJCC_1 %bb.3, 5, implicit $eflags';
  return withFunction(fileOf(comparing(branches, returning(1), returning(3), returning(2))), (fn) => {
    const [entry, next, ...others] = fn.blocks;
    fn.reorderBlocks([entry, ...others, next]);
    fitBranchesToLayout(entry, next);
    expect(outcomes(fn)).toEqual([1, 2, 3]);
  });
});
