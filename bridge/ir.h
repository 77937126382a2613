// The module's IR, spelt as LLVM prints it, one piece at a time.
#pragma once
#include "channel.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/MC/MCSymbol.h"

namespace mirpipe {

class Ir {
public:
  explicit Ir(Module &module);

  /// Numbers the function's values. The result changes whenever its IR does.
  uint32_t enter(const Function &function);
  unsigned numberOf(const MDNode *node);
  MDNode *metadata(unsigned number);
  /// The first line of a function, with its attributes spelt out.
  static std::string signatureOf(const Function &function);
  /// `IrQuestion` in src/ir/module.ts has the kinds. The empty string stands for no answer.
  std::string answer(StringRef kind, StringRef name);

  Module &module;
  ModuleSlotTracker slots;
  /// Numbers for the symbols that have no name.
  DenseMap<const MCSymbol *, unsigned> symbols;
  /// The text of each register mask that has no name, by its bits.
  StringMap<std::string> masks;
  /// For what passes add.
  DenseMap<const TargetSubtargetInfo *, std::shared_ptr<PerTargetMIParsingState>> parsers;
  StringSet<> names;

private:
  AbstractSlotTrackerStorage *storage = nullptr;
  DenseMap<unsigned, const MDNode *> nodes;
  std::unique_ptr<Function> nowhere;
  uint32_t version = 0;
};
} // namespace mirpipe
