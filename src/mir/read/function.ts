import type { IrFunction } from '../../ir/function';
import { withoutBlankLines } from '../../support/output';
import type { Target } from '../../target/target';
import type { Block, LiveIn } from '../block';
import { attachCallRecords } from '../call-records';
import type { FunctionDocument } from '../file';
import { MachineFunction } from '../function';
import { addInferredEdges } from '../inference';
import type { Instr } from '../instr';
import { LIMITS } from '../limits';
import type { Writable } from '../operand';
import { readLabel, readLiveIns, readSuccessors } from './block-header';
import { Char } from './characters';
import { InstrReader } from './instr';
import { KnownLines } from './known-lines';
import { repairHeader, repairInstrs } from './repairs';
import { Scanner } from './scanner';
import { Scope } from './scope';

const COMMENT_LINE = /\/\*(?:(?!\*\/).)*\*\/[ \t\r]*\n/y;

export function readFunction(
  document: FunctionDocument,
  target: Target,
  ir: IrFunction | undefined,
): MachineFunction {
  const fn = new MachineFunction(document, target, ir);
  if (document.body) new BodyReader(fn, new Scanner(document.source, document.body)).read();
  attachCallRecords(fn);
  repairHeader(fn);
  repairInstrs(fn);
  fn.markUnchanged();
  return fn;
}

/** Reads a body line by line, noting where each piece of text lies so that the writer can reuse it. */
class BodyReader {
  private readonly scope: Scope;
  private readonly instrs: InstrReader;
  private readonly knownLines: KnownLines;
  /** Where the last thing read ended. Only blank and comment lines lie between it and `lineStart`. */
  private gapStart: number;
  /** Where the line of the next token starts. */
  private lineStart = 0;
  /** Whether a label stands before the next token on its line. */
  private isMidLine = false;

  constructor(
    private readonly fn: MachineFunction,
    private readonly scanner: Scanner,
  ) {
    this.scope = new Scope(fn, scanner);
    this.instrs = new InstrReader(scanner, this.scope);
    this.knownLines = new KnownLines(scanner, this.scope, this.instrs);
    this.gapStart = scanner.position;
  }

  read(): void {
    const { fn, scanner } = this;
    this.skipGap();
    fn.linesAbove = this.takeGap();
    fn.indent = scanner.since(this.lineStart).replace(/[^ ]/g, '') || fn.indent;
    const headerEnds = [];
    while (scanner.position < scanner.end) {
      if (!scanner.acceptText('bb.')) scanner.fail("expected a block label, such as 'bb.0:'");
      const { repairs } = scanner;
      const block = readLabel(scanner, this.scope, this.lineStart);
      fn.placeBlock(block, fn.lastBlock);
      const headerEnd = this.readHeader(block);
      headerEnds.push(scanner.repairs === repairs ? headerEnd : -1);
      this.readInstrs(block);
      block.linesBelow = this.takeGap();
    }
    this.scope.close();
    fn.isRepaired = scanner.repairs > 0;
    addInferredEdges(fn);
    for (const [position, block] of fn.blocks.entries()) block.headerEnd = headerEnds[position];
  }

  /** Returns where the header's text ends, or -1 if it shares a line with an instruction. */
  private readHeader(block: Block): number {
    const { scanner, scope } = this;
    const liveIns: LiveIn[] = [];
    let successorLists = 0;
    this.isMidLine = true;
    if (scanner.isAtLineEnd()) this.endHeaderLine(block);
    for (;;) {
      if (scanner.acceptWord('successors')) {
        if (++successorLists > LIMITS.attributes)
          scanner.fail(`a block may have at most ${LIMITS.attributes} lists of successors`);
        readSuccessors(scanner, scope, block);
      } else if (scanner.acceptWord('liveins')) readLiveIns(scanner, scope, liveIns);
      else break;
      block.headerComments += withoutBlankLines(this.takeGap());
      this.endHeaderLine(block);
    }
    if (liveIns.length > 0) block.setLiveIns(liveIns);
    if (this.isMidLine) return -1;
    // The blank line that llc puts under the lists belongs to them.
    const gap = scanner.source.text.slice(this.gapStart, this.lineStart);
    if (gap.trim() === '' && !this.isAtBlockEnd()) this.gapStart = this.lineStart;
    return this.gapStart;
  }

  private endHeaderLine(block: Block): void {
    const comment = this.endLine();
    // llc follows a successor list with the same probabilities as percentages; they would go stale.
    if (comment && !comment.startsWith('; %bb.')) block.headerComments += `${this.fn.indent}  ${comment}\n`;
  }

  private readInstrs(block: Block): void {
    const { scanner, knownLines } = this;
    while (!this.isAtBlockEnd()) {
      if (this.gapStart === this.lineStart && !this.isMidLine) {
        this.gapStart = scanner.position = knownLines.read(block, this.lineStart);
        this.skipGap();
        if (this.isAtBlockEnd()) return;
      }
      const instr = this.readInstrOrBundle();
      knownLines.learn(instr);
      block.append(instr);
    }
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
    if (scanner.isAtLineEnd()) head.comment += this.endLine();
    while (!scanner.accept(Char.closeBrace)) {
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

  /** Moves to the first token of the next line that has one. Returns the comment that ended this line. */
  private endLine(): string {
    const { scanner } = this;
    if (!scanner.isAtLineEnd()) scanner.fail('expected the end of the line');
    const start = scanner.position;
    const hasComment = scanner.peek() === Char.semicolon;
    scanner.skipLine();
    const comment = hasComment ? scanner.decodeSince(start).trimEnd() : '';
    this.gapStart = scanner.position;
    this.isMidLine = false;
    this.skipGap();
    return comment;
  }

  private skipGap(): void {
    const { scanner } = this;
    for (
      this.lineStart = scanner.position;
      scanner.position < scanner.end;
      this.lineStart = scanner.position
    ) {
      // Left of the body's indentation, `#` starts a YAML comment.
      if (!scanner.isAtLineEnd() && scanner.peek() !== Char.hash && !this.isAtCommentLine()) return;
      scanner.skipLine();
    }
  }

  private isAtCommentLine(): boolean {
    return this.scanner.peek() === Char.slash && this.scanner.sees(COMMENT_LINE);
  }

  private takeGap(): string {
    const { gapStart, lineStart } = this;
    if (gapStart >= lineStart) return '';
    this.gapStart = lineStart;
    return this.scanner.decodeRange(gapStart, lineStart);
  }
}
