// Runs a command, and takes the calls of every clang, llc and lld under it. bridge/loader/loader.cpp makes them.

import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { bridgeFor, FIRST_WITH_PLUGINS } from '../llvm/bridge';
import { acceptPipes, type Pipes } from '../llvm/channel';
import { findLlvm, Llvm } from '../llvm/installation';
import { getOrCreate } from '../support/collections';
import { formatError, UsageError } from '../support/errors';
import { tuneOptimizer } from '../support/optimizer';
import { makeTemporaryFolder } from '../support/temporary-folder';
import { type CommandOptions, type Exit, runCommand } from './command';
import { environmentFor, withLoader } from './environment';
import { type Invocation, readInvocation } from './invocation';
import { prepareLoader } from './loader';

/** What is done for one process of the build. */
export interface Attendant {
  /** Called for each module that it compiles. If it rejects, the process is ended. */
  serve(pipes: Pipes): Promise<void>;
  /** Called once it has written its output, or died. A clang or llc waits for this, and fails if it throws. */
  finish?(): void | Promise<void>;
}

export interface InterceptOptions extends CommandOptions {
  /** The LLVM whose compiler builds the loader. */
  readonly llc?: string;
  /** Files to add to the depfiles that clang writes. */
  readonly dependencies?: readonly string[];
  /** The process waits for this, and fails if it throws. It is not called for one that makes no code. */
  attend(invocation: Invocation, llvm: Llvm): Attendant | Promise<Attendant>;
  /** Called for every process. `error` is why it was made to fail before it began. */
  notice?(invocation: Invocation, error?: unknown): void;
}

/** A socket's whole path must fit in 104 bytes on macOS, and in 108 on Linux. */
const LONGEST_TEMPORARY_FOLDER = 70;
/** A small compile is over before this, and a longer one has loaded what it needs. */
const WARM_UP_MILLISECONDS = 300;

export async function intercept(command: readonly string[], options: InterceptOptions): Promise<Exit> {
  const { env = process.env, dependencies = [] } = options;
  const loader = await prepareLoader(options.llc, dependencies, env.PATH);
  const usual = path.resolve(tmpdir());
  const fits = Buffer.byteLength(usual) <= LONGEST_TEMPORARY_FOLDER && !usual.includes(' ');
  // No other user can enter the folder, and so none can connect.
  const folder = makeTemporaryFolder(fits ? usual : '/tmp');
  const switchboard = new Switchboard(folder.path, options);
  try {
    const socket = await switchboard.open();
    const interception = { loader, socket, folder: folder.path };
    return await runCommand(withLoader(command, loader.library), {
      ...options,
      env: environmentFor(env, interception),
    });
  } finally {
    await switchboard.close();
    folder.remove();
  }
}

class Switchboard {
  private readonly bridges = new Map<string, Promise<{ llvm: Llvm; file: string }>>();
  private readonly calls = new Map<Socket, Promise<unknown>>();
  private readonly server = createServer({ allowHalfOpen: true }, (socket) => {
    const call = this.answer(socket.on('error', () => {}));
    this.calls.set(
      socket,
      call.finally(() => this.calls.delete(socket)),
    );
  });
  private callCount = 0;

  constructor(
    private readonly folder: string,
    private readonly options: InterceptOptions,
  ) {}

  open(): Promise<string> {
    return this.listen(this.server, 'exec');
  }

  /** A compile that has outlived the command fails. */
  async close(): Promise<void> {
    this.server.close();
    for (const socket of this.calls.keys()) if (!socket.readableEnded) socket.destroy();
    await Promise.all(this.calls.values());
  }

  private async listen(server: Server, name: string): Promise<string> {
    const address = path.join(this.folder, name);
    await once(server.listen(address), 'listening');
    return address;
  }

  private async answer(socket: Socket): Promise<void> {
    const ended = new Promise((resolve) => socket.on('end', resolve).on('close', resolve));
    const fields = await Promise.race([readFields(socket), ended.then(() => undefined)]);
    if (!fields) return void socket.destroy();
    const invocation = readInvocation(fields);
    let attendant: Attendant | undefined;
    let bridge = '';
    try {
      if (invocation.product !== 'probe' && invocation.product !== 'nothing') {
        const { llvm, file } = await getOrCreate(this.bridges, invocation.program, () =>
          bridgeOf(invocation),
        );
        attendant = await this.options.attend(invocation, llvm);
        bridge = file;
      }
      this.options.notice?.(invocation);
      if (attendant) await this.connect(socket, bridge, attendant, ended);
      socket.end(attendant ? '\0' : '\0\0\0');
    } catch (error) {
      if (!attendant) this.options.notice?.(invocation, error);
      socket.end(`${describeForBuild(error)}\0`);
    }
  }

  /** Each process has a socket of its own, which tells whose modules come through it. */
  private async connect(socket: Socket, bridge: string, attendant: Attendant, ended: Promise<unknown>) {
    if (this.callCount === 0) setTimeout(tuneOptimizer, WARM_UP_MILLISECONDS).unref();
    const lifelines: Socket[] = [];
    const served: Promise<void>[] = [];
    const server = createServer((lifeline) => {
      lifelines.push(lifeline.on('error', () => {}));
      acceptPipes(lifeline, (pipes) =>
        served.push(
          attendant.serve(pipes).catch((error) => {
            console.error(describeForBuild(error));
            lifeline.destroy();
          }),
        ),
      );
    });
    socket.write(`\0${bridge}\0${await this.listen(server, String(this.callCount++))}\0`);
    await ended;
    server.close();
    if (!socket.readableEnded) for (const lifeline of lifelines) lifeline.destroy();
    await Promise.all(served);
    await attendant.finish?.();
  }
}

/** What a failing compiler prints, among the build's own output. */
export function describeForBuild(error: unknown): string {
  return formatError(error).replace(/^error: /, 'mirpipe: error: ');
}

async function bridgeOf({ program, version }: Invocation): Promise<{ llvm: Llvm; file: string }> {
  const folder = path.dirname(program);
  const llvm = version === '' ? await findLlvm({ llc: folder }) : new Llvm(program, version);
  if (llvm.major < FIRST_WITH_PLUGINS)
    throw new UsageError(
      `'${program}' is of LLVM ${llvm.version}, whose code generator takes no plugin; ` +
        `build with LLVM ${FIRST_WITH_PLUGINS} or later, or give its IR to 'mirpipe compile'`,
    );
  // By its llc, so that clang, llc and lld share one bridge.
  const own = new Llvm(llvm.tool('llc'), llvm.version);
  return { llvm: own, file: (await bridgeFor(own)).file };
}

/** Their size in all, and then the fields, each with a zero after it. */
function readFields(socket: Socket): Promise<string[]> {
  return new Promise((resolve) => {
    let bytes = Buffer.alloc(0);
    socket.on('data', (chunk: Buffer) => {
      bytes = Buffer.concat([bytes, chunk]);
      const start = bytes.indexOf(0) + 1;
      if (start > 0 && bytes.length - start === Number(bytes.toString('latin1', 0, start - 1)))
        resolve(bytes.toString('utf8', start, bytes.length - 1).split('\0'));
    });
  });
}
