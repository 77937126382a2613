import type { Config } from '../config/config';
import { X86 } from '../session/hazards/targets';
import { UsageError } from '../support/errors';
import type { Llvm } from './installation';
import { spawnTool } from './spawn';

/** Flags that cannot pass through, and why. */
const REFUSED: [flag: RegExp, reason: string, triples?: RegExp][] = [
  [
    /^(o|x|run-pass|passes|(start|stop)-(before|after)|enable-new-pm)$/,
    'mirpipe chooses what llc reads, runs and writes',
  ],
  [
    /^(mtriple|march|mcpu|mattr)$/,
    "the passes need to know it too: use mirpipe's --mtriple, --mcpu or --mattr",
  ],
  [/^enable-ipra$/, 'the registers that each callee uses are not in MIR'],
  [/^tailcallopt$/, "the stack that a tail call needs is not in MIR: give such functions 'tailcc' instead"],
  [/^enable-machine-outliner$/, 'whether a function uses the red zone is not in MIR', X86],
  [/^aarch64-redzone$/, 'the size of the red zone in use is not in MIR'],
  [/^split-dwarf-(file|output)$/, 'functions that are set aside would need a second file'],
];

/** System headers have no checksum. llc minds that only when it reads its own assembly back. */
const MIXED_CHECKSUMS = /^.*warning: inconsistent use of MD5 checksums\n.*\n.*\^\n/gm;

/** The value of the last `-name=value` or `-name value`. */
export function flagValue(flags: readonly string[], name: string): string | undefined {
  const index = flags.findLastIndex((flag) => nameOf(flag) === name);
  if (index < 0) return undefined;
  return flags[index].includes('=') ? flags[index].replace(/^[^=]*=/, '') : flags[index + 1];
}

function nameOf(flag: string): string | undefined {
  return /^--?([^=]+)/.exec(flag)?.[1];
}

export function checkFlags(flags: readonly string[], triple: string): void {
  for (const flag of flags) {
    const refusal = REFUSED.find(
      ([name, , triples]) => name.test(nameOf(flag) ?? '') && (triples?.test(triple) ?? true),
    );
    if (refusal) throw new UsageError(`llc cannot be given '${flag}': ${refusal[1]}`);
  }
}

/** The flags that every leg gets. `ir` is the module's text. */
export function commonFlags({ llcFlags = [], mcpu, mattr }: Config, triple: string, ir: string): string[] {
  return [
    `-mtriple=${triple}`,
    ...(mcpu ? [`-mcpu=${mcpu}`] : []),
    ...(mattr ? [`-mattr=${mattr}`] : []),
    // llc ignores what the module says, and would write an object that cannot be linked as clang meant.
    ...(ir.includes('!"PIC Level"') && !flagValue(llcFlags, 'relocation-model')
      ? ['-relocation-model=pic']
      : []),
    ...llcFlags,
  ];
}

/** LLVM's tools as one compile calls them: llc always gets the same flags, and warnings are gathered. */
export class Llc {
  readonly warnings = new Set<string>();

  constructor(
    readonly llvm: Llvm,
    readonly flags: readonly string[],
    private readonly signal?: AbortSignal,
  ) {}

  run(...args: string[]): Promise<void> {
    return this.runTool(this.llvm.llc, [...this.flags, ...args]);
  }

  async runTool(tool: string, args: readonly string[]): Promise<void> {
    const { stderr } = await spawnTool(tool, args, { signal: this.signal });
    const warnings = stderr.replace(MIXED_CHECKSUMS, '').trim();
    if (warnings !== '') this.warnings.add(warnings);
  }

  /** What one of llc's companions prints. */
  async readTool(name: string, args: readonly string[]): Promise<string> {
    return (await spawnTool(this.llvm.tool(name), args, { signal: this.signal })).stdout.toString();
  }

  /** The machine passes that llc runs for this target and these flags, in order, without the analyses. */
  async listPasses(): Promise<string[]> {
    const args = [...this.flags, '-print-after-all', '-filter-print-funcs=f', '-filetype=null'];
    const { stderr } = await spawnTool(this.llvm.llc, args, {
      input: 'define void @f() { ret void }',
      signal: this.signal,
    });
    return Array.from(
      stderr.matchAll(/^# \*\*\* IR Dump After .*?(?:\(([^()]*)\))? \*\*\*:$/gm),
      (match) => match[1] ?? '',
    ).filter((name) => name !== 'machineverifier');
  }
}
