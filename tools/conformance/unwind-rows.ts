// A branch changes no register, so the unwind table must say the same on both sides of it.

import path from 'node:path';
import { sh, withTemporaryFolder } from './shell';

/** What holds from `address` on. The row is undefined past the end of a function. */
interface Row {
  readonly address: number;
  readonly start: number;
  readonly rules: string | undefined;
}

const BRANCH = /^(?:j(?!al)\w*|b|b\.\w+|[ct]bn?z|b(?:eq|ne|lt|ge|gt|le)[uz]?)$/;
const JUMP = /^(?:j|jmp|b)$/;

/** How many branches were compared, and for each function that has one, a branch whose two sides differ. */
function findBrokenRows(
  object: string,
  isForCalls: boolean,
): Promise<{ branches: number; broken: Map<string, string> }> {
  return withTemporaryFolder(async (folder) => {
    // Linking resolves the branches that an object leaves to relocations.
    const linked = path.join(folder, 'linked');
    await sh`ld.lld-22 -e0 --unresolved-symbols=ignore-all --noinhibit-exec ${object} -o ${linked}`;
    const rows = readRows(await sh`llvm-dwarfdump-22 --eh-frame ${linked}`);
    const rowAt = (address: number) => rows.findLast((row) => row.address <= address);
    const lines = (await sh`llvm-objdump-22 -d --no-show-raw-insn ${linked}`).split('\n');
    const broken = new Map<string, string>();
    let [name, branches] = ['', 0];
    for (const [index, line] of lines.entries()) {
      name = /^[\da-f]+ <([^.].*)>:/.exec(line)?.[1] ?? name;
      const [, address, mnemonic, target] =
        /^ *([\da-f]+):\s+(\S+)\s[^#]*?(?:#\w+, )?0x([\da-f]+) </.exec(line) ?? [];
      const isWanted = isForCalls
        ? mnemonic === 'bl' && !line.includes('<OUTLINED')
        : BRANCH.test(mnemonic ?? '');
      const row = isWanted ? rowAt(Number.parseInt(address, 16)) : undefined;
      if (!row?.rules) continue;
      branches++;
      if (isForCalls) {
        if (!/(LR|W30)=/.test(row.rules)) broken.set(name, `'${row.rules}' at ${address} is that of a call`);
        continue;
      }
      const [taken, next] = [target, lines[index + 1]].map((text) => Number.parseInt(text, 16));
      // On AArch64, lld points a tail call of an unresolved symbol at the next instruction.
      if (taken === next) continue;
      for (const side of JUMP.test(mnemonic) ? [taken] : [taken, next]) {
        const other = rowAt(side);
        if (other?.rules && other.start === row.start && !agree(row.rules, other.rules))
          broken.set(name, `'${row.rules}' at ${address} leads to '${other.rules}'`);
      }
    }
    return { branches, broken };
  });
}

/**
 * Throws if a function's rows are wrong in `object` and right in stock llc's. Returns how many branches it compared.
 * A table that `isForCalls` promises nothing elsewhere, so there each call must have its return address saved.
 */
export async function checkUnwindRows(object: string, stock: string, isForCalls: boolean): Promise<number> {
  const { branches, broken } = await findBrokenRows(object, isForCalls);
  if (broken.size > 0)
    for (const name of (await findBrokenRows(stock, isForCalls)).broken.keys()) broken.delete(name);
  if (broken.size === 0) return branches;
  throw new Error([...broken].map(([name, what]) => `in ${name}, the unwind row ${what}`).join('\n'));
}

/** An epilogue may begin by giving the same frame address from the stack pointer, in place of the frame pointer. */
function agree(first: string, second: string): boolean {
  const [one, other] = [first, second].map((rules) => /^CFA=(\w+)\S* (.+)/.exec(rules));
  return first === second || (one !== null && other !== null && one[1] !== other[1] && one[2] === other[2]);
}

function readRows(dump: string): Row[] {
  // An x86 epilogue leaves the rules of the registers that it pops, as their slots stay in the red zone.
  const isX86 = /file format \S*(?:x86|i386)/.test(dump);
  const rows: Row[] = [];
  for (const entry of dump.split(/^(?=[\da-f]+ [\da-f]+ [\da-f]+ (?:FDE|CIE))/m)) {
    const range = /FDE .*pc=([\da-f]+)\.\.\.([\da-f]+)/.exec(entry);
    if (!range) continue;
    const [start, end] = [range[1], range[2]].map((text) => Number.parseInt(text, 16));
    for (const [, address, frame, rest] of entry.matchAll(/^ +(0x[\da-f]+): (CFA=[^:\n]+)(.*)/gm)) {
      const saved = isX86 ? [] : (rest.match(/\w+=\[[^\]]*\]/g) ?? []);
      rows.push({ address: Number(address), start, rules: [frame.replace(/\+0$/, ''), ...saved].join(' ') });
    }
    rows.push({ address: end, start, rules: undefined });
  }
  return rows.sort((first, second) => first.start - second.start);
}
