// Applies edits in place, as src/llvm/write-edits.ts wrote them. What they do not name is not touched: LLVM
// keeps pointers to instructions, and its passes depend on the order of use lists and of predecessors.
#include "visit.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace mirpipe {

void Visit::apply(Message &edits) {
  for (int count = edits.take(); count > 0; count--) {
    unsigned index = edits.take();
    Register reg = Register::index2VirtReg(index);
    while (registers.getNumVirtRegs() <= index) registers.createIncompleteVirtualRegister();
    if (int id = edits.take(); id != absent) registers.setRegClass(reg, registerInfo.getRegClass(id));
    else {
      registers.setType(reg, parse(":: (load (" + edits.takeString() + "))").memoperands()[0]->getMemoryType());
      if (auto *bank = ir.parsers[&function.getSubtarget()]->getRegBank(edits.takeString()))
        registers.setRegBank(reg, *bank);
    }
  }

  blocks.resize(std::max<size_t>(edits.take(), function.getNumBlockIDs()));
  for (MachineBasicBlock &block : function) blocks[block.getNumber()] = &block;
  // With a new layout, each block in it moves to the end, which leaves the erased ones at the start.
  int layoutSize = edits.take();
  for (int count = layoutSize; count > 0; count--) {
    MachineBasicBlock *&block = blocks[edits.take()];
    if (!block) function.push_back(block = function.CreateMachineBasicBlock());
    else if (block != &function.back()) function.splice(function.end(), block);
  }
  applyHeader(edits.takeJson());

  // They are not freed, so no new instruction can take the address of one that a table still names.
  std::vector<MachineInstr *> erased(edits.take());
  for (MachineInstr *&instr : erased) instr = instrs[edits.take()]->removeFromBundle();
  std::vector<MachineBasicBlock *> edited(edits.take());
  for (MachineBasicBlock *&block : edited) {
    block = blocks[edits.take()];
    if (edits.take()) applyEdges(edits, *block);
    applyInstrs(edits, *block);
  }
  for (MachineInstr *instr : erased)
    if (hasCallRecords(*instr)) (function.*eraseCallRecords)(instr);
  for (MachineBasicBlock *block : edited) followLandingPad(*block);

  if (layoutSize == 0) return;
  for (MachineBasicBlock &block : make_range(function.begin(), std::prev(function.end(), layoutSize)))
    while (!block.succ_empty()) block.removeSuccessor(block.succ_begin());
  while (int(function.size()) > layoutSize) function.front().eraseFromParent();
  function.RenumberBlocks();
}

void Visit::applyEdges(Message &edits, MachineBasicBlock &block) {
  int flags = edits.take();
  block.setIsEHPad(flags & 1);
  if (flags & 16) block.setMachineBlockAddressTaken();
  block.setAlignment(Align(edits.take()));
  block.setCallFrameSize(edits.take());

  auto keepFirst = [&](unsigned count) {
    while (block.succ_size() > count) block.removeSuccessor(std::prev(block.succ_end()));
  };
  unsigned count = edits.take();
  bool isChanged = count != block.succ_size();
  for (unsigned place = 0; place < count; place++) {
    MachineBasicBlock *successor = blocks[edits.take()];
    auto chance = BranchProbability::getRaw(edits.take());
    if (place < block.succ_size() && block.succ_begin()[place] != successor) {
      if (block.isSuccessor(successor)) keepFirst(place), isChanged = true;
      else block.replaceSuccessor(block.succ_begin()[place], successor);
    }
    if (place == block.succ_size()) block.addSuccessor(successor, chance);
    else if (block.getSuccProbability(block.succ_begin() + place) != chance)
      block.setSuccProbability(block.succ_begin() + place, chance), isChanged = true;
  }
  keepFirst(count);
  if (isChanged) block.normalizeSuccProbs();

  block.clearLiveIns();
  for (int liveIns = edits.take(); liveIns > 0; liveIns--) {
    MCRegister reg = edits.take();
    block.addLiveIn(reg, LaneBitmask(edits.takeWide()));
  }
}

void Visit::applyInstrs(Message &edits, MachineBasicBlock &block) {
  MachineInstr *last = nullptr;
  auto next = [&] { return last ? std::next(MachineBasicBlock::iterator(last)) : block.begin(); };
  auto place = [&](MachineInstr *instr) {
    if (instr->getParent()) block.splice(next(), instr->getParent(), instr);
    else block.insert(next(), instr);
    last = instr;
  };
  // Each entry is a run of untouched instructions, or else the members of one bundle or a single instruction.
  for (int count = edits.take(); count != 0; count = edits.take()) {
    if (count > 0) {
      for (MachineInstr *instr : ArrayRef(instrs).slice(edits.take(), count))
        if (!instr->isBundledWithPred()) place(instr);
      continue;
    }
    for (int member = 0; member < -count; member++) {
      int own = edits.take(), model = edits.take();
      MachineInstr *instr = own != absent ? instrs[own]
                            : model != absent
                                ? function.CloneMachineInstr(instrs[model])
                                : function.CreateMachineInstr(instrInfo.get(TargetOpcode::KILL), DebugLoc());
      if (own == absent && model != absent && hasCallRecords(*instr)) (function.*copyCallRecords)(instrs[model], instr);
      if (instr->getParent() && (count < -1 || instr->isBundled())) instr->removeFromBundle();
      applyInstr(edits, *instr);
      if (member == 0) place(instr);
      else block.insert(next(), instr), instr->bundleWithPred();
    }
  }
}

