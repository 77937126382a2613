// Operands that read like a call, such as `intpred(eq)`. The model keeps each as text.

import { NAME } from '../../ir/syntax';
import { type AnyValueOperand, type OperandValues, valueOperand } from '../../machine/operand';
import { Char } from './characters';
import { readPhysicalRegister } from './register-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { readOffset } from './tokens';

interface Form {
  readonly kind: keyof OperandValues;
  /** Matches one argument, or all of them if they are not a list. */
  readonly argument: RegExp;
  readonly expected: string;
  readonly isList?: boolean;
}

function form(kind: Form['kind'], argument: string, expected: string, isList = false): Form {
  return { kind, argument: new RegExp(`(?:${argument})(?![\\w.$-])`, 'y'), expected, isList };
}

const COMMA = '[ \\t]*,[ \\t]*';

const FORMS = new Map([
  ['dbg-instr-ref', form('debug-instr-ref', `\\d+${COMMA}\\d+`, 'two numbers')],
  [
    'blockaddress',
    form(
      'block-address',
      `@${NAME}${COMMA}%ir-block\\.(?:${NAME}|<badref>|<unknown>)`,
      "'@function, %ir-block.name'",
    ),
  ],
  ['target-index', form('target-index', '[A-Za-z_][\\w.-]*|<unknown>', 'the name of a target index')],
  ['intrinsic', form('intrinsic', '@llvm\\.[\\w.$-]+|@"llvm\\.[^"\\n]+"', "a name such as '@llvm.trap'")],
  ['intpred', form('predicate', 'eq|ne|[su][gl][te]', "an integer predicate, such as 'eq'")],
  [
    'floatpred',
    form(
      'predicate',
      'true|false|ord|uno|[ou](?:eq|ne|[gl][te])',
      "a floating-point predicate, such as 'oeq'",
    ),
  ],
  ['shufflemask', form('shuffle-mask', '-?\\d+|undef', "an integer or 'undef'", true)],
  ['lanemask', form('lane-mask', '0[xX]0*[\\da-fA-F]{1,16}|\\d{1,20}', 'a lane mask')],
]);

/** Reads from just after `keyword`, which began at `start`. Undefined if it names no such operand. */
export function readCallLike(
  scanner: Scanner,
  scope: Scope,
  keyword: string,
  start: number,
): AnyValueOperand | undefined {
  if (keyword === 'liveout') {
    scanner.expect(Char.openParen);
    if (scanner.next() !== Char.closeParen) readPhysicalRegister(scanner, scope);
    while (scanner.accept(Char.comma)) readPhysicalRegister(scanner, scope);
    scanner.expect(Char.closeParen);
    return valueOperand('live-out', scanner.since(start));
  }
  const { kind, argument, expected, isList } = FORMS.get(keyword) ?? {};
  if (!kind || !argument) return undefined;
  scanner.expect(Char.openParen);
  let count = 0;
  do {
    const text = scanner.match(argument) ?? scanner.fail(`expected ${expected}`);
    if (kind === 'target-index' && text !== '<unknown>')
      scope.requireName('targetIndices', text, scanner.position - text.length);
    count++;
  } while (isList && scanner.accept(Char.comma));
  if (isList && count < 2) scanner.fail(`'${keyword}' needs at least two elements`);
  scanner.expect(Char.closeParen);
  const text = scanner.decodeSince(start);
  const hasOffset = kind === 'block-address' || kind === 'target-index';
  return valueOperand(kind, text, hasOffset ? readOffset(scanner) : 0) as AnyValueOperand;
}
