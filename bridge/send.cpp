// Writes a function's blocks and instructions as numbers. src/llvm/read-function.ts reads them.
#include "visit.h"
#include "llvm/CodeGen/MIRFormatter.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/MC/MCSymbol.h"

namespace mirpipe {

template <typename... Flags> static uint32_t bitsOf(Flags... flags) {
  uint32_t bits = 0, place = 0;
  ((bits |= uint32_t(bool(flags)) << place++), ...);
  return bits;
}

void Visit::putFunction(Message &message) {
  message.put(ir.enter(function.getFunction()));
  message.putJson(describe("facts"));
  // From then on liveness depends on the saved registers, so nearly every pass would ask.
  if (frame.isCalleeSavedInfoValid()) message.putJson(describeObjects());
  else message.putString("");
  BitVector reserved = registers.reservedRegsFrozen() ? registers.getReservedRegs() : BitVector(1);
  ArrayRef<uintptr_t> bits = reserved.getData();
  channel.putShared(message,
                    toHex(StringRef(reinterpret_cast<const char *>(bits.data()), bits.size() * sizeof bits[0])));

  message.put(registers.getNumVirtRegs());
  for (unsigned index = 0; index < registers.getNumVirtRegs(); index++) {
    Register reg = Register::index2VirtReg(index);
    const TargetRegisterClass *regClass = registers.getRegClassOrNull(reg);
    LLT type = registers.getType(reg);
    message.put((regClass ? regClass->getID() + 1 : 0) << 1 | (type.isValid() || !regClass));
    if (!type.isValid() && regClass) continue;
    const RegisterBank *bank = registers.getRegBankOrNull(reg);
    channel.putShared(message, bank ? StringRef(bank->getName()).lower() : "_");
    channel.putShared(message, type.isValid() ? printed([&](raw_ostream &out) { out << type; }) : "");
  }

  message.put(function.size());
  for (MachineBasicBlock &block : function) message.put(block.getNumber());
  for (MachineBasicBlock &block : function) {
    const BasicBlock *source = block.getBasicBlock();
    message.put(bitsOf(block.isEHPad(), block.isEHFuncletEntry(), block.isEHScopeEntry(),
                       block.isInlineAsmBrIndirectTarget(), block.isMachineBlockAddressTaken(),
                       block.isIRBlockAddressTaken(), block.getBBID() || block.getSectionID() != MBBSectionID(0)),
                block.getAlignment().value(), block.getCallFrameSize());
    message.put(!source ? absent : source->hasName() ? inText : ir.slots.getLocalSlot(source));
    if (source && source->hasName()) channel.putShared(message, source->getName());
    message.put(block.succ_size());
    for (auto edge = block.succ_begin(); edge != block.succ_end(); ++edge)
      message.put((*edge)->getNumber(), block.getSuccProbability(edge).getNumerator());
    message.put(llvm::size(block.liveins_dbg()));
    for (const auto &liveIn : block.liveins_dbg())
      message.put(unsigned(liveIn.PhysReg)), message.putWide(liveIn.LaneMask.getAsInteger());
    message.put(block.size());
    for (MachineInstr &instr : block.instrs()) putInstr(message, instr);
  }
}

void Visit::putInstr(Message &message, MachineInstr &instr) {
  instrs.push_back(&instr);
  append_range(accesses, instr.memoperands());
  bool hasOrdered = any_of(instr.memoperands(), [](auto *access) { return !access->isUnordered(); });
  std::string annotations;
  auto annotate = [&](StringRef key, const Twine &value) { annotations += (key + " " + value + "\n").str(); };
  auto annotateSymbol = [&](StringRef key, MCSymbol *symbol) {
    if (symbol) annotate(key, spell(MachineOperand::CreateMCSymbol(symbol)));
  };
  auto annotateNode = [&](StringRef key, MDNode *node) {
    if (node) annotate(key, "!" + Twine(ir.numberOf(node)));
  };
  annotateSymbol("pre-instr-symbol", instr.getPreInstrSymbol());
  annotateSymbol("post-instr-symbol", instr.getPostInstrSymbol());
  annotateNode("heap-alloc-marker", instr.getHeapAllocMarker());
  annotateNode("pcsections", instr.getPCSections());
  if (instr.getCFIType()) annotate("cfi-type", Twine(instr.getCFIType()));
#if LLVM_VERSION_MAJOR >= 22
  if (Value *symbol = instr.getDeactivationSymbol()) annotate("deactivation-symbol", "@" + symbol->getName());
#endif
  if (instr.peekDebugInstrNum()) annotate("debug-instr-number", Twine(instr.peekDebugInstrNum()));

  const MDNode *location = instr.getDebugLoc().getAsMDNode();
  message.put(instr.getOpcode(), instr.getFlags() | hasOrdered * isOrdered | !annotations.empty() * isAnnotated,
              location ? int(ir.numberOf(location)) : absent, instr.getNumMemOperands(), instr.getNumOperands());
  for (unsigned index = 0; index < instr.getNumOperands(); index++) putOperand(message, instr, index);
  if (!annotations.empty()) message.putString(annotations);
}

void Visit::putOperand(Message &message, const MachineInstr &instr, unsigned index) {
  const MachineOperand &operand = instr.getOperand(index);
  if (operand.isReg()) {
    Register reg = operand.getReg();
    int tie = operand.isTied() && operand.isUse() ? int(instr.findTiedOperandIdx(index)) : absent;
    bool statesTie = tie != absent && tie != instr.getDesc().getOperandConstraint(index, MCOI::TIED_TO);
    uint32_t flags =
        bitsOf(operand.isDef(), operand.isImplicit(), operand.isDead(), operand.isKill(), operand.isUndef(),
               operand.isInternalRead(), operand.isEarlyClobber(), reg.isPhysical() && operand.isRenamable());
    message.put(statesTie * isTied | flags << flagsShift | operand.getSubReg() << subRegisterShift,
                reg.isVirtual() ? ~(reg.id() & INT32_MAX) : reg.id());
    if (statesTie) message.put(tie);
    return;
  }
  bool isFixed = operand.isFI() && frame.isFixedObjectIndex(operand.getIndex());
  bool isPart = operand.isImm() && operand.getImm() != 0 && instr.isOperandSubregIdx(index);
  uint32_t kind = isFixed ? fixedObjectKind : isPart ? subRegisterKind : uint32_t(operand.getType());
  message.put(kind | (operand.getTargetFlags() ? hasTargetFlags : 0U));
  if (operand.getTargetFlags()) {
    std::string text = printed([&](raw_ostream &out) { MachineOperand::printTargetFlags(out, operand); });
    StringRef names = StringRef(text).split('(').second.split(')').first;
    channel.putShared(message, names.empty() || names.contains('<') ? utostr(operand.getTargetFlags()) : names);
  }
  bool hasOffset = operand.isGlobal() || operand.isSymbol() || operand.isMCSymbol() || operand.isCPI() ||
                   operand.isTargetIndex() || operand.isBlockAddress();
  bool isIndex = operand.isFI() || operand.isCPI() || operand.isJTI();
  if (operand.isImm()) message.putWide(operand.getImm());
  else if (operand.isMBB()) message.put(operand.getMBB()->getNumber());
  else if (isIndex) message.put(operand.getIndex() - (isFixed ? frame.getObjectIndexBegin() : 0));
  else {
    MachineOperand bare = operand;
    bare.setTargetFlags(0);
    if (hasOffset) bare.setOffset(0);
    channel.putShared(message, spell(bare));
  }
  if (hasOffset) message.putWide(operand.getOffset());
  if (operand.getTargetFlags() || !(operand.isImm() || operand.isMBB() || operand.isFI())) operands.push_back(operand);
}

/// Two operands get the same text only if they mean the same.
std::string Visit::spell(MachineOperand operand) {
  if (operand.isMCSymbol() && operand.getMCSymbol()->getName().empty())
    return "<mcsymbol ." + utostr(ir.symbols.try_emplace(operand.getMCSymbol(), ir.symbols.size()).first->second) + ">";
  if (operand.isMetadata()) ir.numberOf(operand.getMetadata());
  if (!operand.isRegMask())
    return printed([&](raw_ostream &out) {
      operand.print(out, ir.slots, LLT(), {}, false, false, false, 0, &registerInfo MIRPIPE_NO_INTRINSICS);
    });
  for (auto [mask, name] : zip(registerInfo.getRegMasks(), registerInfo.getRegMaskNames()))
    if (mask == operand.getRegMask()) return StringRef(name).lower();
  size_t size = sizeof(uint32_t) * MachineOperand::getRegMaskSize(registerInfo.getNumRegs());
  std::string &text = ir.masks[StringRef(reinterpret_cast<const char *>(operand.getRegMask()), size)];
  if (!text.empty()) return text;
  std::string preserved;
  for (unsigned reg = 1; reg < registerInfo.getNumRegs(); reg++)
    if (!operand.clobbersPhysReg(reg))
      preserved += (preserved.empty() ? "$" : ",$") + StringRef(registerInfo.getName(reg)).lower();
  text = "CustomRegMask(" + preserved + ")";
  return text;
}

void Visit::putAccesses(Message &message) {
  SmallVector<StringRef> scopes;
  function.getFunction().getContext().getSyncScopeNames(scopes);
  for (const MachineMemOperand *access : accesses) {
    const PseudoSourceValue *area = access->getPseudoValue();
    const auto *object = dyn_cast_or_null<FixedStackPseudoSourceValue>(area);
    LLT type = access->getMemoryType();
    message.put(access->getFlags(), access->getSuccessOrdering(), access->getFailureOrdering(),
                Log2(access->getBaseAlign()), access->getAddrSpace());
    message.putWide(access->getOffset());
    channel.putShared(message, scopes[access->getSyncScopeID()]);
    channel.putShared(message, type.isValid() ? printed([&](raw_ostream &out) { out << type; }) : "");
    channel.putShared(message, printed([&](raw_ostream &out) {
                        if (access->getValue()) MIRFormatter::printIRValue(out, *access->getValue(), ir.slots);
                        else if (object && object->getFrameIndex() >= 0) out << "%stack." << object->getFrameIndex();
                        else if (object)
                          out << "%fixed-stack." << object->getFrameIndex() - frame.getObjectIndexBegin();
                        else if (area) out << area->kind();
                      }));
    AAMDNodes facts = access->getAAInfo();
    for (const MDNode *node : {facts.TBAA, facts.Scope, facts.NoAlias, const_cast<MDNode *>(access->getRanges())})
      message.put(node ? int(ir.numberOf(node)) : absent);
  }
}
} // namespace mirpipe
