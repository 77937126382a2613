// The pipes to one bridge. A pass may need an answer from LLVM at any moment, so messages are read and
// written synchronously. Between exchanges the thread is free, and the bridge rings when it has more.

import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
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
  const lines = createInterface({ input: socket }).on('error', () => {});
  lines.on('line', (folder) => {
    const open = (name: string, mode: string) => {
      // Opening one end of a pipe waits for the other, unless both are open already.
      const both = openSync(path.join(folder, name), 'r+');
      const end = openSync(path.join(folder, name), mode);
      closeSync(both);
      return end;
    };
    try {
      accept({ bell: open('bell', 'r'), input: open('from-llvm', 'r'), output: open('to-llvm', 'w') });
      socket.write('\n');
    } catch {
      socket.destroy();
    }
  });
}

/** A pipe holds no more than this. */
const start = Buffer.allocUnsafeSlow(1 << 16);

export class Channel {
  /** It gets data before each event, and closes when LLVM does. */
  readonly bell: Socket;
  private readonly shared: string[] = [];

  constructor(private readonly pipes: Pipes) {
    this.bell = new Socket({ fd: pipes.bell, readable: true, writable: false });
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
    this.bell.destroy();
    closeSync(this.pipes.input);
    closeSync(this.pipes.output);
  }

  private read(into: Buffer, offset: number): number {
    const count = readSync(this.pipes.input, into, offset, into.length - offset, null);
    if (count === 0) throw new ChannelClosed();
    return count;
  }
}
