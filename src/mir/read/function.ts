import type { EmbeddedFunction } from '../../ir/function';
import type { Block } from '../../machine/block';
import { MachineFunction } from '../../machine/function';
import { addInferredEdges } from '../../machine/inference';
import type { Instr } from '../../machine/instr';
import type { Writable } from '../../machine/operand';
import type { Target } from '../../machine/target/target';
import { withoutBlankLines } from '../../support/output';
import { attachCallRecords } from '../call-records';
import type { FunctionDocument } from '../file';
import { LIMITS } from '../limits';
import { type TextFunction, TextOrigin } from '../origin';
import { readLabel, readLiveIns, readSuccessors } from './block-header';
import { Char } from './characters';
import { InstrReader } from './instr';
import { KnownInstrs } from './known-instrs';
import {
  describeLabel,
  describeSuccessors,
  makeLabel,
  makeSuccessors,
  shapesFor,
  type Template,
} from './known-lines';
import type { LineShapes } from './line-shapes';
import { completeOperands, quoteNames, repairHeader, repairInstrs, splitWideOffsets } from './repairs';
import { Scanner } from './scanner';
import { Scope } from './scope';

const COMMENT_LINE = /\/\*(?:(?!\*\/).)*\*\/[ \t\r]*\n/y;

export function readFunction(
  document: FunctionDocument,
  target: Target,
  ir: EmbeddedFunction | undefined,
): TextFunction {
  const fn = new MachineFunction(new TextOrigin(document, target), target, ir);
  quoteNames(fn);
  const reader = document.body && new BodyReader(fn, new Scanner(document.source, document.body));
  reader?.read();
  attachCallRecords(fn);
  if (reader?.scope.hasWideOffsets) splitWideOffsets(fn);
  repairHeader(fn);
  repairInstrs(fn);
  for (const instr of reader?.instrs.incomplete ?? []) completeOperands(fn, instr);
  fn.markUnchanged();
  return fn;
}

/** Reads a body line by line, noting where each piece of text lies so that the writer can reuse it. */
class BodyReader {
  readonly scope: Scope;
  readonly instrs: InstrReader;
  private readonly shapes: LineShapes<Template>;
  private readonly knownInstrs: KnownInstrs;
  /** The block being read. */
  private block: Block | undefined = undefined;
  /** Where the last thing read ended. Only blank and comment lines lie between it and `lineStart`. */
  private gapStart: number;
  /** Where the line of the next token starts. */
  private lineStart: number;
  /** Whether a label or a brace stands before the next token on its line. */
  private isMidLine = false;
  /** Whether the gap has more than blank lines. */
  private hasComments = false;
  /** How many of the block's lists the parser has read. */
  private lists = 0;

  constructor(
    private readonly fn: TextFunction,
    private readonly scanner: Scanner,
  ) {
    this.scope = new Scope(fn, scanner);
    this.instrs = new InstrReader(scanner, this.scope);
    this.shapes = shapesFor(this.scope.vocabulary);
    this.knownInstrs = new KnownInstrs(this.shapes, this.scope, this.instrs);
    this.gapStart = this.lineStart = scanner.position;
  }

  read(): void {
    const { fn, scanner } = this;
    while (scanner.position < scanner.end) {
      if (!this.isMidLine) this.readKnownLines();
      if (scanner.position < scanner.end) this.parseLine();
    }
    this.closeBlock();
    this.scope.close();
    fn.origin.isRepaired ||= scanner.repairs > 0;
    addInferredEdges(fn);
  }

