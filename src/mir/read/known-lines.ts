import type { Opcode } from '../../target/opcode';
import type { RegisterClass } from '../../target/registers';
import type { Block } from '../block';
import { Instr } from '../instr';
import { immediate, type Operand, RegisterOperand, valueOperand, type Writable } from '../operand';
import { REGISTER_NAME } from './characters';
import type { InstrReader } from './instr';
import { LineShape } from './line-shape';
import { UnreadMemoryOperands } from './memory-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import type { Vocabulary } from './vocabulary';

/** How to make an operand for another line of the same shape. */
enum Recipe {
  share,
  physicalRegister,
  renamableRegister,
  virtualRegister,
  immediate,
  block,
  /** Let the parser read it. */
  parse,
}

/** A place in any line of one shape: `distance` past the end of a hole, or past the line's start if `hole` is -1. */
interface Place {
  readonly hole: number;
  readonly distance: number;
}

interface OperandTemplate extends Place {
  readonly recipe: Recipe;
  /** The operand as first read, apart from anything that belongs to that function. */
  readonly model: Operand;
  /** The class that a virtual register is declared with here. */
  readonly regClass: RegisterClass | undefined;
}

interface Template {
  readonly key: Int32Array;
  readonly opcode: Opcode;
  readonly flags: readonly string[];
  readonly operands: readonly OperandTemplate[];
  readonly trailers: Place | undefined;
  readonly memory: Place | undefined;
  readonly isOrdered: boolean;
  /** The next template with the same hash. */
  readonly next: Template | undefined;
  readonly depth: number;
}

/** Bounds both the memory that templates take and the time to look one up. */
const MAX_CHAIN = 4;
const NO_MODEL = immediate(0);
const shape = new LineShape();
const templatesByTarget = new WeakMap<Vocabulary, Map<number, Template>>();

/**
 * Spares the parser most of its work. A file of 150,000 instructions has about 1,300 shapes of
 * line, so each shape is parsed once, and the result is a template for the others. This class
 * knows no syntax: a line that it has no template for goes to the parser, errors and all.
 */
export class KnownLines {
  private readonly templates: Map<number, Template>;
  /** The line that `shape` holds. */
  private lineStart = -1;

  constructor(
    private readonly scanner: Scanner,
    private readonly scope: Scope,
    private readonly parser: InstrReader,
  ) {
    this.templates = templatesByTarget.get(scope.vocabulary) ?? new Map();
    templatesByTarget.set(scope.vocabulary, this.templates);
  }

  /** Appends instructions to `block` for as long as their shapes are known. Returns where it stopped. */
  read(block: Block, start: number): number {
    const { source, end } = this.scanner;
    for (let lineStart = start; ; ) {
      const lineEnd = shape.scan(source.bytes, lineStart, end);
      this.lineStart = lineEnd < 0 ? -1 : lineStart;
      let template = lineEnd < 0 ? undefined : this.templates.get(shape.hash);
      while (template && !shape.equals(template.key)) template = template.next;
      const instr = template && this.instantiate(template);
      if (!instr) return lineStart;
      (instr as Writable<Instr>).sourceStart = lineStart;
      instr.sourceEnd = lineEnd;
      block.append(instr);
      lineStart = lineEnd;
    }
  }

  /** Takes the instruction that the parser has just read, from the line at which `read` stopped. */
  learn(instr: Instr): void {
    const isPlain =
      instr.isAsRead && instr.comment === '' && instr.bundled.length === 0 && this.parser.isInOrder;
    if (
      !isPlain ||
      instr.sourceStart !== this.lineStart ||
      instr.sourceEnd !== this.scanner.source.endOfLine(this.lineStart)
    )
      return;
    const { operandStarts, operandsEnd, trailersStart, memoryStart } = this.parser;
    const operands = [];
    for (const [index, operand] of instr.operands.entries()) {
      const template = this.describe(
        operand,
        operandStarts[index],
        index + 1 < instr.operands.length ? operandStarts[index + 1] : operandsEnd,
      );
      if (!template) return;
      operands.push(template);
    }
    const next = this.templates.get(shape.hash);
    if (next && next.depth >= MAX_CHAIN) return;
    this.templates.set(shape.hash, {
      key: shape.key,
      opcode: instr.opcode,
      flags: instr.flags,
      operands,
      trailers: trailersStart < 0 ? undefined : this.placeOf(trailersStart),
      memory: memoryStart < 0 ? undefined : this.placeOf(memoryStart),
      isOrdered: instr.memoryOperands.some((access) => access.isOrdered),
      next,
      depth: (next?.depth ?? 0) + 1,
    });
  }

