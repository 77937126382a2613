#include "ir.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/StructuralHash.h"

namespace mirpipe {

Ir::Ir(Module &module)
    : module(module), slots(&module, /*ShouldInitializeAllMetadata=*/false),
      nowhere(
          Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false), Function::ExternalLinkage)) {
  slots.setProcessHook([this](AbstractSlotTrackerStorage *own, const Module *, bool) { storage = own; });
  // The first look-up numbers the module, and so calls the hook.
  slots.incorporateFunction(*nowhere);
  slots.getLocalSlot(std::unique_ptr<BasicBlock>(BasicBlock::Create(module.getContext())).get());
}

uint32_t Ir::enter(const Function &function) {
  uint64_t hash = 0;
  auto mix = [&](const Value *value) { hash = (hash ^ uintptr_t(value)) * 0x9e3779b97f4a7c15; };
  for (const Instruction &instruction : instructions(function)) {
    mix(&instruction);
    for (const Value *operand : instruction.operand_values()) mix(operand);
  }
  // Stack colouring edits the IR, and the tracker numbers a function anew only after it has seen another.
  if (std::exchange(version, hash >> 32) != version) slots.incorporateFunction(*nowhere);
  slots.incorporateFunction(function);
  return version;
}

unsigned Ir::numberOf(const MDNode *node) {
  storage->createMetadataSlot(node);
  return storage->getMetadataSlot(node);
}

MDNode *Ir::metadata(unsigned number) {
  if (!nodes.contains(number)) {
    ModuleSlotTracker::MachineMDNodeListType added;
    slots.collectMDNodes(added, nodes.size(), storage->getNextMetadataSlot());
    nodes.insert(added.begin(), added.end());
  }
  return const_cast<MDNode *>(nodes.lookup(number));
}

std::string Ir::signatureOf(const Function &function) {
  // LLVM prints a definition only whole, so this prints a declaration like it.
  std::unique_ptr<Function> like(Function::Create(function.getFunctionType(), function.getLinkage(),
                                                  function.getAddressSpace(),
                                                  function.hasName() ? function.getName() : "f"));
  like->setCallingConv(function.getCallingConv());
  like->setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  return printed([&](raw_ostream &out) {
    std::string declaration = printed([&](raw_ostream &line) { like->print(line); });
    out << (function.isDeclaration() ? "declare" : "define") << StringRef(declaration).split("declare").second.rtrim()
        << ' ' << function.getAttributes().getFnAttrs().getAsString();
    if (function.hasSection()) out << " section";
    if (function.hasGC()) out << " gc";
    if (function.hasPersonalityFn()) function.getPersonalityFn()->printAsOperand(out << " personality ");
  });
}

static bool mayMention(Module &module, StringRef text) {
  if (!text.consume_front("!")) return true;
  unsigned kind = module.getMDKindID(text);
  return any_of(module, [&](Function &function) {
    return any_of(instructions(function), [&](Instruction &other) { return other.hasMetadata(kind); });
  });
}

std::string Ir::answer(StringRef kind, StringRef name) {
  GlobalValue *global = module.getNamedValue(name);
  auto *function = dyn_cast_or_null<Function>(global);
  if (kind == "signature") return function ? signatureOf(*function) : "";
  if (kind == "demangled") return demangle(name);
  if (kind == "hash") return function ? utohexstr(StructuralHash(*function, true), true, 16) : "";
  if (kind == "mention") return mayMention(module, name) ? "yes" : "";
  if (kind == "setting" && name == "source_filename") return module.getSourceFileName();
  if (kind == "setting" && name == "triple") return Triple(module.getTargetTriple()).str();
  if (kind == "setting") return module.getDataLayoutStr();
  if (kind == "flag") {
    Metadata *value = module.getModuleFlag(name);
    if (auto *text = dyn_cast_or_null<MDString>(value)) return text->getString().str();
    auto *number = mdconst::dyn_extract_or_null<ConstantInt>(value);
    return number ? std::to_string(number->getSExtValue()) : "";
  }
  std::string text;
  raw_string_ostream out(text);
  if (kind == "body") {
    const Function *current = slots.getCurrentFunction();
    const Value *whole = function ? function : current;
    // Printing a function makes the tracker forget its values.
    whole->print(out, slots);
    slots.incorporateFunction(*nowhere), slots.incorporateFunction(*current);
    return StringRef(text).substr(text.find("\ndefine ") + 1).rtrim().str();
  }
  unsigned number;
  if (kind == "global" && global && !function) static_cast<Value *>(global)->print(out, slots);
  else if (kind == "metadata" && !name.getAsInteger(10, number) && metadata(number))
    metadata(number)->print(out, slots, &module);
  else if (StructType *type = kind == "type" ? StructType::getTypeByName(module.getContext(), name) : nullptr)
    return type->print(out), StringRef(text).split(" = type ").second.str();
  return StringRef(text).split(" = ").second.str();
}
} // namespace mirpipe
