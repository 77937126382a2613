// What a search needs of a module: a copy that llc can compile again, or only some of its functions compiled.
#pragma once
#include "connection.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Instructions.h"

namespace mirpipe {

/// The options of a compiler or linker that the module does not state. src/search/capture.ts makes flags of them.
inline json::Object describeOptions(const TargetMachine &machine) {
  const TargetOptions &options = machine.Options;
  return json::Object{{"level", int(machine.getOptLevel())},
                      {"relocationModel", int(machine.getRelocationModel())},
                      {"codeModel", int(machine.getCodeModel())},
                      {"floatAbi", int(options.FloatABIType)},
                      {"fusion", int(options.AllowFPOpFusion)},
                      {"abi", options.MCOptions.ABIName},
                      {"hasEmulatedTls", bool(options.EmulatedTLS)},
                      {"hasDataSections", bool(options.DataSections)},
                      {"hasFunctionSections", bool(options.FunctionSections)}};
}

inline void writeBitcode(const Module &module, StringRef path) {
  std::error_code error;
  raw_fd_ostream out(path, error);
  if (error) fail("mirpipe: error: cannot write '" + path + "': " + error.message());
  // The order of uses can change the code.
  WriteBitcodeToFile(module, out, /*ShouldPreserveUseListOrder=*/true);
}

/// It runs after every pass has been initialized, so globals are merged as they are for the whole module.
struct KeepOnly : ModulePass {
  static inline char ID;
  StringSet<> names;

  KeepOnly(Message &plan, int count) : ModulePass(ID) {
    while (count-- > 0) names.insert(plan.takeString());
  }
  StringRef getPassName() const override { return "mirpipe"; }
  bool runOnModule(Module &module) override {
    for (Function &function : module) {
      // An alias, or the address of a block, needs the definition.
      bool isNeeded = any_of(function.users(), [](User *user) { return isa<GlobalAlias, GlobalIFunc>(user); }) ||
                      any_of(function, [](BasicBlock &block) { return block.hasAddressTaken(); });
      if (function.isDeclaration() || isNeeded || names.contains(function.getName())) continue;
      function.deleteBody();
      function.setComdat(nullptr);
    }
    return true;
  }
};
} // namespace mirpipe
