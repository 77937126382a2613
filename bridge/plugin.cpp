// The way in for llc, clang and lld, from LLVM 21 on.
#include "pipeline.h"
#if LLVM_VERSION_MAJOR >= 21
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace mirpipe {

// LLVM's own way to insert or replace a pass misses those that a target creates itself. Every pass goes
// through one private pointer, though, and an explicit instantiation may name a private member.
PassManagerBase *&managerOf(TargetPassConfig &config);
template <auto member> struct Access {
  friend PassManagerBase *&managerOf(TargetPassConfig &config) { return config.*member; }
};
template struct Access<&TargetPassConfig::PM>;

static RegisterTargetPassConfigCallback callback([](TargetMachine &machine, PassManagerBase &,
                                                    TargetPassConfig *config) {
  if (address()) managerOf(*config) = new Pipeline(machine, *managerOf(*config));
});
} // namespace mirpipe

/// lld loads only what has this.
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mirpipe", LLVM_VERSION_STRING, [](llvm::PassBuilder &) {}};
}
#endif
