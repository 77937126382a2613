// What differs between the versions of LLVM, from 19 on.
#pragma once
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Target/TargetMachine.h"

namespace mirpipe {
using namespace llvm;
using Blocks = SmallVector<MachineBasicBlock *, 2>;

#if LLVM_VERSION_MAJOR >= 22
inline std::pair<Blocks, Blocks> framePoints(const MachineFrameInfo &frame) {
  return {Blocks(make_first_range(frame.getSavePoints())), Blocks(make_first_range(frame.getRestorePoints()))};
}
inline void setFramePoints(MachineFrameInfo &frame, MachineBasicBlock *save, MachineBasicBlock *restore) {
  frame.setSavePoints(save ? SaveRestorePoints{{save, {}}} : SaveRestorePoints());
  frame.setRestorePoints(restore ? SaveRestorePoints{{restore, {}}} : SaveRestorePoints());
}
#else
inline std::pair<Blocks, Blocks> framePoints(const MachineFrameInfo &frame) {
  auto listed = [](MachineBasicBlock *block) { return Blocks(block != nullptr, block); };
  return {listed(frame.getSavePoint()), listed(frame.getRestorePoint())};
}
inline void setFramePoints(MachineFrameInfo &frame, MachineBasicBlock *save, MachineBasicBlock *restore) {
  frame.setSavePoint(save), frame.setRestorePoint(restore);
}
#endif

#if LLVM_VERSION_MAJOR >= 21
#define MIRPIPE_NO_INTRINSICS
#define MIRPIPE_GATE_CONST const
#else
#define MIRPIPE_NO_INTRINSICS , nullptr
#define MIRPIPE_GATE_CONST
#endif

#if LLVM_VERSION_MAJOR >= 20
using CodeGenerator = TargetMachine;
inline bool hasCallRecords(const MachineInstr &instr) { return instr.isCandidateForAdditionalCallInfo(); }
inline constexpr auto eraseCallRecords = &MachineFunction::eraseAdditionalCallInfo;
inline constexpr auto copyCallRecords = &MachineFunction::copyAdditionalCallInfo;
inline void printFunction(raw_ostream &out, const MachineModuleInfo &all, const MachineFunction &function) {
  printMIR(out, all, function);
}
#else
using CodeGenerator = LLVMTargetMachine;
inline bool hasCallRecords(const MachineInstr &instr) { return instr.isCandidateForCallSiteEntry(); }
inline constexpr auto eraseCallRecords = &MachineFunction::eraseCallSiteInfo;
inline constexpr auto copyCallRecords = &MachineFunction::copyCallSiteInfo;
inline void printFunction(raw_ostream &out, const MachineModuleInfo &, const MachineFunction &function) {
  printMIR(out, function);
}
#endif
} // namespace mirpipe
