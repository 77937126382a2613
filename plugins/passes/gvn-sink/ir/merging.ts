// A merged instruction may promise only what every instruction of its row did.

import type { IrInstr } from 'mirpipe';
import { allSame } from '../level';

const IMPLIED = new Map([
  ['fast', ['reassoc', 'nnan', 'ninf', 'nsz', 'arcp', 'contract', 'afn']],
  ['inbounds', ['nusw']],
]);

/** Metadata that holds for the merged instruction if all had the same. Profiles, for one, would not. */
const KEPT_IF_SAME =
  /^!(?:tbaa(?:\.struct)?|alias\.scope|noalias(?:\.addrspace)?|range|nonnull|noundef|nofpclass|fpmath|align|dereferenceable(?:_or_null)?|invariant\.(?:load|group)|nontemporal|nosanitize|llvm\.(?:access\.group|preserve\.access\.index|mem\.parallel_loop_access)|DIAssignID|srcloc|mmra|captures|callees|callee_type|alloc_token|pcsections|heapallocsite)$/;
/** Each holds a number of bytes, and fewer promise less. */
const AMOUNT = /^!(?:align|dereferenceable(?:_or_null)?)$/;

export function commonFlags(row: readonly IrInstr[]): string[] {
  const [first, ...others] = row.map(({ flags }) =>
    flags.flatMap((flag) => [flag, ...(IMPLIED.get(flag) ?? [])]),
  );
  const common = first.filter((flag) => others.every((flags) => flags.includes(flag)));
  return common.filter((flag) => !common.some((stronger) => IMPLIED.get(stronger)?.includes(flag)));
}

export function commonMetadata(row: readonly IrInstr[]): Map<string, string> {
  const { module } = row[0].block.fn;
  const amountOf = (node: string) =>
    Number(/\bi64 (\d+)/.exec(module.metadata(node.slice(1)) ?? node)?.[1] ?? 0);
  const common = new Map<string, string>();
  for (const kind of row[0].metadata?.keys() ?? []) {
    const nodes = row.flatMap(({ metadata }) => metadata?.get(kind) ?? []);
    if (nodes.length < row.length) continue;
    let node: string | undefined;
    if (kind === '!dbg')
      node = nodes.reduce<string | undefined>(
        (merged, other) => module.debugInfo.merge(merged, other),
        nodes[0],
      );
    else if (KEPT_IF_SAME.test(kind) && allSame(nodes)) node = nodes[0];
    else if (AMOUNT.test(kind))
      node = nodes.reduce((least, other) => (amountOf(other) < amountOf(least) ? other : least));
    if (node) common.set(kind, node);
  }
  return common;
}
