import { conventionOf, type MachineFunction, type PhysicalRegister, preservedBy } from 'mirpipe';

/** What follows `ilp32` or `lp64` in the ABI's name: `e`, `f`, `d` or nothing. */
export function abiSuffix({ ir, target: { subtarget } }: MachineFunction): string {
  const family = subtarget.architecture.startsWith('riscv32') ? 'ilp32' : 'lp64';
  // The module may choose any ABI that the CPU can serve. The first is the default.
  const possible = [...['e', 'd', 'f'].filter((extension) => subtarget.has(extension)), ''];
  const isChosen = (suffix: string) => ir?.module.flag('target-abi') === family + suffix;
  return [...possible, 'e'].find(isChosen) ?? possible[0];
}

/** Names the register mask of a function's convention, without its `csr_`. */
function maskOf(fn: MachineFunction): string {
  const { subtarget } = fn.target;
  const convention = conventionOf(fn);
  const embedded = subtarget.has('e') ? '_rve' : '';
  const vectors = subtarget.has('zve32x') ? '_v' : '';
  if (convention === 'ghccc') return 'noregs';
  if (convention === 'preserve_mostcc') return `rt_mostregs${embedded}`;
  if (fn.ir?.has('interrupt')) {
    const extras = (subtarget.has('d') ? '_f64' : subtarget.has('f') ? '_f32' : '') + vectors;
    return `${extras && `xlen${extras}_`}interrupt${embedded}`;
  }
  const suffix = abiSuffix(fn);
  return `ilp32${suffix}_lp64${suffix}${convention === 'riscv_vector_cc' && suffix !== 'e' ? vectors : ''}`;
}

export function calleeSaved(fn: MachineFunction): readonly PhysicalRegister[] {
  const saved = preservedBy(fn, `csr_${maskOf(fn)}`, ['gpr', 'fpr32', 'fpr64', 'vr']);
  // Restoring a register that the user has set aside would undo a write to the variable in it.
  const { reservedNames } = fn.target.subtarget;
  return reservedNames.length === 0 ? saved : saved.filter(({ name }) => !reservedNames.includes(name));
}
