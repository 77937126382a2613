// The conversation with the bridge about one module. bridge/connection.cpp is the other side.

import { EmbeddedFunction } from '../ir/function';
import { IrModule, type IrQuestion } from '../ir/module';
import type { Tables } from '../machine/target/tables';
import type { Target } from '../machine/target/target';
import { getOrCreate, NONE } from '../support/collections';
import { Channel, ChannelClosed, type Pipes } from './channel';
import type { LiveFunction, Visit } from './live-origin';
import { type MessageReader, MessageWriter } from './message';
import { Numbering } from './numbering';
import { LlvmPipeline } from './pipeline';
import { Command, Event } from './protocol';
import { answerQuestion, type Decider } from './questions';
import { readLiveFunction } from './read-function';
import { writeEdits } from './write-edits';

/** Positions in LLVM's list of passes. */
export interface Route {
  /** A function is handed over just before these. */
  readonly stops: readonly number[];
  /** It goes without these passes. */
  readonly skips: readonly number[];
  /** Just before these it tells what has changed, if anything has, and again after an edit. Each is a stop of the plan. */
  readonly watches?: readonly number[];
  /** What LLVM's allocator and scheduler ask about it, as bits of `DecisionBit`. */
  readonly decisions?: number;
}

/** Every stop and skip that a function may have. */
export interface Plan extends Route {
  /** The passes from there on are left out. */
  readonly end?: number;
  /** Optional passes that a route may skip too. They are turned off as `optnone` does it. */
  readonly switches?: readonly number[];
  /** Where to write the module as bitcode, before any pass. */
  readonly copyTo?: string;
  /** If there are any, the other functions are not compiled. */
  readonly only?: readonly string[];
}

/** Of a function's IR. */
export interface IrSize {
  readonly blocks: number;
  readonly instrs: number;
}

/** What is done with one function on its way. */
export interface FunctionHandler {
  readonly target: Target;
  /** It is read again after each visit. */
  readonly route: Route;
  /** Whatever it changes in the function goes back to LLVM. */
  visit(fn: LiveFunction, position: number): void;
  /** Must read all of `changes`. Returns whether LLVM's remarks are wanted from here on. */
  watch?(changes: MessageReader, position: number): boolean;
  readonly decide?: Decider;
}

/** What is done with one module. If a method throws, LLVM is told to fail. */
export interface ModuleHandler {
  /** For errors. */
  readonly path: string;
  plan(pipeline: LlvmPipeline): Promise<Plan>;
  /** With no handler, the function is left to LLVM. */
  start(fn: EmbeddedFunction, size: IrSize): FunctionHandler | undefined;
  /** Called once LLVM has written the module's code. `printIr` gives the start of a MIR file. */
  finish(module: IrModule, printIr: () => string): void | Promise<void>;
  /** What LLVM is to print as it fails. */
  describe?(error: unknown): string;
}

/** Serves a bridge until its module is done. Rejects with the handler's error, or with `ChannelClosed`. */
export function serve(pipes: Pipes, handler: ModuleHandler): Promise<void> {
  const channel = new Channel(pipes);
  const connection = new Connection(channel, handler);
  return new Promise<void>((resolve, reject) => {
    const fail = (error: unknown) => {
      reject(error);
      try {
        channel.send(new MessageWriter().put(Command.failure).putString(handler.describe?.(error) ?? ''));
      } catch {}
    };
    let pending: Promise<unknown> | undefined;
    channel.listen(
      () => {
        try {
          pending = connection.handle(channel.receive())?.then((isDone) => isDone && resolve(), fail);
        } catch (error) {
          fail(error);
        }
      },
      // The pipes stay open for as long as a handler may use them, since their numbers would be given out again.
      () => Promise.resolve(pending).then(() => reject(new ChannelClosed())),
    );
  }).finally(() => channel.close());
}

interface KnownFunction {
  readonly handler: FunctionHandler;
  ir: EmbeddedFunction;
  irVersion: number | undefined;
}

const LEFT_TO_LLVM: Route = { stops: [], skips: [] };
/** By the LLVM that they were checked against, so that a build of many files checks once. */
const numberings = new WeakMap<Tables, Map<string, Numbering>>();

class Connection {
  private readonly answers = new Map<string, string | undefined>();
  private readonly module = new IrModule((question) => this.answer(question));
  private readonly functions: (KnownFunction | undefined)[] = [];
  private pipeline: LlvmPipeline = undefined as never;

  constructor(
    private readonly channel: Channel,
    private readonly handler: ModuleHandler,
  ) {}

