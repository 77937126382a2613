// A spinner on the terminal's last row, with everything else scrolling above it. A build can then keep the
// terminal, with its colours and its own progress, and neither writes over the other.

import { Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { Listr, ListrLogger, ProcessOutput } from 'listr2';
import { runAfterExit } from '../support/cleanup';

const [SAVE, RESTORE] = ['\x1b7', '\x1b8'];
/** Lets the whole screen scroll again, and erases the last row. */
const RELEASE = `${SAVE}\x1b[r\x1b[999;1H\x1b[2K${RESTORE}`;

export interface StatusLine {
  show(title: string): void;
  close(): Promise<void>;
}

export function openStatusLine(): StatusLine {
  const { stderr } = process;
  let reserved = 0;
  let isOpen = true;
  const draw = (text: string) => {
    const { rows, columns } = stderr;
    if (!isOpen || text === '' || !(rows > 2)) return;
    // Down a row and up again, which scrolls if the cursor was in the last.
    const reserve = rows === reserved ? '' : `\x1bD\x1b[A${SAVE}\x1b[1;${rows - 1}r${RESTORE}`;
    reserved = rows;
    stderr.write(`${reserve}${SAVE}\x1b[${rows};1H\x1b[2K${text.slice(0, columns - 1)}${RESTORE}`);
  };
  const frames = new Writable({
    write(frame, _, done) {
      draw(
        stripVTControlCharacters(String(frame))
          .replace(/\p{Cc}/gu, '')
          .trim(),
      );
      done();
    },
  }) as NodeJS.WriteStream;
  frames.columns = 1000;
  const cancelRelease = runAfterExit('printf', RELEASE);
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const list = new Listr([{ title: 'mirpipe', task: () => finished }], {
    rendererOptions: { logger: new ListrLogger({ processOutput: new ProcessOutput(frames, frames) }) },
    registerSignalListeners: false,
    forceTTY: true,
  });
  const running = list.run();
  return {
    show(text) {
      list.tasks[0].title = text;
    },
    async close() {
      isOpen = false;
      finish();
      await running;
      if (reserved > 0) stderr.write(RELEASE);
      cancelRelease();
    },
  };
}
