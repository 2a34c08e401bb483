#pragma once

namespace llvm {
class Module;
}

namespace genx {
// Turns the `__esimd_*` templates that icpx's front end calls into the intrinsics that its SPIR-V would have. A call that
// has no rule, or does not fit its rule, stays as it is.
void lowerEsimdTemplates(llvm::Module &module);
} // namespace genx
