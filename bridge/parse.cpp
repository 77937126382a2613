// What a pass has made from nothing, such as a new symbol or unwind directive, comes as MIR for LLVM to read.
#include "visit.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/MC/MCContext.h"
#include "llvm/Support/SourceMgr.h"

namespace mirpipe {

template <typename Read> static void withParser(Visit &visit, const std::string &text, Read read) {
  // It indexes every opcode's name when it is first used, so it is kept.
  auto &target = visit.ir.parsers[&visit.function.getSubtarget()];
  if (!target) target = std::make_shared<PerTargetMIParsingState>(visit.function.getSubtarget());
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  SlotMapping slots;
  PerFunctionMIParsingState state(visit.function, sources, slots, *target);
  // The parser must be told what each number in the text stands for.
  for (StringRef rest = text; !rest.empty(); rest = rest.drop_until(isDigit)) {
    char sigil = rest.data() == text.data() ? 0 : rest.data()[-1];
    int number = 0;
    if (rest.consumeInteger(10, number)) rest = rest.drop_front();
    else if (MDNode *node = sigil == '!' ? visit.ir.metadata(number) : nullptr) slots.MetadataNodes[number].reset(node);
    else if (number < INT32_MAX) {
      state.StackObjectSlots[number] = visit.addedObjects.contains(number) ? visit.addedObjects[number] : number;
      state.FixedStackObjectSlots[number] = number + visit.frame.getObjectIndexBegin();
      state.ConstantPoolSlots[number] = visit.addedConstants.contains(number) ? visit.addedConstants[number] : number;
      state.JumpTableSlots[number] = number;
      if (size_t(number) < visit.blocks.size()) state.MBBSlots[number] = visit.blocks[number];
    }
  }
  SMDiagnostic error;
  if (read(state, error))
    fail("In function '" + visit.function.getName() + "'\nLLVM cannot read '" + StringRef(text).split("KILL ").second +
         "': " + error.getMessage());
}

MachineInstr &Visit::parse(const Twine &text) {
  MachineBasicBlock *scratch = function.CreateMachineBasicBlock();
  std::string body = ("bb." + Twine(blocks.size()) + ":\nKILL " + text).str();
  withParser(*this, body, [&](PerFunctionMIParsingState &state, SMDiagnostic &error) {
    state.MBBSlots[blocks.size()] = scratch;
    return parseMachineInstructions(state, body, error);
  });
  MachineInstr &instr = *scratch->front().removeFromParent();
  while (!scratch->succ_empty()) scratch->removeSuccessor(scratch->succ_begin());
  function.deleteMachineBasicBlock(scratch);
  for (MachineOperand &operand : instr.operands()) {
    if (operand.isRegMask()) registers.addPhysRegsUsedFromRegMask(operand.getRegMask());
    // The outliner copies calls into functions that outlive this one.
    if (operand.isSymbol()) {
      int64_t offset = operand.getOffset();
      operand.ChangeToES(ir.names.insert(operand.getSymbolName()).first->getKeyData(), operand.getTargetFlags());
      operand.setOffset(offset);
    }
  }
  return instr;
}

/// They are read apart and then moved, since reading into a module goes over all of it. The text declares
/// whatever it names of the module's own.
void Visit::parseGlobals(StringRef text) {
  LLVMContext &context = ir.module.getContext();
  bool discardsNames = context.shouldDiscardValueNames();
  context.setDiscardValueNames(false);
  SMDiagnostic error;
  std::unique_ptr<Module> added = parseAssemblyString(text, error, context);
  context.setDiscardValueNames(discardsNames);
  if (!added) fail("LLVM cannot read '" + error.getLineContents() + "': " + error.getMessage());
  for (GlobalObject *global : to_vector(make_pointer_range(added->global_objects()))) {
    if (GlobalValue *known = ir.module.getNamedValue(global->getName())) global->replaceAllUsesWith(known);
    else if (global->removeFromParent(); auto *variable = dyn_cast<GlobalVariable>(global))
      ir.module.insertGlobalVariable(variable);
    else ir.module.getFunctionList().push_back(cast<Function>(global));
  }
}

void Visit::parseTargetInfo(StringRef yaml) {
  std::unique_ptr<yaml::MachineFunctionInfo> info(function.getTarget().createDefaultFuncInfoYAML());
  yaml::Input reader(yaml);
  reader.setContext(&reader);
  reader >> info;
  withParser(*this, yaml.str(), [&](PerFunctionMIParsingState &state, SMDiagnostic &error) {
    SMRange place;
    return !info || reader.error() || function.getTarget().parseMachineFunctionInfo(*info, state, error, place);
  });
}
} // namespace mirpipe
