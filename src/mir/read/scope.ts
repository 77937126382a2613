import type { Block } from '../../machine/block';
import type { VirtualRegister } from '../../machine/register';
import type { RegisterClass } from '../../machine/target/registers';
import { isStandIn } from '../../machine/target/stand-in';
import { getOrCreate } from '../../support/collections';
import type { TextFunction } from '../origin';
import type { Scanner } from './scanner';
import { Vocabulary } from './vocabulary';

/** Finds any name of a stack object that is not one word, and a few that are. */
const AWKWARD_NAME = /\bname: +(?!(?:''|[\w.-]+)[,\r\n])/;

const NOUNS = { operandFlags: 'target flag', memoryFlags: 'memory flag', targetIndices: 'target index' };

/** The blocks and virtual registers that a body names. Either may be used before it is defined. */
export class Scope {
  readonly vocabulary: Vocabulary;
  /** Whether a CFI directive has an offset that needs more than 32 bits. */
  hasWideOffsets = false;
  /** Numbers below this index an array. Hand-written files may use any, so larger ones go in a map. */
  private readonly denseLimit: number;
  private readonly blocks: Block[] = [];
  private readonly numberedBlocks: (Block | undefined)[] = [];
  private readonly numberedRegisters: (VirtualRegister | undefined)[] = [];
  private readonly otherRegisters = new Map<number | string, VirtualRegister>();
  /** By id, for errors: where each block and register was first named. */
  private readonly blockMentions: number[] = [];
  private readonly registerMentions: number[] = [];
  private hasAwkwardNames: boolean | undefined = undefined;

  constructor(
    readonly fn: TextFunction,
    readonly scanner: Scanner,
  ) {
    this.vocabulary = Vocabulary.of(fn.target.tables);
    this.denseLimit = fn.origin.document.end - fn.origin.document.start;
  }

  requireName(list: keyof typeof NOUNS, name: string, offset: number): void {
    const { target } = this.fn;
    const names = target.tables.data[list];
    if (!names.includes(name) && !isStandIn(target))
      this.scanner.fail(`unknown ${NOUNS[list]} '${name}'`, offset);
  }

  /** The bytes of a stack object's name, a character for each, if llc cannot read it after `%stack.ID.`. */
  awkwardObjectName(id: number): string | undefined {
    const { header } = this.fn.origin;
    // Searching first spares most functions the parsing of their list.
    this.hasAwkwardNames ??= AWKWARD_NAME.test(header.text('stack'));
    const name = this.hasAwkwardNames ? String(header.entry('stack', id)?.name ?? '') : '';
    return /[^\w.$-]/.test(name) ? Buffer.from(name).toString('latin1') : undefined;
  }

  block(number: number, offset: number): Block {
    let block = this.numberedBlocks[number];
    if (block === undefined) {
      // An array with far more holes than blocks becomes a hash table by itself.
      block = this.fn.declareBlock(number);
      this.numberedBlocks[number] = block;
      this.blocks.push(block);
      this.blockMentions.push(offset);
    }
    return block;
  }

  register(name: number | string, offset: number): VirtualRegister {
    if (typeof name === 'string' || name >= this.denseLimit) {
      return getOrCreate(this.otherRegisters, name, this.declare.bind(this, offset));
    }
    const registers = this.numberedRegisters;
    while (registers.length <= name) registers.push(undefined);
    registers[name] ??= this.declare(offset, name);
    return registers[name];
  }

  /** Gives `reg` a class or a bank. Returns false if it already has another. */
  classify(reg: VirtualRegister, given: RegisterClass | string): boolean {
    const known = reg.regClass ?? reg.bank;
    if (known !== undefined) return known === given;
    if (typeof given === 'string') reg.bank = given;
    else reg.regClass = given;
    return true;
  }

  /** Checks that everything named is defined. */
  close(): void {
    for (const block of this.blocks) {
      if (block.sourceStart < 0)
        this.scanner.fail(`use of undefined block ${block}`, this.blockMentions[block.id]);
    }
    // llc repeats each class on the definition, so its long `registers` list is seldom needed.
    const unclassified = this.fn.virtualRegisters.filter((reg) => !reg.regClass && !reg.bank);
    if (unclassified.length > 0) this.classifyFromHeader(unclassified);
  }

  private declare(offset: number, name: number | string): VirtualRegister {
    this.registerMentions.push(offset);
    return this.fn.declareRegister(name);
  }

  private classifyFromHeader(registers: VirtualRegister[]): void {
    const { header } = this.fn.origin;
    const declared = new Map(
      header.records('registers').map((entry) => [Number(entry.id), String(entry.class)]),
    );
    for (const reg of registers) {
      const name = declared.get(reg.name as number) ?? (reg.type && '_');
      if (!name) this.scanner.fail(`virtual register ${reg} has no class`, this.registerMentions[reg.id]);
      this.classify(
        reg,
        this.vocabulary.findClassOrBank(name) ??
          header.fail('registers', `unknown register class '${name}' for ${reg}`),
      );
    }
  }
}
