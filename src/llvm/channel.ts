// The pipes to one bridge. A pass may need an answer from LLVM at any moment, so messages are read and
// written synchronously. Between exchanges the thread is free, and the bridge rings when it has more.

import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { MirpipeError } from '../support/errors';
import { HEADER_WORDS, MessageReader, MessageWriter } from './message';
import type { Command } from './protocol';

/** File descriptors, which any thread can use. */
export interface Pipes {
  readonly bell: number;
  readonly input: number;
  readonly output: number;
}

/** LLVM ended in the middle of an exchange. Its own exit status and messages say why. */
export class ChannelClosed extends MirpipeError {
  constructor() {
    super('LLVM ended unexpectedly');
  }
}

/** Calls `accept` for each pipeline that a bridge announces on its socket. Closing the socket ends that LLVM. */
export function acceptPipes(socket: Duplex, accept: (pipes: Pipes) => void): void {
  let folder = '';
  socket.setEncoding('utf8').on('error', () => {});
  // A bridge sends one line, and waits for the answer.
  socket.on('data', (text: string) => {
    folder += text;
    if (!folder.endsWith('\n')) return;
    const open = (name: string, mode: string) => {
      // Opening one end of a pipe waits for the other, unless both are open already.
      const pipe = `${folder.slice(0, -1)}/${name}`;
      const both = openSync(pipe, 'r+');
      const end = openSync(pipe, mode);
      closeSync(both);
      return end;
    };
    try {
      accept({ bell: open('bell', 'r'), input: open('from-llvm', 'r'), output: open('to-llvm', 'w') });
      socket.write('\n');
    } catch {
      socket.destroy();
    }
    folder = '';
  });
}

/** A pipe holds no more than this. */
const start = Buffer.allocUnsafeSlow(1 << 16);

export class Channel {
  private bell: Socket | undefined = undefined;
  private readonly shared: string[] = [];

  constructor(private readonly pipes: Pipes) {}

  /** `onRing` is called when an event is there to be received, and `onEnd` when LLVM has ended. */
  listen(onRing: () => void, onEnd: () => void): void {
    // With `onread`, the bytes do not pass through a stream.
    const onread = { buffer: Buffer.allocUnsafe(1), callback: onRing };
    const options = { fd: this.pipes.bell, writable: false, onread };
    this.bell = new Socket(options);
    this.bell.on('end', onEnd).on('error', onEnd).resume();
  }

  receive(): MessageReader {
    let size = 0;
    while (size < 4 * HEADER_WORDS) size += this.read(start, size);
    const bytes = Buffer.allocUnsafe(4 * (HEADER_WORDS + start.readUInt32LE(0)) + start.readUInt32LE(4));
    start.copy(bytes, 0, 0, size);
    while (size < bytes.length) size += this.read(bytes, size);
    return new MessageReader(bytes, this.shared);
  }

  send(message: MessageWriter): void {
    const bytes = message.finish();
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(this.pipes.output, bytes, done);
    } catch {
      throw new ChannelClosed();
    }
  }

  ask(question: Command, ...details: (string | number)[]): MessageReader {
    const message = new MessageWriter().put(question);
    for (const detail of details)
      typeof detail === 'string' ? message.putString(detail) : message.put(detail);
    this.send(message);
    return this.receive();
  }

  close(): void {
    this.bell?.destroy();
    closeSync(this.pipes.input);
    closeSync(this.pipes.output);
  }

  private read(into: Buffer, offset: number): number {
    const count = readSync(this.pipes.input, into, offset, into.length - offset, null);
    if (count === 0) throw new ChannelClosed();
    return count;
  }
}
