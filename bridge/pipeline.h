// Stands between LLVM's list of passes and its pass manager, and adds points and gates where mirpipe asks.
#pragma once
#include "allocator.h"
#include "optional.h"
#include "scheduler.h"
#include "search.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"

namespace mirpipe {

inline const char *address() { return getenv("MIRPIPE_BRIDGE"); }

/// Names passes as llc's flags do, where the second `machine-cp` is `machine-cp,1`.
struct Namer {
  StringMap<unsigned> counts;
  std::string operator()(const Pass &pass) {
    unsigned earlier = counts[nameOf(pass)]++;
    return nameOf(pass).str() + (earlier ? "," + utostr(earlier) : "");
  }
};

/// It is a pass too, so that the pass manager owns it and tells it of the module.
class Pipeline : public ImmutablePass, public legacy::PassManagerBase {
public:
  static inline char ID;

  Pipeline(TargetMachine &machine, PassManagerBase &manager)
      : ImmutablePass(ID), manager(manager), connection(address()) {
    // CodeView records the object's name, which llc does not know when it writes to a pipe.
    if (const char *name = getenv("MIRPIPE_OUTPUT")) machine.Options.ObjectFilenameForDebug = name;
    // A pass cannot be taken out again, so the list is first built once just to learn it.
    struct Listing : PassManagerBase {
      Namer namer;
      json::Array names, kinds;
      void add(Pass *pass) override {
        std::unique_ptr<Pass> owned(pass);
        if (pass->getAsImmutablePass() || nameOf(*pass) == "machineverifier") return;
        names.push_back(namer(*pass));
        kinds.push_back(pass->getPassKind() != PT_Function ? "module" : isMachinePass(*pass) ? "machine" : "ir");
      }
    } listing;
    std::unique_ptr<TargetPassConfig> config(static_cast<CodeGenerator &>(machine).createPassConfig(listing));
    if (!config->addISelPasses()) config->addMachinePasses();
    for (const json::Value &name : listing.names) positions.try_emplace(*name.getAsString(), positions.size());

    Message event;
    event.put(pipelineEvent);
    event.putJson(json::Object{{"version", LLVM_VERSION_STRING},
                               {"identity", MIRPIPE_IDENTITY},
                               {"triple", machine.getTargetTriple().str()},
                               {"cpu", machine.getTargetCPU()},
                               {"features", machine.getTargetFeatureString()},
                               {"options", describeOptions(machine)},
                               {"passes", std::move(listing.names)},
                               {"kinds", std::move(listing.kinds)}});
    Message plan = connection.exchange(event);
    takeRoute(plan, superset);
    end = plan.take();
    for (int count = plan.take(); count > 0; count--) switches.push_back(plan.take());
    copyPath = plan.takeString();
    manager.add(this);
    if (int count = plan.take()) manager.add(new KeepOnly(plan, count));
    if (!switches.empty()) manager.add(new Announcer(connection));
#if LLVM_VERSION_MAJOR >= 21
    if (superset.decisions & (priorityDecision | evictDecision)) addAdvisors(manager, connection);
    wrapScheduler(superset.decisions & (pickDecision | vliwPickDecision) ? &connection : nullptr);
#endif
  }

  void add(Pass *pass) override {
    bool followsVerifier = std::exchange(wasVerifier, nameOf(*pass) == "machineverifier");
    auto known = pass->getAsImmutablePass() ? positions.end() : positions.find(namer(*pass));
    if (known == positions.end()) return manager.add(pass);
    int position = known->second;
    if (position <= end) addPoint(position, followsVerifier);
    if (position >= end) return delete pass;
    addSwitch(position, *pass);
    manager.add(is_contained(superset.skips, position) ? new Gate(connection, position, pass) : pass);
    if (position + 1 == int(positions.size())) addPoint(position + 1, followsVerifier);
  }

  StringRef getPassName() const override { return "mirpipe"; }
  bool doInitialization(Module &module) override {
    if (!copyPath.empty()) writeBitcode(module, copyPath);
    return connection.module = &module, false;
  }
  bool doFinalization(Module &) override { return connection.finish(), false; }

private:
  void addPoint(int position, bool verifies) {
    if (!is_contained(superset.stops, position)) return;
    manager.add(new Point(connection, position));
    if (verifies) manager.add(createMachineVerifierPass("After mirpipe's passes"));
  }

  void addSwitch(int position, const Pass &pass) {
    bool isLoopPass = pass.getPassKind() == PT_Loop, isSwitched = is_contained(switches, position);
    if (!isLoopPass) latestSwitch = nullptr;
    if (!latestSwitch && (isLoopPass ? !switches.empty() : isSwitched))
      manager.add(latestSwitch = new Switch(connection));
    if (isSwitched) latestSwitch->passes.emplace_back(position, &pass);
    if (!isLoopPass) latestSwitch = nullptr;
  }

  PassManagerBase &manager;
  Connection connection;
  Namer namer;
  StringMap<int> positions;
  /// Every stop and skip that some function may have. The passes from `end` on are left out.
  Route superset{};
  int end;
  /// The optional passes that a route may turn off.
  SmallVector<int> switches;
  std::string copyPath;
  Switch *latestSwitch = nullptr;
  bool wasVerifier = false;
};
} // namespace mirpipe
