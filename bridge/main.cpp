// Before LLVM 21 a plugin cannot reach llc's pipeline, so the bridge is a program that takes llc's place.
#include "pipeline.h"
#if LLVM_VERSION_MAJOR < 21
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

int main(int count, char **arguments) {
  using namespace mirpipe;
  InitLLVM process(count, arguments);
  InitializeAllTargets(), InitializeAllTargetMCs(), InitializeAllAsmPrinters(), InitializeAllAsmParsers();
  for (auto initialize : {initializeCore, initializeCodeGen, initializeScalarOpts, initializeTransformUtils})
    initialize(*PassRegistry::getPassRegistry());
  PassInfo own("mirpipe", "mirpipe", &Pipeline::ID, nullptr, false, true);
  PassRegistry::getPassRegistry()->registerPass(own);
  codegen::RegisterCodeGenFlags flags;
  cl::opt<std::string> input(cl::Positional, cl::init("-")), output("o"), givenTriple("mtriple");
  cl::opt<char> level("O", cl::Prefix, cl::init('2'));
  cl::opt<bool> isVerbose("asm-verbose", cl::init(true));
  cl::ParseCommandLineOptions(count, arguments);

  std::unique_ptr<TargetMachine> machine;
  auto chooseTarget = [&](StringRef stated, StringRef) -> std::optional<std::string> {
    std::string name = !givenTriple.empty() ? Triple::normalize(givenTriple) : stated.str(), error;
    Triple triple(name.empty() ? sys::getDefaultTargetTriple() : name);
    const Target *target = TargetRegistry::lookupTarget("", triple, error);
    if (!target || !CodeGenOpt::parseLevel(level)) fail(target ? "unknown optimization level" : error);
    TargetOptions options = codegen::InitTargetOptionsFromCodeGenFlags(triple);
    options.MCOptions.AsmVerbose = isVerbose;
    machine.reset(target->createTargetMachine(triple.str(), codegen::getCPUStr(), codegen::getFeaturesStr(), options,
                                              codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
                                              *CodeGenOpt::parseLevel(level)));
    return machine->createDataLayout().getStringRepresentation();
  };
  LLVMContext context;
  SMDiagnostic error;
  std::unique_ptr<Module> module = parseIRFile(input, error, context, ParserCallbacks(chooseTarget));
  if (!module) return error.print("llc", errs()), 1;
  module->setTargetTriple(machine->getTargetTriple().str());
  if (!codegen::getExplicitCodeModel() && module->getCodeModel()) machine->setCodeModel(*module->getCodeModel());
  codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(), *module);

  buffer_ostream out(outs());
  legacy::PassManager manager;
  manager.add(new TargetLibraryInfoWrapperPass(machine->getTargetTriple()));
  if (machine->addPassesToEmitFile(*new Pipeline(*machine, manager), out, nullptr, codegen::getFileType(), false))
    fail("the target cannot write this type of file");
  manager.run(*module);
  return context.getDiagHandlerPtr()->HasErrors;
}
#endif
