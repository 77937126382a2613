// Puts the greedy allocator's priorities and evictions to mirpipe. src/llvm/questions.ts reads the messages.
#pragma once
#include "connection.h"
#if LLVM_VERSION_MAJOR >= 21
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/LegacyPassManager.h"

namespace mirpipe {

// The default advisor's tests are private, and the allocator's state that they read has no public header.
template <auto canEvict, auto shouldEvict> struct EvictionTests {
  friend bool passesEvictionTests(const DefaultEvictionAdvisor &advisor, const LiveInterval &range, MCRegister reg,
                                  EvictionCost &cost) {
    return cost.setMax(), (advisor.*canEvict)(range, reg, false, cost, SmallVirtRegSet());
  }
  /// No range outweighs itself, so it gives way to its own hint only while it can still be split.
  friend bool canBeSplit(const DefaultEvictionAdvisor &advisor, const LiveInterval &range) {
    return (advisor.*shouldEvict)(range, true, range, false);
  }
};
bool passesEvictionTests(const DefaultEvictionAdvisor &, const LiveInterval &, MCRegister, EvictionCost &);
bool canBeSplit(const DefaultEvictionAdvisor &, const LiveInterval &);
template struct EvictionTests<&DefaultEvictionAdvisor::canEvictInterferenceBasedOnCost,
                              &DefaultEvictionAdvisor::shouldEvict>;

/// Gives the allocator both its advisors, each of which wraps the one that it would have had.
struct Advisors {
  Connection &connection;
  const MachineBlockFrequencyInfo *frequencies = nullptr;

  void putRange(Message &to, const LiveInterval &range, const LiveIntervals &all, const VirtRegMap &map) const {
    const MachineRegisterInfo &registers = map.getRegInfo();
    Register reg = range.reg(), hint = registers.getSimpleHint(reg);
    const auto *hints = registers.getRegAllocationHints(reg);
    unsigned counts[2] = {};
    float totals[2] = {};
    for (const MachineOperand &operand : registers.reg_nodbg_operands(reg)) {
      counts[operand.isUse()]++;
      totals[operand.isUse()] += frequencies->getBlockFreqRelativeToEntryBlock(operand.getParent()->getParent());
    }
    to.put(reg.virtRegIndex(), registers.getRegClass(reg)->getID(), bit_cast<uint32_t>(range.weight()),
           range.getSize() / SlotIndex::InstrDist, !range.empty() && all.intervalIsInOneMBB(range),
           hint.isVirtual() ? map.getPhys(hint).id() : hint.id(), hints ? hints->second.size() : 0, counts[0],
           counts[1], bit_cast<uint32_t>(totals[0]), bit_cast<uint32_t>(totals[1]));
  }
};

struct PriorityAdvisor : RegAllocPriorityAdvisor {
  Advisors &shared;
  std::unique_ptr<RegAllocPriorityAdvisor> inner;
  mutable Inquiry inquiry;

  PriorityAdvisor(Advisors &shared, decltype(inner) inner, const MachineFunction &function, const RAGreedy &allocator,
                  SlotIndexes &indexes)
      : RegAllocPriorityAdvisor(function, allocator, &indexes), shared(shared), inner(std::move(inner)),
        inquiry{shared.connection, function, priorityDecision} {}

  unsigned getPriority(const LiveInterval &range) const override {
    if (!inquiry.isWanted) return inner->getPriority(range);
    Message question = inquiry.start();
    question.put(inner->getPriority(range));
    shared.putRange(question, range, *LIS, *VRM);
    return inquiry.ask(question);
  }
};

struct EvictionAdvisor : RegAllocEvictionAdvisor {
  Advisors &shared;
  std::unique_ptr<RegAllocEvictionAdvisor> inner;
  DefaultEvictionAdvisor tests;
  mutable Inquiry inquiry;

  EvictionAdvisor(Advisors &shared, decltype(inner) inner, const MachineFunction &function, const RAGreedy &allocator,
                  MachineBlockFrequencyInfo *frequencies, MachineLoopInfo *)
      : RegAllocEvictionAdvisor(function, allocator), shared(shared), inner(std::move(inner)),
        tests(function, allocator), inquiry{shared.connection, function, evictDecision} {
    shared.frequencies = frequencies;
  }

