// Random calls of the editing API, with no regard for whether they make sense.

import * as api from 'mirpipe';
import { verify } from 'mirpipe/codegen';
import { mirFile, withFunction } from '../support/mir';
import { range, seeded } from '../support/random';
import { randomBody } from '../support/random-ssa';

const { Builder, mir } = api;
const ALLOCATED = `
  bb.0:
    liveins: $rdi, $rsi
    TEST64rr $rdi, $rdi, implicit-def $eflags
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    liveins: $rdi, $rsi
    $rsi = ADD64rr $rsi, killed $rdi, implicit-def dead $eflags
  bb.2:
    liveins: $rsi
    $rax = MOV64rr killed $rsi
    RET 0, $rax`;
const swap = api.rule('%r = ADD64rr %x, %y', mir`%r = ADD64rr %y, %x`);
const join = api.rule('%c = MOV64ri #n\n%r = ADD64rr %x, %c', mir`%r = ADD64ri32 %x, #n`);

/** Calls that are given anything that the function has or once had, and things of another function. */
function editsOf(fn, stranger, draw) {
  const pick = (list) => list[draw(list.length)];
  const [blocks, instrs] = [[stranger.entry], [stranger.entry.first]];
  const remember = (list, present) => {
    list.push(...present.filter((item) => !list.includes(item)));
    return pick(list);
  };
  const block = () => remember(blocks, fn.blocks);
  const ownBlock = () => pick([...blocks.slice(1), ...fn.blocks]);
  const instr = () => {
    remember(instrs, [...fn.instrs, fn.createInstr('NOOP', [])]);
    return pick(instrs.slice(1));
  };
  const physical = () => fn.target.tables.register(pick(['rax', 'esi', 'eflags', 'rsp', 'noreg']));
  const virtual = () => pick([...fn.virtualRegisters, fn.createRegister('gr64')]);
  const reg = () => pick([virtual, virtual, physical, () => stranger.virtualRegisters[0]])();
  const number = () => pick([0, 1, 2, 3, -1, 0.5, 99, Number.NaN]);
  const operand = () =>
    pick([
      () => api.useOf(reg()),
      () => api.defOf(reg()),
      () => api.immediate(number()),
      () => api.blockOperand(block()),
      () => pick(instr().operands),
      reg,
    ])();
  const opcode = () =>
    pick(['COPY', 'PHI', 'ADD64rr', 'JMP_1', 'JCC_1', 'RET', 'DBG_VALUE', 'MOV64ri', 'NOPE']);
  const builder = () =>
    pick([
      () => Builder.before(instr()),
      () => Builder.after(instr()),
      () => Builder.atStart(ownBlock()),
      () => Builder.atEnd(ownBlock()),
    ])();
  const code = () =>
    pick([
      () => mir`${reg()} = ADD64rr ${reg()}, ${operand()}`,
      () => mir`%t = MOV64ri ${number()}`,
      () => mir`${opcode()} ${operand()}`,
      () => mir`${reg()} = ${opcode()} ${range(draw(4)).map(operand)}`,
      () => mir``,
    ])();
  return [
    () => builder().insert(code()),
    () => builder().splitBlock(),
    () => builder().move(instr()),
    () => builder().freeRegister('gr64'),
    () =>
      builder().call(
        fn.module.declareFunction('hook', 'i64 (...)'),
        ...range(draw(3)).map(pick([reg, number])),
      ),
    () => instr().replaceWith(code()),
    () => pick([swap, join]).apply(instr()),
    () => instr().erase(),
    () => instr().setOperand(number(), operand()),
    () => instr().spliceOperands(number(), number(), ...range(draw(3)).map(operand)),
    () => instr().setOpcode(fn.target.tables.opcode(opcode())),
    () => pick(instr().registerOperands)?.setRegister(reg()),
    () => virtual().replaceWith(reg()),
    () => virtual().constrain(fn.target.tables.regClass(pick(['gr64_abcd', 'gr32']))),
    () => ownBlock().insert(pick([instr, () => instr().clone()])(), pick([instr(), undefined])),
    () => ownBlock().append(fn.createInstr(opcode(), range(draw(4)).map(operand))),
    () => ownBlock().addSuccessor(block(), number()),
    () => ownBlock().removeSuccessor(block()),
    () => ownBlock().replaceSuccessor(block(), block()),
    () => ownBlock().setProbabilityAt(number(), number()),
    () => ownBlock().addLiveIn(physical()),
    () => fn.createBlock(block()),
    () => fn.eraseBlock(block()),
    () => fn.reorderBlocks(fn.blocks.toReversed().slice(draw(2))),
    () => api.splitEdge(ownBlock(), block()),
    () => api.retarget(ownBlock(), block(), block()),
    () => api.setExit(ownBlock(), { otherwise: block() }),
    () => api.createPhi(ownBlock(), virtual()),
    () => api.forgetDebugUses(virtual()),
    () => api.updateLiveness(fn.blocks),
    () => fn.get(api.liveIntervals).of(virtual()),
    () => fn.get(pick([api.dominators, api.postDominators, api.cycles, api.frequencies])),
  ];
}

