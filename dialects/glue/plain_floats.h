#pragma once

#include "llvm/IR/Module.h"

namespace genx {

// Replaces constrained float intrinsics with plain ops. Gives the first call whose rounding mode has none, if any.
const llvm::Instruction *makeFloatsPlain(llvm::Module &module);

} // namespace genx
