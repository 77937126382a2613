import { Instr } from '../../machine/instr';
import {
  type AnyValueOperand,
  immediate,
  type Operand,
  RegisterOperand,
  valueOperand,
  type Writable,
} from '../../machine/operand';
import type { Register } from '../../machine/register';
import type { Opcode } from '../../machine/target/opcode';
import type { RegisterClass, SubRegisterIndex } from '../../machine/target/registers';
import { Char, REGISTER_NAME } from './characters';
import type { InstrReader } from './instr';
import type { LineShapes } from './line-shapes';
import { UnreadMemoryOperands } from './memory-operand';
import type { Scope } from './scope';

/** How to make an operand for another line of the same shape. */
enum Recipe {
  physicalRegister,
  virtualRegister,
  renamableRegister,
  /** Its value is the number in the hole. */
  number,
  negativeNumber,
  block,
  /** Its value is the name in the hole, with its sigil. */
  global,
  /** Its value is all of its text, in which any numbers are right. */
  text,
  /** Let the parser read it. */
  parse,
}

/** A place in any line of one shape. */
interface Place {
  /** The next hole. */
  readonly hole: number;
  /** From the end of the hole before that, or from the start of the line. */
  readonly distance: number;
}

/** An operand that lines of one shape cannot share, and where it starts. */
interface Variation extends Place {
  readonly index: number;
  readonly recipe: Recipe;
  /** Where its text ends, if that is its value. */
  readonly end: Place;
  readonly reg: Register;
  readonly flags: number;
  readonly subReg: SubRegisterIndex | undefined;
  /** The class that a virtual register is declared with here. */
  readonly regClass: RegisterClass | undefined;
}

export interface InstrTemplate {
  readonly kind: 'instr';
  readonly opcode: Opcode;
  readonly flags: readonly string[];
  /** As first read, apart from anything that belongs to that function. */
  readonly operands: readonly Operand[];
  readonly variations: readonly Variation[];
  /** The hole that is the number of its debug location, if it has no other trailer; otherwise -1. */
  readonly locationHole: number;
  readonly trailers: Place | undefined;
  readonly memory: Place | undefined;
  readonly isOrdered: boolean;
}

const NO_MODEL = immediate(0);

/**
 * Makes an instruction from the first one that had its shape. This class knows no syntax: what it
 * cannot make goes to the parser, errors and all. Its methods are about the line last found in `shapes`.
 */
export class KnownInstrs {
  constructor(
    private readonly shapes: LineShapes<unknown>,
    private readonly scope: Scope,
    private readonly parser: InstrReader,
  ) {}

  /** `instr` is the one that the parser has just read. */
  describe(instr: Instr): InstrTemplate | undefined {
    const { operandStarts, operandsEnd, trailersStart, memoryStart } = this.parser;
    const placeOf = (offset: number) => this.placeOf(offset, instr.sourceStart);
    const { noRegister } = this.scope.vocabulary.tables;
    const operands = instr.operands.slice();
    const variations: Variation[] = [];
    operandStarts[operands.length] = operandsEnd;
    for (let index = 0, next = placeOf(operandStarts[0]); index < operands.length; index++) {
      const operand = operands[index];
      const { hole, distance } = next;
      next = placeOf(operandStarts[index + 1]);
      const holes = next.hole - hole;
      const register = operand.kind === 'register' ? operand : undefined;
      if (holes === 0 && !register) continue;
      const start = operandStarts[index];
      const recipe =
        operand.kind === 'register'
          ? this.recipeForRegister(operand, hole, holes)
          : this.recipeForValue(operand, start, hole, holes);
      if (recipe === undefined) return undefined;
      if (register || recipe === Recipe.block || recipe === Recipe.parse) operands[index] = NO_MODEL;
      const reg = register?.reg ?? noRegister;
      variations.push({
        hole,
        distance,
        index,
        recipe,
        end: recipe === Recipe.text ? placeOf(start + `${(operand as AnyValueOperand).value}`.length) : next,
        reg: reg.isVirtual ? noRegister : reg,
        flags: register?.flags ?? 0,
        subReg: register?.subReg,
        regClass: reg.isVirtual && register?.isDeclaration ? reg.regClass : undefined,
      });
    }
    const trailers = trailersStart < 0 ? undefined : placeOf(trailersStart);
    const lastHole = placeOf(memoryStart < 0 ? instr.sourceEnd : memoryStart).hole - 1;
    const isLocationAlone =
      trailers?.hole === lastHole &&
      !instr.annotations &&
      instr.debugLocation === `!${this.shapes.values[lastHole]}`;
    return {
      kind: 'instr',
      opcode: instr.opcode,
      flags: instr.flags,
      operands,
      variations,
      locationHole: isLocationAlone ? lastHole : -1,
      trailers: isLocationAlone ? undefined : trailers,
      memory: memoryStart < 0 ? undefined : placeOf(memoryStart),
      isOrdered: instr.memoryOperands.some((access) => access.isOrdered),
    };
  }

