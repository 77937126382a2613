import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Program } from './corpus';
import type { Platform } from './platforms';
import { makeReadable } from './readable';
import { cached, execute, hashOf, sh, withTemporaryFolder } from './shell';

/** Some Csmith programs never end, and a few fail, when stock llc builds them. */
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

  /** The program, without the functions that llc cannot restart on this platform. */
  ir(): Promise<string> {
    if (!this.platform.unrestartable) return this.compile('program.ll');
    return this.file('program.ll', (output) => this.extractUnrestartable(output, '--delete'));
  }

  llc(...flags: string[]): Promise<string> {
    return sh`llc-${this.platform.llvm ?? 22} -O2 ${this.platform.llcFlags} ${flags}`;
  }

  /** `point` is a pass, as `-stop-before` names it. */
  mirBefore(point: string, llcFlags: readonly string[] = []): Promise<string> {
    return this.file(`before-${point}${llcFlags.join('')}.mir`, async (output) => {
      await this.llc(...llcFlags, `-stop-before=${point}`, await this.ir(), '-o', output);
      makeReadable(output);
    });
  }

  /** What `llc -run-pass` makes of one of this build's MIR files. */
  llcResult(mir: string, pass: string, flags: readonly string[] = []): Promise<string> {
    return this.file(`${path.basename(mir, '.mir')}.${pass}${flags.join('')}.mir`, (output) =>
      this.llc(...flags, `-run-pass=${pass}`, mir, '-o', output),
    );
  }

  /** What llc makes of one of this build's MIR files when it restarts there, with no edit. */
  restartedObject(mir: string, point: string, llcFlags: readonly string[]): Promise<string> {
    return this.file(`${path.basename(mir, '.mir')}.o`, (output) =>
      this.llc(...llcFlags, `-start-before=${point}`, '-filetype=obj', mir, '-o', output),
    );
  }

  object(): Promise<string> {
    return this.file('program.o', async (output) => this.llc('-filetype=obj', await this.ir(), '-o', output));
  }

  /** What stock llc's build prints; undefined if it cannot be run, or is such a Csmith program. */
  async expectedOutput(): Promise<string | undefined> {
    if (!this.platform.linkFlags || this.platform.runs?.(this.program) === false) return undefined;
    const isRandom = this.program.name.startsWith('csmith');
    const file = await this.file('expected.txt', async (output) => {
      const printed = this.linkAndRun(await this.object(), isRandom ? CSMITH_SECONDS : RUN_SECONDS);
      const isExcused = ({ cmd = 'clang' }) => isRandom && !/^(clang|ld\.lld)/.test(cmd);
      writeFileSync(
        output,
        await printed.catch<string>((error) => (isExcused(error) ? '' : Promise.reject(error))),
      );
    });
    return readFileSync(file, 'utf8') || undefined;
  }

  /** Throws if `object` prints something else than stock llc's build. Returns whether it could be run. */
  async checkOutput(object: string): Promise<boolean> {
    const expected = await this.expectedOutput();
    if (expected !== undefined && (await this.linkAndRun(object)) !== expected)
      throw new Error('the program prints something else');
    return expected !== undefined;
  }

  linkAndRun(object: string, seconds = RUN_SECONDS): Promise<string> {
    const { emulator } = this.platform;
    return withTemporaryFolder(async (folder) => {
      const executable = path.join(folder, 'program');
      await this.link(object, executable);
      return execute(emulator ? [emulator, executable] : [executable], seconds);
    });
  }

  async link(object: string, executable: string, ...extras: string[]): Promise<void> {
    const { linkFlags = [], runtime } = this.platform;
    const link = runtime
      ? ['ld.lld-22', object, await this.runtimeObject(runtime)]
      : [this.driver, object, ...(await this.unrestartableObjects()), '-lm'];
    await sh`${link} ${extras} ${linkFlags} -o ${executable}`;
  }

  toString(): string {
    return `${this.program.name} (${[this.platform.name, ...this.flags].join(' ')})`;
  }

  private compile(name: string): Promise<string> {
    const { program, platform, flags } = this;
    return this.file(name, async (output) => {
      const source = await program.source();
      await sh`${this.driver} -w -fno-pic -S -emit-llvm ${flags} ${platform.compileFlags} ${program.flags}
        ${source} -o ${output}`;
    });
  }

  /** Writes only the functions that llc cannot restart, or with `--delete` all the rest. */
  private async extractUnrestartable(output: string, ...flags: string[]): Promise<void> {
    const whole = await this.compile('whole.ll');
    const names = (readFileSync(whole, 'latin1').match(/^define .*/gm) ?? [])
      .filter((line) => this.platform.unrestartable?.test(line))
      .map((line) => `--func=${/@([\w.$]+)/.exec(line)?.[1]}`);
    await sh`llvm-extract-22 -S ${flags} ${names} ${whole} -o ${output}`;
  }

  private async unrestartableObjects(): Promise<string[]> {
    if (!this.platform.unrestartable) return [];
    const ir = await this.file('unrestartable.ll', (output) => this.extractUnrestartable(output));
    return [await this.file('unrestartable.o', (output) => this.llc('-filetype=obj', ir, '-o', output))];
  }

  /** A file of runtime/, compiled. */
  runtimeObject(name: string): Promise<string> {
    const source = path.join(__dirname, 'runtime', name);
    const { name: platform, compileFlags } = this.platform;
    const compile = (output: string) =>
      sh`clang-22 ${compileFlags} -w -O1 -ffreestanding -c ${source} -o ${output}`;
    return cached(`runtime/${platform}/${name}-${hashOf(readFileSync(source))}.o`, compile);
  }

  private get driver(): string {
    return `${this.program.isCpp ? 'clang++' : 'clang'}-${this.platform.llvm ?? 22}`;
  }

  private file(name: string, build: (output: string) => Promise<unknown>): Promise<string> {
    return cached(path.join(this.platform.name + this.flags.join(''), this.program.key, name), build);
  }
}
