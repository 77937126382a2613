// Makes target plugins with `mirpipe target extract`, and runs programs that have been through them.

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { choose, fail, list } from './command-line';
import { tryCompile } from './compile';
import { type CorpusFlags, corpusCommand, programsOf } from './corpus';
import { chosenPasses } from './passes';
import { crossLinux, type Platform, X86_64 } from './platforms';
import { MIRPIPE, sh, withTemporaryFolder } from './shell';
import { tryPassOnAll } from './trial';

const EXTRACTIONS: readonly { triple: string; platform: Platform; like?: Platform; skips?: string }[] = [
  // 32-bit, since llc cannot restart 64-bit code: MIR does not say that a function uses the TOC pointer.
  { triple: 'powerpc-linux-gnu', platform: crossLinux('powerpc', 'powerpc-linux-gnu', 'qemu-ppc') },
  {
    triple: 'x86_64-linux-gnu',
    platform: { ...X86_64, name: 'x86-64-llvm19', llvm: 19, linkFlags: ['-no-pie'] },
    like: X86_64,
    // LLVM 19 cannot restart here: it takes the allocated function for SSA.
    skips: 'machine-cp',
  },
];

const flags = corpusCommand('extracted', { programs: ['stb-image'] })
  .option('--passes <names>', 'those to try', list, ['machine-sink', 'machine-cp', 'postra-machine-sink'])
  .parse()
  .opts<CorpusFlags & { passes: string[] }>();

const programs = programsOf(flags);
const extractions = choose('platform', EXTRACTIONS, flags.platforms, ({ platform }) => platform.name);

withTemporaryFolder(async (folder) => {
  for (const { triple, platform, like = platform, skips } of extractions) {
    const plugin = path.join(folder, platform.name);
    await sh`${process.execPath} ${MIRPIPE} target extract ${triple} --llvm-config llvm-config-${platform.llvm ?? 22}
      -o ${plugin}`;
    const config = path.join(plugin, 'mirpipe.config.json');
    writeFileSync(config, JSON.stringify({ plugins: ['./index.ts'] }));
    const options = { config, cflags: ['-O2'], jobs: 1, passes: flags.passes, run: true };
    if ((await tryCompile(platform, programs, options)).passed === 0)
      fail(platform.name, 'nothing was compiled');
    for (const test of chosenPasses(flags.passes, like)) {
      if ((test.point ?? test.pass) === skips) continue;
      // Cautious rules, and another LLVM, need not decide as llc does.
      const adapted = { ...test, llcFlags: () => test.llcFlags?.(like) ?? [], agreement: () => 0 };
      if ((await tryPassOnAll(platform, programs, adapted, options)).runs === 0)
        fail(platform.name, 'nothing ran');
    }
  }
});
