// One function at one point of the pipeline, from being sent until its edits are applied.
#pragma once
#include "ir.h"
#include "versions.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirpipe {

// src/llvm/protocol.ts describes the messages, and has the same numbers.
enum OperandBit : uint32_t {
  kindBits = 31,
  subRegisterKind = 28,
  fixedObjectKind,
  sentKind,
  textKind,
  hasTargetFlags = 1 << 5,
  isTied = 1 << 6,
  flagsShift = 7,
  subRegisterShift = 16
};
enum RegisterBit { def = 1, implicit = 2, dead = 4, kill = 8, undef = 16, internal = 32, early = 64, renamable = 128 };
enum InstrBit : uint32_t { namedFlags = (1U << 23) - 1, isOrdered = 1U << 29, isAnnotated = 1U << 30 };
inline constexpr int absent = -1, inText = -2;

struct Visit {
  MachineFunction &function;
  Ir &ir;
  Channel &channel;
  const TargetInstrInfo &instrInfo = *function.getSubtarget().getInstrInfo();
  const TargetRegisterInfo &registerInfo = *function.getSubtarget().getRegisterInfo();
  MachineRegisterInfo &registers = function.getRegInfo();
  MachineFrameInfo &frame = function.getFrameInfo();
  /// mirpipe names these by their place in the order in which they were sent.
  std::vector<MachineInstr *> instrs{};
  std::vector<MachineOperand> operands{};
  std::vector<MachineMemOperand *> accesses{};
  /// Indexed by number, with the blocks that the edits add.
  std::vector<MachineBasicBlock *> blocks{};
  /// LLVM's indices for the stack objects and constants that the edits add, by mirpipe's.
  DenseMap<int, int> addedObjects{}, addedConstants{};

  // send.cpp
  void putFunction(Message &message);
  void putInstr(Message &message, MachineInstr &instr);
  void putOperand(Message &message, const MachineInstr &instr, unsigned index);
  void putAccesses(Message &message);
  std::string spell(MachineOperand operand);

  // header.cpp
  json::Value describe(StringRef part);
  json::Value describeObjects();
  void applyHeader(const json::Object &edits);
  void applyObjects(const json::Array &objects);

  // apply.cpp
  void apply(Message &edits);
  void applyEdges(Message &edits, MachineBasicBlock &block);
  void applyInstrs(Message &edits, MachineBasicBlock &block);
  void applyInstr(Message &edits, MachineInstr &instr);
  MachineOperand takeOperand(Message &edits, int word);
  void followLandingPad(MachineBasicBlock &block);

  // parse.cpp
  /// An instruction in no block, with what `text` spells after its opcode.
  MachineInstr &parse(const Twine &text);
  void parseGlobals(StringRef text);
  void parseTargetInfo(StringRef yaml);
};
} // namespace mirpipe
