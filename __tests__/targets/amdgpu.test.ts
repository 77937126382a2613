import { physicalRegisters, splitEdge, transform } from 'mirpipe';
import { defaultRules } from 'mirpipe/target';
import { answering, mirFile, runPasses, withFunction } from '../support/mir';
import { areEndsDisjoint, defined, reservedAmong } from '../support/target';

const gpu = (mcpu = 'gfx900') => ({ mtriple: 'amdgcn-amd-amdhsa', mcpu });
const inspect = async (text, action, mcpu?) => (await withFunction(text, action, gpu(mcpu))).value;
const MASKS = 'implicit-def dead $exec, implicit-def dead $scc, implicit $exec';
const plugins = [answering('machine-sink', 'sink', () => true)];
const sinkAll = async (body) =>
  (await runPasses('machine-sink', mirFile(body), { ...gpu(), plugins })).blocks;

describe('machine-sink', () => {
  /** %2 is computed before a divergent branch, and used where the lanes join again. */
  const aroundBranch = (definition, use) => `
    bb.0:
      liveins: $vgpr0, $sgpr0_sgpr1
      %0:vgpr_32 = COPY $vgpr0
      %1:sreg_64 = COPY $sgpr0_sgpr1
      ${definition}
      %3:sreg_64 = SI_IF %1, %bb.2, ${MASKS}
      S_BRANCH %bb.1
    bb.1:
      S_NOP 0
    bb.2:
      SI_END_CF %3, ${MASKS}
      ${use}
      S_ENDPGM 0`;

  test('puts vector arithmetic after the code that restores exec', async () => {
    const add = '%2:vgpr_32 = V_ADD_U32_e32 1, %0, implicit $exec';
    const blocks = await sinkAll(aroundBranch(add, 'S_NOP 0, implicit %2'));
    expect(blocks[2].slice(0, 2)).toEqual([`SI_END_CF %3, ${MASKS}`, add]);
  });

  test.each([
    ['%2:sreg_32_xm0 = V_READFIRSTLANE_B32 %0, implicit $exec', 'S_NOP 0, implicit %2'],
    ['%2:sreg_64 = V_CMP_EQ_U32_e64 0, %0, implicit $exec', 'S_NOP 0, implicit %2'],
    [
      '%2:sreg_64 = V_CMP_EQ_U32_e64 0, %0, implicit $exec',
      '%4:sreg_64 = S_AND_B64 %2, %1, implicit-def $scc',
    ],
  ])('leaves %s, whose result depends on exec, above %s', async (definition, use) => {
    expect((await sinkAll(aroundBranch(definition, use)))[0]).toContain(definition);
  });

  test.each([
    [`SI_LOOP %0, %bb.1, ${MASKS}`, 1],
    ['S_CBRANCH_SCC1 %bb.1, implicit undef $scc', 2],
  ])('leaves a reader of a scalar in a loop only if lanes leave it apart: %s', async (latch, block) => {
    const move = '%3:vgpr_32 = V_MOV_B32_e32 %2, implicit $exec';
    const body = `
      bb.0:
        %0:sreg_64 = IMPLICIT_DEF
        %4:sreg_32 = S_MOV_B32 0
      bb.1:
        %1:sreg_32 = PHI %4, %bb.0, %2, %bb.1
        %2:sreg_32 = S_ADD_I32 %1, 1, implicit-def dead $scc
        ${move}
        ${latch}
        S_BRANCH %bb.2
      bb.2:
        S_ENDPGM 0, implicit %3`;
    expect((await sinkAll(body))[block]).toContain(move);
  });
});

test("a wave32 function's implicit vcc_lo becomes the vcc that llc reads", async () => {
  const file = (flags) =>
    mirFile(
      `bb.0:\n  V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def ${flags}, implicit $exec\n  S_NOP 0, implicit $vcc_lo`,
    );
  expect((await transform(file('$vcc_lo'), { ...gpu('gfx1010'), passes: [] })).text).toBe(file('$vcc'));
});

