import { conventionOf, type MachineFunction, type PhysicalRegister, preservedBy } from 'mirpipe';
import { defaultRules, hasSwiftError } from 'mirpipe/target';

/** Names the register mask of a function's convention, without its `csr_`. */
function maskOf(fn: MachineFunction): string {
  const { isDarwin, isWindows } = fn.target.subtarget;
  const system = isDarwin ? 'darwin_aarch64' : isWindows ? 'win_aarch64' : 'aarch64';
  if (hasSwiftError(fn)) return `${system}_aapcs_swifterror`;
  const convention = conventionOf(fn);
  switch (convention) {
    case 'ghccc':
      return 'aarch64_noregs';
    case 'preserve_nonecc':
      return 'aarch64_noneregs';
    case 'anyregcc':
      return 'aarch64_allregs';
    case 'cc108':
      return 'win_aarch64_arm64ec_thunk';
    case 'cfguard_checkcc':
      return 'win_aarch64_cfguard_check';
    case 'preserve_mostcc':
      return `${system}_rt_mostregs`;
    case 'preserve_allcc':
      return `${system}_rt_allregs`;
    case 'swifttailcc':
      return `${system}_aapcs_swifttail`;
    case 'aarch64_vector_pcs':
      return `${system}_aavpcs`;
    case 'win64cc':
      return `${system}_aapcs${isDarwin ? '_win64' : isWindows ? '' : '_x18'}`;
    default:
      if (convention === 'cxx_fast_tlscc' && isDarwin) return 'darwin_aarch64_cxx_tls';
      return convention === 'aarch64_sve_vector_pcs' || passesScalableVectors(fn)
        ? `${system}_sve_aapcs`
        : `${system}_aapcs`;
  }
}

function passesScalableVectors({ ir }: MachineFunction): boolean {
  return (
    ir !== undefined && [ir.prefix, ...ir.parameters].some((text) => /<vscale x|aarch64\.svcount/.test(text))
  );
}

export function calleeSaved(fn: MachineFunction): readonly PhysicalRegister[] {
  const mask = maskOf(fn);
  if (mask === 'aarch64_aapcs') return defaultRules.registers.calleeSaved(fn);
  return preservedBy(fn, `csr_${mask}`, [
    'gpr64sp',
    'fpr64',
    'fpr128',
    ...(mask.includes('sve') ? ['zpr', 'ppr'] : []),
  ]);
}
