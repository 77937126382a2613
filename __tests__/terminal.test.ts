import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { CLI, project } from './support/cli';
import { pluginSource, sinkable, sunk } from './support/sinkable';
import { eventually } from './support/watch';

const onTerminal = spawnSync('tmux', ['-V']).status === 0 ? test : test.skip;
const servers = [];
afterEach(() => {
  for (const tmux of servers.splice(0)) tmux('kill-server');
});

/** Runs mirpipe in a terminal of its own. `words` go through the shell. */
function open(folder, words) {
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', path.join(folder, 'tmux.socket'), ...args], {
      encoding: 'utf8',
    });
  const script = `trap : INT; "$0" "$1" ${words}; echo "status $?"; exec cat`;
  tmux('new-session', '-d', '-x', '120', '-y', '60', '-c', folder, 'sh', '-c', script, process.execPath, CLI);
  servers.push(tmux);
  const screen = () => tmux('capture-pane', '-p');
  return {
    screen,
    shows: (pattern) => eventually(() => expect(screen()).toMatch(pattern)),
    pressCtrlC: () => tmux('send-keys', 'C-c'),
    hasCursor: () => tmux('display', '-p', '#{cursor_flag}').trim() === '1',
  };
}

onTerminal('a run is one live line, then its errors and the summary', async () => {
  const { folder } = project({ 'a.mir': sinkable('f'), 'b.mir': 'nonsense' });
  const terminal = open(folder, 'run a.mir b.mir --out-dir out');
  await terminal.shows('status 1');
  expect(terminal.screen()).toMatch(/^✖ 1 of 2 files done\nb.mir:1:1: error: .*machine-sink/s);
  expect(terminal.hasCursor()).toBe(true);
});

onTerminal('the spinner erases nothing that a plugin prints', async () => {
  const { folder } = project({ 'a.mir': sinkable('f'), 'plugin.ts': pluginSource("console.log('asked')") });
  await open(folder, 'run a.mir -o - --plugin plugin.ts').shows(/✔ a.mir.*\nasked\n.*name: f.*status 0/s);
});

onTerminal('progress stays out of redirected output', async () => {
  const { folder, read } = project({ 'a.mir': sinkable('f') });
  await open(folder, 'run a.mir -o - > out.mir').shows(
    /^✔ a.mir -> -: 1 of 1 functions changed\n.*status 0/s,
  );
  expect(read('out.mir')).toMatch(/^---\n.*\.\.\.\n$/s);
  expect(sunk(read('out.mir'))).toEqual([true]);
});

onTerminal('Ctrl-C ends a run that is stuck, and gives the cursor back', async () => {
  const stuck = pluginSource("{ require('fs').writeFileSync('stuck', ''); for (;;); }");
  const { folder, read } = project({ 'a.mir': sinkable('f'), 'plugin.ts': stuck });
  const terminal = open(folder, 'run a.mir --plugin plugin.ts');
  await eventually(() => read('stuck'));
  terminal.pressCtrlC();
  await terminal.shows('status 130');
  expect(terminal.hasCursor()).toBe(true);
});

onTerminal('SIGTERM ends a run that is stuck, and gives the cursor back', async () => {
  const stuck = `export default { name: 'p', apply({ hooks }) {
    hooks.beforeFunction.tap('p', () => { require('fs').writeFileSync('stuck', String(process.pid)); for (;;); });
  } };`;
  const { folder, read } = project({ 'a.mir': sinkable('f'), 'plugin.ts': stuck });
  const terminal = open(folder, 'run a.mir --plugin plugin.ts');
  await eventually(() => expect(read('stuck')).not.toBe(''));
  process.kill(Number(read('stuck')), 'SIGTERM');
  await terminal.shows('status 143');
  await eventually(() => expect(terminal.hasCursor()).toBe(true));
});

onTerminal('watch shows a task for each rebuild, and Ctrl-C ends it', async () => {
  const { folder, write } = project({ 'a.mir': sinkable('f') + sinkable('g') });
  const terminal = open(folder, 'watch a.mir -o out.mir');
  await terminal.shows(/✔ \[[\d:]+\] redid 2 of 2 .*watching/s);
  write('a.mir', sinkable('f') + sinkable('g', 9));
  await terminal.shows(/✔ \[[\d:]+\] redid 1 of 2 .*\+.*IMUL64rri32 %0, 9/s);
  terminal.pressCtrlC();
  await terminal.shows('status 0');
  expect(terminal.hasCursor()).toBe(true);
});
