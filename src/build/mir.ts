import type { Block } from '../machine/block';
import type { Code } from '../machine/code';
import type { Instr } from '../machine/instr';
import type { MemoryOperand } from '../machine/memory-operand';
import type { Operand } from '../machine/operand';
import type { Register } from '../machine/register';
import type { Opcode } from '../machine/target/opcode';
import type { RegisterClass, SubRegisterIndex } from '../machine/target/registers';
import { siteOf } from './code';
import { replace } from './replace';

/** What a template can interpolate. A string is MIR, such as a global's spelling. A list gives several operands. */
export type Interpolated =
  | number
  | bigint
  | string
  | Register
  | Block
  | Operand
  | readonly (Operand | Register | number)[]
  | MemoryOperand
  | Opcode
  | RegisterClass
  | SubRegisterIndex;

class Template implements Code {
  constructor(
    readonly pieces: readonly string[],
    readonly values: readonly unknown[],
  ) {}

  replace(instr: Instr): Instr[] {
    const outcome = replace([instr], this);
    if (typeof outcome === 'string') throw new Error(`'${instr}' cannot be replaced: ${outcome}`);
    return outcome;
  }
}

/**
 * Instructions in MIR's own syntax, one to a line, for `Builder.insert`, `instr.replaceWith` or a rule. A name that
 * they define, such as `%sum`, is a new register. Implicit operands may be left out.
 */
export function mir(pieces: TemplateStringsArray, ...values: Interpolated[]): Code {
  if (!Array.isArray(pieces)) throw new Error('mir is a tag: write mir`...`');
  siteOf(pieces);
  return new Template(pieces, values);
}
