import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI, project, ROOT } from './support/cli';

const LOOKUP = readFileSync(path.join(ROOT, 'examples/lookup.mir'), 'utf8');

const INPUT = `--- |
  target triple = "x86_64-unknown-linux-gnu"
  @table = internal global [2 x ptr] [ptr @other, ptr @f], align 8
  declare void @log(i32)
  define internal void @other() { ret void }
  define i32 @f(ptr %p, i32 %n) #0 {
  entry:
    ret i32 0
  }
  attributes #0 = { nounwind optsize }
...
---
name: other
body: |
  bb.0:
    RET 0
...
---
name: f
alignment: 16
tracksRegLiveness: true
stack:
  - { id: 0, size: 4, alignment: 4 }
  - { id: 1, size: 8, alignment: 8 }
body: |
  bb.0.entry:
    successors: %bb.7(0x30000000), %bb.9(0x50000000)
    liveins: $rdi, $esi

    %10:gr64 = COPY $rdi
    %11:gr32 = COPY $esi
    %12:gr32 = MOV32rm %10, 1, $noreg, 0, $noreg :: (load (s32) from %ir.p)
    TEST32rr %11, %11, implicit-def $eflags
    JCC_1 %bb.9, 4, implicit $eflags

  bb.7:
    ; The fault is here.
    %13:gr32 = nsw SUB32rr %12, %11, implicit-def dead $eflags
    ADJCALLSTACKDOWN64 0, 0, 0, implicit-def dead $rsp, implicit-def dead $eflags, implicit-def dead $ssp, implicit $rsp, implicit $ssp
    $edi = COPY %12
    CALL64pcrel32 @log, csr_64, implicit $rsp, implicit $ssp, implicit $edi
    ADJCALLSTACKUP64 0, 0, implicit-def dead $rsp, implicit-def dead $eflags, implicit-def dead $ssp, implicit $rsp, implicit $ssp
    MOV32mr %stack.1, 1, $noreg, 0, $noreg, %12

  bb.9:
    %14:gr32 = PHI %12, %bb.0, %13, %bb.7
    %15:gr32 = ADD32ri %14, 1, implicit-def dead $eflags
    $eax = COPY %15
    RET 0, $eax
...
`;

const pluginWith = (edit) => `export default { name: 'faulty', apply: (pipeline) => pipeline.addPass({
  name: 'faulty', description: '', stages: { ssa: 'machine-sink' },
  run(fn) { for (const instr of fn.blocks.flatMap((block) => block.instrs)) { const { name } = instr.opcode; ${edit} } },
}) };`;

const SWAP = `if (name === 'SUB32rr') instr.spliceOperands(1, 2, instr.operands[2].clone(), instr.operands[1].clone());`;
const FLAGS = ['reduce', 'in.mir', '-o', 'out.mir'];

function reduce(edit, input = INPUT, flags = []) {
  const files = project({ 'in.mir': input, 'faulty.mjs': pluginWith(edit) });
  const result = files.mirpipe([...FLAGS, '--plugin', 'faulty.mjs', '--passes', 'faulty', ...flags]);
  return { ...result, ...files, output: result.status === 0 && files.read('out.mir') };
}

const bodyOf = (text) => text.split('body: |\n')[1].replaceAll(/\$\w\w\w\b(?<!\$eax)/g, '$reg');

test('a miscompile shrinks to the instruction and what shows its result', () => {
  const { output, stderr } = reduce(SWAP);
  expect(output).toMatch(/^---\nname: f\ntracksRegLiveness: true\nbody: \|\n/);
  expect(output.match(/\b[A-Z]\w+/g)).toEqual(['COPY', 'COPY', 'SUB32rr', 'COPY', 'RET']);
  expect(output).toContain('%2:gr32 = SUB32rr');
  expect(stderr).toMatch(
    /^out\.mir:\d+:5: error: pass 'faulty' of plugin 'faulty' changed what 'f' computes/m,
  );
});

test('a file with CRLF and a BOM gives the same', () => {
  expect(reduce(SWAP, `\uFEFF${INPUT.replaceAll('\n', '\r\n')}`).output).toBe(reduce(SWAP).output);
});

test('an exception is kept, and another one is not taken for it', () => {
  const { output } = reduce(`
    if (name === 'ADD32ri' && instr.operands[1].reg.definition.isPhi) throw new Error('the one wanted');
    if (name === 'ADD32ri') throw new Error('another');`);
  expect(output.match(/\b[A-Z]\w+/g)).toEqual(['COPY', 'PHI', 'ADD32ri', 'RET']);
});

test("a verifier's finding is kept", () => {
  const { output, stderr } = reduce(`if (name === 'TEST32rr') instr.erase();`);
  expect(bodyOf(output)).toMatch(/TEST32rr %0, %0.*\n +JCC_1/);
  expect(stderr).toContain('$eflags is read, but is not live');
});

test('the IR, the stack objects and the attributes that matter stay', () => {
  const { output } = reduce(`if (name === 'MOV32mr' && fn.optimizesForSize) throw new Error('no');`);
  expect(output).toContain('  define void @f() #0 { unreachable }\n  attributes #0 = { optsize }\n...');
  expect(output).toContain('stack:\n  - { id: 0, size: 8 }\nbody');
  expect(output).toContain('MOV32mr %stack.0,');
});

test('with --timeout, a hang is a failure', () => {
  const { output } = reduce(`while (name === 'ADD32ri');`, INPUT, ['--timeout', '0.1s']);
  expect(output.match(/\b[A-Z]\w+/g)).toEqual(['COPY', 'ADD32ri', 'RET']);
}, 30_000);

test('an input on which nothing fails is an error', () => {
  const { status, stderr, folder } = reduce('');
  expect([status, stderr]).toEqual([1, expect.stringContaining("no pass fails on 'in.mir'")]);
  expect(existsSync(path.join(folder, 'out.mir'))).toBe(false);
});

test('the input is never written over', () => {
  const { status, read } = reduce(SWAP, INPUT, ['-o', './in.mir']);
  expect([status, read('in.mir')]).toEqual([2, INPUT]);
});

describe('with a command', () => {
  test('it is given only valid MIR', () => {
    const { mirpipe, read } = project({ 'in.mir': LOOKUP });
    const command = 'cp "$1" "$(mktemp seen-XXXXXX).mir" && grep -q PHI "$1"';
    expect(mirpipe([...FLAGS, '--command', command]).status).toBe(0);
    expect(read('out.mir').split('\n').length).toBeLessThan(15);
    const { status, stderr } = mirpipe(['run', 'seen-*.mir', '--passes', 'machine-sink', '--verify']);
    expect([status, stderr.match(/functions changed/g).length > 10]).toEqual([0, true]);
  }, 30_000);

  test('it must hold for the input', () => {
    const { status, stderr } = project({ 'in.mir': INPUT }).mirpipe([...FLAGS, '--command', 'grep -q NOPE']);
    expect([status, stderr]).toEqual([1, expect.stringContaining("on 'in.mir' it exited with 1")]);
  });

  test('an interrupt leaves the best so far', async () => {
    const { folder, read } = project({ 'in.mir': INPUT });
    const command =
      'grep -q SUB32rr "$1" && { grep -q "name: other" out.mir || ! test -e out.mir || kill -INT $PPID; }';
    const child = spawn(process.execPath, [CLI, ...FLAGS, '--command', command], { cwd: folder });
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expect(read('out.mir')).toContain('SUB32rr');
    expect(read('out.mir')).not.toContain('name: other');
  });
});
