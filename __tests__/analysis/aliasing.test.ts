import { aliasing } from 'mirpipe';
import { mirFile, withFunction } from '../support/mir';

const ir = `
  target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
  %pair = type { i8, i64 }
  @g = global i64 0, align 8
  @h = global i64 0, align 8
  @small = global i8 0, align 1
  @same = alias i64, ptr @g
  declare void @keep(ptr)
  declare void @borrow(ptr captures(none))
  declare noalias ptr @malloc(i64)
  define void @f(ptr %p, ptr %q, ptr noalias %own, i64 %i, i64 %j, i1 %c) {
    %local = alloca i64, align 8
    %kept = alloca i64, align 8
    %stored = alloca [2 x i64], align 8
    call void @borrow(ptr %local)
    call void @keep(ptr %kept)
    %inside = getelementptr i8, ptr %stored, i64 8
    store ptr %inside, ptr %q
    %loaded = load ptr, ptr %p
    %fresh = call noalias ptr @malloc(i64 8)
    %p4 = getelementptr inbounds i8, ptr %p, i64 4
    %field = getelementptr inbounds %pair, ptr %p, i64 0, i32 1
    %first.i = getelementptr inbounds %pair, ptr %p, i64 %i
    %first.j = getelementptr inbounds %pair, ptr %p, i64 %j
    %second.j = getelementptr inbounds %pair, ptr %p, i64 %j, i32 1
    %either = select i1 %c, ptr @g, ptr %local
    ret void
  }`;

test.each([
  ['%ir.p', '%ir.q', true],
  ['%ir.p', '%ir.p + 4', true],
  ['%ir.p', '%ir.p + 8', false],
  ['%ir.p', '%ir.p4', true],
  ['%ir.p', '%ir.field', false],
  ['%ir.p + 8', '%ir.field', true],
  ['%ir.first.i', '%ir.first.j', true],
  ['%ir.first.i', '%ir.second.j', false],
  ['%ir.field', '%ir.second.j', true],
  ['%ir.p', '%ir.own', false],
  ['%ir.p', '%ir.local', false],
  ['%ir.p', '%ir.fresh', false],
  ['%ir.p', '@g', true],
  ['%ir.p', '@small', false],
  ['@g', '@h', false],
  ['@g', '@same', true],
  ['%ir.loaded', '%ir.local', false],
  ['%ir.loaded', '%ir.kept', true],
  ['%ir.loaded', '%ir.stored', true],
  ['%ir.either', '@h', false],
  ['%ir.either', '%ir.local', true],
  ['constant-pool', '%ir.p', false],
  ['unknown-address', '%ir.local', true],
])('eight bytes at %s and at %s: may overlap is %s', async (loaded, stored, expected) => {
  const body = `
    bb.0:
      $rax = MOV64rm $rsp, 1, $noreg, 0, $noreg :: (load (s64) from ${loaded})
      MOV64mr $rsp, 1, $noreg, 0, $noreg, $rax :: (store (s64) into ${stored})
      RET 0`;
  const { value } = await withFunction(mirFile(body, { ir }), (fn) => {
    const [load, store] = fn.entry.instrs;
    return [fn.get(aliasing).mayConflict(load, store), fn.get(aliasing).mayConflict(store, load)];
  });
  expect(value).toEqual([expected, expected]);
});
