// The forms of xegpu that intel/mlir-extensions writes, and MLIR 22 lacks.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace genx {

// Adds `xegpu.compile_hint` to upstream's dialect.
void addImexOps(mlir::Dialect &xegpu);

// Writes two forms of `xegpu.load_nd` as MLIR 22's verifier takes them. The module need not be valid.
void restateImexLoads(mlir::ModuleOp module);

} // namespace genx