/** What must hold whatever was called. It follows the links by itself, with a limit in case they form a ring. */
function findCorruption(fn) {
  const follow = (first, link) => {
    const items = [];
    for (let item = first; item && items.length < 1e4; item = item[link]) items.push(item);
    return items;
  };
  const blocks = follow(fn.entry, 'next');
  if (`${blocks}` !== `${follow(fn.lastBlock, 'previous').reverse()}` || blocks.length === 0) return 'layout';
  const named = [];
  const count = (list, item) => list.filter((other) => other === item).length;
  for (const block of blocks) {
    for (const other of [...block.successors, ...block.predecessors]) {
      if (!blocks.includes(other)) return `${block} has an edge with ${other}, which is gone`;
      if (count(block.successors, other) !== count(other.predecessors, block)) return `edges of ${block}`;
    }
    if (block.successors.some((_, index) => !(block.probabilityAt(index) >= 0))) return `weights of ${block}`;
    const instrs = follow(block.first, 'next');
    if (
      follow(block.last, 'previous').some(
        (instr, at) => instr !== instrs.at(-1 - at) || instr.block !== block,
      )
    )
      return `list of ${block}`;
    for (const instr of instrs) {
      if (instr.registerOperands.some((operand) => operand.instr !== instr)) return `operands of ${instr}`;
      named.push(...instr.registerOperands.filter(({ reg }) => reg.isVirtual));
    }
  }
  const listed = fn.virtualRegisters.flatMap((reg) =>
    [reg.firstDef, reg.firstUse, reg.firstDebugUse].flatMap((first) => follow(first, 'nextInChain')),
  );
  return listed.length === named.length && named.every((operand) => listed.includes(operand))
    ? undefined
    : 'use lists';
}

const SEEDS = Number(process.env.MIRPIPE_SEEDS ?? 700);

test('each call is done or refused in plain words, and the result is valid or the verifier says why not', async () => {
  const { value: stranger } = await withFunction(
    mirFile('bb.0:\n  %0:gr64 = MOV64ri 1\n  RET 0'),
    (fn) => fn,
  );
  const faults = [];
  const tally = { done: 0, refused: 0, valid: 0, invalid: 0 };
  const note = (seed, edit, error) => {
    if (error instanceof TypeError || error instanceof RangeError || /\[object/.test(error.message))
      faults.push(`seed ${seed}: ${edit}: ${error.stack.split('\n').slice(0, 3).join('')}`);
  };
  for (const seed of range(SEEDS)) {
    const draw = seeded(seed);
    const edit = (fn) => {
      const edits = editsOf(fn, stranger, draw);
      for (const _ of range(1 + draw(seed % 2 ? 40 : 4))) {
        const call = edits[draw(edits.length)];
        try {
          call();
          tally.done++;
        } catch (error) {
          tally.refused++;
          note(seed, call, error);
        }
        const corruption = findCorruption(fn) ?? findCorruption(stranger);
        if (corruption) return faults.push(`seed ${seed}: ${call}: ${corruption}`);
      }
      verify(fn);
    };
    try {
      const { text } = await withFunction(mirFile(seed % 5 ? randomBody(draw) : ALLOCATED), edit);
      const { value: problems } = await withFunction(text, verify);
      if (problems?.length > 0)
        faults.push(`seed ${seed}: the output has the fault '${problems[0].message}'`);
      tally.valid++;
    } catch (error) {
      tally.invalid++;
      if (!/pass 'probe' of plugin 'probe' broke/.test(error.message))
        faults.push(`seed ${seed}: ${error.message} ${error.cause?.stack.split('\n').slice(1, 3)}`);
    }
  }
  expect(faults).toEqual([]);
  for (const count of Object.values(tally)) expect(count).toBeGreaterThan(SEEDS / 10);
}, 600_000);
