// MIR keeps the labels around each call that has a landing pad, and the edge to the pad, but not the
// table that llc makes of them. Where a pad only cleans up or catches everything, that is all that the
// table says, so it can be written anew, in the format of the Itanium C++ ABI.

import { createHash } from 'node:crypto';
import { clausesOf } from '../../analysis/landing-pads';
import type { EmbeddedFunction } from '../../ir/function';
import type { Block } from '../../machine/block';
import type { Instr } from '../../machine/instr';
import { valueOperand } from '../../machine/operand';
import type { TextFunction } from '../../mir/origin';
import { LANDING_PADS } from '../../session/hazards/common';
import { type Hazard, mentions } from '../../session/hazards/hazard';
import { RISCV } from '../../session/hazards/targets';
import { MirpipeError } from '../../support/errors';
import type { LlcPipeline, Stop } from '../plan';
import { SetAside } from '../set-aside';

const TRIPLES = /^(x86_64|aarch64|riscv64)-.*\b(linux|freebsd|netbsd|openbsd)(?!.*(x32|ilp32|pauth))/;
const PERSONALITY = /\spersonality ptr @(__g(?:xx|cc)_personality_v0)\b/;
/** A clause that names a type, or a list of them. */
const TYPED_CLAUSE = /^\s+(catch (?!ptr null\b)|filter )/m;
/** DWARF's codes for how a pointer or an offset is stored. */
enum Encoding {
  uleb128 = 0x01,
  word = 0x03,
  relative = 0x1b,
  indirectRelative = 0x9b,
  omitted = 0xff,
}

/** Takes the place of `LANDING_PADS` where tables are rebuilt. */
export const TYPED_LANDING_PADS: Hazard = {
  reason: 'it has landing pads that tell types apart, and exception tables are not in MIR',
  inIr: (fn) =>
    LANDING_PADS.inIr?.(fn) === true &&
    (!personalityOf(fn) || TYPED_CLAUSE.test(fn.text) || mentions(fn, '@llvm.eh.typeid.for')),
};

/** A stretch of code that may throw, between two labels. */
interface CallSite {
  readonly start: string;
  end: string;
  /** With none, the exception goes on to the caller. */
  readonly pad: Block | undefined;
}

/** The tables of the functions with landing pads that go through MIR in one compile. */
export class ExceptionTables {
  /** What follows `.cfi_startproc`, by the prefix of the function's labels. */
  private readonly tables = new Map<string, string>();
  private readonly personalities = new Set<string>();

  /** Frame lowering needs the pads' records, and the table must list calls in their final order. */
  static canBeRebuilt(triple: string, pipeline: LlcPipeline, stops: readonly Stop[]): boolean {
    const placement = pipeline.passes.lastIndexOf('block-placement');
    return (
      TRIPLES.test(triple) &&
      !pipeline.passes.some((name) => /^(machine-function-splitter|bbsections-prepare|sjlj)/.test(name)) &&
      stops.every(({ at }) => at > pipeline.frameLayout) &&
      placement >= 0 &&
      stops.some(({ at }) => at > placement)
    );
  }

  /** llc prints the labels with no names. */
  nameLabels(fn: TextFunction): void {
    if (!fn.ir?.has('personality')) return;
    const prefix = prefixOf(fn);
    for (const [index, label] of fn.blocks.flatMap(labelsOf).entries())
      label.setOperand(0, valueOperand('mc-symbol', `<mcsymbol ${prefix}.${index}>`));
  }

  /** Call it when no pass will change the order of the function's code. */
  record(fn: TextFunction): void {
    const personality = fn.ir && personalityOf(fn.ir);
    if (!personality || !fn.blocks.some((block) => block.isLandingPad)) return;
    const prefix = prefixOf(fn);
    this.personalities.add(personality);
    this.tables.set(prefix, printTable(fn, prefix, personality, callSitesOf(fn, prefix)));
  }

  /** Adds the tables to llc's assembly. */
  insertInto(assembly: string): string {
    const pending = new Map(this.tables);
    const text = assembly.replace(
      /^(\t\.cfi_startproc.*\n)([\s\S]*?)(?=^\t\.cfi_endproc)/gm,
      (whole, start, code) => {
        const prefix = /^(\.Leh\.\w+)\.\d+:/m.exec(code)?.[1] ?? '';
        const table = pending.get(prefix);
        return pending.delete(prefix) ? `${start}${table}${code}${prefix}.end:\n` : whole;
      },
    );
    if (pending.size > 0)
      throw new MirpipeError('llc wrote no unwind information for a function with landing pads');
    const missing = [...this.personalities].filter((name) => !text.includes(`\nDW.ref.${name}:`));
    return text + missing.map(printReference).join('');
  }
}

