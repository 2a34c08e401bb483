// mlir-opt's command line and driver, for genx-opt. Rust reads and writes the files.
#include "survive.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

extern "C" MlirModule genxImportLlvm(MlirContext context, MlirStringRef bytes, MlirStringRef name);
extern "C" MlirModule genxParse(MlirContext context, MlirStringRef source, MlirStringRef name);
extern "C" void genxRegisterDialects(MlirDialectRegistry registry);

// mlir-opt's driver reads only MLIR, so LLVM IR reaches it as bytecode of the LLVM dialect.
static std::unique_ptr<llvm::MemoryBuffer> readLlvm(MlirStringRef source, MlirStringRef name, DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module = unwrap(genxImportLlvm(wrap(&context), source, name));
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (!module || failed(writeBytecodeToFile(*module, stream)))
    return nullptr;
  return llvm::MemoryBuffer::getMemBufferCopy(bytecode);
}

// Otherwise our own reader has said why not, and it can tell where upstream's crashes.
static bool isReadable(MlirStringRef source, MlirStringRef name, DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  return bool(OwningOpRef<ModuleOp>(unwrap(genxParse(wrap(&context), source, name))));
}

// When they are destroyed, LLVM's streams take any failed write for a fatal error. So they are made before this is
// registered, and it runs first.
static void forgiveClosedPipes() {
  static llvm::raw_fd_ostream &output = llvm::outs(), &errors = llvm::errs();
  std::atexit([] {
    output.flush();
    if (output.error() == std::errc::broken_pipe)
      output.clear_error();
    errors.clear_error();
  });
}

extern "C" {

struct GenxOptFiles {
  MlirStringRef input, output;
  bool readsInput;
};

MlirStringRef genxLlvmVersion() { return wrap(StringRef(LLVM_VERSION_STRING)); }

GenxOptFiles genxOptParse(int argc, char **argv, MlirStringRef help, MlirStringRef version) {
  forgiveClosedPipes();
  llvm::cl::SetVersionPrinter([version](llvm::raw_ostream &output) { output << unwrap(version) << '\n'; });
  DialectRegistry registry;
  genxRegisterDialects(wrap(&registry));
  static auto files = registerAndParseCLIOptions(argc, argv, unwrap(help), registry);
  // Other threads would have small stacks, and nothing would catch their crashes.
  static_cast<llvm::cl::opt<bool> *>(llvm::cl::getRegisteredOptions().lookup("mlir-disable-threading"))->setValue(true);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  return {wrap(StringRef(files.first)), wrap(StringRef(files.second)),
          !config.shouldShowDialects() && !config.shouldListPasses()};
}

bool genxOptRun(MlirStringRef source, MlirStringRef name, bool isLlvm, MlirStringCallback write, void *sink) {
  DialectRegistry registry;
  genxRegisterDialects(wrap(&registry));
  auto input = isLlvm ? readLlvm(source, name, registry)
                      : llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name));
  detail::CallbackOstream output(write, sink);
  bool isDone = false;
  auto config = MlirOptMainConfig::createFromCLOptions();
  auto crash = genx::crashOf([&] { isDone = input && succeeded(MlirOptMain(output, std::move(input), registry, config)); });
  if (crash && (isLlvm || isReadable(source, name, registry)))
    llvm::errs() << unwrap(name) << ":0:0: error: a pass " << *crash << " on this file\n";
  return isDone;
}
}
