import { Builder, liveIntervals, mir } from 'mirpipe';
import { project, ROOT } from '../support/cli';
import { mirFile, withFunction } from '../support/mir';
import { sinkable } from '../support/sinkable';
import { eventually, startWatch } from '../support/watch';

const LOOP = mirFile(`
  bb.0:
    liveins: $rdi
    %0:gr64 = COPY $rdi
    %3:gr64 = MOV64ri 5
  bb.1:
    %1:gr64 = PHI %0, %bb.0, %2, %bb.1
    %2:gr64 = SUB64rr %1, %3, implicit-def $eflags
    JCC_1 %bb.1, 5, implicit $eflags
  bb.2:
    $rax = COPY %2
    RET 0, $rax
`);

test('it knows where the flags are live, and refuses to overwrite them unasked', async () => {
  const { value } = await withFunction(LOOP, ({ blocks: [, loop] }) => {
    expect(() => Builder.atEnd(loop).insert(mir`%zero = MOV32r0`)).toThrow('$eflags is live');
    return [Builder.atStart(loop), Builder.atEnd(loop)].map((point) => point.areFlagsLive);
  });
  expect(value).toEqual([false, true]);
});

test('splitting a block keeps edges, PHIs and live-ins true', async () => {
  const { text } = await withFunction(LOOP, (fn) => Builder.atEnd(fn.blocks[1]).splitBlock());
  expect(text).toMatch(
    /PHI %0, %bb\.0, %2, %bb\.3.*bb\.3:\s+successors: %bb\.1\S*, %bb\.2\S*\s+liveins: \$eflags\s+JCC_1/s,
  );
});

test('a free register is not live, and is one that needs no saving if there is any', async () => {
  const file = mirFile('bb.0:\n  liveins: $rax, $rcx\n  $rdx = MOV64rr $rcx\n  RET 0, $rax, $rdx');
  const { value } = await withFunction(file, ({ entry }) =>
    [Builder.atStart(entry), Builder.atEnd(entry)].map((point) => `${point.freeRegister('gr64')}`),
  );
  expect(value).toEqual(['$rdx', '$rcx']);
});

test('a new use takes away the kill and dead flags above it', async () => {
  const file = mirFile('bb.0:\n  liveins: $rcx\n  dead $rdx = MOV64rr killed $rcx\n  RET 0');
  const { blocks } = await withFunction(file, ({ entry }) =>
    Builder.atEnd(entry).insert(mir`TEST64rr $rcx, $rdx`),
  );
  expect(blocks[0].slice(0, 2)).toEqual([
    '$rdx = MOV64rr $rcx',
    'TEST64rr $rcx, $rdx, implicit-def dead $eflags',
  ]);
});

test('a call follows the convention, and is refused where a register is live', async () => {
  const { blocks, text } = await withFunction(LOOP, (fn) => {
    const hook = fn.module.declareFunction('hook', 'void (i64, i64)');
    expect(() => Builder.atEnd(fn.blocks[1]).call(hook)).toThrow('$eflags is live here');
    expect(() => Builder.before(fn.entry.first).call(hook)).toThrow(/\$\w*di is live here/);
    expect(() => Builder.atEnd(fn.entry).call(hook, 1.5)).toThrow('argument 0 must be');
    Builder.atEnd(fn.lastBlock).call(hook, fn.entry.first.defs[0].reg, 7);
  });
  expect(blocks[2].join('\n')).toMatch(
    /= MOV64ri 7\nADJCALLSTACKDOWN64.*\n\$rdi = COPY %0\n\$rsi = COPY %4\nCALL64pcrel32 .*@hook, csr_64.*\nADJCALLSTACKUP64.*\n\$rax = COPY %2/,
  );
  expect(text).toMatch(
    /^--- \|\n {2}declare void @hook\(i64, i64\)\n {2}define void @f\(\).*hasCalls: +true/s,
  );
});

test('a call after one that can unwind gets a block of its own', async () => {
  const file = mirFile(`
    bb.0:
      successors: %bb.1, %bb.2
      EH_LABEL <mcsymbol a>
      CALL64pcrel32 &thrower, csr_64, implicit $rsp, implicit $ssp, implicit-def $rax
      %0:gr64 = COPY $rax
      EH_LABEL <mcsymbol b>
      JMP_1 %bb.1
    bb.1:
      RET 0
    bb.2 (landing-pad):
      liveins: $rax
      RET 0
  `);
  const { value, blocks } = await withFunction(file, ({ entry, module }) => {
    const hook = module.declareFunction('hook');
    expect(() => Builder.before(entry.last.previous).call(hook)).toThrow('between the labels');
    Builder.atEnd(entry).call(hook);
    return `${entry.successors}`;
  });
  expect([value, blocks[3][1]]).toEqual(['%bb.2,%bb.3', expect.stringContaining('@hook')]);
});

