// Puts the machine scheduler's picks to mirpipe. src/llvm/questions.ts reads the messages.
#pragma once
#include "connection.h"
#if LLVM_VERSION_MAJOR >= 21
#include "llvm/CodeGen/MachineScheduler.h"
#include "llvm/CodeGen/VLIWMachineScheduler.h"
#include <mutex>

namespace mirpipe {

/// Wraps the target's strategy, which is a `Strategy` or derives from it.
template <typename Strategy> struct Picker : MachineSchedStrategy {
  struct Open : Strategy {
    using Strategy::Bot, Strategy::Top;
  };
  std::unique_ptr<MachineSchedStrategy> inner;
  Inquiry inquiry;
  ScheduleDAGMILive *graph = nullptr;

  Picker(decltype(inner) inner, Connection &connection, const MachineFunction &function, Decision decision)
      : inner(std::move(inner)), inquiry{connection, function, decision} {}
  void initPolicy(MachineBasicBlock::iterator first, MachineBasicBlock::iterator end, unsigned count) override {
    inner->initPolicy(first, end, count);
  }
  MachineSchedPolicy getPolicy() const override { return inner->getPolicy(); }
  bool shouldTrackPressure() const override { return inner->shouldTrackPressure(); }
  bool shouldTrackLaneMasks() const override { return inner->shouldTrackLaneMasks(); }
  bool doMBBSchedRegionsTopDown() const override { return inner->doMBBSchedRegionsTopDown(); }
  void initialize(ScheduleDAGMI *given) override { inner->initialize(graph = static_cast<ScheduleDAGMILive *>(given)); }
  void enterMBB(MachineBasicBlock *block) override { inner->enterMBB(block); }
  void leaveMBB() override { inner->leaveMBB(); }
  void registerRoots() override { inner->registerRoots(); }
  void scheduleTree(unsigned tree) override { inner->scheduleTree(tree); }
  void schedNode(SUnit *unit, bool isTop) override { inner->schedNode(unit, isTop); }
  void releaseTopNode(SUnit *unit) override { inner->releaseTopNode(unit); }
  void releaseBottomNode(SUnit *unit) override { inner->releaseBottomNode(unit); }

  SUnit *pickNode(bool &isTop) override {
    SUnit *proposed = inner->pickNode(isTop);
    auto &top = static_cast<Strategy &>(*inner).*&Open::Top, &bottom = static_cast<Strategy &>(*inner).*&Open::Bot;
    SmallVector<SUnit *, 16> ready((isTop ? top : bottom).Available.elements());
    if (!proposed || ready.empty()) return proposed;
    ready.push_back(proposed);
    Message question = inquiry.start();
    question.put(proposed->getInstr()->getParent()->getNumber(), graph->SUnits.size(), isTop,
                 graph->isTrackingPressure(), ready.size());
    for (SUnit *unit : ready) {
      int pressure = 0;
      if (graph->isTrackingPressure())
        for (const PressureChange &change : graph->getPressureDiff(unit))
          if (change.isValid() && abs(change.getUnitInc()) > abs(pressure)) pressure = change.getUnitInc();
      question.put(unit->NodeNum, unit->getInstr()->getOpcode(), unit->Latency, unit->getDepth(), unit->getHeight(),
                   pressure);
    }
    SUnit *chosen = &graph->SUnits[inquiry.ask(question)];
    if (chosen == proposed) return chosen;
    // The strategy has taken its own pick out of the queues.
    if (chosen->isTopReady()) top.removeReady(chosen);
    if (chosen->isBottomReady()) bottom.removeReady(chosen);
    if (proposed->isTopReady()) inner->releaseTopNode(proposed);
    if (proposed->isBottomReady()) inner->releaseBottomNode(proposed);
    return chosen;
  }
};

/// LLVM's choice of scheduler is one for the process, and a linker compiles a module on each thread.
inline thread_local Connection *schedulerConnection = nullptr;

inline ScheduleDAGInstrs *createScheduler(MachineSchedContext *context) {
  struct Open : ScheduleDAGMI {
    using ScheduleDAGMI::SchedImpl;
  };
  ScheduleDAGInstrs *graph = context->TM->createMachineScheduler(context);
  if (!graph) graph = createSchedLive(context);
  const MachineFunction &function = *context->MF;
  auto wrap = [&](auto *picker, Decision decision) {
    if (!schedulerConnection || !(schedulerConnection->routeOf(function.getFunction()).decisions & decision)) return;
    auto &strategy = static_cast<ScheduleDAGMI &>(*graph).*&Open::SchedImpl;
    strategy.reset(new std::decay_t<decltype(*picker)>(std::move(strategy), *schedulerConnection, function, decision));
  };
  wrap(static_cast<Picker<GenericScheduler> *>(nullptr), pickDecision);
  wrap(static_cast<Picker<ConvergingVLIWScheduler> *>(nullptr), vliwPickDecision);
  return graph;
}

inline void wrapScheduler(Connection *connection) {
  schedulerConnection = connection;
  if (!connection) return;
  static std::once_flag once;
  std::call_once(once, [] {
    static MachineSchedRegistry entry("mirpipe", "The target's scheduler, with mirpipe's picks", createScheduler);
    cl::Option *choice = cl::getRegisteredOptions()["misched"];
    if (choice->getNumOccurrences()) fail("mirpipe: error: 'machine-scheduler.pick' cannot be asked with -misched");
    choice->addOccurrence(0, "misched", "mirpipe");
  });
}
} // namespace mirpipe
#endif
