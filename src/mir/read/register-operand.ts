import { RegisterFlag, RegisterOperand } from '../../machine/operand';
import type { Register, VirtualRegister } from '../../machine/register';
import type { PhysicalRegister, SubRegisterIndex } from '../../machine/target/registers';
import { Char, isDigit, REGISTER_NAME } from './characters';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { isOutOfRange, readType } from './tokens';

/** Reads from just after `knownFlags` were seen: any further flags, the register and its suffixes. */
export function readRegisterOperand(scanner: Scanner, scope: Scope, knownFlags: number): RegisterOperand {
  let flags = knownFlags;
  while (scanner.next() > Char.percent && scanner.peek() !== Char.underscore) {
    const start = scanner.position;
    const flag = scanner.lookUp(scope.vocabulary.operandStarts);
    if (typeof flag !== 'number') return scanner.fail('expected a register after its flags', start);
    if ((flags | flag) === flags) scanner.fail(`'${scanner.since(start)}' is given twice`, start);
    flags |= flag;
  }
  const start = scanner.position;
  const reg = readRegister(scanner, scope);
  const wrongFlag = flags & RegisterFlag.def ? RegisterFlag.kill : RegisterFlag.dead;
  if (flags & wrongFlag)
    scanner.fail(flags & RegisterFlag.def ? 'a definition cannot be killed' : 'a use cannot be dead', start);

  let subReg: SubRegisterIndex | undefined;
  if (scanner.next() === Char.dot) {
    requireVirtual(scanner, reg, 'a sub-register index');
    scanner.position++;
    scanner.next();
    subReg = readSubRegisterIndex(scanner, scope);
  }
  if (scanner.next() === Char.colon && scanner.peek(1) !== Char.colon) {
    readClass(scanner, scope, requireVirtual(scanner, reg, 'a register class'));
    flags |= RegisterFlag.declaration;
  }
  let tie = -1;
  while (scanner.accept(Char.openParen)) {
    if (!(flags & RegisterFlag.def) && scanner.acceptWord('tied-def')) {
      scanner.next();
      tie = scanner.unsigned('the index of the tied definition');
    } else {
      // llc prints a tie and a type, but reads only one of them.
      if (tie >= 0) scanner.repairs++;
      readRegisterType(scanner, requireVirtual(scanner, reg, 'a type'));
      flags |= RegisterFlag.declaration;
    }
    scanner.expect(Char.closeParen);
  }
  const operand = new RegisterOperand(reg, flags, subReg);
  operand.explicitTie = tie;
  return operand;
}

function readRegister(scanner: Scanner, scope: Scope): Register {
  const start = scanner.position;
  if (scanner.peek() === Char.percent) {
    scanner.position++;
    const name = isDigit(scanner.peek())
      ? scanner.unsigned('a register number')
      : scanner.word(REGISTER_NAME);
    return name === '' ? scanner.fail("expected a register's number or name") : scope.register(name, start);
  }
  if (scanner.peek() === Char.underscore && scanner.acceptWord('_'))
    return scope.vocabulary.tables.noRegister;
  return readPhysicalRegister(scanner, scope);
}

export function readPhysicalRegister(scanner: Scanner, scope: Scope): PhysicalRegister {
  if (!scanner.accept(Char.dollar)) scanner.fail('expected a register');
  const start = scanner.position - 1;
  return (
    scanner.lookUp(scope.vocabulary.registers, REGISTER_NAME) ??
    scanner.fail(`unknown register '$${scanner.word(REGISTER_NAME)}'`, start)
  );
}

export function readSubRegisterIndex(scanner: Scanner, scope: Scope): SubRegisterIndex {
  const start = scanner.position;
  return (
    scanner.lookUp(scope.vocabulary.subRegisters) ??
    scanner.fail(`unknown sub-register index '${scanner.word()}'`, start)
  );
}

function requireVirtual(scanner: Scanner, reg: Register, what: string): VirtualRegister {
  return reg.isVirtual ? reg : scanner.fail(`only a virtual register can have ${what}`);
}

function readClass(scanner: Scanner, scope: Scope, reg: VirtualRegister): void {
  scanner.position++;
  scanner.next();
  const start = scanner.position;
  const known = reg.regClass ?? reg.bank;
  const given =
    scanner.lookUp(scope.vocabulary.classes) ??
    scanner.fail(`unknown register class '${scanner.word()}'`, start);
  if (!scope.classify(reg, given)) scanner.fail(`${reg} already has the class '${known}'`, start);
}

function readRegisterType(scanner: Scanner, reg: VirtualRegister): void {
  const start = scanner.position;
  const type = readType(scanner);
  if (isOutOfRange(type)) scanner.fail(`a size in '${type}' is out of range`, start);
  if (reg.type !== undefined && reg.type !== type)
    scanner.fail(`${reg} already has the type '${reg.type}'`, start);
  reg.type = type;
}
