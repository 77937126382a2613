// Runs one function along a path, with memory. A value that the model does not know is a variable.

import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import { Trait } from '../../machine/target/opcode';
import { getOrCreate } from '../../support/collections';
import type { Effect } from '../machine';
import type { Memory } from '../memory';
import { isOrdered } from '../roles';
import type { Segment } from '../segment';
import { type Access, Kind, type Term, UNDEFINED } from '../term';
import type { Budget } from '../verdict';
import { type Expression, undefinedBits, variable } from './expression';
import type { Inputs } from './inputs';
import { ACCESS_LABEL, Computation, SYMBOL } from './machine';
import { Evaluator, fit, instantiate, termWidth, Visit } from './values';

/** Thrown when a run breaks a promise that the function makes, and so shows nothing. */
export const VOID = Symbol('the run is void');

export interface Stored {
  readonly byte: Expression;
  readonly effect: Effect;
  readonly visit: Visit;
  readonly time: number;
}

export class Run extends Evaluator {
  visit: Visit | undefined = undefined;
  /** The effect that it has stopped at. */
  event: Effect | undefined = undefined;
  /** By the keys of their addresses. */
  readonly stored = new Map<string, Stored>();
  /** The addresses that have been stored to since this was last cleared. */
  readonly changed = new Map<string, Expression>();
  /** When each instruction last stored what the model cannot follow. */
  private readonly blurs = new Map<Instr, number>();
  private time = 0;
  private eventCount = 0;
  private undefinedCount = 0;
  /** For each effect that has run in a visit, how many events came before it. */
  private readonly events = new Map<Visit, number[]>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly memory: Memory,
    private readonly inputs: Inputs,
    /** Only the first function's promises bind the inputs. */
    private readonly isFirst: boolean,
    budget: Budget,
  ) {
    super(fn.target, budget);
  }

  /** Goes through a segment, and stops at each effect that code outside the function can see. */
  *through(segment: Segment): Generator<Effect> {
    const visit = new Visit(segment, this.visit);
    const events: number[] = [];
    this.events.set(visit, events);
    this.visit = visit;
    let loadCount = 0;
    const loadUpTo = (position: number) => {
      const { loads } = segment;
      while (loadCount < loads.length && (loads[loadCount].access as Access).position <= position) {
        const load = loads[loadCount++];
        if (ACCESS_LABEL.test(load.label)) this.valueOf(visit, load);
      }
    };
    for (const effect of segment.effects) {
      this.budget.spend(1);
      loadUpTo(effect.position);
      const { instr } = effect;
      events.push(this.eventCount);
      if (instr.has(Trait.call | Trait.return | Trait.inlineAsm) || isOrdered(instr)) {
        this.event = effect;
        yield effect;
        this.eventCount++;
      }
      // A callee that writes no memory is as possible as any other.
      if (instr.mayStore && !instr.isCall && !effect.label.startsWith('load ')) this.store(visit, effect);
    }
    loadUpTo(Infinity);
  }

  /** What memory holds at the address, as seen by an access that the instruction makes. */
  byteAt(address: Expression, instr: Instr): Expression | undefined {
    const stored = this.stored.get(address.key);
    for (const [blur, time] of this.blurs) {
      this.budget.spend(1);
      if (time > (stored?.time ?? 0) && !this.areApart(instr, blur)) return undefined;
    }
    return stored?.byte ?? this.inputs.byteAt(address);
  }

  private store(visit: Visit, effect: Effect): void {
    const { instr, args, label } = effect;
    const bytes = effect.bytes as number;
    const address = ACCESS_LABEL.test(label) && this.address(this.valueOf(visit, args[0]));
    this.time++;
    if (!address) {
      this.blurs.set(instr, this.time);
      return;
    }
    const value = this.valueOf(visit, args[1]);
    const whole = fit(value, 8 * bytes, (width) => this.anything(width, false));
    for (let at = 0; at < bytes; at++) {
      const place = address.plus(at);
      this.checkAliasing(place, instr);
      this.stored.set(place.key, { byte: whole.slice(8 * at, 8), effect, visit, time: this.time });
      this.changed.set(place.key, place);
    }
  }

  private load(term: Term, pointer: Expression): Expression | undefined {
    const { instr, bytes } = term.access as Access;
    const isTable = instr.memoryOperands.some(({ addressKind }) =>
      /^(constant-pool|jump-table)$/.test(addressKind),
    );
    const address = !isTable && this.address(pointer);
    if (!address) return undefined;
    this.inputs.prepare(address, bytes as number);
    let value: Expression | undefined;
    for (let at = 0; at < (bytes as number); at++) {
      this.checkAliasing(address.plus(at), instr);
      const byte = this.byteAt(address.plus(at), instr);
      if (!byte) return undefined;
      value = value ? byte.concat(value) : byte;
    }
    return value;
  }

  private address(value: Expression): Expression | undefined {
    const isKnown = value.width === 64 && (this.inputs.isSymbolic || value.value !== undefined);
    return isKnown ? value : undefined;
  }

  /** Pointers that were chosen freely may meet where the memory operands say that they cannot. */
  private checkAliasing(address: Expression, instr: Instr): void {
    const writer = this.stored.get(address.key)?.effect.instr;
    if (writer && writer !== instr && !this.inputs.isLocal(address) && this.areApart(instr, writer))
      throw VOID;
  }

  private areApart(instr: Instr, writer: Instr): boolean {
    const reach = (each: Instr) => ({ instr: each, args: [UNDEFINED], bytes: 1 });
    return this.memory.canPass(reach(instr), reach(writer));
  }

  protected anything(width: number, isPromised: boolean): Expression {
    // Where the hardware may do anything, the second function gets whatever it does.
    if (isPromised && !this.isFirst) return this.inputs.unspecified(width);
    return undefinedBits(`${this.isFirst} ${this.undefinedCount++}`, width);
  }

  protected override computed(term: Term, args: readonly Expression[]): Expression {
    const { operation } = term;
    if (this.isFirst && operation instanceof Computation && operation.poison) {
      const isPoison = instantiate(operation.poison, operation, args, (width) => this.anything(width, false));
      if (isPoison.value) throw VOID;
      this.inputs.assume(isPoison.not());
    }
    return super.computed(term, args);
  }

  protected unknown(visit: Visit, term: Term, args: readonly Expression[]): Expression {
    const { reg, kind, label, output, instr } = term;
    if (reg) return reg.isVirtual ? this.anything(64, false) : this.inputs.onEntry(reg);
    if (term.operation === SYMBOL) return this.inputs.addressOf(label);
    if (kind === Kind.outcome) return this.outcome(visit, term);
    const loaded = kind === Kind.load && ACCESS_LABEL.test(label) && this.load(term, args[0]);
    // Two values of one name decide a branch the same way in both functions.
    const keys = args.map((arg) => (arg.operator === 'undefined' ? '' : arg.key));
    const name = `${label} ${output} ${term.operation?.commutes ? keys.sort() : keys} ${instr?.mayLoad && this.eventCount}`;
    return loaded || variable(`unknown ${name}`, Math.min(64, termWidth(term, this.target) ?? 64));
  }

  private outcome(visit: Visit, term: Term): Expression {
    const { instr, args, sources, label } = visit.segment.effects[term.amount];
    const event = getOrCreate(this.events, visit, () => [])[term.amount];
    const stackPointer = this.target.frames.stackPointer(this.target);
    const isBalanced = instr.isCall || this.target.tables.mode.callFrameOpcodes.includes(instr.opcode.name);
    if (stackPointer && term.output === stackPointer.name && isBalanced) {
      const at = this.fn.frame.isLaidOut ? (sources?.indexOf(stackPointer) ?? -1) : -1;
      if (at >= 0) return this.valueOf(visit, args[at]);
      if (!this.fn.frame.isLaidOut) return this.inputs.onEntry(stackPointer);
    }
    if (ACCESS_LABEL.test(term.label))
      return this.inputs.volatile(instr, event, termWidth(term, this.target) as number);
    const result = instr.isCall && instr.defs.find(({ reg }) => !reg.isVirtual && reg.name === term.output);
    if (result) return this.inputs.returned(instr, event, result.reg);
    const keys = instr.isCall ? '' : args.map((arg) => this.valueOf(visit, arg).key);
    return variable(`unknown ${label} ${event} ${term.output} ${keys}`, 64);
  }
}
