// The genx dialect.
#include "attributes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include "genx.dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "genx.attrdef.cpp.inc"
#define GET_OP_CLASSES
#include "genx.op.h.inc"
#define GET_OP_CLASSES
#include "genx.op.cpp.inc"

using namespace mlir;

namespace genx::core {

void GenxDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "genx.attrdef.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "genx.op.cpp.inc"
      >();
  addInterfaces<AlwaysInline>();
}

Operation *GenxDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type, Location location) {
  return ConstantOp::create(builder, location, type, cast<TypedAttr>(value));
}

void LoadOp::getEffects(Effects &effects) { addLoadEffects(effects, getAccess().getIsVolatile()); }
void GatherOp::getEffects(Effects &effects) { addLoadEffects(effects, getAccess().getIsVolatile()); }

} // namespace genx::core
