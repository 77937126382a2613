import { DEBUG_IR, FRAMED, runOnBody } from '../support/bodies';
import { answering, runningPass } from '../support/mir';

const PASS = 'share-code';
const CALL = 'BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, implicit $x0, implicit-def $x0';
const LOAD = '$x0 = LDRXui $x1, 0 :: (load (s64))';
/** Neither can be merged or hoisted. */
const LEFT = 'STRXui $xzr, $x3, 1 :: (volatile store (s64))';
const RIGHT = 'STRXui $xzr, $x3, 2 :: (volatile store (s64))';

async function run(body, { options = {}, ...config } = {}) {
  const settings = { mtriple: 'aarch64', header: FRAMED, check: true, options: { [PASS]: options } };
  const result = await runOnBody(PASS, body, { ...settings, ...config });
  return { ...result, count: (part) => Object.values(result.blocks).join().split(part).length - 1 };
}

const diamond = (left, right, config?, live = '$x0') =>
  run(
    `bb.0:
       liveins: $x0, $x1, $x2, $x3
       CBZX $x3, %bb.2
     bb.1:
       liveins: $x0, $x1, $x2, $x3
       ${left}
       B %bb.3
     bb.2:
       liveins: $x0, $x1, $x2, $x3
       ${right}
     bb.3:
       liveins: ${live}
       RET_ReallyLR implicit $x0`,
    config,
  );

describe('tails', () => {
  const tails = (left, right, ...rest) => diamond(`${LEFT}\n${left}`, `${RIGHT}\n${right}`, ...rest);

  test('are merged in another order, and with other registers for what dies in them', async () => {
    const { blocks, liveIns } = await tails(
      `$x8 = LDRXui $x1, 0 :: (load (s64))
       STRXui $x8, $x2, 0 :: (store (s64))
       $x0 = MOVi64imm 1`,
      `$x0 = MOVi64imm 2
       $x9 = LDRXui $x1, 0 :: (load (s64))
       STRXui $x9, $x2, 0 :: (store (s64))`,
    );
    expect(blocks).toMatchObject({
      1: ['STRXui $xzr, killed $x3, 1 :: (volatile store (s64))', '$x0 = MOVi64imm 1', 'B %bb.4'],
      2: ['STRXui $xzr, killed $x3, 2 :: (volatile store (s64))', '$x0 = MOVi64imm 2'],
      4: ['$x9 = LDRXui killed $x1, 0 :: (load (s64))', 'STRXui killed $x9, killed $x2, 0 :: (store (s64))'],
    });
    expect(liveIns[4]).toBe('$x0, $x1, $x2');
  });

  const STORE = 'STRXui $x1, $x2, 0 :: (store (s64))';
  test.each([
    ['the values come from different registers', 'STRXui $x0, $x2, 0 :: (store (s64))', STORE],
    ['a later instruction needs the result', `${LOAD}\nSTRXui $x0, $x1, 0 :: (store (s64))`, LOAD],
    ['a store in between may overlap', `${LOAD}\nSTRXui $xzr, $x2, 0 :: (store (s64))`, LOAD],
    ['a call comes after it', `${STORE}\n${CALL}`, STORE],
    ['the stack pointer moves after it', '$x0 = MOVi64imm 1\n$sp = ADDXri $sp, 0, 0', '$x0 = MOVi64imm 1'],
  ])('stay apart if %s', async (_, left, right) => {
    expect((await tails(left, right, { options: { heads: false, speculationLimit: 0 } })).changed).toBe(
      false,
    );
  });

  test('keep their registers if the code after them reads one', async () => {
    const through = (reg) => `
      ${reg} = LDRXui $x1, 0 :: (load (s64))
      STRXui ${reg}, $x2, 0 :: (store (s64))`;
    expect((await tails(through('$x1'), through('$x9'), {}, '$x0, $x1')).changed).toBe(false);
  });

  test('take a branch with them, whichever way round it is', async () => {
    const { count } = await run(`
      bb.0:
        liveins: $x0, $x1, $x3
        CBZX $x3, %bb.2
      bb.1:
        liveins: $x0, $x1, $x3
        ${LEFT}
        $x8 = LDRXui $x1, 0 :: (load (s64))
        CBZX $x8, %bb.4
        B %bb.3
      bb.2:
        liveins: $x0, $x1, $x3
        ${RIGHT}
        $x9 = LDRXui $x1, 0 :: (load (s64))
        CBNZX $x9, %bb.3
        B %bb.4
      bb.3:
        liveins: $x0, $x3
        ${LEFT}
        RET_ReallyLR implicit $x0
      bb.4:
        liveins: $x0, $x3
        ${RIGHT}
        RET_ReallyLR implicit $x0`);
    expect([count('LDRXui'), count('$x8') + count('$x9')]).toEqual([1, 2]);
  });

  test.each([
    [CALL, 2],
    [`${LOAD}\n${CALL}`, 1],
  ])('that do not return are merged only if that pays for the jump (%#)', async (tail, calls) => {
    const { count } = await run(`
      bb.0:
        liveins: $x0, $x1, $x3
        CBZX $x3, %bb.2
      bb.1:
        successors:
        liveins: $x0, $x1, $x3
        ${LEFT}
        ${tail}
      bb.2:
        liveins: $x0, $x1, $x3
        ${RIGHT}
        ${tail}`);
    expect(count('BL ')).toBe(calls);
  });

  test('leave behind no debug value that names their results', async () => {
    const tail = `${LOAD}\nDBG_VALUE $x0, $noreg, !1, !DIExpression()`;
    const { blocks } = await tails(tail, tail, { ir: DEBUG_IR });
    expect(blocks[2].slice(1)).toEqual(['DBG_VALUE $noreg, $noreg, !1, !DIExpression()']);
  });

  test('stay if a plugin says so', async () => {
    const plugins = [answering(PASS, 'merge-tail', () => false)];
    expect((await tails(LOAD, LOAD, { plugins })).changed).toBe(false);
  });
});