static bool fitsInPlace(const MachineOperand &old, const MachineOperand &wanted) {
  if (!old.isReg() || !wanted.isReg()) return old.isIdenticalTo(wanted);
  return old.isDef() == wanted.isDef() && old.isImplicit() == wanted.isImplicit();
}

static void setRegister(MachineOperand &operand, const MachineOperand &wanted, bool isRenamable) {
  operand.setReg(wanted.getReg());
  operand.setSubReg(wanted.getSubReg());
  operand.setIsUndef(wanted.isUndef());
  operand.setIsInternalRead(wanted.isInternalRead());
  if (operand.isDef()) operand.setIsDead(wanted.isDead()), operand.setIsEarlyClobber(wanted.isEarlyClobber());
  else operand.setIsKill(wanted.isKill() && !operand.isDebug());
  if (operand.getReg().isPhysical()) operand.setIsRenamable(isRenamable);
}

void Visit::applyInstr(Message &edits, MachineInstr &instr) {
  const MCInstrDesc &opcode = instrInfo.get(edits.take());
  uint32_t flags = edits.take();
  instr.setFlags((flags & namedFlags) | (instr.getFlags() & ~namedFlags));
  int location = edits.take();
  if (location == inText) instr.setDebugLoc(parse("debug-location " + edits.takeString()).getDebugLoc());
  else instr.setDebugLoc(DebugLoc(cast_or_null<DILocation>(location == absent ? nullptr : ir.metadata(location))));

  SmallVector<MachineMemOperand *> wantedAccesses(edits.take());
  for (MachineMemOperand *&access : wantedAccesses) {
    int sent = edits.take();
    access = sent == inText ? parse(":: " + edits.takeString()).memoperands()[0] : accesses[sent];
  }
  if (instr.memoperands() != ArrayRef(wantedAccesses)) instr.setMemRefs(function, wantedAccesses);

  SmallVector<MachineOperand> wanted;
  SmallVector<int> words(edits.take()), ties;
  for (int &word : words) {
    word = edits.take();
    wanted.push_back(takeOperand(edits, word));
    ties.push_back(word & isTied ? edits.take() : absent);
  }
  if (opcode.getOpcode() != instr.getOpcode() || !equal(instr.operands(), wanted, fitsInPlace)) {
    if (hasCallRecords(instr) && !opcode.isCall()) (function.*eraseCallRecords)(&instr);
    while (instr.getNumOperands() > 0) instr.removeOperand(instr.getNumOperands() - 1);
    instr.setDesc(opcode);
    for (const MachineOperand &operand : wanted) instr.addOperand(function, operand);
    for (unsigned index = 0; index < ties.size(); index++)
      if (ties[index] != absent && !instr.getOperand(index).isTied()) instr.tieOperands(ties[index], index);
  } else {
    for (auto [operand, other, word] : zip(instr.operands(), wanted, words))
      if (operand.isReg()) setRegister(operand, other, word >> flagsShift & renamable);
  }

  instr.setDebugInstrNum(edits.take());
  if (!(flags & isAnnotated)) return;
  MachineInstr &annotated = parse(edits.takeString());
  instr.cloneInstrSymbols(function, annotated);
  instr.setCFIType(function, annotated.getCFIType());
}

MachineOperand Visit::takeOperand(Message &edits, int word) {
  auto added = [](DenseMap<int, int> &indices, int id) { return indices.contains(id) ? indices[id] : id; };
  switch (word & kindBits) {
  case MachineOperand::MO_Register: {
    int flags = word >> flagsShift, number = edits.take();
    Register reg = number < 0 ? Register::index2VirtReg(~number) : Register(number);
    return MachineOperand::CreateReg(reg, flags & def, flags & implicit, flags & kill, flags & dead, flags & undef,
                                     flags & early, word >> subRegisterShift, false, flags & internal,
                                     flags & renamable && reg.isPhysical());
  }
  case MachineOperand::MO_Immediate: return MachineOperand::CreateImm(int64_t(edits.takeWide()));
  case MachineOperand::MO_MachineBasicBlock: return MachineOperand::CreateMBB(blocks[edits.take()]);
  case MachineOperand::MO_FrameIndex: return MachineOperand::CreateFI(added(addedObjects, edits.take()));
  case fixedObjectKind: return MachineOperand::CreateFI(edits.take() + frame.getObjectIndexBegin());
  case sentKind: return operands[edits.take()];
  default: return parse(edits.takeString()).getOperand(0);
  }
}

/// The exception table names a call by the labels around it, and must agree with the block's edge to a pad.
void Visit::followLandingPad(MachineBasicBlock &block) {
  auto &pads = const_cast<std::vector<LandingPadInfo> &>(function.getLandingPads());
  auto isPad = [](MachineBasicBlock *successor) { return successor->isEHPad(); };
  if (count_if(block.successors(), isPad) != 1) return;
  MachineBasicBlock *target = *find_if(block.successors(), isPad);
  auto to = find_if(pads, [&](LandingPadInfo &pad) { return pad.LandingPadBlock == target; });
  for (MachineInstr &label : block) {
    if (to == pads.end() || !label.isEHLabel() || is_contained(to->BeginLabels, label.getOperand(0).getMCSymbol()))
      continue;
    for (LandingPadInfo &from : pads) {
      size_t place = find(from.BeginLabels, label.getOperand(0).getMCSymbol()) - from.BeginLabels.begin();
      if (&from == &*to || place == from.BeginLabels.size()) continue;
      to->BeginLabels.push_back(from.BeginLabels[place]), to->EndLabels.push_back(from.EndLabels[place]);
      from.BeginLabels.erase(&from.BeginLabels[place]), from.EndLabels.erase(&from.EndLabels[place]);
    }
  }
}
} // namespace mirpipe
