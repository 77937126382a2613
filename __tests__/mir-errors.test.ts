import { readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { transform } from 'mirpipe';
import { project } from './support/cli';
import { mirFile } from './support/mir';

const example = readFileSync(path.join(__dirname, '../examples/lookup.mir'), 'utf8');
const ir = '@g = global i32 0\ndefine void @f(i32 %n) {\nentry:\n  ret void\n}\n!0 = !{}';

/** `‸` marks where the error must point. */
async function expectError(marked, message, config = { passes: [] }) {
  const above = marked.slice(0, marked.indexOf('‸')).split('\n');
  const error = await transform(marked.replace('‸', ''), config).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.location).toMatchObject({ line: above.length, column: above.at(-1).length + 1 });
}

test.each([
  ['‸FOO 1', /unknown opcode 'FOO'.*another LLVM.*target extract/],
  ['KILL ‸$xax', "unknown register '$xax'"],
  ['%0:‸gr33 = IMPLICIT_DEF', 'unknown register class'],
  ['KILL ‸%0', 'has no class'],
  ['KILL %0.‸bit8', 'unknown sub-register'],
  ['KILL 1 ‸2', "expected ','"],
  ['KILL implicit ‸implicit $eax', 'given twice'],
  ['KILL ‸18446744073709551616', '64 bits'],
  ['KILL &‸"open', 'closing'],
  ['KILL target-flags(‸x86-nope) @g', 'unknown target flag'],
  ['KILL intpred(‸oeq)', 'integer predicate'],
  ['KILL float ‸0xH3C00', "type 'float'"],
  ['%0:_(‸<0 x s32>) = G_IMPLICIT_DEF', 'out of range'],
  ['‸%0:_ = G_IMPLICIT_DEF', 'needs a type'],
  ['KILL :: (load (s8), align ‸3)', 'power of 2'],
  ['KILL :: (load (s8) from @g + 4, ‸align 8)', 'basealign'],
  ['JMP_1 ‸%bb.4', 'undefined block'],
  ['JMP_1 ‸%bb.0.exit', "not named 'exit'"],
  ['‸bb.0:', 'defined twice'],
  ['BUNDLE {\n‸bb.1:', "expected '}'"],
  ['‸$eax = KILL $eax(tied-def 0), $eax(tied-def 0)', 'tied to two'],
  ['‸$eax = MOV32ri', 'needs 2 operands'],
  ['‸$eax = MOV32r0', "lacks its operand 'implicit-def $eflags'"],
  ['KILL ‸@h', "undefined global '@h'"],
  ['KILL ‸!1', 'undefined metadata'],
  ['NOOP debug-location ‸!0', 'not a DILocation'],
  ['KILL ‸%stack.0', 'undefined stack object'],
  ['KILL ‸%const.0', 'undefined constant'],
  ['KILL ‸%jump-table.0', 'undefined jump table'],
  ['KILL ‸blockaddress(@g, %ir-block.entry)', 'not a function'],
  ['KILL :: (load (s8) from ‸%ir.q)', 'undefined IR value'],
  ['KILL :: (load (s8) from ‸%ir.n)', 'not a pointer'],
  ['bb.1.‸exit:', "no block 'exit'"],
])('in a body: %s', (line, message) => expectError(mirFile(`bb.0:\n  ${line}`, { ir }), message));

test.each([
  ['selected: true\n‸selected: true', 'duplicate field'],
  ['‸isSsa: true', "did you mean 'isSSA'"],
  ['legalized: ‸maybe', 'true or false'],
  ['frameInfo:\n  # hasCall\n  ‸hasCall: true', "unknown key 'hasCall'"],
  ['stack:\n  - { id: 0, size: 1 }\n  - { id: ‸0, size: 1 }', "'%stack.0' is defined twice"],
  ['stack: [ { id: 0, size: 1, name: ‸x } ]', "no alloca named 'x'"],
  ["stack: [ { id: 0, size: 1, debug-info-variable: '‸!0' } ]", 'not a DILocalVariable'],
  ['registers: [ { id: 0, class: ‸gr33 } ]', 'unknown register class'],
  ["liveins: [ { reg: '‸%0' } ]", 'physical register'],
  ["jumpTable: { kind: inline, entries: [ { id: 0, blocks: [ '‸%bb.3' ] } ] }", 'undefined block'],
  ["machineMetadataNodes: [ '‸!5 = !{!6}' ]", "undefined metadata '!6'"],
  ['‸callSites: [ { bb: 0, offset: 0 } ]', 'no call'],
  ['‸noVRegs: true', "the body has '%0'"],
])('in a header: %s', (header, message) =>
  expectError(mirFile('bb.0:\n  %0:gr32 = IMPLICIT_DEF', { ir, header }), message),
);

