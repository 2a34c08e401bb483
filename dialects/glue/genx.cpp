// The genx dialect.
#include "operations.h"
#include "version.h"

#include "genx.dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "genx.attrdef.cpp.inc"

using namespace mlir;

namespace genx::core {

void GenxDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "genx.attrdef.cpp.inc"
      >();
  addOperationsOf(*this);
  addInterfaces<AlwaysInline, Versioned>();
}

Operation *GenxDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type, Location location) {
  return builder.create(location, builder.getStringAttr("genx.constant"), {}, type,
                        builder.getNamedAttr("value", value));
}

} // namespace genx::core
