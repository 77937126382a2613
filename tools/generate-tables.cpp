// Prints one back end's opcodes, registers and subtargets as JSON, in the form that
// src/machine/target/table-format.ts describes.
//
//   generate-tables NAME:TRIPLE:CPU:FEATURES...
//
// Each argument is a mode: a subtarget whose reserved registers, operand classes and allocation
// orders are recorded. All modes must belong to the same back end.

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <map>

using namespace llvm;
using json::Array;
using json::Object;
using Numbers = std::vector<int>;

#if LLVM_VERSION_MAJOR >= 20
using Machine = TargetMachine;
#else
using Machine = LLVMTargetMachine;
#endif

static LLVMContext context;

[[noreturn]] static void fail(const Twine &message) {
  errs() << message << "\n";
  exit(1);
}

// LLVM reveals a subtarget only through a function, so each mode gets an empty one.
struct Mode {
  std::string name, spec;
  Module module{"tables", context};
  std::unique_ptr<Machine> machine;
  std::unique_ptr<MachineModuleInfo> moduleInfo;
  MachineFunction *function;
  const TargetSubtargetInfo *subtarget;
  const TargetInstrInfo *instrs;
  const TargetRegisterInfo *registers;

  explicit Mode(StringRef argument) : spec(argument.split(':').second) {
    SmallVector<StringRef> parts;
    argument.split(parts, ':');
    parts.resize(4);
    name = parts[0].str();
#if LLVM_VERSION_MAJOR >= 21
    Triple triple(Triple::normalize(parts[1]));
#else
    std::string triple = Triple::normalize(parts[1]);
#endif
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    if (!target || !target->hasTargetMachine())
      fail("this LLVM has no back end for '" + parts[1] + "'");
    machine.reset(static_cast<Machine *>(
        target->createTargetMachine(triple, parts[2], parts[3], {}, std::nullopt)));
    module.setTargetTriple(triple);
    module.setDataLayout(machine->createDataLayout());
    moduleInfo = std::make_unique<MachineModuleInfo>(machine.get());
    function = &createFunction("empty");
    subtarget = &function->getSubtarget();
    instrs = subtarget->getInstrInfo();
    registers = subtarget->getRegisterInfo();
    if (!instrs || !registers)
      fail("the back end for '" + parts[1] + "' does not use Machine IR");
  }

  MachineFunction &createFunction(StringRef name) {
    auto *type = FunctionType::get(Type::getVoidTy(context), false);
    return moduleInfo->getOrCreateMachineFunction(*Function::Create(type, Function::ExternalLinkage, name, module));
  }

  int operandClass(const MCInstrDesc &opcode, unsigned index) const {
#if LLVM_VERSION_MAJOR >= 22
    auto *found = instrs->getRegClass(opcode, index);
#else
    auto *found = instrs->getRegClass(opcode, index, registers, *function);
#endif
    return found ? found->getID() : -1;
  }
};
using Modes = std::vector<std::unique_ptr<Mode>>;

static std::string toText(json::Value value) { return formatv("{0}", value).str(); }
static std::string lower(StringRef name) { return name.lower(); }

// "4+2*3 9" is 4, 6, 8, 9. Register files are regular, so their lists shrink to a few runs.
static std::string runs(const Numbers &numbers) {
  std::string text;
  for (size_t start = 0; start < numbers.size();) {
    int step = start + 1 < numbers.size() ? numbers[start + 1] - numbers[start] : 0;
    size_t count = 1;
    while (start + count < numbers.size() && numbers[start + count] - numbers[start + count - 1] == step)
      ++count;
    text += (text.empty() ? "" : " ") + std::to_string(numbers[start]);
    if (count < 3)
      count = 1;
    else
      text += formatv("+{0}*{1}", step, count).str();
    start += count;
  }
  return text;
}

template <typename Test> static Numbers where(int count, Test test) {
  Numbers found;
  for (int index = 0; index < count; ++index)
    if (test(index))
      found.push_back(index);
  return found;
}

template <typename Item> static Numbers until(const Item *items, Item end) {
  Numbers found;
  for (; items && *items != end; ++items)
    found.push_back(*items);
  return found;
}

template <typename Range> static Numbers listOf(const Range &range) { return {range.begin(), range.end()}; }

// The output's members. They are printed one to a line and sorted, so that a reader can search for one.
static std::map<std::string, std::string> members;
static void add(const Twine &key, json::Value value) { members[toText(key.str()) + ":"] = toText(std::move(value)); }

// Rows refer to shared values by index, since thousands of them have the same operands or units.
static int share(json::Value value) {
  static std::map<std::string, int> indices;
  auto [entry, isNew] = indices.try_emplace(toText(value), indices.size());
  if (isNew)
    add("s" + Twine(entry->second), std::move(value));
  return entry->second;
}

