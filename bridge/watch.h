// Tells what has changed in a function since it was last looked at. src/llvm/read-changes.ts reads that.
#pragma once
#include "visit.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/xxhash.h"

namespace mirpipe {

/// Takes the remarks of machine passes about one function, and leaves all else to the handler that it replaces.
struct Listener : DiagnosticHandler {
  std::unique_ptr<DiagnosticHandler> inner;
  const Function *subject = nullptr;
  json::Array remarks;

  bool wants(StringRef pass) const { return subject && pass != "size-info" && pass != "asm-printer"; }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isAnyRemarkEnabled() const override { return subject; }
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() != DS_Remark) return inner->handleDiagnostics(info);
    auto *remark = dyn_cast<DiagnosticInfoMIROptimization>(&info);
    if (remark && &remark->getFunction() == subject && remark->isEnabled())
      remarks.push_back(json::Array{remark->getKind() - DK_FirstMachineRemark, remark->getRemarkName().str(),
                                    remark->getMsg(), remark->getBlock()->getNumber(),
                                    remark->isLocationAvailable() ? remark->getLocationStr() : ""});
    return true;
  }
};

class Watch {
public:
  bool wantsRemarks = false;

  /// Returns whether anything may have changed. The hashes take in more than is printed, which costs only time.
  bool look(MachineFunction &function) {
    const MachineFrameInfo &frame = function.getFrameInfo();
    std::vector<uint64_t> words, earlier = std::exchange(hashes, {});
    auto add = [&](auto... more) { (words.push_back(uint64_t(more)), ...); };
    auto addBytes = [&](const void *start, size_t size) {
      words.insert(words.end(), static_cast<const uint64_t *>(start), static_cast<const uint64_t *>(start) + size / 8);
    };
    auto finish = [&] {
      hashes.push_back(xxh3_64bits(ArrayRef(reinterpret_cast<uint8_t *>(words.data()), 8 * words.size())));
      words.clear();
    };
    auto [saves, restores] = framePoints(frame);
    bool hasNew = false;
    for (MachineBasicBlock &block : function) {
      add(&block, block.getNumber(), block.getAlignment().value(), block.isEHPad(), block.hasAddressTaken(),
          block.getCallFrameSize(), is_contained(saves, &block), is_contained(restores, &block),
          block.getSectionID().Type, frame.getNumObjects(), frame.isCalleeSavedInfoValid());
      for (auto edge = block.succ_begin(); edge != block.succ_end(); ++edge)
        add((*edge)->getNumber(), block.getSuccProbability(edge).getNumerator());
      for (const auto &liveIn : block.liveins_dbg()) add(unsigned(liveIn.PhysReg), liveIn.LaneMask.getAsInteger());
      finish();
      for (MachineInstr &instr : block.instrs()) {
        hasNew |= !(instr.getAsmPrinterFlags() & seenMark);
        add(&instr, instr.getOpcode(), instr.getFlags(), instr.getDebugLoc().get(), instr.peekDebugInstrNum(),
            instr.getPreInstrSymbol(), instr.getPostInstrSymbol(), instr.getCFIType());
        for (const MachineOperand &operand : instr.operands()) {
          // The rest of a register operand is its place in a use list.
          addBytes(&operand, operand.isReg() ? 8 : sizeof operand);
          if (operand.isMBB()) add(operand.getMBB()->getNumber());
          if (operand.isFI()) add(frame.getObjectIndexBegin());
          if (operand.isReg() && operand.getReg().isVirtual())
            add(function.getRegInfo().getRegClassOrRegBank(operand.getReg()).getOpaqueValue(),
                function.getRegInfo().def_empty(operand.getReg()),
                function.getRegInfo().getType(operand.getReg()).getUniqueRAWLLTData());
        }
        for (const MachineMemOperand *access : instr.memoperands())
          addBytes(access, sizeof *access), add(frame.getObjectIndexBegin());
        finish();
      }
    }
    return hasNew || hashes != earlier;
  }

  /// After `look`. Each block and instruction has its place in the last message, and its text if that may differ.
  void put(Message &message, Visit &visit) {
    auto earlier = std::exchange(seen, decltype(seen)(hashes.size()));
    // LLVM gives the addresses of what it deletes to what it makes next, so an address alone is no identity.
    auto putPlace = [&](const void *address, const void *source, bool isNew) {
      auto known = isNew ? earlier.end() : earlier.find({address, source});
      unsigned place = seen.size();
      bool isSame = known != earlier.end() && known->second.second == hashes[place];
      seen[{address, source}] = {place, hashes[place]};
      return message.put(known == earlier.end() ? absent : int(known->second.first << 1 | isSame)), !isSame;
    };
    visit.ir.enter(visit.function.getFunction());
    auto [saves, restores] = framePoints(visit.frame);
    message.put(visit.function.size());
    for (MachineBasicBlock &block : visit.function) {
      if (putPlace(&block, block.getBasicBlock(), false)) {
        message.putString(printed([&](raw_ostream &out) {
          block.printName(out, block.PrintNameIr | block.PrintNameAttributes, &visit.ir.slots);
          for (const auto &liveIn : block.liveins_dbg()) out << '\n' << printReg(liveIn.PhysReg, &visit.registerInfo);
        }));
        message.put(is_contained(saves, &block), is_contained(restores, &block), block.succ_size());
        for (auto edge = block.succ_begin(); edge != block.succ_end(); ++edge)
          message.put((*edge)->getNumber(), block.getSuccProbability(edge).getNumerator());
      }
      message.put(block.size());
      for (MachineInstr &instr : block.instrs()) {
        if (!putPlace(&instr, nullptr, !(instr.getAsmPrinterFlags() & seenMark))) continue;
        instr.setAsmPrinterFlag(seenMark);
        message.putString(printed([&](raw_ostream &out) {
          instr.print(out, visit.ir.slots, false, false, /*SkipDebugLoc=*/true, false, &visit.instrInfo);
          for (const MachineOperand &operand : instr.operands())
            if (operand.isRegMask()) out << '\n' << visit.spell(operand);
        }));
        const DILocation *location = instr.getDebugLoc().get();
        message.put(instr.isBundledWithPred(), location ? location->getLine() : 0);
        if (!location || !location->getLine()) continue;
        message.put(location->getColumn()), visit.channel.putShared(message, location->getFilename());
      }
    }
  }

private:
  /// A flag for comments in assembly that no target uses. A new instruction lacks it, even a copy.
  static constexpr uint8_t seenMark = 0x80;
  std::vector<uint64_t> hashes;
  DenseMap<std::pair<const void *, const void *>, std::pair<unsigned, uint64_t>> seen;
};
} // namespace mirpipe
