import { transform } from 'mirpipe';
import { answering } from '../support/mir';
import { seeded } from '../support/random';
import { randomIr, traceOf } from '../support/random-tails';

const sink = (text, config = {}) => transform(text, { passes: ['gvn-sink'], ...config }, 'in.ll');
const eager = { plugins: [answering('gvn-sink', 'sink', () => true)] };
const removedBy = ({ functions }) => functions.at(-1).passes[0].statistics.NumRemoved ?? 0;
/** Makes a file large enough to be read lazily. */
const PADDING = `; ${'-'.repeat(600_000)}\n`;

const diamond = (left, right, join = 'ret void', rest = '') => `%pair = type { i32, i32 }
@g = global i32 0
@h = global i32 0
declare void @one(i32)
declare void @two(i32)
define void @f(i1 %c, i32 %a, i32 %b, ptr %p, ptr %q, float %r) {
entry:
  br i1 %c, label %left, label %right

left:
  ${left}
  br label %join

right:
  ${right}
  br label %join

join:
  ${join}
}
${rest}`;
const phiOf = (type) => `%z = phi ${type} [ %x, %left ], [ %y, %right ]\n  ret void`;
const joinOf = ({ text }) => /join:.*\n((?:.*\n)*?)\}/.exec(text)[1].trim().split(/\n\s*/);

test('it merges instructions that are used alike, through a PHI of the operands that differ', async () => {
  const result = await sink(
    diamond('%x = add i32 %a, 1\n  store i32 %x, ptr %p', '%y = add i32 %b, 1\n  store i32 %y, ptr %p'),
  );
  expect(joinOf(result)).toEqual([
    '%b.sink = phi i32 [ %b, %right ], [ %a, %left ]',
    '%y = add i32 %b.sink, 1',
    'store i32 %y, ptr %p',
    'ret void',
  ]);
  expect(removedBy(result)).toBe(2);
});

const MEMSET = 'declare void @llvm.memset.p0.i32(ptr, i8, i32, i1 immarg) #0\nattributes #0 = { nounwind }';
const twice = (text) => [text, text];

test.each([
  ['stored constants', 'store i32 1, ptr %p', 'store i32 2, ptr %p'],
  ['volatile stores', ...twice('store volatile i32 1, ptr %p')],
  ['arguments', 'call void @one(i32 1)', 'call void @one(i32 2)'],
  ['indirect calls', 'call void %p()', 'call void %q()'],
  [
    'array indexes',
    '%x = getelementptr [4 x i8], ptr %p, i32 0, i32 1',
    '%y = getelementptr [4 x i8], ptr %p, i32 0, i32 2',
  ],
  [
    "an intrinsic's ordinary arguments",
    'call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 false)',
    'call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 8, i1 false)',
    MEMSET,
  ],
])('it can merge %s', async (_, left, right, rest = '') => {
  expect(removedBy(await sink(diamond(left, right, undefined, rest), eager))).toBe(1);
});

test.each([
  ['callees', 'call void @one(i32 1)', 'call void @two(i32 1)'],
  ['types', 'store i32 1, ptr %p', 'store i8 1, ptr %p'],
  ['alignments', 'store i32 1, ptr %p, align 4', 'store i32 1, ptr %p, align 1'],
  ['attributes', 'call void @one(i32 noundef %a)', 'call void @one(i32 %a)'],
  ['volatile with plain', 'store volatile i32 1, ptr %p', 'store i32 1, ptr %p'],
  ['atomics', ...twice('store atomic i32 1, ptr %p seq_cst, align 4')],
  [
    'fields',
    '%x = getelementptr %pair, ptr %p, i32 0, i32 0',
    '%y = getelementptr %pair, ptr %p, i32 0, i32 1',
  ],
  ['lifetimes', 'call void @llvm.lifetime.end.p0(ptr %p)', 'call void @llvm.lifetime.end.p0(ptr %q)'],
  [
    'thread-local addresses',
    '%x = call ptr @llvm.threadlocal.address.p0(ptr @g)',
    '%y = call ptr @llvm.threadlocal.address.p0(ptr @h)',
  ],
  ['tokens', '%x = call token @llvm.coro.save(ptr %p)', '%y = call token @llvm.coro.save(ptr %p)'],
  ['swifterror slots', '%s = alloca swifterror ptr\n  store ptr null, ptr %s', 'store ptr null, ptr %p'],
  ['nomerge calls', ...twice('call void @one(i32 1) nomerge')],
  ['nomerge calls with bundles', ...twice('call void @one(i32 1) nomerge [ "deopt"(i32 1) ]')],
  [
    'convergent callees',
    ...twice('call void @wait()'),
    'declare void @wait() #1\nattributes #1 = { convergent }',
  ],
  ['constants for assembly', 'call void asm "", "i"(i32 1)', 'call void asm "", "i"(i32 2)'],
  [
    'constants in bundles',
    'call void @one(i32 1) [ "kcfi"(i32 1) ]',
    'call void @one(i32 1) [ "kcfi"(i32 2) ]',
  ],
  [
    'immediate arguments',
    'call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 false)',
    'call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 true)',
    MEMSET,
  ],
])('no answer makes it merge %s', async (_, left, right, rest = '') => {
  const text = diamond(left, right, undefined, rest);
  expect((await sink(text, eager)).text).toBe(text);
});

