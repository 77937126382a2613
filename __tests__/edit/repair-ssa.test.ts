import { repairSsa } from 'mirpipe';
import { DEBUG_IR, fileOf } from '../support/bodies';
import { withFunction } from '../support/mir';

/** Repairs `%0`, of which `%1` is another version. The verifier sees the result. */
const repair = (body) =>
  withFunction(fileOf(body, { ir: DEBUG_IR, header: 'isSSA: true\nfailsVerification: true' }), (fn) => {
    const [original, version] = ['%0', '%1'].map((name) =>
      fn.virtualRegisters.find((reg) => `${reg}` === name),
    );
    return repairSsa(original, new Map([[version.definition.block, version]]));
  });

const diamond = (join) => `
  bb.0:
    JCC_1 %bb.2, 4, implicit undef $eflags
  bb.1:
    %0:gr32 = MOV32ri 1
    JMP_1 %bb.3
  bb.2:
    %1:gr32 = MOV32ri 1
  bb.3:
    ${join}
    RET 0`;

test('versions meet in a new PHI', async () => {
  const { blocks, value } = await repair(diamond('$eax = COPY %0'));
  expect([blocks[3], value]).toEqual([['%2:gr32 = PHI %0, %bb.1, %1, %bb.2', '$eax = COPY %2', 'RET 0'], 1]);
});

test('a PHI that merges them already is used, and its result lives longer', async () => {
  const { blocks, value } = await repair(
    diamond(`
      %2:gr32 = PHI %0, %bb.1, %1, %bb.2
      $ecx = COPY killed %2
      $eax = COPY %0`),
  );
  expect([blocks[3].slice(1), value]).toEqual([['$ecx = COPY %2', '$eax = COPY %2', 'RET 0'], 0]);
});

test('a PHI reads the version at the end of each predecessor', async () => {
  const { blocks, value } = await repair(diamond('%2:gr32 = PHI %0, %bb.1, %0, %bb.2'));
  expect([blocks[3][0], value]).toEqual(['%2:gr32 = PHI %0, %bb.1, %1, %bb.2', 0]);
});

test('a debug value gets no PHI of its own, but uses one that code needs', async () => {
  const DEBUG = 'DBG_VALUE %0, $noreg, !1, !DIExpression()';
  expect((await repair(diamond(DEBUG))).blocks[3]).toEqual([
    'DBG_VALUE $noreg, $noreg, !1, !DIExpression()',
    'RET 0',
  ]);
  expect((await repair(diamond(`${DEBUG}\n$eax = COPY %0`))).blocks[3][1]).toBe(
    'DBG_VALUE %2, $noreg, !1, !DIExpression()',
  );
});

test('a use above a version in a loop gets that of the trip before', async () => {
  const { blocks } = await repair(`
    bb.0:
      %0:gr32 = MOV32ri 1
    bb.1:
      %1:gr32 = NOT32r %0
      JCC_1 %bb.1, 4, implicit undef $eflags
    bb.2:
      $eax = COPY %0
      RET 0`);
  expect(blocks[1].slice(0, 2)).toEqual(['%2:gr32 = PHI %0, %bb.0, %1, %bb.1', '%1:gr32 = NOT32r %2']);
  expect(blocks[2][0]).toBe('$eax = COPY %1');
});
