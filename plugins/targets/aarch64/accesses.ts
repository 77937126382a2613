import type { AccessRange, Instr, Opcode } from 'mirpipe';
import { getOrCreate } from '../../support';

/** How a load or store forms its address. */
type Mode = 'scaled' | 'unscaled' | 'indexed' | 'pair' | 'pre' | 'post';

/** An opcode's name taken apart: `LDURSWi` is `LD`, `SW` and unscaled. */
export interface AccessForm {
  readonly direction: string;
  readonly data: string;
  readonly mode: Mode;
  /** The bytes of one register's worth. */
  readonly size: number;
}

const SIZES: Record<string, number> = { B: 1, H: 2, W: 4, S: 4, X: 8, D: 8, Q: 16 };
const NAME = /^(LD|ST)(R|UR|N?P)(BB|HH|S[BH][WX]|SW|[BHWSXDQ])(ui|i|roX|pre|post)$/;
const MODES: Record<string, Mode | undefined> = {
  Rui: 'scaled',
  URi: 'unscaled',
  RroX: 'indexed',
  Pi: 'pair',
  NPi: 'pair',
  Rpre: 'pre',
  Rpost: 'post',
};

const forms = new Map<string, AccessForm | undefined>();

export function formOf({ name }: Opcode): AccessForm | undefined {
  return getOrCreate(forms, name, () => {
    const [, direction, family, data, suffix] = NAME.exec(name) ?? [];
    const mode = MODES[`${family}${suffix}`];
    // In longer names, `S` is for sign extension, and the size follows.
    return mode && { direction, data, mode, size: SIZES[data[1] ?? data[0]] };
  });
}

export function rangeOf(access: Instr): AccessRange | undefined {
  const form = formOf(access.opcode);
  if (!form || form.mode === 'indexed') return undefined;
  const { mode, size } = form;
  const baseIndex = mode === 'scaled' || mode === 'unscaled' ? 1 : 2;
  const written = access.immediateAt(baseIndex + 1);
  if (written === undefined) return undefined;
  const unit = mode === 'scaled' || mode === 'pair' ? size : 1;
  return {
    base: access.operands[baseIndex],
    offset: mode === 'post' ? 0 : written * unit,
    size: mode === 'pair' ? 2 * size : size,
  };
}
