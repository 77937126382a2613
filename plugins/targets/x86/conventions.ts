import { conventionOf, type MachineFunction, type PhysicalRegister, preservedBy } from 'mirpipe';
import { defaultRules, hasSwiftError } from 'mirpipe/target';
import { is64Bit, isWin64 } from './subtarget';

/** Names the register mask of a function's convention, without its `csr_`. */
function maskOf(fn: MachineFunction): string {
  const { subtarget } = fn.target;
  const [isWide, isWindows] = [is64Bit(fn), isWin64(fn)];
  const width = isWide ? '64' : '32';
  const abi = isWindows ? 'win64' : width;
  const sse = subtarget.has('sse') ? '' : '_nosse';
  const avx = subtarget.has('avx') ? '_avx' : '';
  const widestAvx = subtarget.has('avx512f') ? '_avx512' : avx;
  const native = fn.properties.callsEhReturn ? `${width}ehret` : width;
  const swiftError = isWide && hasSwiftError(fn);
  const usual = swiftError ? `${abi}_swifterror` : isWindows ? `win64${sse}` : native;

  if (fn.ir?.has('no_callee_saved_registers')) return 'noregs';
  switch (fn.ir?.has('no_caller_saved_registers') ? 'x86_intrcc' : conventionOf(fn)) {
    case 'ghccc':
    case 'cc11':
      return 'noregs';
    case 'x86_intrcc':
      return `${width}_allregs${widestAvx || (isWide ? sse : sse ? '' : '_sse')}`;
    case 'anyregcc':
      return `64_allregs${avx}`;
    case 'preserve_mostcc':
      return isWindows ? 'win64_rt_mostregs' : '64_rt_mostregs';
    case 'preserve_allcc':
      return `64_rt_allregs${avx}`;
    case 'preserve_nonecc':
      return '64_noneregs';
    case 'cxx_fast_tlscc':
      return isWide ? '64_tls_darwin' : usual;
    case 'intel_ocl_bicc':
      return isWide && (avx || !isWindows) ? `${abi}_intel_ocl_bi${widestAvx}` : usual;
    case 'x86_regcallcc':
      return `${abi === '64' ? 'sysv64' : abi}_regcall${sse}`;
    case 'cfguard_checkcc':
      return `win32_cfguard_check${sse}`;
    case 'coldcc':
      return isWide ? '64_mostregs' : usual;
    case 'swifttailcc':
      return isWide ? `${abi}_swifttail` : '32';
    case 'win64cc':
      return `win64${sse}`;
    case 'x86_64_sysvcc':
      return native;
    default:
      return usual;
  }
}

export function calleeSaved(fn: MachineFunction): readonly PhysicalRegister[] {
  const mask = maskOf(fn);
  if (mask === '64' || mask === '32') return defaultRules.registers.calleeSaved(fn);
  return preservedBy(fn, `csr_${mask}`, ['gr64', 'gr32', 'vr128x', 'vr256x', 'vr512', 'vk64']);
}