static std::string traits(const MCInstrDesc &opcode) {
  static const std::pair<const char *, MCID::Flag> named[] = {
      {"generic", MCID::PreISelOpcode}, {"variadic", MCID::Variadic}, {"pseudo", MCID::Pseudo},
      {"meta", MCID::Meta}, {"return", MCID::Return}, {"scopeReturn", MCID::EHScopeReturn},
      {"call", MCID::Call}, {"barrier", MCID::Barrier}, {"terminator", MCID::Terminator},
      {"branch", MCID::Branch}, {"indirectBranch", MCID::IndirectBranch}, {"compare", MCID::Compare},
      {"moveImmediate", MCID::MoveImm}, {"moveRegister", MCID::MoveReg}, {"load", MCID::MayLoad},
      {"store", MCID::MayStore}, {"floatException", MCID::MayRaiseFPException},
      {"predicable", MCID::Predicable}, {"notDuplicable", MCID::NotDuplicable},
      {"sideEffects", MCID::UnmodeledSideEffects}, {"commutable", MCID::Commutable},
      {"rematerializable", MCID::Rematerializable}, {"cheap", MCID::CheapAsAMove},
      {"fixedSources", MCID::ExtraSrcRegAllocReq}, {"fixedResults", MCID::ExtraDefRegAllocReq},
      {"convergent", MCID::Convergent}};
  std::string text;
  for (auto [name, bit] : named)
    if (opcode.getFlags() >> bit & 1)
      text += (text.empty() ? "" : " ") + std::string(name);
  return text;
}

static json::Value signature(const Modes &modes, const MCInstrDesc &opcode) {
  Array operands;
  for (auto [index, info] : enumerate(opcode.operands())) {
    Numbers classes;
    for (auto &mode : modes)
      classes.push_back(mode->operandClass(opcode, index));
    if (all_equal(classes))
      classes.resize(1);
    bool isEarlyClobber = opcode.getOperandConstraint(index, MCOI::EARLY_CLOBBER) >= 0;
    int flags = info.isPredicate() | info.isOptionalDef() << 1 | isEarlyClobber << 2;
    operands.push_back(
        Array{int(info.OperandType), flags, opcode.getOperandConstraint(index, MCOI::TIED_TO), Array(classes)});
  }
  return Array{opcode.getNumDefs(), std::move(operands), Array(listOf(opcode.implicit_defs())),
               Array(listOf(opcode.implicit_uses()))};
}

static void addOpcodes(const Modes &modes) {
  auto &instrs = *modes[0]->instrs;
  for (unsigned id = 0; id < instrs.getNumOpcodes(); ++id) {
    auto &opcode = instrs.get(id);
    add("o" + instrs.getName(id), Array{id, share(traits(opcode)), share(signature(modes, opcode)),
                                        share(utohexstr(opcode.TSFlags)), opcode.getSize(), opcode.getSchedClass()});
  }
}

static Numbers itinerary(const InstrItineraryData &data, unsigned id) {
  Numbers row{data.beginStage(id) == data.endStage(id) ? 0 : int(data.beginStage(id)->getUnits() & INT32_MAX)};
  for (unsigned at = data.Itineraries[id].FirstOperandCycle; at < data.Itineraries[id].LastOperandCycle; ++at) {
    row.push_back(data.OperandCycles[at]);
    row.push_back(data.Forwardings[at]);
  }
  return row;
}

static void addTimings(const Mode &mode) {
  auto &subtarget = *mode.subtarget;
  unsigned classCount = 0;
  for (unsigned id = 0; id < mode.instrs->getNumOpcodes(); ++id)
    classCount = std::max(classCount, mode.instrs->get(id).getSchedClass() + 1);
  for (auto &cpu : subtarget.getAllProcessorDescriptions()) {
    auto itineraries = subtarget.getInstrItineraryForCPU(cpu.Key);
    Numbers latencies, resultCycles;
    for (unsigned id = 0; id < classCount; ++id) {
      auto *row = cpu.SchedModel->hasInstrSchedModel() ? cpu.SchedModel->getSchedClassDesc(id) : nullptr;
      bool isKnown = row && row->isValid() && !row->isVariant();
      latencies.push_back(isKnown ? MCSchedModel::computeInstrLatency(subtarget, *row) : -1);
      resultCycles.push_back(itineraries.getOperandCycle(id, 0).value_or(-1));
    }
    add("t" + Twine(cpu.Key), Array{share(runs(latencies)), share(runs(resultCycles))});
  }
  for (auto &cpu : subtarget.getAllProcessorDescriptions()) {
    auto itineraries = subtarget.getInstrItineraryForCPU(cpu.Key);
    Numbers rows;
    for (unsigned id = 0; id < classCount && !itineraries.isEmpty(); ++id)
      rows.push_back(share(runs(itinerary(itineraries, id))));
    add("i" + Twine(cpu.Key), Array{cpu.SchedModel->IssueWidth, share(runs(rows))});
  }
}