describe('heads', () => {
  const heads = (head) => diamond(`${head}\n${LEFT}`, `${head}\n${RIGHT}`);

  test('a load that both arms make is hoisted, and check can tell that it is safe', async () => {
    const { blocks, report } = await heads(LOAD);
    expect(blocks[0]).toEqual(['$x0 = LDRXui killed $x1, 0 :: (load (s64))', 'CBZX $x3, %bb.2']);
    expect(report.check).toEqual({ verdict: 'same' });
  });

  test('nothing is hoisted that overwrites what the branch tests', async () => {
    expect((await heads('$x3 = LDRXui $x1, 0 :: (load (s64))')).changed).toBe(false);
  });

  describe('above a jump table of Thumb1', () => {
    const arm = (number, head) => `
      bb.${number}:
        liveins: $r1, $r2
        ${head}
        tBcc %bb.3, ${number}, $cpsr
        tB %bb.4, 14, $noreg`;
    const body = (head) => `
      bb.0:
        successors: %bb.1, %bb.2
        liveins: $r0, $r1, $r2
        tBR_JTr $r0, %jump-table.0
      ${arm(1, head)}
      ${arm(2, head)}
      bb.3:
        tBX_RET 14, $noreg
      bb.4:
        liveins: $r1
        tBX_RET 14, $noreg, implicit $r1`;
    const TEST = 'tCMPi8 $r2, 0, 14, $noreg, implicit-def $cpsr';
    const header = `${FRAMED}\njumpTable: { kind: inline, entries: [{ id: 0, blocks: ['%bb.1', '%bb.2'] }] }`;
    const config = { mtriple: 'thumbv6m-none-eabi', header };

    test('a value can be computed, but not the flags, which the compact form of the table destroys', async () => {
      const { blocks } = await run(body(`$r1 = tMOVr $r2, 14, $noreg\n${TEST}`), config);
      expect(blocks[0].map((line) => /t[A-Z]\w+/.exec(line)[0])).toEqual(['tMOVr', 'tBR_JTr']);
    });

    test('check rejects a pass that hoists a comparison', async () => {
      const hoist = ({ blocks: [top, left, right], target }) => {
        top.insert(left.first, top.last);
        right.first.erase();
        for (const block of [left, right]) block.addLiveIn(target.tables.register('cpsr'));
      };
      const { plugins } = runningPass({ name: 'hoist', stages: { framed: '' }, run: hoist });
      await expect(runOnBody('hoist', body(TEST), { ...config, plugins, check: true })).rejects.toThrow(
        /changed what/,
      );
    });
  });

  const chain = (head, alsoLive = '') =>
    run(`
      bb.0:
        liveins: $x0, $x1, $x2, $x3
        CBZX $x3, %bb.3
      bb.1:
        liveins: ${alsoLive}$x1, $x2, $x3
        CBZX $x2, %bb.4
      bb.2:
        liveins: ${alsoLive}$x1
        RET_ReallyLR
      bb.3:
        liveins: $x1, $x3
        ${head}
        STRXui $x0, $x1, 0 :: (store (s64))
        ${LEFT}
        RET_ReallyLR implicit $x0
      bb.4:
        liveins: $x1, $x3
        ${head}
        STRXui $x0, $x1, 0 :: (store (s64))
        ${RIGHT}
        RET_ReallyLR implicit $x0`);

  test('two arms of a chain of branches share an instruction that does the third no harm', async () => {
    const { blocks, liveIns } = await chain('$x0 = MOVi64imm 5');
    expect([blocks[0], liveIns[1]]).toEqual([['$x0 = MOVi64imm 5', 'CBZX $x3, %bb.3'], '$x0, $x1, $x2, $x3']);
  });

  test.each([
    ['needs the register', '$x0 = MOVi64imm 5', '$x0, '],
    ['might fault on the load', LOAD, ''],
  ])('they do not if the third %s', async (_, head, alsoLive) => {
    expect((await chain(head, alsoLive)).changed).toBe(false);
  });
});

