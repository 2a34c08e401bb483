#pragma once

namespace llvm {
class Module;
}

namespace genx {

// Restates what DPC++ and llvm-spirv mean by their IR, where that is not what it says.
// Says whether it may have replaced calls, which can have had wrong types.
bool adoptSyclConventions(llvm::Module &module);

} // namespace genx
