import type { Opcode } from '../machine/target/opcode';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import type { Tables } from '../machine/target/tables';
import type { Target } from '../machine/target/target';
import { UsageError } from '../support/errors';

/**
 * Messages name opcodes, registers and classes by LLVM's numbers. Each is checked against the tables when it is
 * first used, in either direction, so that tables of another LLVM give an error and never a wrong instruction.
 */
export class Numbering {
  /** By bit. */
  readonly memoryFlags: readonly (readonly [number, string])[];
  private readonly tables: Tables;
  private readonly opcodeNames: string[];
  private readonly registerNames: string[];
  private readonly opcodes: (Opcode | undefined)[];
  private readonly registers: (PhysicalRegister | undefined)[];
  private readonly classes: (RegisterClass | undefined)[];

  /** `names` is what bridge/connection.cpp says of them. */
  constructor(
    private readonly target: Target,
    private readonly version: string,
    names: string,
  ) {
    const [opcodes, registers, classes, subRegisters, memoryFlags] = names
      .split('\n')
      .map((line) => line.split(' ').slice(0, -1));
    const { data } = target.tables;
    this.tables = target.tables;
    this.opcodeNames = opcodes;
    this.registerNames = registers;
    this.opcodes = new Array(opcodes.length).fill(undefined);
    this.registers = new Array(registers.length).fill(undefined);
    this.classes = new Array(classes.length).fill(undefined);
    this.memoryFlags = memoryFlags.map((flag) => [Number.parseInt(flag, 10), flag.split('/')[1]]);
    const agree = (listed: string[], rows: readonly { 0: string }[]) =>
      listed.join().toLowerCase() ===
      rows
        .map((row) => row[0])
        .join()
        .toLowerCase();
    if (registers.length !== data.registerCount) this.refuse('its registers');
    if (!agree(classes, data.classes)) this.refuse('its register classes');
    if (!agree(subRegisters, data.subRegisters)) this.refuse('its sub-registers');
  }

  opcode(id: number): Opcode {
    let opcode = this.opcodes[id];
    if (opcode !== undefined) return opcode;
    const [name, operandCount] = (this.opcodeNames[id] ?? `number ${id}`).split('/');
    opcode = this.tables.findOpcode(name);
    if (opcode?.id !== id || opcode.operands.length !== Number(operandCount))
      this.refuse(`the opcode ${name}`);
    this.opcodes[id] = opcode;
    return opcode;
  }

  numberOf(opcode: Opcode): number {
    return this.opcode(opcode.id).name === opcode.name ? opcode.id : this.refuse(`the opcode ${opcode.name}`);
  }

  register(id: number): PhysicalRegister {
    let reg = this.registers[id];
    if (reg !== undefined) return reg;
    reg = this.tables.registerAt(id);
    if (reg.name !== this.registerNames[id].toLowerCase()) this.refuse(`the register ${reg}`);
    this.registers[id] = reg;
    return reg;
  }

  regClass(id: number): RegisterClass {
    this.classes[id] ??= this.tables.classAt(id);
    return this.classes[id];
  }

  private refuse(what: string): never {
    throw new UsageError(
      `the tables of target '${this.target.name}', from LLVM ${this.tables.data.llvm}, do not agree with the LLVM ` +
        `${this.version} in use about ${what}; make tables for this LLVM with 'mirpipe target extract'`,
    );
  }
}
