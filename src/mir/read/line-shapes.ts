import type { Source } from '../../support/source';
import { Char, IDENTIFIER, isDigit, REGISTER_NAME } from './characters';

const MAX_LENGTH = 2048;
const MAX_SHAPES = 30_000;
/** The rest of a longer number stays part of the shape, so that every value here is a small integer. */
const MAX_DIGITS = 9;
/** Other physical registers stay in the shape: they vary little, and may change how a line is read. */
const HOLES = /(?<=@|%ir\.| bb\.\d{1,9}\.)([\w.$-]+)|(?<=ble \$)([\w$-]+)|(?<![\w$])(?!0x)\d{1,9}/g;

/** What a step is, unless it compares text: then it is how many bits of the next four bytes to ignore. */
enum Step {
  number = -1,
  name = -2,
  register = -3,
  end = -4,
}

/** A step is followed by its text, or its shape's number; and by where its table of alternatives is, or 0. */
const STEP_SIZE = 3;
const TABLE_SIZE = 32;
/** Which alternative to try for a character. Digits share one, as they may start a hole. */
const SLOTS = Uint8Array.from({ length: 256 }, (_, code) => (isDigit(code) ? 0 : code % TABLE_SIZE));

/**
 * Recognizes lines by their shape: the text, with holes where its numbers, names and renamable
 * registers were.
 *
 *     %7:gr64 = MOV64rm %5, 1, $noreg, 16, $noreg :: (load (s64) from %ir.p)
 *     %_:gr64 = MOV64rm %_, _, $noreg, _, $noreg :: (load (s64) from %ir._)
 *
 * A shape is a row of steps, each of which takes a hole or up to four characters. Where a line fails
 * a step, the character that differs leads to another row, which holds the rest of another shape.
 * All of it is in one array, to stay in the processor's cache.
 */
export class LineShapes<Meaning> {
  /** What the lines of each shape say, by its number. */
  readonly meanings: (Meaning | undefined)[] = [undefined];
  // These describe the line that was found last.
  holeCount = 0;
  /** The number in each hole; -1 for a name or a long number. */
  readonly values = new Int32Array(MAX_LENGTH);
  readonly starts = new Int32Array(MAX_LENGTH);
  readonly ends = new Int32Array(MAX_LENGTH);
  /** Where the next line starts; or, for an unknown line, the text that no row has. */
  stop = 0;
  /** The step that an unknown line failed last, and the alternative that it lacks. */
  private failedStep = 0;
  private failedSlot = 0;
  /** The first row is a number, which no line of a body starts with. */
  private program = new Int32Array(1 << 16).fill(Step.number, 0, 1);
  private size = STEP_SIZE;

  /** The number of the shape of the line at `start`, or 0 if it has not been added. */
  find({ bytes, view }: Source, start: number): number {
    const { program, values, starts, ends } = this;
    const lastWord = bytes.length - 4;
    let at = start;
    let holes = 0;
    let step = 0;
    let slot = -1;
    while (at <= lastWord) {
      const kind = program[step];
      if (kind >= 0) {
        const text = view.getInt32(at, true) << kind;
        const difference = text ^ program[step + 1];
        if (difference === 0) {
          at += 4 - (kind >> 3);
          step += STEP_SIZE;
          continue;
        }
        slot = SLOTS[(text >>> ((31 - Math.clz32(difference & -difference)) & 24)) & 255];
      } else if (kind === Step.end) {
        this.holeCount = holes;
        this.stop = at;
        return program[step + 1];
      } else {
        const first = at;
        let value = -1;
        if (kind === Step.number) {
          let digit = bytes[at] - Char.zero;
          for (value = 0; digit >= 0 && digit <= 9 && at - first < MAX_DIGITS && at < lastWord; ) {
            value = value * 10 + digit;
            digit = bytes[++at] - Char.zero;
          }
          if (digit >= 0 && digit <= 9) value = -1;
        } else {
          const characters = kind === Step.name ? IDENTIFIER : REGISTER_NAME;
          while (at < lastWord && characters[bytes[at]] === 1) at++;
        }
        if (at > first) {
          values[holes] = value;
          starts[holes] = first;
          ends[holes++] = at;
          step += STEP_SIZE;
          continue;
        }
        slot = 0;
      }
      const table = program[step + 2];
      if (table === 0 || program[table + slot] === 0) break;
      step = program[table + slot];
    }
    this.stop = at;
    this.failedStep = step;
    this.failedSlot = slot;
    return 0;
  }

  /** Like `find`, but adds the shape if it is new and there is room. */
  add(source: Source, start: number): number {
    const known = this.find(source, start);
    const end = source.endOfLine(start);
    const isOutOfReach = end - start > MAX_LENGTH || end + 4 > source.bytes.length;
    if (known > 0 || isOutOfReach || this.meanings.length > MAX_SHAPES) return known;
    this.reserve(TABLE_SIZE + STEP_SIZE * (end - start + 1));
    const { program, failedStep } = this;
    if (program[failedStep + 2] === 0) {
      program[failedStep + 2] = this.size;
      this.size += TABLE_SIZE;
    }
    program[program[failedStep + 2] + this.failedSlot] = this.size;

    const line = source.text.slice(start, end);
    let at = this.stop;
    HOLES.lastIndex = at - start;
    for (let hole = HOLES.exec(line); hole; hole = HOLES.exec(line)) {
      this.addText(source, at, start + hole.index);
      this.addStep(hole[1] ? Step.name : hole[2] ? Step.register : Step.number, 0);
      at = start + HOLES.lastIndex;
    }
    this.addText(source, at, end);
    this.addStep(Step.end, this.meanings.push(undefined) - 1);
    return this.find(source, start);
  }

  private addText({ view }: Source, start: number, end: number): void {
    for (let at = start; at < end; at += 4) {
      const ignored = 8 * Math.max(0, at + 4 - end);
      this.addStep(ignored, view.getInt32(at, true) << ignored);
    }
  }

  private addStep(kind: number, value: number): void {
    this.program[this.size] = kind;
    this.program[this.size + 1] = value;
    this.size += STEP_SIZE;
  }

  private reserve(room: number): void {
    if (this.size + room <= this.program.length) return;
    const larger = new Int32Array(2 * this.program.length);
    larger.set(this.program);
    this.program = larger;
  }
}