static Numbers unitsOf(const TargetRegisterInfo &info, int id) {
  Numbers units;
  for (auto unit : info.regunits(id))
    units.push_back(static_cast<unsigned>(unit));
  return units;
}

static std::string nameOf(const TargetRegisterInfo &info, int id) { return id ? lower(info.getName(id)) : "noreg"; }

static Array registerRow(const TargetRegisterInfo &info, int id) {
  Numbers units, indices, distances;
  if (id) {
    units = unitsOf(info, id);
    for (MCSubRegIndexIterator part(id, &info); part.isValid(); ++part) {
      indices.push_back(part.getSubRegIndex());
      distances.push_back(int(part.getSubReg()) - id);
    }
  }
  int firstUnit = units.empty() ? 0 : units[0];
  for (int &unit : units)
    unit -= firstUnit;
  int flags = id ? info.isInAllocatableClass(id) | info.isConstantPhysReg(id) << 1 : 0;
  return Array{nameOf(info, id),       firstUnit, share(runs(units)), share(runs(indices)),
               share(runs(distances)), id ? int(info.getEncodingValue(id)) : 0, flags};
}

static void addRegisters(const TargetRegisterInfo &info) {
  const int registersPerPage = 16;
  std::map<int, Array> pages;
  std::map<std::string, Numbers> byFirstWord;
  for (int id = 0; id < int(info.getNumRegs()); ++id) {
    pages[id / registersPerPage].push_back(registerRow(info, id));
    std::string name = nameOf(info, id);
    byFirstWord[name.substr(0, name.find('_'))].push_back(id);
  }
  for (auto &[page, rows] : pages)
    add("r" + Twine(page), std::move(rows));
  for (auto &[word, ids] : byFirstWord)
    add("n" + word, runs(ids));
}

static void addUnits(const TargetRegisterInfo &info) {
  std::vector<Numbers> holders(info.getNumRegUnits());
  for (int id = 1; id < int(info.getNumRegs()); ++id)
    for (int unit : unitsOf(info, id))
      holders[unit].push_back(id);
  for (unsigned id = 0; id < holders.size(); ++id) {
    auto unit = static_cast<MCRegUnit>(id);
    add("u" + Twine(id), Array{info.getRegUnitWeight(unit), share(runs(until(info.getRegUnitPressureSets(unit), -1))),
                               runs(holders[id])});
  }
}

static Array subRegisters(const TargetRegisterInfo &info) {
  Array rows;
  for (unsigned id = 1; id < info.getNumSubRegIndices(); ++id)
    rows.push_back(Array{info.getSubRegIndexName(id), info.getSubRegIdxOffset(id), info.getSubRegIdxSize(id),
                         utohexstr(info.getSubRegIndexLaneMask(id).getAsInteger())});
  return rows;
}

static Array classes(const TargetRegisterInfo &info) {
  Array rows;
  for (auto *row : info.regclasses()) {
    auto &weight = info.getRegClassWeight(row);
    auto isSubclass = [&](int id) { return row->hasSubClassEq(info.getRegClass(id)); };
    rows.push_back(Array{lower(info.getRegClassName(row)), runs(listOf(*row)),
                         runs(where(info.getNumRegClasses(), isSubclass)), row->isAllocatable(), weight.RegWeight,
                         weight.WeightLimit, runs(until(info.getRegClassPressureSets(row), -1))});
  }
  return rows;
}

static Object masks(const TargetRegisterInfo &info) {
  Object rows;
  for (auto [name, mask] : zip(info.getRegMaskNames(), info.getRegMasks())) {
    const uint32_t *bits = mask;
    rows[lower(name)] = runs(where(info.getNumRegs(), [&](int id) { return bits[id / 32] >> id % 32 & 1; }));
  }
  return rows;
}

static std::string featureList(const MCSubtargetInfo &subtarget, const FeatureBitset &bits) {
  auto all = subtarget.getAllProcessorFeatures();
  return runs(where(all.size(), [&](int index) { return bits[all[index].Value]; }));
}

static std::string reservedIn(const MachineFunction &function) {
  BitVector reserved = function.getSubtarget().getRegisterInfo()->getReservedRegs(function);
  return runs(where(reserved.size(), [&](int id) { return reserved[id]; }));
}

// A function with the usual reasons to reserve more registers, such as frame and base pointers.
static MachineFunction &demandingFunction(Mode &mode) {
  MachineFunction &function = mode.createFunction("demanding");
  function.getFunction().addFnAttr("frame-pointer", "all");
  function.getFrameInfo().CreateVariableSizedObject(Align(256), nullptr);
  function.getFrameInfo().ensureMaxAlignment(Align(256));
  function.setHasInlineAsm(true);
  return function;
}

