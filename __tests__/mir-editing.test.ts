import { immediate } from 'mirpipe';
import { verify } from 'mirpipe/codegen';
import { mirFile, withFunction } from './support/mir';

const BODY = `
  bb.0:
    liveins: $rdi
    %0:gr64 = COPY $rdi
    %1:gr64 = IMUL64rri32 %0, 8, implicit-def dead $eflags
    %2:gr64 = ADD64rr %1, %0, implicit-def dead $eflags
  bb.1:
    $rax = COPY %2
    RET 0, $rax`;

/** Makes an edit, and checks that the use lists hold exactly the operands of the code. */
async function edit(action, body = BODY) {
  const { blocks } = await withFunction(mirFile(body), (fn) => {
    action(fn, fn.entry.instrs);
    const instrs = fn.blocks.flatMap((block) => block.instrs);
    for (const instr of instrs)
      for (const operand of instr.registerOperands) expect(operand.instr).toBe(instr);
    for (const reg of fn.virtualRegisters) {
      const named = instrs
        .flatMap((instr) => instr.registerOperands)
        .filter((operand) => operand.reg === reg);
      expect(reg.operands.length).toBe(named.length);
      expect(named.every((operand) => reg.operands.includes(operand))).toBe(true);
    }
    expect(verify(fn)).toEqual([]);
  });
  return blocks[0];
}

test("a new instruction takes another's operands", async () => {
  const code = await edit((fn, [, product]) => {
    const shift = fn.createInstr('SHL64ri', [product.registerAt(0), product.registerAt(1), immediate(3)]);
    fn.entry.insert(shift, product);
    product.erase();
  });
  expect(code[1]).toBe('%1:gr64 = SHL64ri %0, 3, implicit-def $eflags');
});

test('given all of them, it does not repeat the implicit ones', async () => {
  const code = await edit((fn, [, , sum]) => {
    fn.entry.insert(fn.createInstr('SUB64rr', sum.operands), sum);
    sum.erase();
  });
  expect(code[2]).toBe('%2:gr64 = SUB64rr %1, %0, implicit-def dead $eflags');
});

test.each([
  ['its own operand', (sum) => sum.setOperand(2, sum.operands[1]), '%1, %1'],
  ['the operand that is there', (sum) => sum.setOperand(2, sum.operands[2]), '%1, %0'],
  ["another's operand", (sum) => sum.setOperand(1, sum.previous.operands[1]), '%0, %0'],
  ['one operand twice', (sum) => sum.spliceOperands(1, 2, sum.operands[2], sum.operands[2]), '%0, %0'],
  ['its operands, swapped', (sum) => sum.spliceOperands(1, 2, sum.operands[2], sum.operands[1]), '%0, %1'],
])('an instruction takes %s', async (_, change, sources) => {
  const code = await edit((_, [, , sum]) => change(sum));
  expect(code[2]).toBe(`%2:gr64 = ADD64rr ${sources}, implicit-def dead $eflags`);
});

test('an operand that was taken out, or an erased instruction, no longer affects the function', async () => {
  const code = await edit((_, [, product, sum]) => {
    const old = sum.registerAt(1);
    sum.setOperand(1, sum.operands[2]);
    old.setRegister(sum.registerAt(0).reg);
    product.erase();
    product.erase();
  });
  expect(code).toEqual(['%0:gr64 = COPY $rdi', '%2:gr64 = ADD64rr %0, %0, implicit-def dead $eflags']);
});

test('a tie follows its operands', async () => {
  const body = `
    bb.0:
      liveins: $rdi
      %0:gr64 = COPY $rdi
      INLINEASM &"", 0, 10, def %1:gr64, 2147483657, %0(tied-def 3)
      RET 0`;
  await edit((_, [, asm]) => {
    asm.spliceOperands(2, 0, immediate(13), immediate(7));
    asm.setOperand(7, asm.registerAt(7).clone());
    expect(asm.registerAt(7).tiedOperand).toBe(asm.operands[5]);
  }, body);
});

test('an edit that makes no sense is refused, and changes nothing', async () => {
  const code = await edit((fn, [copy, product]) => {
    expect(() => fn.lastBlock.insert(copy, product)).toThrow('is not in %bb.1');
    expect(() => copy.setOperand(-1, immediate(0))).toThrow('has no operand -1');
    expect(() => fn.reorderBlocks([fn.entry, fn.entry])).toThrow('each block of the function once');
  });
  expect(code).toHaveLength(3);
});
