// Node calls a signal's handler only between tasks, so with one a plugin in a loop could not be stopped.
// mirpipe therefore lets signals kill it, and a shell that waits for its end clears up.

import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { quoteForShell } from './shell';

const commands = new Set<readonly string[]>();
let shell: Socket | undefined;

/** Runs a command once this process has ended, in whatever way. It prints to standard error. Returns what cancels it. */
export function runAfterExit(...command: string[]): () => void {
  commands.add(command);
  sendCommands();
  return () => {
    if (commands.delete(command)) sendCommands();
  };
}

function sendCommands(): void {
  shell ??= startShell();
  // Last first, so that a tool has ended before its folder goes.
  const script = [...commands]
    .reverse()
    .map((command) => `command -p ${command.map(quoteForShell).join(' ')}`);
  shell.write(`trap ${quoteForShell(script.join('\n'))} EXIT\n`);
}

function startShell(): Socket {
  // In a group of its own, which a signal for the whole build does not reach.
  const child = spawn('/bin/sh', [], { detached: true, stdio: ['pipe', 2, 'ignore'] });
  child.on('error', () => {}).unref();
  return (child.stdin as Socket).on('error', () => {}).unref();
}
