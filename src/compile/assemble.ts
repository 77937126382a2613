import { flagValue, type Llc } from '../llvm/llc';
import { AARCH64 } from '../session/hazards/targets';
import type { IrInput } from './ir-input';

/** Turns llc's assembly for a module into an object file. */
export function assemble(llc: Llc, ir: IrInput, input: string, output: string): Promise<void> {
  const { text } = ir.source;
  const attributes = ir.functions.map((fn) => fn.attributes);
  // The assembler takes one set of features, which must allow every function's instructions.
  const features = new Set(
    [...attributes.map((of) => of.get('target-features')), flagValue(llc.flags, 'mattr')]
      .flatMap((list) => list?.split(',') ?? [])
      .filter((feature) => feature.startsWith('+')),
  );
  if (AARCH64.test(ir.triple)) features.add('+all');
  // On x86-64 any instruction is accepted, and the CPU chooses only the no-ops that pad the code.
  const tuning = /^(x86_64|amd64)/.test(ir.triple) ? attributes[0]?.get('tune-cpu') : undefined;
  const settings = {
    triple: ir.triple,
    mcpu: tuning ?? flagValue(llc.flags, 'mcpu') ?? attributes[0]?.get('target-cpu'),
    mattr: [...features].join(','),
    'target-abi': flagValue(llc.flags, 'target-abi') ?? /!"target-abi", !"(\w+)"/.exec(text)?.[1],
    'dwarf-version': flagValue(llc.flags, 'dwarf-version') ?? /!"Dwarf Version", i32 (\d)/.exec(text)?.[1],
    'position-independent': String(flagValue(llc.flags, 'relocation-model') === 'pic'),
    'large-code-model': String(
      flagValue(llc.flags, 'code-model') === 'large' || text.includes('!"Code Model", i32 4'),
    ),
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => (value ? [`-${name}=${value}`] : []));
  return llc.runTool(llc.llvm.tool('llvm-mc'), [...flags, '-filetype=obj', input, '-o', output]);
}
