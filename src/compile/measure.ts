import { type CodeSize, measureObject } from '../llvm/code-size';
import type { LlcRequest } from '../llvm/llc';
import type { MachineDescription } from '../llvm/pipeline';
import { spawnTool } from '../llvm/spawn';
import type { Comparison, Measurements } from '../pipeline/report';

/** What one way of compiling a module came to. */
export interface Figures {
  readonly size?: CodeSize;
  readonly costs?: ReadonlyMap<string, number>;
}

/** `bytes` is what the request made. MIR has no size. */
export async function measureSize(
  { llvm, product, signal }: Pick<LlcRequest, 'llvm' | 'product' | 'signal'>,
  bytes: Buffer,
  { triple, cpu, features }: Pick<MachineDescription, 'triple' | 'cpu' | 'features'>,
): Promise<CodeSize | undefined> {
  if (product === 'mir') return undefined;
  const assembling = ['-filetype=obj', `-triple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`];
  const object =
    product === 'obj'
      ? bytes
      : (await spawnTool(llvm.tool('llvm-mc'), assembling, { input: bytes, signal })).stdout;
  return measureObject(llvm, object, signal);
}

export function compareFigures(baseline: Figures, result: Figures): Measurements {
  const compare = (before: number | undefined, after: number | undefined): Comparison | undefined =>
    before === undefined || after === undefined ? undefined : { baseline: before, result: after };
  const sizes = [baseline, result].map(({ size }) => size?.functions);
  // The outliner makes functions, so one may be on one side alone. An alias has a symbol too, but is no function.
  const outlined = sizes
    .flatMap((map) => [...(map?.keys() ?? [])])
    .filter((name) => name.startsWith('OUTLINED_'));
  const functions = Array.from(new Set([...(result.costs?.keys() ?? []), ...outlined]), (name) => ({
    name,
    size: sizes.some((map) => map?.has(name))
      ? compare(sizes[0]?.get(name) ?? 0, sizes[1]?.get(name) ?? 0)
      : undefined,
    cost: compare(baseline.costs?.get(name), result.costs?.get(name)),
  }));
  return { baseline: 'llc', size: compare(baseline.size?.total, result.size?.total), functions };
}
