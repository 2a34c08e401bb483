// Upstream's language server, for genx-lsp-server.
#include "mlir/CAPI/IR.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

extern "C" void genxRegisterDialects(MlirDialectRegistry registry);

extern "C" bool genxServeEditor(int argc, char **argv) {
  mlir::DialectRegistry registry;
  genxRegisterDialects(wrap(&registry));
  return succeeded(mlir::MlirLspServerMain(argc, argv, registry));
}
