import { Char } from './characters';
import { readPhysicalRegister } from './register-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { readMcSymbol } from './tokens';

type Argument = 'register' | 'integer' | 'bytes';

const DIRECTIVES = new Map<string, Argument[]>([
  ['same_value', ['register']],
  ['offset', ['register', 'integer']],
  ['rel_offset', ['register', 'integer']],
  ['def_cfa_register', ['register']],
  ['def_cfa_offset', ['integer']],
  ['adjust_cfa_offset', ['integer']],
  ['def_cfa', ['register', 'integer']],
  ['llvm_def_aspace_cfa', ['register', 'integer', 'integer']],
  ['escape', ['bytes']],
  ['remember_state', []],
  ['restore', ['register']],
  ['restore_state', []],
  ['undefined', ['register']],
  ['register', ['register', 'register']],
  ['window_save', []],
  ['negate_ra_sign_state', []],
  ['negate_ra_sign_state_with_pc', []],
]);

const BYTES = /0[xX][\da-fA-F]+(?:[ \t]*,[ \t]*0[xX][\da-fA-F]+)*/y;
const UNNAMED_REGISTER = /<badreg>/y;

/** The whole directive that starts with `keyword`, or undefined if none does. */
export function readCfi(scanner: Scanner, scope: Scope, keyword: string): string | undefined {
  const expected = DIRECTIVES.get(keyword);
  if (!expected) return undefined;
  if (scanner.next() === Char.less && !scanner.sees(UNNAMED_REGISTER)) {
    readMcSymbol(scanner);
    scanner.repairs++;
  }
  const values = expected.map((argument, index) => {
    if (index > 0) scanner.expect(Char.comma);
    scanner.next();
    if (argument === 'register')
      return scanner.match(UNNAMED_REGISTER) ?? readPhysicalRegister(scanner, scope);
    if (argument === 'integer') return readOffset(scanner, scope);
    return scanner.match(BYTES) ?? scanner.fail('expected hexadecimal bytes');
  });
  return `${keyword} ${values.join(', ')}`.trimEnd();
}

function readOffset(scanner: Scanner, scope: Scope): number | bigint {
  const offset = scanner.integer('an offset');
  if (offset !== (Number(offset) | 0)) {
    scope.hasWideOffsets = true;
    scanner.repairs++;
  }
  return offset;
}
