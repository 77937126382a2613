import { type Annotation, Instr } from '../../machine/instr';
import {
  annotated,
  type Operand,
  RegisterFlag,
  type RegisterOperand,
  type Writable,
} from '../../machine/operand';
import { type Opcode, Trait } from '../../machine/target/opcode';
import { NONE } from '../../support/collections';
import { Char, IDENTIFIER } from './characters';
import { readMemoryOperands } from './memory-operand';
import { readOperand } from './operand';
import { readRegisterOperand } from './register-operand';
import { missingImplicitOperands } from './repairs';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { holdsAddress, readMcSymbol, readMetadata, readSymbolName } from './tokens';

const OPERAND_COMMENT = /\/\*.*?\*\//y;

/** Reads one instruction, up to the end of its line or the `{` of a bundle. */
export class InstrReader {
  /** Where the parts of the last instruction lay; -1 for a part that it lacks. */
  readonly operandStarts: number[] = [];
  operandsEnd = -1;
  trailersStart = -1;
  memoryStart = -1;
  /** Whether its operands are in the order of the text. */
  isInOrder = true;
  /** Whether it has all of its opcode's implicit operands. */
  isComplete = true;
  /** Every instruction so far that does not. */
  readonly incomplete: Instr[] = [];
  /** Comments in it that no operand can carry. */
  private comments = '';
  private operands: Operand[] = [];
  private flags: readonly string[] = NONE;

  constructor(
    private readonly scanner: Scanner,
    private readonly scope: Scope,
  ) {}

  read(): Instr {
    const { scanner } = this;
    const start = scanner.position;
    this.operands = [];
    this.flags = NONE;
    this.comments = '';
    const opcode = this.readThroughOpcode();
    const trailer = this.readOperands();
    this.trailersStart = trailer === undefined ? -1 : this.operandsEnd;
    const instr = new Instr(opcode, this.arrangeOperands(opcode));
    (instr as Writable<Instr>).flags = this.flags;
    this.readTrailers(trailer, instr);
    this.memoryStart = scanner.next() === Char.colon && scanner.acceptText('::') ? scanner.position : -1;
    if (this.memoryStart >= 0) instr.accesses = readMemoryOperands(scanner, this.scope);
    this.skipComment();
    if (this.comments !== '') instr.comment = `;${this.comments}`;
    this.checkTies(instr, start);
    this.isComplete = missingImplicitOperands(opcode, instr.operands).length === 0;
    if (!this.isComplete) this.incomplete.push(instr);
    return instr;
  }

  /** Reads one part of an instruction whose other parts are known. */
  readOperandAt(offset: number): Operand {
    this.scanner.position = offset;
    return this.withComment(readOperand(this.scanner, this.scope) as Operand);
  }

  readTrailersAt(offset: number, instr: Instr): void {
    this.scanner.position = offset;
    this.readTrailers(this.nextTrailer(), instr);
  }

  private readTrailers(first: string | undefined, instr: Writable<Instr>): void {
    for (let trailer = first; trailer !== undefined; trailer = this.nextTrailer()) {
      if (trailer === 'debug-location') this.locate(instr);
      else this.annotate(instr, trailer);
    }
  }

  private locate(instr: Writable<Instr>): void {
    const location = readMetadata(this.scanner);
    // A debug instruction means nothing without its location.
    if (holdsAddress(location) && !instr.isDebug) this.scanner.repairs++;
    else instr.debugLocation = location;
  }

  private withComment(operand: Operand): Operand {
    if (this.scanner.next() !== Char.slash) return operand;
    if (operand.kind !== 'register')
      return annotated(operand, operand.targetFlags, this.readOperandComment());
    this.skipComment();
    return operand;
  }

  private skipComment(): void {
    if (this.scanner.next() === Char.slash) this.comments += ` ${this.readOperandComment()}`;
  }

  /** As llc does: implicit operands go last, and results are early-clobber if the opcode says so. */
  private arrangeOperands(opcode: Opcode): Operand[] {
    const { operands } = this;
    const isImplicit = (operand: Operand) => operand.kind === 'register' && operand.isImplicit;
    this.isInOrder =
      (opcode.traits & Trait.inlineAsm) !== 0 ||
      operands.every((operand, at) => at === 0 || isImplicit(operand) || !isImplicit(operands[at - 1]));
    if (!this.isInOrder)
      operands.sort((first, second) => Number(isImplicit(first)) - Number(isImplicit(second)));
    for (let index = 0; index < opcode.defCount; index++) {
      const result = operands[index];
      if (result?.kind === 'register' && result.isDef && opcode.operands[index]?.isEarlyClobber)
        (result as Writable<RegisterOperand>).flags |= RegisterFlag.earlyClobber;
    }
    return operands;
  }