test('a function must be defined once, and be in the IR', async () => {
  await expectError('---\nname: f\n---\n‸name: f\n', 'defined twice');
  await expectError(mirFile('bb.0:', { ir }).replace('name: f', '‸name: h'), "no function 'h'");
});

test("with passes, a function may lack its IR and have another LLVM's fields, but no misspelt one", async () => {
  const config = { passes: ['machine-sink'] };
  const text = mirFile('bb.0.loop:\n  KILL @h, !3', { header: 'hasEHCatchret: false' });
  expect((await transform(text, config)).text).toBe(text);
  await expectError(mirFile('bb.0:', { header: '‸isSSa: true' }), 'unknown key', config);
});

test('a large file from llc is spared the costly checks unless --verify asks', async () => {
  const text = `${'#\n'.repeat(20_000)}${example.replace('CALL64pcrel32 @clamp', 'CALL64pcrel32 ‸@gone')}`;
  await transform(text.replace('‸', ''), { passes: ['machine-sink'] });
  await expectError(text, 'undefined global', { passes: ['machine-sink'], verify: true });
});

test.each([
  ['the IR', '@scale(', 'cut off'],
  ['a header', 'frameInfo', "cut off before the body of 'lookup'"],
  ['a function', '  bb.4 (', 'undefined block'],
  ['a line', ', implicit-def dead $eflags\n    $rax = COPY %7', 'lacks its operand'],
])('a file cut off in %s gets a located error', async (_, rest, message) => {
  const cut = example.slice(0, example.indexOf(rest));
  const error = await transform(`${'#\n'.repeat(20_000)}${cut}`).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.location.line).toBeGreaterThan(20_000);
});

test('files that are not MIR fail one by one, and the output is kept', () => {
  const { mirpipe, read } = project({
    'elf.mir': Buffer.from('\x7fELF\x02\x01\0\0\x1b[2J', 'latin1'),
    'wide.mir': Buffer.from(`\ufeff${example}`, 'utf16le'),
    'mac.mir': example.replaceAll('\n', '\r'),
    'out/elf.mir': 'earlier',
  });
  const { status, stderr } = mirpipe(['run', 'elf.mir', 'wide.mir', 'mac.mir', '--out-dir', 'out']);
  expect(stderr).toMatch(/elf\.mir:1:7: error: this is a binary file/);
  expect(stderr).toMatch(/wide\.mir:1:1: error: .*UTF-16/);
  expect(stderr).toMatch(/mac\.mir:1:\d+: error: .*carriage return/);
  expect(stderr).not.toContain('\x1b');
  expect([status, read('out/elf.mir')]).toEqual([1, 'earlier']);
});

describe('limits', () => {
  test.each([
    ['nesting in an operand', mirFile(`bb.0:\n  KILL !DIExpression${'('.repeat(1001)}`), 'at most 1000 deep'],
    ['nesting in a header', mirFile('bb.0:', { header: `stack: ${'['.repeat(200)}` }), /depth|nest/i],
    [
      'attributes',
      mirFile(`bb.0:\n  KILL :: (load (s8)${', !tbaa !0'.repeat(101)})`),
      'at most 100 attributes',
    ],
    ['YAML aliases', mirFile('bb.0:', { header: 'stack: [ &a { id: 0 }, *a ]' }), /alias/i],
  ])('%s', (_, text, message) => expect(transform(text, { passes: [] })).rejects.toThrow(message));

  test('the size of a file', () => {
    const { mirpipe, folder } = project({ 'a.mir': '' });
    truncateSync(path.join(folder, 'a.mir'), 501 * 2 ** 20);
    expect(mirpipe(['run', 'a.mir']).stderr).toMatch(/^a\.mir: error: .*limit of 500 MiB/);
  });
});