  /** Undefined if the line is wrong, so that the parser may say how. */
  make(template: InstrTemplate, lineStart: number): Instr | undefined {
    const { scope, shapes } = this;
    const { variations } = template;
    const operands = template.operands.slice();
    for (let at = 0; at < variations.length; at++) {
      const variation = variations[at];
      const { recipe, index, regClass } = variation;
      let { reg } = variation;
      if (recipe === Recipe.virtualRegister) {
        reg = scope.register(shapes.values[variation.hole], shapes.starts[variation.hole] - 1);
        if (regClass !== undefined && !scope.classify(reg, regClass)) return undefined;
      } else if (recipe === Recipe.renamableRegister) {
        scope.scanner.position = shapes.starts[variation.hole];
        const named = scope.scanner.lookUp(scope.vocabulary.registers, REGISTER_NAME);
        if (named === undefined) return undefined;
        reg = named;
      } else if (recipe !== Recipe.physicalRegister) {
        operands[index] = this.makeValue(variation, operands[index] as AnyValueOperand, lineStart);
        continue;
      }
      operands[index] = new RegisterOperand(reg, variation.flags, variation.subReg);
    }
    const instr = new Instr(template.opcode, operands);
    const details = instr as Writable<Instr>;
    const { locationHole, trailers, memory } = template;
    details.flags = template.flags;
    details.sourceStart = lineStart;
    instr.sourceEnd = shapes.stop;
    if (locationHole >= 0) details.debugLocation = this.textWithSigil(locationHole);
    if (trailers !== undefined) this.parser.readTrailersAt(this.offsetOf(trailers, lineStart), instr);
    if (memory !== undefined)
      instr.accesses = new UnreadMemoryOperands(scope, this.offsetOf(memory, lineStart), template.isOrdered);
    return instr;
  }

  private makeValue(variation: Variation, model: AnyValueOperand, lineStart: number): Operand {
    const { scope, shapes } = this;
    const { recipe, hole } = variation;
    let value: unknown = shapes.values[hole];
    if (recipe === Recipe.negativeNumber) value = 0 - shapes.values[hole];
    else if (recipe !== Recipe.number) {
      const start = this.offsetOf(variation, lineStart);
      if (recipe === Recipe.parse) return this.parser.readOperandAt(start);
      if (recipe === Recipe.block) return valueOperand('block', scope.block(shapes.values[hole], start));
      value =
        recipe === Recipe.global
          ? this.textWithSigil(hole)
          : scope.scanner.source.text.slice(start, this.offsetOf(variation.end, lineStart));
    }
    if (value === model.value) return model;
    const { kind, offset, irName, targetFlags, comment } = model;
    return valueOperand(kind, value as never, offset, irName, targetFlags, comment) as Operand;
  }

  private recipeForRegister(operand: RegisterOperand, hole: number, holes: number): Recipe | undefined {
    const { reg } = operand;
    if (holes > 1 || operand.explicitTie >= 0) return undefined;
    if (reg.isVirtual) {
      const isNumbered = holes === 1 && reg.name === this.shapes.values[hole];
      return isNumbered && !reg.type && !reg.bank ? Recipe.virtualRegister : undefined;
    }
    if (holes === 0) return Recipe.physicalRegister;
    return this.textWithSigil(hole) === `${reg}` ? Recipe.renamableRegister : undefined;
  }

  private recipeForValue(operand: AnyValueOperand, start: number, hole: number, holes: number): Recipe {
    const { kind, value, targetFlags, comment, irName } = operand;
    const { bytes, text } = this.scope.scanner.source;
    const number = this.shapes.values[hole];
    if (kind === 'metadata' || kind === 'debug-instr-ref')
      return number >= 0 && !comment && text.startsWith(value, start) ? Recipe.text : Recipe.parse;
    if (holes !== 1) return Recipe.parse;
    if (kind === 'global') return value === this.textWithSigil(hole) ? Recipe.global : Recipe.parse;
    if (typeof value !== 'number' || Math.abs(value) !== number)
      return kind === 'block' && value.number === number && !targetFlags && !comment && !irName
        ? Recipe.block
        : Recipe.parse;
    if (irName && (comment || bytes[start] !== Char.percent)) return Recipe.parse;
    return bytes[this.shapes.starts[hole] - 1] === Char.minus ? Recipe.negativeNumber : Recipe.number;
  }

  private textWithSigil(hole: number): string {
    return this.scope.scanner.source.text.slice(this.shapes.starts[hole] - 1, this.shapes.ends[hole]);
  }

  private placeOf(offset: number, lineStart: number): Place {
    const { holeCount, ends } = this.shapes;
    let hole = 0;
    while (hole < holeCount && ends[hole] <= offset) hole++;
    return { hole, distance: offset - (hole === 0 ? lineStart : ends[hole - 1]) };
  }

  private offsetOf({ hole, distance }: Place, lineStart: number): number {
    return distance + (hole === 0 ? lineStart : this.shapes.ends[hole - 1]);
  }
}
