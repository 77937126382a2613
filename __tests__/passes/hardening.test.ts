import { bodyOf, FRAMED, runOnBlocks } from '../support/allocated';
import { X86 } from '../support/framed';
import { mirFile, runPasses } from '../support/mir';

const define = (attributes) => `define void @f() ${attributes} { ret void }`;
const ZEROED = '"zero-call-used-regs"="used-gpr"';
const { prologue, epilogue, call, fork, header } = X86;
const FUNCTION = [
  `liveins: $rdi, $rsi, $rbx; ${prologue}; ~rbx = COPY $rdi; ${fork('$rsi', 2)}`,
  `liveins: $rbx; ${call('refill')}`,
  `liveins: $rbx; $rax = MOV64rm ~rbx, 1, $noreg, 0, $noreg; ${epilogue}; RET 0, $rax`,
];
const LATE = ['fast-path', 'share-code', 'rdf-copy', 'recolor'];

test.each([
  [ZEROED, LATE],
  ['"zero-call-used-regs"="skip"', []],
  ['speculative_load_hardening', LATE],
  ['"target-features"="+lvi-load-hardening"', LATE],
  ['"sign-return-address"="all"', ['fast-path']],
  ['"sign-return-address"="none"', []],
  ['shadowcallstack', ['fast-path']],
  ['sanitize_memtag', ['fast-path']],
  ['sanitize_thread', ['fast-path']],
  ['sspstrong "probe-stack"="inline-asm" "patchable-function-entry"="2"', []],
])('a function with %s is skipped by %j', async (attributes, expected) => {
  const skipping = [];
  for (const pass of [...LATE, 'jump-removal', 'compact-layout'])
    if ((await runOnBlocks(pass, FUNCTION, { header, ir: define(attributes) })).report.skipped)
      skipping.push(pass);
  expect(skipping).toEqual(expected);
});

test('registers are free to use until frame lowering has chosen which to clear', async () => {
  const blocks = ['liveins: $rdi; ~rcx = COPY $rdi; $rax = MOV64rr ~rcx; RET 0, $rax'];
  const { report } = await runOnBlocks('rdf-copy', blocks, {
    ir: define(ZEROED),
    header: 'frameInfo: { isCalleeSavedInfoValid: false }',
  });
  expect(report.changed).toBe(true);
});

test.each([
  ['', true],
  ['nomerge ', false],
])("traps with the flags '%s' are merged: %s", async (flags, expected) => {
  const trap = `successors:; ${flags}BRK 1`;
  const blocks = ['liveins: $x0; CBZX $x0, %bb.2', trap, trap];
  const options = { 'share-code': { minimumSaving: -4 } };
  const { isChanged } = await runOnBlocks('share-code', blocks, {
    header: FRAMED,
    mtriple: 'aarch64',
    options,
  });
  expect(isChanged).toBe(expected);
});

test.each([
  ['ccc', 0, true],
  ['tailcc', 0, false],
  ['swifttailcc', 0, false],
  ['fastcc', -16, false],
])(
  'a %s function whose tail call moves the stack by %i is shrink-wrapped: %s',
  async (convention, by, expected) => {
    const blocks = [
      `liveins: $rsi; ${fork('$rsi', 2)}`,
      `$rbx = MOV64ri 1; TCRETURNdi64 &g, ${by}, csr_64, implicit $rsp, implicit $ssp`,
      'RET 0',
    ];
    const ir = `define ${convention} void @f() { ret void }`;
    const { text } = await runPasses('shrink-wrap', mirFile(bodyOf(blocks), { ir }));
    expect(text.includes('point:')).toBe(expected);
  },
);
