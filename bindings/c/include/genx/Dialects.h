// The C++ classes of our dialects, attributes and ops, in the namespaces genx::core, genx::lsc and genx::visa.
#pragma once

#include "genx/operations.h"

#define GET_OP_CLASSES
#include "genx/ops.h.inc"
