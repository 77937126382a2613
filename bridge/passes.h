// The two kinds of pass that the bridge adds to LLVM's pipeline.
#pragma once
#include "connection.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/LegacyPassManagers.h"

namespace mirpipe {

inline StringRef nameOf(const Pass &pass) {
  const PassInfo *info = Pass::lookupPassInfo(pass.getPassID());
  return info && !info->getPassArgument().empty() ? info->getPassArgument() : pass.getPassName();
}

inline AnalysisUsage usageOf(const Pass &pass) {
  AnalysisUsage usage;
  pass.getAnalysisUsage(usage);
  return usage;
}

inline bool isMachinePass(const Pass &pass) {
  return is_contained(usageOf(pass).getRequiredSet(), &MachineModuleInfoWrapperPass::ID);
}

/// Hands each function to mirpipe. It claims to preserve every analysis, since one that LLVM has kept up to
/// date can differ from one computed afresh, and the code would change with no edit. After an edit it makes
/// the claim true.
struct Point : MachineFunctionPass {
  static inline char ID;
  Connection &connection;
  int position;

  Point(Connection &connection, int position) : MachineFunctionPass(ID), connection(connection), position(position) {}
  StringRef getPassName() const override { return "mirpipe"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    MachineFunctionPass::getAnalysisUsage(usage), usage.setPreservesAll();
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    if (!connection.stopAt(position, function, getAnalysis<MachineModuleInfoWrapperPass>().getMMI())) return false;
    SmallPtrSet<Pass *, 16> done;
    for (Pass *live : to_vector(make_second_range(*getResolver()->getPMDataManager().getAvailableAnalysis())))
      recompute(live, function, done);
    return true;
  }

  void recompute(Pass *pass, MachineFunction &function, SmallPtrSetImpl<Pass *> &done) {
    if (!pass || pass->getPassKind() != PT_Function || !done.insert(pass).second) return;
    AnalysisUsage usage = usageOf(*pass);
    // The manager keeps a registered pass only while a later one needs it, so these are all analyses.
    if (!lookupPassInfo(pass->getPassID()) || !isMachinePass(*pass)) return;
    // It can be computed only in SSA form, and the passes after that can do without it.
    if (nameOf(*pass) == "livevars" && !function.getRegInfo().isSSA())
      return getResolver()->getPMDataManager().freePass(pass, function.getName(), ON_FUNCTION_MSG);
    pass->releaseMemory();
    for (AnalysisID needed : usage.getRequiredSet())
      recompute(pass->getResolver()->findImplPass(needed), function, done);
    static_cast<FunctionPass *>(pass)->runOnFunction(function.getFunction());
  }
};

/// Stands in for one of LLVM's passes, and runs it on the functions whose route does not skip it.
struct Gate : FunctionPass {
  Connection &connection;
  int position;
  std::unique_ptr<FunctionPass> inner;

  Gate(Connection &connection, int position, Pass *pass)
      : FunctionPass(*static_cast<char *>(const_cast<void *>(pass->getPassID()))), connection(connection),
        position(position), inner(static_cast<FunctionPass *>(pass)) {}
  StringRef getPassName() const override { return inner->getPassName(); }
  void getAnalysisUsage(AnalysisUsage &usage) const override { inner->getAnalysisUsage(usage); }
  void releaseMemory() override { inner->releaseMemory(); }
  bool doFinalization(Module &module) override { return inner->doFinalization(module); }
  Pass *createPrinterPass(raw_ostream &out, const std::string &banner) const override {
    return inner->createPrinterPass(out, banner);
  }

  bool doInitialization(Module &module) override {
    if (!inner->getResolver()) inner->setResolver(new AnalysisResolver(getResolver()->getPMDataManager()));
    return inner->doInitialization(module);
  }

  bool runOnFunction(Function &function) override {
    if (!function.hasAvailableExternallyLinkage() && is_contained(connection.routeOf(function).skips, position))
      return false;
    PMDataManager &manager = getResolver()->getPMDataManager();
    manager.initializeAnalysisImpl(inner.get());
    return inner->runOnFunction(function);
  }
};
} // namespace mirpipe
