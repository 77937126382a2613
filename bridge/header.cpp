// What a function has beside its instructions, both ways, as JSON. src/mir/origin.ts has the types.
#include "visit.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/SourceMgr.h"

namespace mirpipe {
using Property = MachineFunctionProperties::Property;

static const std::pair<StringRef, Property> properties[] = {{"isSsa", Property::IsSSA},
                                                            {"hasNoPhis", Property::NoPHIs},
                                                            {"hasNoVirtualRegisters", Property::NoVRegs},
                                                            {"tracksLiveness", Property::TracksLiveness},
                                                            {"failsVerification", Property::FailsVerification}};

template <typename List, typename Describe> static json::Value listOf(List &&list, Describe describe) {
  json::Array result;
  for (auto &&item : list) result.push_back(describe(item));
  return result;
}

json::Value Visit::describe(StringRef part) {
  auto numbers = [](auto &&list) { return listOf(list, [](auto *block) { return block->getNumber(); }); };
  if (part == "objects") return describeObjects();
  if (part == "constants")
    return listOf(function.getConstantPool()->getConstants(), [&](const MachineConstantPoolEntry &entry) {
      std::string value = printed([&](raw_ostream &out) {
        if (entry.isMachineConstantPoolEntry()) entry.Val.MachineCPVal->print(out);
        else entry.Val.ConstVal->printAsOperand(out, true, ir.slots);
      });
      return json::Object{{"value", value},
                          {"alignment", entry.getAlign().value()},
                          {"isTargetSpecific", entry.isMachineConstantPoolEntry()}};
    });
  if (part == "registerFlags") {
    json::Array flagged;
#if LLVM_VERSION_MAJOR >= 20
    for (unsigned index = 0; index < registers.getNumVirtRegs(); index++)
      for (StringRef flag : registerInfo.getVRegFlagsOfReg(Register::index2VirtReg(index), function))
        flagged.push_back(json::Array{index, flag});
#endif
    return flagged;
  }
  if (part == "targetInfo") {
    std::unique_ptr<yaml::MachineFunctionInfo> info(function.getTarget().convertFuncInfoToYAML(function));
    return printed([&](raw_ostream &out) {
      yaml::Output printer(out);
      printer.setWriteDefaultValues(true);
      printer << info;
    });
  }
  json::Object stated{{"exposesReturnsTwice", function.exposesReturnsTwice()},
                      {"callsEhReturn", function.callsEHReturn()},
                      {"callsUnwindInit", function.callsUnwindInit()},
                      {"hasFunclets", function.hasEHFunclets()},
                      {"hasOwnCalleeSaved", registers.isUpdatedCSRsInitialized()}};
  for (auto [name, property] : properties) stated[name] = function.getProperties().hasProperty(property);
  json::Object frameFacts{{"isLaidOut", frame.isCalleeSavedInfoValid()},
                          {"hasCalls", frame.hasCalls()},
                          {"hasTailCall", frame.hasTailCall()},
                          {"adjustsStack", frame.adjustsStack()},
                          {"hasStackMap", frame.hasStackMap()},
                          {"hasPatchPoint", frame.hasPatchPoint()},
                          {"isFrameAddressTaken", frame.isFrameAddressTaken()},

                          {"hasOpaqueStackAdjustment", frame.hasOpaqueSPAdjustment()},
                          {"hasStackProtector", frame.hasStackProtectorIndex()},
                          {"hasVariableSizedObjects", frame.hasVarSizedObjects()},
                          {"stackSize", frame.getStackSize()},
                          {"maxAlignment", frame.getMaxAlign().value()},
                          {"localFrameSize", frame.getLocalFrameSize()}};
  if (frame.isMaxCallFrameSizeComputed()) frameFacts["maxCallFrameSize"] = frame.getMaxCallFrameSize();
  json::Array calleeSaved, tables;
  for (const MCPhysReg *reg = registers.getCalleeSavedRegs(); reg && *reg; reg++) calleeSaved.push_back(*reg);
  if (const MachineJumpTableInfo *all = function.getJumpTableInfo())
    for (const MachineJumpTableEntry &table : all->getJumpTables()) tables.push_back(numbers(table.MBBs));
  auto [saves, restores] = framePoints(frame);
  return json::Array{std::move(stated), std::move(frameFacts), numbers(saves),
                     numbers(restores), std::move(tables),     std::move(calleeSaved)};
}

json::Value Visit::describeObjects() {
  std::map<int, json::Object> objects;
  for (int index = frame.getObjectIndexBegin(); index < frame.getObjectIndexEnd(); index++) {
    if (frame.isDeadObjectIndex(index)) continue;
    StringRef type = frame.isSpillSlotObjectIndex(index)                     ? "spill-slot"
                     : index >= 0 && frame.isVariableSizedObjectIndex(index) ? "variable-sized"
                                                                             : "default";
    objects[index] = json::Object{{"id", index < 0 ? index - frame.getObjectIndexBegin() : index},
                                  {"isFixed", index < 0},
                                  {"type", type},
                                  {"offset", frame.getObjectOffset(index)},
                                  {"size", frame.getObjectSize(index)},
                                  {"alignment", frame.getObjectAlign(index).value()},
                                  {"isOnMainStack", frame.getStackID(index) == 0},
                                  {"isImmutable", index < 0 && frame.isImmutableObjectIndex(index)}};
  }
  auto add = [&](int index, StringRef key, json::Value value) {
    if (objects.count(index)) objects[index].try_emplace(key, std::move(value));
  };
  for (const CalleeSavedInfo &save : frame.getCalleeSavedInfo())
    if (!save.isSpilledToReg())
      add(save.getFrameIdx(), "savedRegister", unsigned(save.getReg())),
          add(save.getFrameIdx(), "isRestored", save.isRestored());
  for (int place = 0; place < frame.getLocalFrameObjectCount(); place++)
    add(frame.getLocalFrameObjectMap(place).first, "localOffset", frame.getLocalFrameObjectMap(place).second);
  for (const auto &variable : function.getInStackSlotVariableDbgInfo())
    add(variable.getStackSlot(), "debugExpression", spell(MachineOperand::CreateMetadata(variable.Expr)));
  return listOf(objects, [](auto &entry) { return std::move(entry.second); });
}

void Visit::applyHeader(const json::Object &edits) {
  auto blockOf = [&](const json::Value &number) { return blocks[*number.getAsInteger()]; };
  for (auto [name, property] : properties)
    if (std::optional<bool> holds = edits.getBoolean(name))
      *holds ? function.getProperties().set(property) : function.getProperties().reset(property);
  if (auto value = edits.getBoolean("isLaidOut")) frame.setCalleeSavedInfoValid(*value);
  if (auto value = edits.getBoolean("hasCalls")) frame.setHasCalls(*value);
  if (auto value = edits.getBoolean("adjustsStack")) frame.setAdjustsStack(*value);
  if (auto value = edits.getInteger("stackSize")) frame.setStackSize(*value);
  if (auto value = edits.getInteger("maxCallFrameSize")) frame.setMaxCallFrameSize(*value);
  if (auto *objects = edits.getArray("objects")) applyObjects(*objects);
  if (auto *points = edits.getArray("points"))
    setFramePoints(frame, points->empty() ? nullptr : blockOf(points->front()),
                   points->empty() ? nullptr : blockOf(points->back()));
  if (auto *tables = edits.getArray("jumpTables"))
    for (auto [table, listed] : zip(function.getJumpTableInfo()->getJumpTables(), *tables)) {
      auto targets = map_range(*listed.getAsArray(), blockOf);
      const_cast<MachineJumpTableEntry &>(table).MBBs.assign(targets.begin(), targets.end());
    }
  if (auto *constants = edits.getArray("constants"))
    for (const json::Value &added : *constants) {
      const json::Object &entry = *added.getAsObject();
      SMDiagnostic error;
      std::string text = entry.getString("value")->str();
      Constant *value = parseConstantValue(text, error, ir.module);
      if (!value)
        fail("In function '" + function.getName() + "'\nLLVM cannot read the constant '" + text +
             "': " + error.getMessage());
      addedConstants[int(*entry.getInteger("id"))] =
          int(function.getConstantPool()->getConstantPoolIndex(value, Align(*entry.getInteger("alignment"))));
    }
  if (auto text = edits.getString("ir")) parseGlobals(*text);
  if (auto yaml = edits.getString("targetInfo")) parseTargetInfo(*yaml);
}

/// `objects` are those that are new or changed.
void Visit::applyObjects(const json::Array &objects) {
  std::vector<CalleeSavedInfo> &saves = frame.getCalleeSavedInfo();
  for (const json::Value &edited : objects) {
    const json::Object &object = *edited.getAsObject();
    int id = int(*object.getInteger("id")),
        index = id + (*object.getBoolean("isFixed") ? frame.getObjectIndexBegin() : 0);
    Align alignment(*object.getInteger("alignment"));
    if (*object.getBoolean("isNew"))
      index = addedObjects[id] = frame.CreateStackObject(1, alignment, object.getString("type") == "spill-slot");
    frame.setObjectOffset(index, *object.getInteger("offset"));
    frame.setObjectSize(index, *object.getInteger("size"));
    frame.setObjectAlignment(index, alignment);
    erase_if(saves, [&](const CalleeSavedInfo &save) { return !save.isSpilledToReg() && save.getFrameIdx() == index; });
    if (auto reg = object.getInteger("savedRegister"))
      saves.emplace_back(*reg, index).setRestored(*object.getBoolean("isRestored"));
    if (auto text = object.getString("debugExpression"))
      for (auto &variable : function.getInStackSlotVariableDbgInfo())
        if (variable.getStackSlot() == index)
          variable.Expr = cast<DIExpression>(parse(*text).getOperand(0).getMetadata());
  }
}
} // namespace mirpipe