test('a split edge keeps the mask update, and the flags of the tested register', async () => {
  const update = '$exec_lo = S_MOV_B32_term undef $sgpr0';
  const text = mirFile(`bb.0:\n  ${update}\n  S_CBRANCH_VCCZ %bb.2, implicit undef $vcc\nbb.1:\nbb.2:`);
  const { blocks } = await withFunction(text, (fn) => splitEdge(fn.entry, fn.lastBlock), gpu('gfx1010'));
  expect(blocks[0]).toEqual([update, 'S_CBRANCH_VCCNZ %bb.1, implicit undef $vcc']);
});

test.each([
  ['DS_WRITE_B32_gfx9 $vgpr0, $vgpr1, 8, 0', true],
  ['GLOBAL_STORE_DWORD_SADDR $vgpr0, $vgpr1, $sgpr0_sgpr1, 4, 0', true],
  ['GLOBAL_STORE_DWORD_SADDR $vgpr0, $vgpr1, $sgpr0_sgpr1, 6, 0', false],
  ['GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr0, $sgpr0_sgpr1, 4, 0', false],
  ['GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr1, 4, 0', false],
])('%s is apart from a global word at offset 8: %s', async (store, expected) => {
  const load = '$vgpr2 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 8, 0, implicit $exec :: (load (s32))';
  const text = mirFile(
    `bb.0:\n  liveins: $vgpr0, $vgpr1, $sgpr0_sgpr1\n  ${store}, implicit $exec :: (store (s32))\n  ${load}`,
  );
  expect(await inspect(text, areEndsDisjoint)).toBe(expected);
});

describe('registers', () => {
  const STACK = `machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  frameOffsetReg: '$sgpr33'
  stackPtrOffsetReg: '$sgpr32'`;

  // The tables record LLVM's own answers for an empty function on these CPUs.
  test.each([
    ['gfx900', ''],
    ['gfx90a', ''],
    ['gfx1010', '$vcc_hi'],
  ])("of a plain function on %s are as LLVM's", async (mcpu, extra) => {
    const compare = (fn) => {
      const { tables, registers } = fn.target;
      const generated = new Set(defaultRules.registers.reserved(fn));
      const members = ['sreg_32', 'sreg_64', 'sgpr_128', 'vgpr_32', 'vreg_96', 'agpr_32'].flatMap(
        (name) => tables.regClass(name).members,
      );
      const summary = (rules) => [
        rules.calleeSaved(fn).join(),
        [0, 1, 2].map((set) => rules.pressureLimit(fn, set)),
      ];
      expect(
        members.filter((reg) => fn.get(physicalRegisters).isReserved(reg) !== generated.has(reg)).join(),
      ).toBe(extra);
      return [summary(registers), summary(defaultRules.registers)];
    };
    const [ours, generated] = await inspect(defined('void @f()', STACK), compare, mcpu);
    expect(ours).toEqual(generated);
  });

  test.each([
    ['', '', 'vgpr63', 'vgpr64'],
    ['"amdgpu-flat-work-group-size"="1,256"', '', 'vgpr255', 'vgpr255_vgpr256'],
    ['"amdgpu-waves-per-eu"="8"', '', 'vgpr31', 'vgpr32'],
    ['"amdgpu-num-vgpr"="40"', '', 'vgpr39', 'vgpr39_vgpr40'],
    [
      '',
      "machineFunctionInfo:\n  wwmReservedRegs:\n    - '$vgpr3'\n    - '$vgpr5'\n  other: '$vgpr4'",
      'vgpr4',
      'vgpr5',
    ],
    ['', "machineFunctionInfo: { wwmReservedRegs: [ '$vgpr3' ] }", 'vgpr4', 'vgpr2_vgpr3'],
  ])('%s %j leaves %s free and reserves %s', async (attributes, header, free, reserved) => {
    const text = defined(`amdgpu_kernel void @f() ${attributes}`, header);
    expect(await inspect(text, reservedAmong(`${free} ${reserved}`))).toBe(reserved);
  });

  test('a kernel saves none', async () => {
    expect(
      await inspect(defined('amdgpu_kernel void @f()'), (fn) => fn.target.registers.calleeSaved(fn)),
    ).toEqual([]);
  });
});
