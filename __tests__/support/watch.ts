import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from './cli';

const running = new Set<ReturnType<typeof spawn>>();
afterEach(() => {
  for (const child of running) child.kill('SIGKILL');
  running.clear();
});

/** Calls `check` until it stops throwing. The limit is only there to end a failing test. */
export async function eventually(check) {
  for (const deadline = Date.now() + 20_000; ; await sleep(15)) {
    try {
      return check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** `mirpipe watch` in a folder, once its first build is done. */
export async function startWatch(folder, args = []) {
  const child = spawn(process.execPath, [CLI, 'watch', ...args], { cwd: folder });
  running.add(child);
  let log = '';
  child.stderr.on('data', (data) => {
    log += data;
  });
  const watch = {
    /** What has been printed since the last match. */
    get unread() {
      return log;
    },
    /** Waits for a pattern, and returns all up to its end. */
    until: (pattern) =>
      eventually(() => {
        expect(log).toMatch(pattern);
        const match = new RegExp(pattern).exec(log);
        const seen = log.slice(0, match.index + match[0].length);
        log = log.slice(seen.length);
        return seen;
      }),
    async interrupt() {
      child.kill('SIGINT');
      return (await once(child, 'exit'))[0];
    },
  };
  await watch.until(/watching for changes.*\n/);
  return watch;
}