describe('speculation', () => {
  test('empties an arm, and so saves its jump', async () => {
    const { blocks } = await run(`
      bb.0:
        liveins: $x1, $x3
        CBZX $x3, %bb.2
      bb.1:
        $x0 = MOVi64imm 1
        B %bb.3
      bb.2:
        liveins: $x1
        ${LOAD}
      bb.3:
        liveins: $x0
        RET_ReallyLR implicit $x0`);
    expect(blocks).toEqual({
      0: ['$x0 = MOVi64imm 1', 'CBNZX killed $x3, %bb.3'],
      2: [LOAD],
      3: ['RET_ReallyLR implicit $x0'],
    });
  });

  test('leaves alone a register that the other arm reads', async () => {
    expect((await diamond('$x0 = MOVi64imm 1', RIGHT)).changed).toBe(false);
  });

  test('puts what destroys the flags above the comparison', async () => {
    const testing = (reg) => `
      bb.0:
        liveins: $eax, $rdi
        TEST32rr ${reg}, ${reg}, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        $eax = MOV32r0 implicit-def dead $eflags
        JMP_1 %bb.3
      bb.2:
        liveins: $rdi
        $eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32))
      bb.3:
        liveins: $eax
        RET 0, $eax`;
    const { blocks } = await run(testing('$edi'), { mtriple: 'x86_64' });
    expect(blocks[0].slice(0, 2)).toEqual([
      '$eax = MOV32r0 implicit-def dead $eflags',
      'TEST32rr $edi, $edi, implicit-def $eflags',
    ]);
    expect((await run(testing('$eax'), { mtriple: 'x86_64' })).changed).toBe(false);
  });
});

test.each([
  ['cleanup', 1],
  ['catch ptr null', 2],
])('a pad that only goes where a cleanup goes, and is a %s, leaves %i', async (clause, pads) => {
  const ir = `
    define void @f() personality ptr null {
      unreachable
    a:
      %a.0 = landingpad { ptr, i32 }
        cleanup
      unreachable
    b:
      %b.0 = landingpad { ptr, i32 }
        ${clause}
      unreachable
    }`;
  const body = `
    bb.0:
      successors: %bb.1, %bb.3
      liveins: $x0
      EH_LABEL <mcsymbol .Lstart0>
      ${CALL}
      EH_LABEL <mcsymbol .Lend0>
    bb.1:
      successors: %bb.2, %bb.4
      liveins: $x0
      EH_LABEL <mcsymbol .Lstart1>
      ${CALL}
      EH_LABEL <mcsymbol .Lend1>
    bb.2:
      liveins: $x0
      RET_ReallyLR implicit $x0
    bb.3 (%ir-block.a, landing-pad):
      liveins: $x0
      EH_LABEL <mcsymbol .La>
      B %bb.5
    bb.4 (%ir-block.b, landing-pad):
      liveins: $x0
      EH_LABEL <mcsymbol .Lb>
    bb.5:
      liveins: $x0
      ${CALL}`;
  expect((await run(body, { ir })).text.match(/landing-pad/g)).toHaveLength(pads);
});
