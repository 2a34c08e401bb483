// Enums, and the calls through which Rust verifies and folds ops and builds and reads attributes.
#include "attributes.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include "enum.cpp.inc"
#include "records.cpp.inc"

extern "C" {

bool genxVerify(MlirOperation op);
void genxFold(MlirOperation op, MlirValue *value, MlirAttribute *constant);

MlirAttribute genxFastMathGet(MlirContext context, uint32_t flags) {
  return wrap(mlir::arith::FastMathFlagsAttr::get(unwrap(context), mlir::arith::FastMathFlags(flags)));
}

bool genxFastMathRead(MlirAttribute attribute, uint32_t *flags) {
  auto fastMath = llvm::dyn_cast<mlir::arith::FastMathFlagsAttr>(unwrap(attribute));
  if (fastMath)
    *flags = uint32_t(fastMath.getValue());
  return bool(fastMath);
}
}

mlir::LogicalResult genx::verify(mlir::Operation *op) { return mlir::success(genxVerify(wrap(op))); }

mlir::OpFoldResult genx::fold(mlir::Operation *op) {
  MlirValue value{};
  MlirAttribute constant{};
  genxFold(wrap(op), &value, &constant);
  return value.ptr ? mlir::OpFoldResult(unwrap(value)) : mlir::OpFoldResult(unwrap(constant));
}
