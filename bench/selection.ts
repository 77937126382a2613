import { Build } from '../tools/conformance/build';
import { bundledPrograms } from '../tools/conformance/corpus';
import { PASSES, type PassUnderTest } from '../tools/conformance/passes';
import { canBuild, PLATFORMS, type Platform } from '../tools/conformance/platforms';

/** What the command line asks to be measured. */
export interface Selection {
  readonly platforms: string[];
  readonly programs: string[];
  readonly passes?: string[];
  readonly cflags: string[];
  readonly runs: number;
}

export function platformsOf({ platforms }: Selection): Platform[] {
  return PLATFORMS.filter(({ name }) => platforms.includes(name));
}

/** The chosen passes that llc runs on a platform. */
export function passesOf({ passes }: Selection, platform: Platform): PassUnderTest[] {
  return PASSES.filter(
    (test) => (passes?.includes(test.pass) ?? true) && test.agreement(platform) !== undefined,
  );
}

export function buildsOf({ programs, cflags }: Selection, platform: Platform): Build[] {
  return bundledPrograms()
    .filter((program) => programs.includes(program.name) && canBuild(platform, program))
    .map((program) => new Build(program, platform, cflags));
}

export function inputFor(build: Build, test: PassUnderTest): Promise<string> {
  return build.mirBefore(test.point ?? test.pass, test.llcFlags?.(build.platform));
}