  /** Goes on for as long as there are templates for the lines. */
  private readKnownLines(): void {
    const { scanner, shapes, scope } = this;
    const { source, end } = scanner;
    for (; this.lineStart < end; this.lineStart = shapes.stop) {
      const template = shapes.meanings[shapes.find(source, this.lineStart)];
      const { block } = this;
      if (template === undefined || block === undefined) break;
      if (template.kind === 'instr') {
        const instr = this.knownInstrs.make(template, this.lineStart);
        if (instr === undefined) break;
        if (this.gapStart < this.lineStart) instr.linesAbove = this.takeGapAboveInstr(block);
        block.appendAsRead(instr);
      } else if (template.kind === 'blank') {
        continue;
      } else if (template.kind === 'label') {
        const labelled = makeLabel(shapes, template, scope);
        if (labelled === undefined) break;
        this.openBlock(labelled);
        labelled.headerEnd = shapes.stop;
      } else {
        if (block.first !== undefined || block.headerEnd !== this.lineStart || block.listsSuccessors) break;
        makeSuccessors(shapes, template, scope, block);
        block.headerEnd = shapes.stop;
      }
      this.gapStart = shapes.stop;
    }
    scanner.position = this.lineStart;
  }

  private parseLine(): void {
    const { scanner, block } = this;
    if (!this.isMidLine && this.skipEmptyLine()) return;
    scanner.next();
    const isInHeader = block && !block.first;
    if (scanner.acceptText('bb.')) this.parseLabel();
    else if (!block) scanner.fail("expected a block label, such as 'bb.0:'");
    else if (isInHeader && scanner.acceptWord('liveins')) this.parseLiveIns(block);
    else if (isInHeader && scanner.acceptWord('successors')) this.parseSuccessors(block);
    else this.parseInstr(block);
  }

  /** Offers a template for the line at `start`, which the parser has just read. */
  private learn(start: number, describe: () => Template | undefined): void {
    const shape = this.shapes.add(this.scanner.source, start);
    if (shape > 0 && this.shapes.stop === this.lineStart) this.shapes.meanings[shape] ??= describe();
  }

  private parseLabel(): void {
    const { fn, scanner, lineStart, isMidLine } = this;
    const { repairs } = scanner;
    if (!this.block) fn.indent = scanner.since(lineStart).replace(/[^ ]/g, '') || fn.indent;
    const block = readLabel(scanner, this.scope);
    this.openBlock(block);
    block.headerEnd = isMidLine || scanner.repairs > repairs ? -1 : lineStart;
    this.isMidLine = true;
    if (scanner.isAtLineEnd() && this.endHeaderLine(block))
      this.learn(lineStart, () => describeLabel(this.shapes, block, scanner.source.text));
  }

  private parseSuccessors(block: Block): void {
    const { scanner, lineStart } = this;
    const isAlone = !this.isMidLine && !block.listsSuccessors;
    this.countList();
    readSuccessors(scanner, this.scope, block);
    if (this.endHeaderLine(block) && isAlone)
      this.learn(lineStart, () => describeSuccessors(this.shapes, block));
  }

  private parseLiveIns(block: Block): void {
    this.countList();
    (block as Writable<Block>).liveIns = block.liveIns.concat(readLiveIns(this.scanner, this.scope));
    this.endHeaderLine(block);
  }

  private countList(): void {
    if (++this.lists > LIMITS.attributes)
      this.scanner.fail(`a block may have at most ${LIMITS.attributes} lists of successors and live-ins`);
  }

  /** Returns whether the line's text is true and has no comment. */
  private endHeaderLine(block: Block): boolean {
    if (this.gapStart < this.lineStart) block.headerComments += withoutBlankLines(this.takeGap());
    const comment = this.endLine();
    // llc follows a successor list with the same probabilities as percentages; they would go stale.
    if (comment && !comment.startsWith('; %bb.')) block.headerComments += `${this.fn.indent}  ${comment}\n`;
    if (block.headerEnd >= 0) block.headerEnd = this.gapStart;
    return block.headerEnd >= 0 && comment === '';
  }

  private openBlock(block: Block): void {
    this.closeBlock();
    (block as Writable<Block>).sourceStart = this.lineStart;
    this.fn.placeBlock(block, this.block);
    this.block = block;
    this.lists = 0;
  }

  private closeBlock(): void {
    if (this.block) this.block.linesBelow = this.takeGap();
    else this.fn.origin.linesAbove = this.takeGap();
  }

  /** The blank line that llc puts under a block's lists belongs to them. */
  private takeGapAboveInstr(block: Block): string {
    if (block.first || this.hasComments) return this.takeGap();
    if (block.headerEnd >= 0) block.headerEnd = this.lineStart;
    this.gapStart = this.lineStart;
    return '';
  }

