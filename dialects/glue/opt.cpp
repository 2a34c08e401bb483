// mlir-opt's command line and driver, for genx-opt. Rust reads and writes the files.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

extern "C" void genxRegisterDialects(MlirDialectRegistry registry);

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
  // Other threads would have small stacks.
  static_cast<llvm::cl::opt<bool> *>(llvm::cl::getRegisteredOptions().lookup("mlir-disable-threading"))->setValue(true);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  return {wrap(StringRef(files.first)), wrap(StringRef(files.second)),
          !config.shouldShowDialects() && !config.shouldListPasses()};
}

bool genxOptRun(MlirStringRef source, MlirStringRef name, MlirStringCallback write, void *sink) {
  DialectRegistry registry;
  genxRegisterDialects(wrap(&registry));
  auto input = llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name));
  detail::CallbackOstream output(write, sink);
  bool isDone = succeeded(MlirOptMain(output, std::move(input), registry, MlirOptMainConfig::createFromCLOptions()));
  llvm::outs().flush();
  return isDone;
}
}