static Object describe(Mode &mode) {
  auto &info = *mode.registers;
  Numbers limits, bits, spillSizes;
  for (unsigned set = 0; set < info.getNumRegPressureSets(); ++set)
    limits.push_back(info.getRegPressureSetLimit(*mode.function, set));
  Object orders;
  for (auto *row : info.regclasses()) {
    Numbers order = listOf(row->getRawAllocationOrder(*mode.function));
    if (order != listOf(*row))
      orders[lower(info.getRegClassName(row))] = runs(order);
    bits.push_back(info.getRegSizeInBits(*row).getKnownMinValue());
    spillSizes.push_back(info.getSpillSize(*row));
  }
  Array callFrame;
  auto &instrs = *mode.instrs;
  for (unsigned id : {instrs.getCallFrameSetupOpcode(), instrs.getCallFrameDestroyOpcode()})
    if (id < instrs.getNumOpcodes())
      callFrame.push_back(instrs.getName(id));
  return Object{{"name", mode.name},
                {"subtarget", mode.spec},
                {"callFrameOpcodes", std::move(callFrame)},
                {"features", featureList(*mode.subtarget, mode.subtarget->getFeatureBits())},
                {"reserved", reservedIn(*mode.function)},
                {"mayBeReserved", reservedIn(demandingFunction(mode))},
                {"calleeSaved", runs(until<MCPhysReg>(info.getCalleeSavedRegs(mode.function), 0))},
                {"stackPointer", mode.subtarget->getTargetLowering()->getStackPointerRegisterToSaveRestore().id()},
                {"pressureLimits", runs(limits)},
                {"classBits", runs(bits)},
                {"spillSizes", runs(spillSizes)},
                {"allocationOrders", std::move(orders)}};
}

template <typename Pairs> static Array names(const Pairs &pairs, Array found = {}) {
  for (auto &pair : pairs)
    found.push_back(pair.second);
  return found;
}

static Object summary(const Modes &modes) {
  auto &subtarget = *modes[0]->subtarget;
  auto &instrs = *modes[0]->instrs;
  auto &info = *modes[0]->registers;
  Array described, features, banks, pressureSets;
  Object cpus;
  for (auto &mode : modes)
    described.push_back(describe(*mode));
  for (auto &feature : subtarget.getAllProcessorFeatures())
    features.push_back(Array{feature.Key, featureList(subtarget, feature.Implies.getAsBitset())});
  for (auto &cpu : subtarget.getAllProcessorDescriptions())
    cpus[cpu.Key] = featureList(subtarget, cpu.Implies.getAsBitset() | cpu.TuneImplies.getAsBitset());
  if (auto *bankInfo = subtarget.getRegBankInfo())
    for (unsigned id = 0; id < bankInfo->getNumRegBanks(); ++id)
      banks.push_back(lower(bankInfo->getRegBank(id).getName()));
  for (unsigned set = 0; set < info.getNumRegPressureSets(); ++set)
    pressureSets.push_back(info.getRegPressureSetName(set));

  Object all{{"llvm", LLVM_VERSION_STRING},
             {"registerCount", info.getNumRegs()},
             {"unitCount", info.getNumRegUnits()},
             {"subRegisters", subRegisters(info)},
             {"classes", classes(info)},
             {"banks", std::move(banks)},
             {"masks", masks(info)},
             {"pressureSets", std::move(pressureSets)},
             {"operandFlags", names(instrs.getSerializableDirectMachineOperandTargetFlags(),
                                    names(instrs.getSerializableBitmaskMachineOperandTargetFlags()))},
             {"memoryFlags", names(instrs.getSerializableMachineMemOperandTargetFlags())},
             {"targetIndices", names(instrs.getSerializableTargetIndices())},
             {"features", std::move(features)},
             {"cpus", std::move(cpus)},
             {"modes", std::move(described)}};
  return all;
}

static void print() {
  const char *separator = "{\n";
  for (auto &[key, value] : members)
    outs() << std::exchange(separator, ",\n") << key << value;
  outs() << "\n}\n";
}

int main(int count, char **arguments) {
  if (count < 2) {
    errs() << "usage: generate-tables NAME:TRIPLE:CPU:FEATURES...\n";
    return 2;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  Modes modes;
  for (int index = 1; index < count; ++index)
    modes.push_back(std::make_unique<Mode>(arguments[index]));
  for (auto &mode : modes)
    if (StringRef(mode->machine->getTarget().getBackendName()) != modes[0]->machine->getTarget().getBackendName())
      fail("the triples belong to different back ends; extract each by itself");
  add("Summary", summary(modes));
  addOpcodes(modes);
  addTimings(*modes[0]);
  addRegisters(*modes[0]->registers);
  addUnits(*modes[0]->registers);
  print();
}