  bool canEvictHintInterference(const LiveInterval &range, MCRegister reg,
                                const SmallVirtRegSet &fixed) const override {
    return inner->canEvictHintInterference(range, reg, fixed);
  }

  MCRegister tryFindEvictionCandidate(const LiveInterval &range, const AllocationOrder &order, uint8_t costLimit,
                                      const SmallVirtRegSet &fixed) const override {
    MCRegister proposed = inner->tryFindEvictionCandidate(range, order, costLimit, fixed);
    // Registers are fixed only in the last attempt to recolour, which must be left to succeed.
    if (!inquiry.isWanted || !fixed.empty()) return proposed;
    ArrayRef<MCPhysReg> all = RegClassInfo.getOrder(MRI->getRegClass(range.reg()));
    SmallVector<MCPhysReg, 16> hints;
    bool areHintsBinding = TRI->getRegAllocationHints(range.reg(), all, hints, MF, VRM, Matrix);
    bool canWait = !proposed || (range.isSpillable() && canBeSplit(tests, range));
    Message question = inquiry.start();
    shared.putRange(question, range, *LIS, *VRM);
    question.put(proposed.id(), canWait, costLimit != uint8_t(~0U));
    // As the heaviest range that can be spilled, it is refused only what is illegal or might never end.
    float weight = range.weight();
    if (range.isSpillable()) const_cast<LiveInterval &>(range).setWeight(std::numeric_limits<float>::max());
    unsigned choices = canWait;
    for (MCPhysReg reg : all) {
      EvictionCost cost;
      bool isHint = is_contained(hints, reg);
      bool isAllowed = (isHint || !areHintsBinding) && canAllocatePhysReg(costLimit, reg);
      if (!(isAllowed && passesEvictionTests(tests, range, reg, cost)) && reg != proposed) continue;
      question.put(reg, isHint, RegCosts[reg], isUnusedCalleeSavedReg(reg), cost.BrokenHints,
                   bit_cast<uint32_t>(cost.MaxWeight));
      choices++;
    }
    const_cast<LiveInterval &>(range).setWeight(weight);
    question.put(0);
    return choices > 1 ? MCRegister(inquiry.ask(question)) : proposed;
  }
};

/// The analysis from which the allocator gets an advisor for each function.
template <typename Analysis, typename Base, typename Advisor, typename Result, typename... Details>
struct AdvisorSource : Analysis {
  struct Wrapper : Base {
    AdvisorSource &source;
    Wrapper(AdvisorSource &source, const Base &inner) : Base(inner), source(source) {}
    std::unique_ptr<Result> getAdvisor(const MachineFunction &function, const RAGreedy &allocator,
                                       Details... details) override {
      auto inner = source.inner->getProvider().getAdvisor(function, allocator, details...);
      return std::make_unique<Advisor>(*source.shared, std::move(inner), function, allocator, details...);
    }
  };
  std::shared_ptr<Advisors> shared;
  std::unique_ptr<Analysis> inner{static_cast<Analysis *>(callDefaultCtor<Analysis>())};

  explicit AdvisorSource(decltype(shared) shared)
      : Analysis(Analysis::AdvisorMode::Default), shared(std::move(shared)) {}
  bool doInitialization(Module &module) override {
    inner->doInitialization(module);
    this->Provider = std::make_unique<Wrapper>(*this, inner->getProvider());
    return false;
  }
};

inline void addAdvisors(legacy::PassManagerBase &manager, Connection &connection) {
  std::shared_ptr<Advisors> shared(new Advisors{connection});
  manager.add(new AdvisorSource<RegAllocPriorityAdvisorAnalysisLegacy, RegAllocPriorityAdvisorProvider, PriorityAdvisor,
                                RegAllocPriorityAdvisor, SlotIndexes &>(shared));
  manager.add(new AdvisorSource<RegAllocEvictionAdvisorAnalysisLegacy, RegAllocEvictionAdvisorProvider, EvictionAdvisor,
                                RegAllocEvictionAdvisor, MachineBlockFrequencyInfo *, MachineLoopInfo *>(shared));
}
} // namespace mirpipe
#endif
