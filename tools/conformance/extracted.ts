// Makes target plugins with `mirpipe target extract`, and runs programs that have been through them.

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Build } from './build';
import { choose, fail, list } from './command-line';
import { tryCompile } from './compile';
import { type CorpusFlags, corpusCommand, programsOf } from './corpus';
import { chosenPasses } from './passes';
import { crossLinux, type Platform, X86_64 } from './platforms';
import { MIRPIPE, sh, withTemporaryFolder } from './shell';
import { tryPass } from './trial';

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
    const llvmConfig = `llvm-config-${platform.llvm ?? 22}`;
    await sh([
      process.execPath,
      MIRPIPE,
      'target',
      'extract',
      triple,
      '--llvm-config',
      llvmConfig,
      '-o',
      plugin,
    ]);
    const config = path.join(plugin, 'mirpipe.config.json');
    writeFileSync(config, JSON.stringify({ plugins: ['./index.ts'] }));

    const compiled = await tryCompile(platform, programs, {
      config,
      cflags: ['-O2'],
      jobs: 1,
      passes: flags.passes,
    });
    if (compiled.passed === 0) process.exitCode = 1;

    for (const test of chosenPasses(flags.passes)) {
      if ((test.point ?? test.pass) === skips) continue;
      const title = `${platform.name} ${test.point ?? test.pass}`;
      const adapted = { ...test, llcFlags: () => test.llcFlags?.(like) ?? [] };
      let [touched, differing, runs] = [0, 0, 0];
      for (const program of programs) {
        try {
          const result = await tryPass(new Build(program, platform), adapted, {
            config,
            run: true,
            thorough: false,
          });
          touched += result.agreement?.touched ?? 0;
          differing += result.agreement?.differing.length ?? 0;
          runs += Number(result.hasRun);
        } catch (error) {
          fail(`${title} on ${program.name}`, error);
        }
      }
      if (runs === 0) process.exitCode = 1;
      console.log(
        `${title}: ${touched - differing} of ${touched} touched functions as llc's; ${runs} programs ran right`,
      );
    }
  }
});