  /** The two events that may have to wait give a promise of whether the module is done. */
  handle(event: MessageReader): Promise<boolean> | undefined {
    const kind = event.word();
    if (kind === Event.pipeline) return this.plan(event);
    if (kind === Event.end) return this.finish();
    if (kind === Event.watch) this.channel.send(this.watch(event));
    else if (kind === Event.decision) this.decide(event);
    else this.channel.send(kind === Event.functions ? this.start(event) : this.visit(event));
    return undefined;
  }

  private async plan(event: MessageReader): Promise<boolean> {
    const isPass = (name: string) => this.channel.ask(Command.passQuestion, name).word() !== 0;
    this.pipeline = new LlvmPipeline(JSON.parse(event.string()), isPass);
    const plan = await this.handler.plan(this.pipeline);
    const { end = this.pipeline.passes.length, switches = [], copyTo = '', only = [] } = plan;
    const reply = replyWith(plan).put(end).putList(switches).putString(copyTo).put(only.length);
    for (const name of only) reply.putString(name);
    this.channel.send(reply);
    return false;
  }

  private start(event: MessageReader): MessageWriter {
    const reply = new MessageWriter().put(Command.reply);
    for (let count = event.word(); count > 0; count--) {
      const ir = new EmbeddedFunction(this.module, event.string(), event.string());
      const handler = this.handler.start(ir, { blocks: event.word(), instrs: event.word() });
      this.functions.push(handler && { handler, ir, irVersion: undefined });
      putRoute(reply, handler?.route ?? LEFT_TO_LLVM);
    }
    return reply;
  }

  private visit(event: MessageReader): MessageWriter {
    const id = event.word();
    const position = event.word();
    const newSignature = event.string();
    const irVersion = event.word();
    const known = this.functions[id] as KnownFunction;
    const { handler } = known;
    const { name, signature } = known.ir;
    if (newSignature || (known.irVersion ?? irVersion) !== irVersion)
      known.ir = new EmbeddedFunction(this.module, name, newSignature || signature);
    known.irVersion = irVersion;
    const code = event.fork();
    const visit: Visit = {
      name,
      path: this.handler.path,
      stage: this.pipeline.stageAt(position),
      channel: this.channel,
      numbering: this.numberingFor(handler.target),
      readAgain: () => readLiveFunction(code.fork(), visit, handler.target, known.ir),
    };
    const fn = visit.readAgain();
    handler.visit(fn, position);
    if (fn.isChanged && this.pipeline.isAllocating(position))
      throw fn.error(
        `no pass may edit a function before '${this.pipeline.passes[position]}', since its registers are half allocated`,
      );
    const reply = replyWith(handler.route).put(Number(fn.isChanged));
    if (fn.isChanged) writeEdits(fn, reply);
    if (!handler.watch && !handler.route.decisions && handler.route.stops.every((stop) => stop <= position))
      this.functions[id] = undefined;
    return reply;
  }

  private watch(event: MessageReader): MessageWriter {
    const { handler } = this.functions[event.word()] as KnownFunction;
    const wantsRemarks = handler.watch?.(event, event.word());
    return replyWith(handler.route).put(Number(wantsRemarks));
  }

  /** A pass asks many questions in a row, so the thread waits for the next. */
  private decide(first: MessageReader): void {
    const { channel } = this;
    const { target, decide } = (this.functions[first.word()] as KnownFunction).handler;
    const numbering = this.numberingFor(target);
    for (let event = first; ; event.word()) {
      channel.send(
        new MessageWriter().put(Command.reply, answerQuestion(event, numbering, decide as Decider)),
      );
      event = channel.receive();
      if (event.word() === Event.rest) break;
    }
    channel.send(new MessageWriter().put(Command.reply));
  }

  private async finish(): Promise<boolean> {
    await this.handler.finish(this.module, () => this.channel.ask(Command.mirQuestion, 1).string());
    this.channel.send(new MessageWriter().put(Command.reply));
    return true;
  }

  private numberingFor(target: Target): Numbering {
    const { version, identity } = this.pipeline.machine;
    const known = getOrCreate(numberings, target.tables, () => new Map<string, Numbering>());
    return getOrCreate(
      known,
      identity,
      () => new Numbering(target, version, this.channel.ask(Command.namesQuestion).string()),
    );
  }

  private answer({ kind, name }: IrQuestion): string | undefined {
    const ask = () => this.channel.ask(Command.irQuestion, kind, name).string() || undefined;
    if (kind === 'body') return ask();
    const key = `${kind} ${name}`;
    if (!this.answers.has(key)) this.answers.set(key, ask());
    return this.answers.get(key);
  }
}

function replyWith(route: Route): MessageWriter {
  return putRoute(new MessageWriter().put(Command.reply), route);
}

function putRoute(
  message: MessageWriter,
  { stops, skips, watches = NONE, decisions = 0 }: Route,
): MessageWriter {
  return message.putList(stops).putList(skips).putList(watches).put(decisions);
}