test.each([
  ['i32', 'add nuw nsw i32 %a, 1', 'add nsw i32 %a, 1', 'add nsw i32 %a, 1'],
  ['float', 'fneg fast float %r', 'fneg nnan arcp float %r', 'fneg nnan arcp float %r'],
  [
    'ptr',
    'getelementptr inbounds i8, ptr %p, i32 1',
    'getelementptr nusw nuw i8, ptr %p, i32 1',
    'getelementptr nusw i8, ptr %p, i32 1',
  ],
  [
    'ptr',
    'load ptr, ptr %p, !nonnull !0, !noundef !0, !align !2',
    'load ptr, ptr %p, !noundef !0, !align !1',
    'load ptr, ptr %p, !noundef !0, !align !1',
  ],
])('a merged %s promises only what both did: %s', async (type, left, right, merged) => {
  const nodes = '!0 = !{}\n!1 = !{i64 4}\n!2 = !{i64 8}';
  const result = await sink(diamond(`%x = ${left}`, `%y = ${right}`, phiOf(type), nodes), eager);
  expect(joinOf(result)).toEqual([`%y = ${merged}`, 'ret void']);
});

test('debug records do not stop it, and the location is what the two share', async () => {
  const nodes = `!0 = distinct !DISubprogram(name: "f")
!1 = !DILocation(line: 3, column: 1, scope: !0)
!2 = !DILocation(line: 3, column: 9, scope: !0)
!3 = !DILocalVariable(name: "v", scope: !0)`;
  const left =
    '%x = add i32 %a, 1, !dbg !1\n    #dbg_value(i32 %x, !3, !DIExpression(), !1)\n  store i32 %x, ptr %p';
  const text = diamond(left, '%y = add i32 %a, 1, !dbg !2\n  store i32 %y, ptr %p', undefined, nodes);
  for (const padding of ['', PADDING]) {
    const result = await sink(`${text}\n${padding}`);
    expect(joinOf(result)[0]).toBe('%y = add i32 %a, 1, !dbg !DILocation(line: 3, scope: !0)');
    expect(result.text).toContain('#dbg_value(i32 poison, !3');
  }
});

test('it leaves a block alone if an invoke leads to it', async () => {
  const text = `declare void @g()
define void @f(i32 %n, ptr %p) personality ptr @g {
  switch i32 %n, label %a [ i32 0, label %b  i32 1, label %c ]
a:
  store i32 0, ptr %p
  br label %join
b:
  store i32 0, ptr %p
  br label %join
c:
  invoke void @g() to label %join unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
join:
  ret void
}`;
  expect((await sink(text, eager)).text).toBe(text);
});

const PARTIAL = `define i32 @f(i1 %c, i32 %a) {
entry:
  br i1 %c, label %join, label %pick
pick:
  br i1 %c, label %left, label %right
left:
  %x = add i32 %a, 1
  br label %join
right:
  %y = add i32 %a, 1
  br label %join
join:
  %z = phi i32 [ 0, %entry ], [ %x, %left ], [ %y, %right ]
  ret i32 %z
}`;

test('options decide whether it merges from only some predecessors', async () => {
  const withOptions = (options) => sink(PARTIAL, { options: { 'gvn-sink': options } });
  const { text } = await withOptions({ narrowPhis: true, minimumGain: 0 });
  expect(text).toMatch(
    /join\.gvnsink\.split: +; preds = %\w+, %\w+\n {2}%\w = add i32 %a, 1\n {2}br label %join\n/,
  );
  expect(text).toMatch(/%z = phi i32 \[ 0, %entry \], \[ %\w, %join\.gvnsink\.split \]/);
  for (const other of [{ narrowPhis: false }, { splitEdges: false }, { minimumGain: 1 }])
    expect((await withOptions({ narrowPhis: true, minimumGain: 0, ...other })).text).toBe(PARTIAL);
});

test('random programs compute the same whatever the answers, read whole or lazily', async () => {
  let removed = 0;
  for (let seed = 0; seed < 600; seed++) {
    const text = randomIr(seeded(seed));
    const config = () => {
      const draw = seeded(seed + 1);
      const anyCandidate = answering(
        'gvn-sink',
        'candidate',
        (_, { candidates }) => candidates[draw(candidates.length)],
      );
      const plugins = seed % 4 ? [...eager.plugins, { ...anyCandidate, name: 'any' }] : [];
      return { plugins, options: { 'gvn-sink': { narrowPhis: seed % 2 === 1 } } };
    };
    const result = await sink(text, config());
    removed += removedBy(result);
    if (!removedBy(result)) continue;
    for (const parameters of [
      [1, 2, 3],
      [8, 5, 2],
      [7, 7, 4],
      [0, 9, 1],
    ])
      expect(traceOf(result.text, parameters)).toEqual(traceOf(text, parameters));
    expect((await sink(text + PADDING, config())).text.slice(0, -PADDING.length)).toBe(result.text);
    // Reading it again checks its names, its numbers and its PHIs.
    await sink(result.text);
  }
  expect(removed).toBeGreaterThan(100);
}, 60_000);
