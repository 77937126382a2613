import { compareBodies, edited, moved, testEdits } from '../support/check';

const ir = `
  @g = global i64 0
  @h = global i64 0
  define void @f(ptr %p, ptr %q) {
    ret void
  }`;
const load = (result, base, offset, access) =>
  `${result}:gr64 = MOV64rm ${base}, 1, $noreg, ${offset}, $noreg :: (${access})`;
const store = (base, offset, access) => `MOV64mr ${base}, 1, $noreg, ${offset}, $noreg, %1 :: (${access})`;

describe('loads and stores', () => {
  const fromP = load('%2', '%0', 0, 'load (s64) from %ir.p');
  const fromG = load('%3', '$rip', '@g', 'dereferenceable load (s64) from @g');
  const toP8 = store('%0', 8, 'store (s64) into %ir.p + 8');
  const toP16 = store('%0', 16, 'store (s64) into %ir.p + 16');
  const toH = store('$rip', '@h', 'store (s64) into @h');
  const toQ = store('%1', 0, 'store (s64) into %ir.q');
  const use = '$rax = COPY %2';
  const test = 'TEST64rr';
  testEdits(
    `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi
      ${fromP}
      ${toP8}
      ${toP16}
      ${fromG}
      ${toH}
      ${toQ}
      ${test} %0, %0, implicit-def $eflags
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      ${use}
      $rdx = COPY %3
      RET 0, $rax, $rdx
    bb.2:
      RET 0`,
    { ir },
    [
      ['a store is dropped', 'differs', [`  ${toP16}\n`, '']],
      ['a store is repeated', 'differs', [toQ, `${toQ}\n  ${toQ}`]],
      ['a store sinks to one path', 'differs', ...moved(toQ, use)],
      ['a load passes stores at other offsets', 'same', ...moved(fromP, toH)],
      ['it passes a store to a global', 'differs', ...moved(fromP, toQ)],
      ["a global's load passes a store to another", 'same', ...moved(fromG, toQ)],
      ['it passes a store through a pointer', 'differs', ...moved(fromG, test)],
      ['it does so on its way to another block', 'differs', ...moved(fromG, use)],
      ['it rises past such a store', 'differs', ...moved(fromG, toP16)],
      ['stores to different offsets swap', 'same', ...moved(toP16, toP8)],
      ['stores that may overlap swap', 'differs', ...moved(toQ, toH)],
      ['a load becomes volatile', 'differs', ['(load (s64) from %ir.p)', '(volatile load (s64) from %ir.p)']],
      ['a load loses its memory operand', 'same', [' :: (load (s64) from %ir.p)', '']],
    ],
  );
});

describe('a load and the branches around it', () => {
  const early = load('%2', '%0', 0, 'load (s64) from %ir.p');
  const body = (between, first = early) => `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi
      ${first}
      JMP_1 %bb.1
    bb.1:
      ${between}
      TEST64rr %1, %1, implicit-def $eflags
      JCC_1 %bb.1, 4, implicit $eflags
    bb.2:
      $rax = COPY %2
      RET 0, $rax`;
  const verdicts = async (between, first = early) => {
    const high = body(between, first);
    const low = edited(high, ...moved(first, '$rax ='));
    return [
      (await compareBodies(high, low, { ir })).verdict,
      (await compareBodies(low, high, { ir })).verdict,
    ];
  };
  const call = 'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit-def $rsp, implicit-def $ssp';

  test('it can sink past a loop that stores elsewhere, but hoisted it may fault', async () => {
    expect(await verdicts(store('%0', 8, 'store (s64) into %ir.p + 8'))).toEqual(['same', 'unchecked']);
  });

  test('one that cannot fault can be hoisted', async () => {
    expect(await verdicts('NOOP', early.replace('(load', '(dereferenceable load'))).toEqual(['same', 'same']);
  });

  test.each([
    ['a store to part of it', store('%0', 4, 'store (s64) into %ir.p + 4')],
    ['a store with no memory operand', 'MOV64mr %1, 1, $noreg, 0, $noreg, %1'],
    ['an acquiring load', load('%3', '%1', 0, 'load acquire (s64) from %ir.q')],
    ['a call', call],
  ])('it cannot pass %s', async (_, between) => {
    expect(await verdicts(between)).toEqual(['differs', 'differs']);
  });

  test('an invariant load can pass a call', async () => {
    expect(await verdicts(call, early.replace('(load', '(dereferenceable invariant load'))).toEqual([
      'same',
      'same',
    ]);
  });

  test('a new load whose value nothing uses may still fault', async () => {
    const result = await compareBodies(body('NOOP'), body(load('%3', '%1', 0, 'load (s64) from %ir.q')), {
      ir,
    });
    expect(result).toMatchObject({ verdict: 'unchecked', reason: expect.stringContaining('may fault') });
  });

  test('a repeated load can reuse the first', async () => {
    const twice = edited(body('NOOP'), ['$rax = COPY %2', `${early.replace('%2', '%3')}\n  $rax = COPY %3`]);
    expect((await compareBodies(twice, body('NOOP'), { ir })).verdict).toBe('same');
  });
});

describe('what llc renumbers when it reprints', () => {
  const body = (slot, constant) => `
    bb.0:
      %0:fr64 = MOVSDrm_alt $rip, 1, $noreg, %const.${constant}, $noreg :: (load (s64) from constant-pool)
      MOVSDmr %stack.${slot}, 1, $noreg, 0, $noreg, %0 :: (store (s64) into %stack.${slot})
      RET 0`;
  const header = (ids, size, value) =>
    `stack:\n${ids.map((id) => `  - { id: ${id}, size: ${size} }\n`).join('')}constants:\n  - { id: 0, value: double ${value} }`;
  const verdict = async (after, afterHeader) =>
    (await compareBodies(body(5, 0), after, { header: header([2, 5], 8, '2.5'), afterHeader })).verdict;

  test('stack objects go by rank and size, and constants by value', async () => {
    expect(await verdict(body(1, 0), header([0, 1], 8, '0x4004000000000000'))).toBe('same');
    expect(await verdict(body(0, 0), header([0, 1], 8, '2.500000e+00'))).toBe('differs');
    expect(await verdict(body(1, 0), header([0, 1], 4, '2.5'))).toBe('differs');
    expect(await verdict(body(1, 0), header([0, 1], 8, '3.5'))).toBe('differs');
  });
});

describe('llc numbers the fixed objects of the frame afresh', () => {
  const header = (first, second) => `fixedStack:
  - { id: 0, offset: ${first}, size: 8, alignment: 8 }
  - { id: 1, offset: ${second}, size: 8, alignment: 8 }`;
  const stores = (first, second) => `
    bb.0:
      liveins: $x0, $x1
      STRXui $x0, %fixed-stack.${first}, 0 :: (store (s64) into %fixed-stack.${first})
      STRXui $x1, %fixed-stack.${second}, 0 :: (store (s64) into %fixed-stack.${second})
      RET_ReallyLR`;
  const settings = { mtriple: 'aarch64', header: header(0, 8), afterHeader: header(8, 0) };

  test.each([
    ['same', stores(1, 0)],
    ['differs', stores(0, 1)],
  ])('stores are paired by where they write: %s', async (verdict, after) => {
    expect(await compareBodies(stores(0, 1), after, settings)).toMatchObject({ verdict });
  });
});