test('live intervals follow values round a loop and into PHIs', async () => {
  const { value } = await withFunction(LOOP, (fn) => {
    const intervals = fn.get(liveIntervals);
    const [argument, step, phi, next] = fn.virtualRegisters.map((reg) => intervals.of(reg));
    expect([step.overlaps(next), phi.overlaps(next), argument.overlaps(phi)]).toEqual([true, false, false]);
    return [argument, step, phi, next].map(({ segments }) => segments.flatMap(Object.values));
  });
  expect(value).toEqual([
    [2, 5],
    [4, 12],
    [7, 9],
    [9, 14],
  ]);
});

test('a mandatory pass that always runs refuses a function at another stage', () => {
  const input = mirFile('bb.0:\n  RET 0', { header: 'isSSA: false\nnoVRegs: true' });
  const counter = `${ROOT}/examples/block-counter/block-counter.ts`;
  const { stderr } = project().mirpipe(['run', '-', '--plugin', counter, '-o', '-'], input);
  expect(stderr).toContain("pass 'block-counter' cannot run on 'f': it is not in SSA form");
});

describe('module edits', () => {
  const withIr = (extra = '') =>
    mirFile('bb.0:\n  RET 0', { ir: `define void @f() {\n  ret void\n}\n${extra}` });

  test('they go at the end of the IR, with its line endings', async () => {
    const { text } = await withFunction(withIr().replaceAll('\n', '\r\n'), ({ module }) => {
      module.addGlobal('my table', `internal global ptr ${module.addString('é"\n')}`);
      module.declareFunction('f');
    });
    expect(text).toContain(
      '  }\r\n  @.string..233..34..10. = private unnamed_addr constant [5 x i8] c"\\C3\\A9\\22\\0A\\00"\r\n' +
        '  @"my table" = internal global ptr @.string..233..34..10.\r\n...',
    );
  });

  test.each([
    [({ module }) => module.addGlobal('g', 'global i32 0'), "the module already has '@g'"],
    [({ module }) => module.addGlobal('h', 'global ptr @missing'), "the module has no '@missing'"],
    [({ module }) => module.addGlobal('h', 'i32'), 'expected one line such as'],
    [({ entry }) => Builder.atEnd(entry).insert(mir`%p = MOV64ri @missing`), "the module has no '@missing'"],
  ])('mistake %# is refused', async (action, message) => {
    await expect(withFunction(withIr('@g = global i8 0'), action)).rejects.toThrow(message);
  });

  const plugin = (definition) => `
    import { definePass, definePlugin } from 'mirpipe';
    const pass = definePass({ name: 'mine', description: '', stages: { ssa: '' }, run(fn) {
      fn.module.addGlobal('shared', ${definition});
      fn.module.addString(fn.name);
    } });
    export default definePlugin({ name: 'mine', isStateless: true, apply: (p) => p.addPass(pass, { stage: 'ssa' }) });`;
  const functions = (count) => Array.from({ length: count }, (_, n) => sinkable(`f${n}`, n)).join('');

  test('a shared global is added once', () => {
    const { mirpipe } = project({ 'a.mir': functions(3), 'mine.ts': plugin("'global i8 0'") });
    expect(mirpipe(['run', 'a.mir', '--plugin', 'mine.ts', '-o', '-']).stdout.match(/^ {2}@/gm)).toHaveLength(
      4,
    );
  });

  test('two functions may not define one global differently', () => {
    const { mirpipe } = project({ 'a.mir': functions(2), 'mine.ts': plugin("'global i8 ' + fn.name[1]") });
    expect(mirpipe(['run', 'a.mir', '--plugin', 'mine.ts', '-o', '-']).stderr).toContain(
      "'@shared' is added both as",
    );
  });

  test('watch mode keeps the globals of the functions that it does not redo', async () => {
    const { folder, read, write } = project({ 'a.mir': functions(2), 'mine.ts': plugin("'global i8 0'") });
    const watch = await startWatch(folder, ['a.mir', '--plugin', 'mine.ts', '--out-dir', 'out']);
    write('a.mir', functions(3));
    await watch.until(/a\.mir.*\n/);
    await eventually(() => expect(read('out/a.mir').match(/^ {2}@/gm)).toHaveLength(4));
  });
});

test("an error names the template's own line, though it is found later", () => {
  const { mirpipe } = project({
    'a.mir': LOOP,
    'mine.ts': `import { definePeephole, mir, rule } from 'mirpipe';
      export default definePeephole('mine', [
        rule('%r = MOV64ri #n', ({ n }) =>
          mir\`%r = MOV64ri \${n}, 1\`),
      ]);`,
  });
  const { stderr } = mirpipe(['run', 'a.mir', '--plugin', 'mine.ts', '-o', '-']);
  expect(stderr).toMatch(
    /expected 'gr64 = MOV64ri imm'\n {2}in '%r = MOV64ri \$\{\.\.\.\}, 1'\n {4}at mine\.ts:4\n/,
  );
});
