// Measures IR that has been read and not yet verified, without recursion. Each of these emits an error if the module
// passes one of the limits in visa/src/limits.rs.
#pragma once

#include "mlir/CAPI/IR.h"

namespace llvm {
class Module;
class Value;
} // namespace llvm

extern "C" bool genxIsWithinLimits(MlirOperation module);

namespace genx {

// `locate` gives the place of a global or an instruction, or for null that of the file.
bool isWithinLimits(const llvm::Module &module, llvm::function_ref<mlir::Location(const llvm::Value *)> locate);

} // namespace genx
