import { definePeephole, mir, rule } from 'mirpipe';

export default definePeephole('multiply-to-shift', [
  rule('%product = IMUL64rri32 %x, #factor', ({ factor }) => {
    const shift = Math.log2(factor - 1);
    if (!Number.isInteger(shift)) return;
    return mir`
      %shifted = SHL64ri %x, ${shift}
      %product = ADD64rr %shifted, %x`;
  }),
]);