  private parseInstr(block: Block): void {
    if (this.isMidLine && !block.first) block.headerEnd = -1;
    const linesAbove = this.takeGapAboveInstr(block);
    const instr = this.readInstrOrBundle();
    instr.linesAbove = linesAbove;
    const { isInOrder, isComplete } = this.instrs;
    if (instr.isAsRead && instr.comment === '' && instr.bundled.length === 0 && isInOrder && isComplete)
      this.learn(instr.sourceStart, () => this.knownInstrs.describe(instr));
    block.appendAsRead(instr);
  }

  private readInstrOrBundle(): Instr {
    const { scanner } = this;
    const startsLine = !this.isMidLine;
    const { repairs } = scanner;
    const head = this.readInstr();
    if (scanner.accept(Char.openBrace)) {
      this.readBundle(head);
      // Another instruction may follow the brace on its line.
      this.isMidLine = !scanner.isAtLineEnd();
      if (this.isMidLine) return head;
    }
    head.comment += this.endLine();
    if (startsLine && scanner.repairs === repairs) head.sourceEnd = this.gapStart;
    return head;
  }

  private readBundle(head: Instr): void {
    const { scanner } = this;
    const members: Instr[] = [];
    if (head.memoryOperands.length > 0 && head.opcode.name !== 'BUNDLE') {
      // With none, llc assumes the worst of the access.
      head.update({ memoryOperands: [] });
      scanner.repairs++;
    }
    this.isMidLine = true;
    if (scanner.isAtLineEnd()) head.comment += this.endLine();
    for (;;) {
      while (!this.isMidLine && scanner.position < scanner.end && this.skipEmptyLine());
      if (scanner.accept(Char.closeBrace)) break;
      if (this.isAtBlockEnd()) scanner.fail("expected '}' to close the bundle");
      const member = this.readInstr();
      if (scanner.next() === Char.openBrace) scanner.fail('bundles cannot be nested');
      member.comment += this.endLine();
      members.push(member);
    }
    head.bundle(members);
    head.linesBeforeBrace = this.takeGap();
  }

  private readInstr(): Instr {
    const linesAbove = this.takeGap();
    const instr = this.instrs.read();
    instr.linesAbove = linesAbove;
    (instr as Writable<Instr>).sourceStart = this.lineStart;
    return instr;
  }

  private isAtBlockEnd(): boolean {
    const { scanner } = this;
    return scanner.position >= scanner.end || (scanner.peek(2) === Char.dot && scanner.lookingAt('bb.'));
  }

  /** Moves to the start of the next line. Returns the comment that ended this one. */
  private endLine(): string {
    const { scanner } = this;
    if (!scanner.isAtLineEnd()) scanner.fail('expected the end of the line');
    const start = scanner.position;
    const hasComment = scanner.peek() === Char.semicolon;
    scanner.skipLine();
    this.gapStart = this.lineStart = scanner.position;
    this.isMidLine = false;
    return hasComment ? scanner.decodeSince(start).trimEnd() : '';
  }

  /** Skips a blank line or a comment, if that comes next. */
  private skipEmptyLine(): boolean {
    const { scanner, lineStart } = this;
    const code = scanner.next();
    // Left of the body's indentation, `#` starts a YAML comment.
    const isComment =
      code === Char.semicolon || code === Char.hash || (code === Char.slash && scanner.sees(COMMENT_LINE));
    if (!isComment && code !== Char.newline) return false;
    scanner.skipLine();
    this.lineStart = scanner.position;
    if (isComment) this.hasComments = true;
    else this.learn(lineStart, () => ({ kind: 'blank' }));
    return true;
  }

  private takeGap(): string {
    const { gapStart, lineStart, hasComments } = this;
    if (gapStart >= lineStart) return '';
    this.gapStart = lineStart;
    this.hasComments = false;
    const { source } = this.scanner;
    return hasComments ? source.decode(gapStart, lineStart) : source.text.slice(gapStart, lineStart);
  }
}