  private readThroughOpcode(): Opcode {
    const { scanner, scope } = this;
    let isPastDefs = false;
    for (;;) {
      this.skipComment();
      const code = scanner.next();
      const start = scanner.position;
      const isRegister =
        code === Char.percent ||
        code === Char.dollar ||
        (code === Char.underscore && !IDENTIFIER[scanner.peek(1)]);
      const word = isRegister ? RegisterFlag.none : scanner.lookUp(scope.vocabulary.instrStarts);
      if (typeof word === 'number' && !isPastDefs) {
        this.operandStarts[this.operands.length] = start;
        this.operands.push(readRegisterOperand(scanner, scope, word | RegisterFlag.def));
        this.skipComment();
        if (scanner.accept(Char.comma)) continue;
        scanner.expect(Char.equals);
      } else if (word === undefined || typeof word === 'number') {
        return this.failAtOpcode(start);
      } else if (!isPastDefs && this.operands.length > 0) {
        return scanner.fail("expected a register or '='", start);
      } else if (typeof word === 'string') {
        if (word === 'nomerge') scanner.repairs++;
        if (!this.flags.includes(word)) this.flags = this.flags.concat(word);
      } else {
        return word;
      }
      isPastDefs = true;
    }
  }

  private failAtOpcode(start: number): never {
    const { scanner } = this;
    const { name: target, tables } = this.scope.fn.target;
    scanner.position = start;
    const name = scanner.word();
    if (!/^[A-Za-z_]/.test(name)) scanner.fail('expected an instruction', start);
    return scanner.fail(
      `unknown opcode '${name}' for ${target}. The tables are from LLVM ${tables.data.llvm}; if the file is from ` +
        "another LLVM, make tables for that one with 'mirpipe target extract'",
      start,
    );
  }

  /** Returns the keyword that ended the operands, if one did. */
  private readOperands(): string | undefined {
    const { scanner, scope } = this;
    while (!this.isAtOperandsEnd()) {
      this.operandsEnd = scanner.position;
      const operand = readOperand(scanner, scope);
      if (typeof operand === 'string') return operand;
      this.operandStarts[this.operands.length] = this.operandsEnd;
      this.operands.push(this.withComment(operand));
      if (scanner.accept(Char.comma)) continue;
      if (!this.isAtOperandsEnd()) scanner.fail("expected ',' before the next operand");
    }
    this.operandsEnd = scanner.position;
    return undefined;
  }

  private isAtOperandsEnd(): boolean {
    const { scanner } = this;
    this.skipComment();
    const code = scanner.next();
    return code === Char.newline || code === Char.colon || code === Char.semicolon || code === Char.openBrace;
  }

  private readOperandComment(): string {
    const start = this.scanner.position;
    if (!this.scanner.match(OPERAND_COMMENT)) this.scanner.fail("expected a comment, as in '/* text */'");
    return this.scanner.decodeSince(start);
  }

  private nextTrailer(): string | undefined {
    const { scanner } = this;
    scanner.accept(Char.comma);
    if (this.isAtOperandsEnd()) return undefined;
    const start = scanner.position;
    const keyword = scanner.lookUp(this.scope.vocabulary.operandStarts);
    return typeof keyword === 'string'
      ? keyword
      : scanner.fail("expected '::' or the end of the line", start);
  }

  private annotate(instr: Writable<Instr>, keyword: string): void {
    const { scanner } = this;
    const value = this.readAnnotation(keyword);
    // llc reads no `mmra`, which only relaxes the memory model, and no comma after a deactivation symbol.
    const isDropped = keyword === 'mmra' || (keyword === 'heap-alloc-marker' && holdsAddress(value));
    if (isDropped || (keyword === 'deactivation-symbol' && scanner.next() === Char.comma)) scanner.repairs++;
    if (!isDropped) instr.annotations = new Map(instr.annotations).set(keyword as Annotation, value);
  }

  private readAnnotation(keyword: string): string {
    const { scanner } = this;
    const code = scanner.next();
    switch (keyword) {
      case 'debug-instr-number':
      case 'cfi-type':
        return String(scanner.unsigned('a number'));
      case 'pre-instr-symbol':
      case 'post-instr-symbol':
        return readMcSymbol(scanner);
      case 'deactivation-symbol':
        return code === Char.at ? readSymbolName(scanner) : scanner.fail('expected a global');
      default:
        return readMetadata(scanner);
    }
  }

  private checkTies({ operands }: Instr, start: number): void {
    let tied: Set<Operand> | undefined;
    for (let index = 0; index < operands.length; index++) {
      const use = operands[index];
      if (use.kind !== 'register' || use.explicitTie < 0) continue;
      const def = operands[use.explicitTie];
      if (def?.kind !== 'register' || !def.isDef) {
        this.scanner.fail(`'tied-def ${use.explicitTie}' does not name a register definition`, start);
      }
      if (tied?.has(def)) this.scanner.fail(`operand ${use.explicitTie} is tied to two uses`, start);
      tied = (tied ?? new Set<Operand>()).add(def);
    }
  }
}
