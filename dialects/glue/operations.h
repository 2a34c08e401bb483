// What the generated op classes call.
#pragma once

#include "attributes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#define GET_TYPEDEF_CLASSES
#include "visa.typedef.h.inc"

namespace genx {

template <typename... Ops> void addEach(mlir::Dialect &dialect) {
  (mlir::RegisteredOperationName::insert<Ops>(dialect), ...);
}

// Registers the ops of all ODS files that belong to `dialect`.
void addOperationsOf(mlir::Dialect &dialect);

using Effects = llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance>;

// A volatile load counts as a write, so that nothing removes or merges it.
inline void addLoadEffects(Effects &effects, bool isVolatile) {
  effects.emplace_back(mlir::MemoryEffects::Read::get());
  if (isVolatile)
    effects.emplace_back(mlir::MemoryEffects::Write::get());
}

namespace visa {

void printOperands(mlir::OpAsmPrinter &printer, mlir::Operation *, mlir::ArrayAttr forms, mlir::OperandRange values,
                   mlir::TypeRange types, mlir::Type result);
mlir::ParseResult parseOperands(mlir::OpAsmParser &parser, mlir::ArrayAttr &forms,
                                llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand> &values,
                                llvm::SmallVectorImpl<mlir::Type> &types, mlir::Type &result);

} // namespace visa
} // namespace genx
