import type { Block, BlockAttributes, LiveIn } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import type { Writable } from '../../machine/operand';
import { ATTRIBUTE_SPELLINGS } from '../../machine/print/block-header';
import { LIMITS } from '../limits';
import { Char } from './characters';
import { readBlockOperand } from './operand';
import { readPhysicalRegister } from './register-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { quote, readAlignment } from './tokens';

const PLAIN_ATTRIBUTE =
  /(?:machine-block-address-taken|landing-pad|inlineasm-br-indirect-target|ehfunclet-entry|ehscope-entry|bbsections +(?:\d+|Exception|Cold)|bb_id +\d+(?: +\d+)?|call-frame-size +\d+)(?![\w-])/y;
const IR_BLOCK = '%ir-block.';
const LOST_BLOCK = '<ir-block badref>';
const ATTRIBUTE_START = `(?:align \\d|ir-block-address-taken |${PLAIN_ATTRIBUTE.source})`;

/** `usual` is a word and what nearly always follows it, which saves reading the IR. `end` may follow any name. */
interface NamePlace {
  readonly usual: RegExp;
  readonly end: RegExp;
}

const IN_LABEL: NamePlace = {
  usual: new RegExp(`[\\w.$-]+(?::\\r?\\n| \\(${ATTRIBUTE_START})`, 'y'),
  end: / \(|:/g,
};
const IN_ATTRIBUTE: NamePlace = {
  usual: new RegExp(`[\\w.$-]+(?:\\):\\r?\\n|, ${ATTRIBUTE_START})`, 'y'),
  end: /[,)]/g,
};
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
    if (scanner.next() !== Char.closeParen) readAttribute(scanner, details);
    while (scanner.accept(Char.comma)) readAttribute(scanner, details);
    scanner.expect(Char.closeParen);
  }
  scanner.expect(Char.colon);
  return block;
}

/** llc prints any name bare, but reads one that needs quotes only as an attribute. */
function readBlockName(scanner: Scanner, block: Writable<Block>): void {
  if (scanner.peek() !== Char.dot) return;
  scanner.position++;
  const name = readAwkwardName(scanner, block.fn, IN_LABEL);
  if (name === undefined) block.irName = scanner.word() || undefined;
  else block.attributes = { irBlock: name };
}

/**
 * Reads the name of an IR block that is printed without the quotes it needs, and adds them. Such a
 * name may hold anything, so it is the longest that the IR has.
 */
function readAwkwardName(scanner: Scanner, fn: MachineFunction, place: NamePlace): string | undefined {
  if (scanner.sees(place.usual)) return undefined;
  const { source, position: start } = scanner;
  const line = source.text.slice(start, source.endOfLine(start));
  const ends = Array.from(line.matchAll(place.end), ({ index }) => start + index).slice(-LIMITS.attributes);
  for (const end of ends.reverse()) {
    const name = source.decode(start, end);
    if (!/[^\w.$-]/.test(name) || !fn.ir?.body.blocks.has(name)) continue;
    scanner.position = end;
    scanner.repairs++;
    return quote(name);
  }
  return undefined;
}

function readAttribute(scanner: Scanner, block: Writable<Block>): void {
  scanner.next();
  // What llc prints for a block that is no longer in the IR.
  if (scanner.acceptText(LOST_BLOCK)) scanner.repairs++;
  else block.attributes = { ...block.attributes, ...readAttributeValue(scanner, block.fn) };
}

function readAttributeValue(scanner: Scanner, fn: MachineFunction): BlockAttributes {
  if (scanner.lookingAt(IR_BLOCK)) return { irBlock: readIrBlock(scanner, fn).slice(IR_BLOCK.length) };
  if (scanner.acceptWord('align')) return { alignment: readAlignment(scanner) };
  if (scanner.acceptWord('ir-block-address-taken')) {
    scanner.next();
    return { addressOf: scanner.acceptText(LOST_BLOCK) ? LOST_BLOCK : readIrBlock(scanner, fn) };
  }
  const [word, ...values] = (
    scanner.match(PLAIN_ATTRIBUTE) ?? scanner.fail('expected a block attribute')
  ).split(/ +/);
  const [key] = Object.entries(ATTRIBUTE_SPELLINGS).filter(([, spelling]) => spelling.trim() === word)[0];
  return { [key]: key === 'callFrameSize' ? Number(values[0]) : values.join(' ') || true };
}

function readIrBlock(scanner: Scanner, fn: MachineFunction): string {
  const start = scanner.position;
  if (!scanner.acceptText(IR_BLOCK)) scanner.fail('expected an IR block');
  const name = readAwkwardName(scanner, fn, IN_ATTRIBUTE);
  if (name !== undefined) return IR_BLOCK + name;
  scanner.skipName('the name of an IR block');
  return scanner.decodeSince(start);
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
