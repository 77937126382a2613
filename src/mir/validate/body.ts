import type { Block } from '../../machine/block';
import type { Instr } from '../../machine/instr';
import { printBlockHeader } from '../../machine/print/block-header';
import { printOperand } from '../../machine/print/operand';
import { isInSsaForm } from '../../machine/stage';
import { SourceError } from '../../support/errors';
import type { TextFunction } from '../origin';
import { missingImplicitOperands } from '../read/repairs';
import { holdsAddress } from '../read/tokens';
import { findOperandShortage } from './operand-count';
import type { Fault, References } from './references';

export function checkBody(fn: TextFunction, references: References): void {
  // After a failed selection, llc does not look at the instructions.
  const countsOperands = !fn.origin.header.flag('failedISel');
  const checkInstr = (instr: Instr) => {
    refuse(
      fn,
      instr,
      findReferenceFault(fn, instr, references) ?? findLocationFault(instr) ?? findAlignmentFault(instr),
    );
    if (countsOperands) checkOperands(instr);
  };
  for (const block of fn.blocks) {
    refuse(fn, block, findHeaderFault(fn, block, references));
    for (let head = block.first; head; head = head.next) {
      checkInstr(head);
      head.bundled.forEach(checkInstr);
    }
  }
  checkRegisters(fn);
  checkProperties(fn);
}

function refuse(fn: TextFunction, at: Instr | Block, fault: Fault | undefined): void {
  if (!fault) return;
  const { source } = fn.origin.document;
  const offset = source.bytes.indexOf(fault.spelling, at.sourceStart);
  const isOnItsLine = offset >= 0 && offset < source.endOfLine(at.sourceStart);
  throw isOnItsLine ? new SourceError(source, offset, fault.message) : fn.error(fault.message, at);
}

function findHeaderFault(fn: TextFunction, block: Block, references: References): Fault | undefined {
  const { irName } = block;
  if (irName && !references.hasLocal(`"${irName}"`))
    return { message: `the IR function has no block '${irName}'`, spelling: irName };
  const { sourceStart, headerEnd } = block;
  // The model does not keep the names in a list of successors.
  const text =
    headerEnd < 0 ? printBlockHeader(block) : fn.origin.document.source.decode(sourceStart, headerEnd);
  return references.findFault(text.replace(/^[ \t]*#.*|;(?![^"\n]*"\)?:).*/gm, ''));
}

/** The source's text is quicker to get than the printed form, but a fault in it may be in a comment. */
function findReferenceFault(fn: TextFunction, instr: Instr, references: References): Fault | undefined {
  const { sourceStart, sourceEnd } = instr;
  if (sourceEnd >= 0 && !references.findFault(fn.origin.document.source.decode(sourceStart, sourceEnd)))
    return undefined;
  return references.findFault(instr.toString());
}

function findLocationFault({ debugLocation: spelling, fn }: Instr): Fault | undefined {
  if (spelling === undefined || holdsAddress(spelling)) return undefined;
  const isInline = spelling.startsWith('!DI');
  const node = isInline ? spelling : fn.ir?.module.metadata(spelling.slice(1));
  if (node && !node.includes('!DILocation'))
    return { message: `'${spelling}' is not a DILocation`, spelling };
  const missing = isInline && ['line', 'scope'].find((key) => !spelling.includes(key));
  return missing ? { message: `a DILocation needs a '${missing}'`, spelling } : undefined;
}

function findAlignmentFault({ memoryOperands }: Instr): Fault | undefined {
  for (const { alignment, offset } of memoryOperands) {
    const spelling = `align ${alignment}`;
    if (alignment && BigInt(offset) % BigInt(alignment) !== 0n)
      return {
        message: `an offset of ${offset} cannot have '${spelling}'; did you mean 'basealign'?`,
        spelling,
      };
  }
  return undefined;
}

function checkOperands(instr: Instr): void {
  const { opcode, operands, fn } = instr;
  const [missing] = missingImplicitOperands(opcode, operands);
  const shortage = findOperandShortage(instr);
  if (shortage) throw fn.error(shortage, instr);
  if (missing) throw fn.error(`${opcode.name} lacks its operand '${printOperand(missing)}'`, instr);
}

function checkRegisters(fn: TextFunction): void {
  for (const reg of fn.virtualRegisters) {
    const at = (reg.firstDef ?? reg.firstUse ?? reg.firstDebugUse)?.instr;
    if (reg.bank !== undefined && reg.type === undefined && reg.firstDef)
      throw fn.error(`the generic register ${reg} needs a type, as in '${reg}(s32)'`, at);
    if (reg.regClass?.isAllocatable === false)
      throw fn.error(`${reg} cannot have the class '${reg.regClass}', which is not allocatable`, at);
  }
}

/** Passes trust these fields, so the body must bear them out. */
function checkProperties(fn: TextFunction): void {
  const { virtualRegisters } = fn;
  const { header } = fn.origin;
  const claim = (key: string, value: boolean, findExample: () => unknown) => {
    const example = header.flag(key) === value && findExample();
    if (example) header.fail(key, `'${key}' is ${value}, but the body has '${example}'`);
  };
  claim('noPhis', true, () => fn.instrs.find((instr) => instr.isPhi));
  claim('hasFakeUses', false, () => fn.instrs.find((instr) => instr.opcode.name === 'FAKE_USE'));
  claim('noVRegs', true, () => virtualRegisters[0] ?? header.ids('registers').map((id) => `%${id}`)[0]);
  claim('isSSA', true, () => virtualRegisters.find((reg) => !isInSsaForm(reg))?.defs.at(-1)?.instr);
}

/** A class given both in `registers` and in the body must be the same. */
export function checkDeclaredClasses(fn: TextFunction): void {
  const declared = new Map<number, unknown>();
  for (const entry of fn.origin.header.records('registers')) declared.set(Number(entry.id), entry.class);
  for (const reg of fn.virtualRegisters) {
    const inHeader = declared.get(reg.name as number);
    const inBody = reg.regClass?.name ?? reg.bank;
    if (inHeader === undefined || inHeader === inBody) continue;
    const at = reg.operands.find((operand) => operand.isDeclaration)?.instr;
    throw fn.error(`${reg} has the class '${inBody}' here, but '${inHeader}' in 'registers'`, at);
  }
}
