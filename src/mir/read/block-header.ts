import type { Block, LiveIn } from '../block';
import type { Writable } from '../operand';
import { Char } from './characters';
import { readBlockOperand } from './operand';
import { readPhysicalRegister } from './register-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { readAlignment, readIrName } from './tokens';

const PLAIN_ATTRIBUTE =
  /(?:machine-block-address-taken|landing-pad|inlineasm-br-indirect-target|ehfunclet-entry|ehscope-entry|bbsections +(?:\d+|Exception|Cold)|bb_id +\d+(?: +\d+)?|call-frame-size +\d+)(?![\w-])/y;
const ALL_LANES = 2n ** 64n - 1n;
const NUMBER = /0[xX][\da-fA-F]{1,32}\b|\d{1,20}\b/y;

/** Reads from just after `bb.` through the colon. */
export function readLabel(scanner: Scanner, scope: Scope): Block {
  const start = scanner.position - 'bb.'.length;
  const block = scope.block(scanner.unsigned('a block number'), start);
  if (block.sourceStart >= 0) scanner.fail(`block ${block} is defined twice`, start);
  const details = block as Writable<Block>;
  readBlockName(scanner, details);
  if (scanner.accept(Char.openParen)) {
    if (scanner.next() !== Char.closeParen)
      details.attributes = [...block.attributes, readAttribute(scanner)];
    while (scanner.accept(Char.comma))
      details.attributes = scanner.extend(block.attributes, readAttribute(scanner));
    scanner.expect(Char.closeParen);
  }
  scanner.expect(Char.colon);
  return block;
}

/** llc prints any name bare, but reads one that needs quotes only as an attribute. */
function readBlockName(scanner: Scanner, block: Writable<Block>): void {
  const start = scanner.position + 1;
  block.irName = readIrName(scanner);
  if (scanner.position < start || scanner.peek() === Char.colon || scanner.lookingAt(' (')) return;
  const { source } = scanner;
  const name = source
    .decode(start, source.endOfLine(start))
    .trimEnd()
    .replace(/(?: \([^()]*\))?:$/, '');
  if (name === block.irName || !block.fn.ir?.body.blocks.has(name)) return;
  scanner.position = start + Buffer.byteLength(name);
  scanner.repairs++;
  block.irName = undefined;
  block.attributes = [`%ir-block."${name.replaceAll('\\', '\\5C').replaceAll('"', '\\22')}"`];
}

function readAttribute(scanner: Scanner): string {
  scanner.next();
  const start = scanner.position;
  if (scanner.acceptText('%ir-block.')) {
    scanner.skipName('the name of an IR block');
    return scanner.decodeSince(start);
  }
  if (scanner.acceptWord('align')) return `align ${readAlignment(scanner)}`;
  if (scanner.acceptWord('ir-block-address-taken')) {
    scanner.next();
    if (!scanner.lookingAt('%ir-block.')) scanner.fail('expected an IR block');
    return `ir-block-address-taken ${readAttribute(scanner)}`;
  }
  return scanner.match(PLAIN_ATTRIBUTE) ?? scanner.fail('expected a block attribute');
}

/** Reads from just after `successors`. */
export function readSuccessors(scanner: Scanner, scope: Scope, block: Block): void {
  scanner.expect(Char.colon);
  // A block may have several lists. llc scales the weights to add up after each.
  if (block.listsSuccessors) {
    const shares = block.successors.map((_, at) => block.probabilityAt(at));
    const { headerEnd } = block;
    for (const [at, share] of shares.entries()) block.setProbabilityAt(at, share);
    block.headerEnd = headerEnd;
  }
  block.listsSuccessors = true;
  if (scanner.isAtLineEnd()) return;
  do {
    const successor = readBlockOperand(scanner, scope).value;
    let weight = 0;
    if (scanner.accept(Char.openParen)) {
      weight = Number(scanner.match(NUMBER));
      if (!(weight <= 0xffffffff)) scanner.fail("expected the edge's weight, a 32-bit number");
      scanner.expect(Char.closeParen);
    }
    block.link(successor, weight);
  } while (scanner.accept(Char.comma));
}

/** Reads from just after `liveins`. */
export function readLiveIns(scanner: Scanner, scope: Scope): LiveIn[] {
  const liveIns: LiveIn[] = [];
  scanner.expect(Char.colon);
  if (scanner.isAtLineEnd()) return liveIns;
  do {
    const reg = readPhysicalRegister(scanner, scope);
    const laneMask = scanner.accept(Char.colon)
      ? BigInt(scanner.match(NUMBER) ?? scanner.fail('expected a lane mask'))
      : undefined;
    if (laneMask && laneMask > ALL_LANES) scanner.fail('a lane mask must fit in 64 bits');
    liveIns.push({ reg, laneMask: laneMask === ALL_LANES ? undefined : laneMask });
  } while (scanner.accept(Char.comma));
  return liveIns;
}
