import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Program } from './corpus';
import type { Platform } from './platforms';
import { cached, sh, withTemporaryFolder } from './shell';

/** Some Csmith programs never end. */
const CSMITH_SECONDS = 3;
const RUN_SECONDS = 120;

/** One program built for one platform by LLVM's own tools. Every result is cached. */
export class Build {
  constructor(
    readonly program: Program,
    readonly platform: Platform,
    /** For clang, such as `-O2` and `-g`. */
    readonly flags: readonly string[] = ['-O2'],
  ) {}

  ir(): Promise<string> {
    const { program, platform, flags } = this;
    const common = [
      '-w',
      '-fno-pic',
      '-S',
      '-emit-llvm',
      ...flags,
      ...platform.compileFlags,
      ...program.flags,
    ];
    return this.file('program.ll', async (output) =>
      sh([this.driver, ...common, await program.source(), '-o', output]),
    );
  }

  llc(...flags: string[]): Promise<string> {
    return sh(['llc-22', '-O2', ...(this.platform.llcFlags ?? []), ...flags]);
  }

  /** `point` is a pass, as `-stop-before` names it. */
  mirBefore(point: string, llcFlags: readonly string[] = []): Promise<string> {
    return this.file(`before-${point}${llcFlags.join('')}.mir`, async (output) =>
      this.llc(...llcFlags, `-stop-before=${point}`, await this.ir(), '-o', output),
    );
  }

  /** What `llc -run-pass` makes of one of this build's MIR files. */
  llcResult(mir: string, pass: string): Promise<string> {
    return this.file(`${path.basename(mir, '.mir')}.${pass}.mir`, (output) =>
      this.llc(`-run-pass=${pass}`, mir, '-o', output),
    );
  }

  object(): Promise<string> {
    return this.file('program.o', async (output) => this.llc('-filetype=obj', await this.ir(), '-o', output));
  }

  /** What stock llc's build prints; undefined if it cannot be run, or does not end. */
  async expectedOutput(): Promise<string | undefined> {
    if (!this.platform.linkFlags) return undefined;
    const isRandom = this.program.name.startsWith('csmith');
    const file = await this.file('expected.txt', async (output) => {
      const printed = this.linkAndRun(await this.object(), isRandom ? CSMITH_SECONDS : RUN_SECONDS);
      writeFileSync(
        output,
        await printed.catch<string>((error) => (isRandom && error.killed ? '' : Promise.reject(error))),
      );
    });
    return readFileSync(file, 'utf8') || undefined;
  }

  linkAndRun(object: string, seconds = RUN_SECONDS): Promise<string> {
    const { linkFlags = [], emulator } = this.platform;
    return withTemporaryFolder(async (folder) => {
      const executable = path.join(folder, 'program');
      await sh([this.driver, ...linkFlags, object, '-lm', '-o', executable]);
      return sh(emulator ? [emulator, executable] : [executable], seconds);
    });
  }

  toString(): string {
    return `${this.program.name} (${[this.platform.name, ...this.flags].join(' ')})`;
  }

  private get driver(): string {
    return this.program.isCpp ? 'clang++-22' : 'clang-22';
  }

  private file(name: string, build: (output: string) => Promise<unknown>): Promise<string> {
    return cached(path.join(this.platform.name + this.flags.join(''), this.program.key, name), build);
  }
}
