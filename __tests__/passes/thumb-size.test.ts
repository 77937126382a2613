import { FRAMED } from '../support/allocated';
import { expectationsOf } from '../support/rewrites';

const ALWAYS = '14 /* CC::al */, $noreg';
const THUMB1 = { mtriple: 'thumbv6m-none-eabi' };
const THUMB2 = { mtriple: 'thumbv7m-none-eabi' };
const of = (pass: string, header = FRAMED) => expectationsOf(pass, { check: true, header });

test('recolor gives a Thumb2 value a low register', async () => {
  const copyThrough = (reg: string, kill = '') => `
    bb.0:
      liveins: $r0
      renamable ${reg} = t2LDRi12 $r0, 0, ${ALWAYS} :: (load (s32))
      t2STRi12 ${kill}renamable ${reg}, $r0, 4, ${ALWAYS} :: (store (s32))
      tBX_RET ${ALWAYS}
    `;
  const report = await of('recolor').rewrites(copyThrough('$r12'), copyThrough('$r1', 'killed '), THUMB2);
  expect(report.statistics).toEqual({ NumRecolored: 1, NumBytesSaved: 4 });
});

test('the move that gives a Thumb1 return its address is not dead, though llc says that lr is not restored', () => {
  const header = `
  frameInfo:
    isCalleeSavedInfoValid: true
  stack:
    - { id: 0, type: spill-slot, size: 4, callee-saved-register: '$lr', callee-saved-restored: false }
`;
  return of('rdf-copy', header).keeps(
    `
    bb.0:
      liveins: $r1
      $lr = tMOVr $r1, ${ALWAYS}
      tBX_RET ${ALWAYS}
    `,
    THUMB1,
  );
});