function personalityOf(fn: EmbeddedFunction): string | undefined {
  return PERSONALITY.exec(fn.signature)?.[1];
}

function prefixOf({ name }: TextFunction): string {
  return `.Leh.${createHash('sha1').update(name).digest('hex').slice(0, 16)}`;
}

function labelsOf(block: Block): Instr[] {
  return block.instrs.filter(({ opcode }) => opcode.name === 'EH_LABEL');
}

function nameOf({ operands: [symbol] }: Instr): string {
  return symbol.kind === 'mc-symbol' ? symbol.value.slice('<mcsymbol '.length, -1) : '';
}

function mayThrow({ isCall, isReturn, operands, fn }: Instr): boolean {
  if (!isCall || isReturn) return false;
  const callee = operands.find((operand) => operand.kind === 'global')?.value;
  // An indirect call may name the variable that holds its target, and that is no function.
  return !callee || !fn.ir?.module.callee(callee)?.attributes.has('nounwind');
}

/** An exception from a call that the table leaves out ends the program, so calls with no pad are listed too. */
function callSitesOf(fn: TextFunction, prefix: string): CallSite[] {
  const sites: CallSite[] = [];
  let hasThrown = false;
  const closeGap = (end: string) => {
    if (hasThrown) sites.push({ start: sites.at(-1)?.end ?? `${prefix}.start`, end, pad: undefined });
    hasThrown = false;
  };
  for (const block of fn.blocks) {
    const labels = labelsOf(block);
    const pads = block.successors.filter((successor) => successor.isLandingPad);
    const isPadKnown =
      !block.isLandingPad || (labels.shift() !== undefined && clausesOf(block) !== undefined);
    if (!isPadKnown || pads.length > 1 || labels.length !== 2 * pads.length)
      throw new SetAside(new Map([[fn.name, 'its MIR does not show which landing pad each call has']]));
    const [opening, closing] = labels;
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr === opening) {
        closeGap(nameOf(opening));
        const previous = sites.at(-1);
        if (previous?.pad === pads[0]) previous.end = nameOf(closing);
        else sites.push({ start: nameOf(opening), end: nameOf(closing), pad: pads[0] });
      }
      hasThrown = instr !== closing && (hasThrown || mayThrow(instr));
    }
  }
  closeGap(`${prefix}.end`);
  return sites;
}

function printTable(
  fn: TextFunction,
  prefix: string,
  personality: string,
  sites: readonly CallSite[],
): string {
  // RISC-V's linker moves code, and not every linker can then resize a LEB128.
  const [encoding, directive] = RISCV.test(fn.target.subtarget.triple)
    ? [Encoding.word, '.long']
    : [Encoding.uleb128, '.uleb128'];
  const catches = (pad: Block | undefined) => pad !== undefined && clausesOf(pad)?.includes('catch') === true;
  const hasTypes = sites.some(({ pad }) => catches(pad));
  const lines = [
    `${prefix}.start:`,
    `\t.cfi_personality ${Encoding.indirectRelative}, DW.ref.${personality}`,
    `\t.cfi_lsda ${Encoding.relative}, ${prefix}.table`,
    // `?` puts the table in the function's comdat, if it has one.
    `\t.pushsection .gcc_except_table${prefix},"a?",@progbits`,
    `${prefix}.table:`,
    `\t.byte ${Encoding.omitted}, ${hasTypes ? Encoding.indirectRelative : Encoding.omitted}`,
    ...(hasTypes ? [`\t.uleb128 ${prefix}.types-${prefix}.header`, `${prefix}.header:`] : []),
    `\t.byte ${encoding}`,
    `\t.uleb128 ${prefix}.actions-${prefix}.sites`,
    `${prefix}.sites:`,
    ...sites.flatMap(({ start, end, pad }) => [
      `\t${directive} ${start}-${prefix}.start`,
      `\t${directive} ${end}-${start}`,
      `\t${directive} ${pad ? `${nameOf(labelsOf(pad)[0])}-${prefix}.start` : 0}`,
      `\t.byte ${Number(catches(pad))}`,
    ]),
    `${prefix}.actions:`,
    // The one action is to match the one type, which is null and so matches anything.
    ...(hasTypes ? ['\t.byte 1, 0', '\t.long 0', `${prefix}.types:`] : []),
    '\t.popsection',
  ];
  return `${lines.join('\n')}\n`;
}

/** The pointer through which every object of a program reaches a personality routine. */
function printReference(personality: string): string {
  const name = `DW.ref.${personality}`;
  return `\t.hidden ${name}
\t.weak ${name}
\t.section .data.${name},"awG",@progbits,${name},comdat
\t.p2align 3
\t.type ${name},@object
\t.size ${name}, 8
${name}:
\t.quad ${personality}
`;
}
