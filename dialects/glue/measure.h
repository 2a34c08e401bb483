// Measures IR that has been read and not yet verified, without recursion.
#pragma once

#include "mlir/CAPI/IR.h"

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace genx {

// In the order of the fields of `Peaks` in ir/source.rs.
enum Measure {
  Statements, Regions, Functions, FunctionStatements, Nesting, MetadataNesting, ExpandedParts, IntegerBits, Lanes,
  Zeros, MeasureCount
};

struct Peak {
  uint64_t amount;
  MlirLocation location;
};
using Peaks = std::array<Peak, MeasureCount>;

// `locate` gives the place of a global or an instruction, or for null that of the file.
Peaks measure(const llvm::Module &module, llvm::function_ref<mlir::Location(const llvm::Value *)> locate);

} // namespace genx
