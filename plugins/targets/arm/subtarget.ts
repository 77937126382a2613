import type { Subtarget, SubtargetSpec } from 'mirpipe';

export type InstructionSet = 'arm' | 'thumb1' | 'thumb2';

export function instructionSetOf(subtarget: Subtarget): InstructionSet {
  if (!subtarget.has('thumb-mode')) return 'arm';
  return subtarget.has('thumb2') ? 'thumb2' : 'thumb1';
}

const VERSION_SYNONYMS: Record<string, string> = { v5: 'v5t', v5e: 'v5te', v6z: 'v6kz', v6zk: 'v6kz' };

/** `thumbv7em` is the feature `armv7e-m`, and `armv8` is `armv8-a`. */
function architectureFeature(architecture: string): string | undefined {
  const spelt = /v\d.*/.exec(architecture)?.[0].replace(/(eb|h?l)$/, '');
  if (!spelt) return undefined;
  const version = VERSION_SYNONYMS[spelt] ?? spelt.replace(/^v[7-9](\.\d)?$/, '$&a');
  return `arm${version.replace(/[arm](\.base|\.main)?$/, '-$&')}`;
}

/** The triple gives the instruction set, and the architecture's version unless a CPU does. */
export function complete(spec: SubtargetSpec): SubtargetSpec {
  const [architecture] = spec.triple.split('-');
  const version = spec.cpu === '' || spec.cpu === 'generic' ? architectureFeature(architecture) : undefined;
  const implied = [version && `+${version}`, architecture.startsWith('thumb') && '+thumb-mode,+v4t'];
  return { ...spec, features: [...implied, spec.features].filter(Boolean).join(',') };
}
