#ifndef GENX_TD
#define GENX_TD

include "Base.td"
include "mlir/Dialect/Arith/IR/ArithBase.td"

def Genx_Dialect : Dialect {
  let name = "genx";
  let cppNamespace = "::genx::core";
  let summary = "Explicit-SIMD computation on flat vectors of any width";
  let description = [{
    A `genx` function describes one hardware thread. Functions and control flow are upstream's `func` and `cf`.

    A value is a scalar or a one-dimensional vector of `i1`, `i8`, `i16`, `i32`, `i64`, `f16`, `bf16`, `f32` or `f64`.
    One lane is always written as a scalar. A vector of `i1` is a predicate. An address is an integer: `i32` in shared
    local memory (SLM), `i64` elsewhere.

    No op traps or makes poison. Where a result is called unspecified, the lane holds some value and no other lane is
    affected.

    | Attribute | On | Meaning |
    |---|---|---|
    | `genx.kernel` | function | an entry point |
    | `genx.work_items` | kernel | it describes [one work-item](../../guides/work-items.md), and is yet to be vectorized |
    | `genx.lanes` | kernel | the work-items in a thread: 8, 16 or 32. A launch of it counts work-items |
    | `genx.group_size` | kernel | the work-items along x, y and z that each of its groups must have |
    | `genx.slm_bytes` | kernel | bytes of SLM, from address 0, that the kernel uses |
    | `genx.private_bytes` | kernel | bytes of private memory per thread, once it is laid out |
    | `genx.named_barriers` | kernel | how many named barriers it has; needed only for ids that are not constants |
    | `genx.source_type` | kernel | its type before the import, if it took memrefs; arrays are checked against it |
    | `genx.stack_function` | function | it is never inlined, and may recurse or be called by its address |
    | `genx.float_mode` | function | a `#genx.float_mode`; without it, rounding is to nearest and denormals are kept |
    | `genx.callable`, `genx.entry`, `genx.directions`, `genx.offsets` | kernel | its part in a [fast composite](../cm-runtime.md) |
    | `genx.parameter` | kernel argument | a `#genx.parameter`; without it the argument is a plain value |
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
}

class Genx_Op<string mnemonic, list<Trait> traits = []> : RustOp<Genx_Dialect, mnemonic, traits>;
class Genx_PureOp<string mnemonic, list<Trait> traits = []>
    : RustOp<Genx_Dialect, mnemonic, !listconcat([Pure], traits), /*folds=*/1>;

include "GenxArithmetic.td"
include "GenxRegions.td"
include "GenxMemory.td"
include "GenxProgram.td"
include "GenxThread.td"
include "GenxSpecial.td"
include "GenxSystem.td"
include "GenxControl.td"
include "GenxMatrices.td"
include "GenxNormalize.td"
include "GenxWorkItems.td"

#endif
