// The dialects and their attributes, and what their generated code calls.
#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

#include "enum.h.inc"

#include "genx.dialect.h.inc"
#include "lsc.dialect.h.inc"
#include "visa.dialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "genx.attrdef.h.inc"
#define GET_ATTRDEF_CLASSES
#include "lsc.attrdef.h.inc"
#define GET_ATTRDEF_CLASSES
#include "visa.attrdef.h.inc"

namespace genx {

mlir::LogicalResult verify(mlir::Operation *op);
mlir::OpFoldResult fold(mlir::Operation *op);

inline bool isOneLaneVector(mlir::Type type) {
  auto vector = llvm::dyn_cast<mlir::VectorType>(type);
  return vector && vector.getNumElements() == 1;
}

inline mlir::Type maskFor(mlir::Type type) {
  auto bit = mlir::IntegerType::get(type.getContext(), 1);
  auto vector = llvm::dyn_cast<mlir::VectorType>(type);
  return vector ? mlir::Type(vector.clone(bit)) : bit;
}

struct AlwaysInline : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(mlir::Operation *, mlir::Region *, bool, mlir::IRMapping &) const final { return true; }
};

} // namespace genx
