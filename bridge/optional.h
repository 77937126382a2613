// Turns LLVM's optional passes off for one function, through the gate that they ask for `-opt-bisect-limit`.
#pragma once
#include "passes.h"
#include "llvm/IR/OptBisect.h"

namespace mirpipe {

/// Which passes a function goes without may depend on its IR, so all are announced before any pass changes one.
struct Announcer : ModulePass {
  static inline char ID;
  Connection &connection;

  explicit Announcer(Connection &connection) : ModulePass(ID), connection(connection) {}
  StringRef getPassName() const override { return "mirpipe"; }
  bool runOnModule(Module &) override { return connection.announce(), false; }
};

/// The gate is told only the name of a pass. So this runs just before the pass, and closes the gate to that name
/// if the function's route skips it. Neighbouring loop passes share one, which must not come between them.
struct Switch : FunctionPass, OptPassGate {
  static inline char ID;
  Connection &connection;
  SmallVector<std::pair<int, const Pass *>> passes;
  SmallVector<StringRef> closed;
  OptPassGate *original = nullptr;

  explicit Switch(Connection &connection) : FunctionPass(ID), connection(connection) {}
  StringRef getPassName() const override { return "mirpipe"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override { usage.setPreservesAll(); }
  bool doInitialization(Module &module) override { return original = &module.getContext().getOptPassGate(), false; }
  bool doFinalization(Module &module) override { return module.getContext().setOptPassGate(*original), false; }

  bool runOnFunction(Function &function) override {
    closed.clear();
    if (!function.hasAvailableExternallyLinkage())
      for (auto [position, pass] : passes)
        if (is_contained(connection.routeOf(function).skips, position))
          closed.append({nameOf(*pass), pass->getPassName()});
    function.getContext().setOptPassGate(closed.empty() ? *original : *this);
    return false;
  }

  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef name, StringRef subject) MIRPIPE_GATE_CONST override {
    return (!original->isEnabled() || original->shouldRunPass(name, subject)) && !is_contained(closed, name);
  }
};
} // namespace mirpipe