  private describe(operand: Operand, start: number, end: number): OperandTemplate | undefined {
    const place = this.placeOf(start);
    const holes = this.placeOf(end).hole - place.hole;
    const make = (recipe: Recipe, model: Operand, regClass?: RegisterClass) => ({
      hole: place.hole,
      distance: place.distance,
      recipe,
      model,
      regClass,
    });
    if (operand.kind === 'register') {
      const { reg, flags, subReg } = operand;
      if (!reg.isVirtual) {
        if (holes === 0) return make(Recipe.physicalRegister, operand.clone());
        const isNameAlone = holes === 1 && shape.values[place.hole + 1] < -1 && operand.explicitTie < 0;
        return isNameAlone ? make(Recipe.renamableRegister, operand.clone()) : undefined;
      }
      if (holes !== 1 || reg.name !== shape.values[place.hole + 1] || reg.type || reg.bank) return undefined;
      const model = new RegisterOperand(this.scope.vocabulary.tables.noRegister, flags, subReg);
      return make(Recipe.virtualRegister, model, operand.isDeclaration ? reg.regClass : undefined);
    }
    if (holes === 0) return make(Recipe.share, operand);
    // With no sign, comment or flags, the number in the hole is all there is to the operand.
    const isBare = holes === 1 && !operand.comment && !operand.targetFlags && !operand.irName;
    const value = shape.values[place.hole + 1];
    if (isBare && operand.kind === 'block' && operand.value.number === value)
      return make(Recipe.block, NO_MODEL);
    const isCopied =
      value >= 0 &&
      holes === 1 &&
      operand.kind === 'immediate' &&
      operand.value === value &&
      this.scanner.source.text[start] !== '-';
    return isCopied && !operand.targetFlags ? make(Recipe.immediate, operand) : make(Recipe.parse, NO_MODEL);
  }

  private placeOf(offset: number): Place {
    let hole = -1;
    while (hole + 1 < shape.holeCount && shape.ends[hole + 1] <= offset) hole++;
    return { hole, distance: offset - (hole < 0 ? this.lineStart : shape.ends[hole]) };
  }

  private offsetOf({ hole, distance }: Place): number {
    return distance + (hole < 0 ? this.lineStart : shape.ends[hole]);
  }

  private instantiate(template: Template): Instr | undefined {
    const operands = new Array<Operand>(template.operands.length);
    for (let index = 0; index < operands.length; index++) {
      const operand = this.makeOperand(template.operands[index]);
      if (!operand) return undefined;
      operands[index] = operand;
    }
    const instr = new Instr(template.opcode, operands);
    (instr as Writable<Instr>).flags = template.flags;
    if (template.trailers) this.parser.readTrailersAt(this.offsetOf(template.trailers), instr);
    if (template.memory)
      instr.accesses = new UnreadMemoryOperands(
        this.scope,
        this.offsetOf(template.memory),
        template.isOrdered,
      );
    return instr;
  }

  /** Undefined if the line is wrong, so that the parser may say how. */
  private makeOperand(template: OperandTemplate): Operand | undefined {
    const { recipe, model } = template;
    const value = shape.values[template.hole + 1];
    if (model.kind === 'register') {
      if (recipe === Recipe.physicalRegister) return new RegisterOperand(model.reg, model.flags, undefined);
      if (recipe === Recipe.renamableRegister) {
        this.scanner.position = shape.ends[template.hole + 1] + value + 1;
        const named = this.scanner.lookUp(this.scope.vocabulary.registers, REGISTER_NAME);
        return named && new RegisterOperand(named, model.flags, undefined);
      }
      const reg = this.scope.register(value, this.offsetOf(template));
      if (template.regClass) {
        if (reg.bank !== undefined || (reg.regClass ?? template.regClass) !== template.regClass)
          return undefined;
        reg.regClass = template.regClass;
      }
      return new RegisterOperand(reg, model.flags, model.subReg);
    }
    if (recipe === Recipe.share || (recipe === Recipe.immediate && model.value === value)) return model;
    if (recipe === Recipe.immediate && model.comment === undefined) return immediate(value);
    if (recipe === Recipe.block)
      return valueOperand('block', this.scope.block(value, this.offsetOf(template)));
    return this.parser.readOperandAt(this.offsetOf(template));
  }
}
