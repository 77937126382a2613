import { LiveUnits, recomputeLiveIns, recomputeLivenessFlags } from 'mirpipe';
import { mirFile, withFunction } from '../support/mir';

const inspect = async (body, action, header = '') =>
  withFunction(mirFile(body, { header }), action, { mtriple: 'x86_64-linux-gnu' });
const liveAmong = (live, fn, names) => names.filter((name) => live.overlaps(fn.target.tables.register(name)));
const liveIns = (block) => block.liveIns.map(({ reg }) => reg.name).sort();

const CALL = `
  bb.0:
    liveins: $rdi, $rbx, $rsi
    $al = MOV8ri 1
    CALL64r killed $rsi, csr_64, implicit $rsp, implicit killed $rdi, implicit-def $edx
    DBG_VALUE $r12, $noreg
    RET64 implicit $edx, implicit $rbx, implicit undef $r13
`;
const NAMES = ['rax', 'rbx', 'rdx', 'rsi', 'rdi', 'r12', 'r13'];

test('stepping backward ends lives at definitions and masks, and ignores debug and undefined uses', async () => {
  const { value } = await inspect(CALL, (fn) => {
    const live = new LiveUnits(fn);
    live.add(fn.target.tables.register('rax'));
    for (const instr of fn.entry.instrs.slice(1).reverse()) live.stepBackward(instr);
    return liveAmong(live, fn, NAMES);
  });
  expect(value).toEqual(['rbx', 'rsi', 'rdi']);
});

test('stepping forward keeps a result that the mask of its call clobbers', async () => {
  const { value } = await inspect(CALL, (fn) => {
    const live = new LiveUnits(fn).addLiveIns(fn.entry);
    for (const instr of fn.entry.instrs) live.stepForward(instr);
    return liveAmong(live, fn, NAMES);
  });
  expect(value).toEqual(['rbx', 'rdx']);
});

test('accumulating a call takes in all that it clobbers', async () => {
  const { value } = await inspect(CALL, (fn) => {
    const touched = new LiveUnits(fn);
    touched.accumulate(fn.entry.instrs[1]);
    return liveAmong(touched, fn, NAMES);
  });
  expect(value).toEqual(['rax', 'rdx', 'rsi', 'rdi']);
});

test('saved registers are live out of a return that does not discard them, and the other callee-saved ones are pristine', async () => {
  const header = `
    frameInfo:
      isCalleeSavedInfoValid: true
    fixedStack:
      - { id: 0, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$rbx' }
      - { id: 1, type: spill-slot, offset: -24, size: 8, callee-saved-register: '$r13',
          callee-saved-restored: false }
  `;
  const { value } = await inspect(
    'bb.0:\n  RET64',
    (fn) =>
      [new LiveUnits(fn).addLiveOuts(fn.entry), new LiveUnits(fn).addPristines()].map((live) =>
        liveAmong(live, fn, NAMES),
      ),
    header,
  );
  expect(value).toEqual([['rbx', 'r13'], ['r12']]);
});

test('live-ins and flags are recomputed round a loop, by the names that the code uses', async () => {
  const body = `
    bb.0:
      liveins: $edi, $rsi, $rcx
      dead $edx = COPY killed $edi
    bb.1:
      liveins: $rcx
      $sil = MOV8ri 1
      TEST32rr killed $edx, $edi, implicit-def $eflags
      JCC_1 %bb.1, 4, implicit $eflags
    bb.2:
      RET64 implicit $si, implicit $rsp
  `;
  const { value, blocks } = await inspect(
    body,
    (fn) => {
      recomputeLiveIns(fn.blocks.slice(1));
      for (const block of fn.blocks) recomputeLivenessFlags(block);
      return fn.blocks.map(liveIns);
    },
    'failsVerification: true',
  );
  expect(value).toEqual([['edi', 'rcx', 'rsi'], ['edi', 'edx', 'sih'], ['si']]);
  expect(blocks[0]).toEqual(['$edx = COPY $edi']);
  expect(blocks[1].slice(1)).toEqual([
    'TEST32rr $edx, $edi, implicit-def $eflags',
    'JCC_1 %bb.1, 4, implicit killed $eflags',
  ]);
});
