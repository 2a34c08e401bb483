// Builds a kernel with the dialects' C++ classes, in a context of its own.
#include "genx.h"
#include "genx/Dialects.h"

#include "mlir/CAPI/IR.h"

using namespace mlir;

extern "C" GenxResult *buildAndCompile() {
  DialectRegistry registry;
  genxRegisterDialects(wrap(&registry));
  MLIRContext context(registry);
  context.loadDialect<genx::core::GenxDialect>();

  const char *shell = "func.func @built() attributes {genx.kernel} { return }";
  OwningOpRef<ModuleOp> module = unwrap(mlirModuleCreateParse(wrap(&context), mlirStringRefCreateFromCString(shell)));
  auto builder = OpBuilder::atBlockBegin(&module->getBody()->front().getRegion(0).front());
  genx::core::BarrierOp::create(builder, FileLineColLoc::get(&context, "program.toy", 7, 3));
  return genxCompileModule(wrap(*module), "device=pvc", GENX_FORMAT_VISA);
}
