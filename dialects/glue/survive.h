// Upstream's parsers, verifiers and passes crash on some malformed input, such as an `xegpu.tensor_desc` of `index`.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace genx {

// Runs `work`. If it crashes or meets a fatal error, this says which, and all that it has allocated is lost.
std::optional<std::string> crashOf(llvm::function_ref<void()> work);

} // namespace genx
