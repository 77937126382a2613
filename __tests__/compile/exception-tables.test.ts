import { LlcPipeline } from '../../src/llvm/plan';
import { ExceptionTables, TYPED_LANDING_PADS } from '../../src/llvm/repairs/exception-tables';
import { MirFile } from '../../src/mir/file';
import { asPrinted } from '../../src/session/hazards';
import { COMMON_HAZARDS } from '../../src/session/hazards/common';
import { Source } from '../../src/support/source';
import { bodyOf, FRAMED } from '../support/allocated';
import { mirFile, withFunction } from '../support/mir';

const LABEL = 'EH_LABEL <mcsymbol >';
const call = (callee) => `CALL64pcrel32 @${callee}, csr_64, implicit $rsp`;
const invoke = (next, pad) => `successors: %bb.${next}, %bb.${pad}; ${LABEL}; ${call('may')}; ${LABEL}`;
const irWith = (clause, personality = '__gxx_personality_v0') => `
declare void @may()
declare void @never() nounwind
define void @f() personality ptr @${personality} {
  unreachable
pad:
  %caught = landingpad { ptr, i32 }
          ${clause}
  unreachable
}`;
const PAD = `(%ir-block.pad, landing-pad) successors:; ${LABEL}; ${call('never')}`;
const ASSEMBLY = 'g:\n\t.cfi_startproc\n\t.cfi_endproc\nf:\n\t.cfi_startproc\nLABELS\t.cfi_endproc\n';

/** The assembly with the function's table, its labels' prefix shortened to `L`. */
async function rebuild(blocks, { clause = 'cleanup', mtriple = 'x86_64-linux-gnu' } = {}) {
  const tables = new ExceptionTables();
  const record = (fn) => {
    tables.nameLabels(fn);
    tables.record(fn);
  };
  const { text } = await withFunction(
    mirFile(bodyOf(blocks), { header: FRAMED, ir: irWith(clause) }),
    record,
    { mtriple },
  );
  const labels = Array.from(text.matchAll(/<mcsymbol (.*)>/g), ([, name]) => `${name}:\n`).join('');
  return tables.insertInto(ASSEMBLY.replace('LABELS', labels)).replace(/\.Leh\.\w+/g, 'L');
}

const sitesIn = (assembly) =>
  Array.from(
    assembly.matchAll(/uleb128 (\S+)-L.start\n\t.uleb128 (\S+)-\1\n\t.uleb128 (L.\d|0).*\n\t.byte (\d)/g),
    (match) => match.slice(1).join(' '),
  );

test('calls are listed with their pads, and so are those between them that may throw', async () => {
  const assembly = await rebuild([
    invoke(1, 4),
    invoke(2, 4).replace(LABEL, `${call('never')}; ${LABEL}`),
    invoke(3, 4).replace(LABEL, `${call('may')}; ${LABEL}`),
    `${call('may')}; RET 0`,
    PAD,
  ]);
  expect(sitesIn(assembly)).toEqual(['L.0 L.3 L.6 0', 'L.3 L.4 0 0', 'L.4 L.5 L.6 0', 'L.5 L.end 0 0']);
  expect(assembly).toMatch(
    /^g:\n\t.cfi_startproc\n\t.cfi_endproc\nf:\n\t.cfi_startproc\nL.start:\n\t.cfi_personality/,
  );
  expect(assembly).toContain('L.end:\n\t.cfi_endproc');
  expect(assembly).toContain('DW.ref.__gxx_personality_v0:\n\t.quad __gxx_personality_v0');
  expect(assembly).not.toContain('L.types');
});

test('a pad that catches everything gets an action and a null type', async () => {
  const assembly = await rebuild([invoke(1, 2), 'RET 0', PAD], { clause: 'catch ptr null' });
  expect(sitesIn(assembly)).toEqual(['L.0 L.1 L.2 1']);
  expect(assembly).toContain('L.actions:\n\t.byte 1, 0\n\t.long 0\nL.types:');
});

test('a function is set aside if a call has lost the edge to its pad', async () => {
  const blocks = [`${LABEL}; ${call('may')}; ${LABEL}`, 'successors: %bb.2, %bb.3', 'RET 0', PAD];
  await expect(rebuild(blocks)).rejects.toThrow(/does not show which landing pad/);
});

test.each([
  ['cleanup', undefined, false],
  ['catch ptr null', undefined, false],
  ['catch ptr @_ZTIi', undefined, true],
  ['filter [0 x ptr] zeroinitializer', undefined, true],
  ['cleanup', 'rust_eh_personality', true],
])('a pad with %s and the personality %s is left to llc: %s', (clause, personality, isLeft) => {
  const { ir } = new MirFile(
    new Source('a.mir', Buffer.from(mirFile('bb.0:', { ir: irWith(clause, personality) }))),
  );
  expect(TYPED_LANDING_PADS.inIr(ir.findFunction('f'))).toBe(isLeft);
});

test.each([
  ['x86_64-unknown-linux-gnu', ['machine-cp', 'fentry-insert'], true],
  ['riscv64-unknown-linux-gnu', ['fentry-insert'], true],
  ['x86_64-unknown-linux-gnu', ['machine-cp'], false],
  ['x86_64-unknown-linux-gnu', ['prologepilog', 'fentry-insert'], false],
  ['x86_64-unknown-linux-gnux32', ['fentry-insert'], false],
  ['arm64-apple-macosx', ['fentry-insert'], false],
])('on %s with stops before %s, tables are rebuilt: %s', (triple, points, expected) => {
  const passes = 'finalize-isel virtregrewriter prologepilog machine-cp block-placement fentry-insert'.split(
    ' ',
  );
  const stops = points.map((point) => ({ at: passes.indexOf(point) }));
  expect(ExceptionTables.canBeRebuilt(triple, new LlcPipeline(passes), stops)).toBe(expected);
});

test('a function is set aside if llc could not print the size of its pushed arguments', () => {
  const reasonFor = (directive) => {
    const text = mirFile(`bb.0:\n  CFI_INSTRUCTION ${directive}`, { ir: irWith('cleanup') });
    const { ir, functions } = new MirFile(new Source('a.mir', Buffer.from(text)));
    return COMMON_HAZARDS.find(({ inMir }) => inMir?.(asPrinted(functions[0], ir.findFunction('f'))))?.reason;
  };
  expect(reasonFor('<unserializable cfi directive>')).toMatch(/pushes arguments/);
  expect(reasonFor('def_cfa_offset 16')).toBeUndefined();
});
