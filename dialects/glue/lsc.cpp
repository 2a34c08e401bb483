// The lsc dialect.
#include "attributes.h"

#include "lsc.dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "lsc.attrdef.cpp.inc"
#define GET_OP_CLASSES
#include "lsc.op.h.inc"
#define GET_OP_CLASSES
#include "lsc.op.cpp.inc"

namespace genx::lsc {

void LscDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "lsc.attrdef.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "lsc.op.cpp.inc"
      >();
  addInterfaces<AlwaysInline>();
}

void LoadOp::getEffects(Effects &effects) { addLoadEffects(effects, getIsVolatile()); }
void LoadBlockOp::getEffects(Effects &effects) { addLoadEffects(effects, getIsVolatile()); }
void LegacyLoadOp::getEffects(Effects &effects) { addLoadEffects(effects, getIsVolatile()); }
void LegacyLoadBlockOp::getEffects(Effects &effects) { addLoadEffects(effects, getIsVolatile()); }

} // namespace genx::lsc
