// The lsc dialect.
#include "operations.h"
#include "version.h"

#include "lsc.dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "lsc.attrdef.cpp.inc"

namespace genx::lsc {

void LscDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "lsc.attrdef.cpp.inc"
      >();
  addOperationsOf(*this);
  addInterfaces<AlwaysInline, Versioned>();
}

} // namespace genx::lsc
