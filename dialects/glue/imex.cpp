#include "imex.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/XeGPU/IR/XeGPU.h"

using namespace mlir;

namespace {

struct CompileHintOp
    : Op<CompileHintOp, OpTrait::ZeroRegions, OpTrait::ZeroResults, OpTrait::ZeroSuccessors, OpTrait::ZeroOperands> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CompileHintOp)
  using Op::Op;

  static StringRef getOperationName() { return "xegpu.compile_hint"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    return parser.parseOptionalAttrDict(state.attributes);
  }
  void print(OpAsmPrinter &printer) { printer.printOptionalAttrDict((*this)->getAttrs()); }
};

// A transposition by dwords is one of elements that are then packed. The parser has dropped its `transpose_bit_width`.
void packTransposed(xegpu::LoadNdOp load, ArrayRef<int64_t> block, VectorType result) {
  int64_t packed = result.getShape().back();
  if (load.getTransposeAttr() && packed > 1 && packed * result.getElementTypeBitWidth() == 32 &&
      result.getShape() == ArrayRef<int64_t>{block[1] / packed, block[0], packed})
    load.setPacked(true);
}

// Later versions give the blocks of an array one below the other.
void unstackArray(xegpu::LoadNdOp load, ArrayRef<int64_t> block, int64_t count, VectorType result) {
  if (count < 2 || result.getShape() != ArrayRef<int64_t>{count * block[0], block[1]})
    return;
  load.getContext()->loadDialect<vector::VectorDialect>();
  OpBuilder builder(load.getContext());
  builder.setInsertionPointAfter(load);
  auto stacked = vector::ShapeCastOp::create(builder, load.getLoc(), result, load);
  load.getResult().replaceAllUsesExcept(stacked, stacked);
  load.getResult().setType(VectorType::get({count, block[0], block[1]}, result.getElementType()));
}

} // namespace

void genx::addImexOps(Dialect &xegpu) { RegisteredOperationName::insert<CompileHintOp>(xegpu); }

void genx::restateImexLoads(ModuleOp module) {
  module.walk([](xegpu::LoadNdOp load) {
    if (load->getNumOperands() == 0 || load->getNumResults() != 1)
      return;
    auto block = dyn_cast<xegpu::TensorDescType>(load->getOperand(0).getType());
    auto result = dyn_cast<VectorType>(load->getResult(0).getType());
    if (!block || block.isScattered() || block.getRank() != 2 || !result || result.getRank() < 2 ||
        !result.getElementType().isIntOrFloat())
      return;
    auto array = block.getEncodingOfType<xegpu::BlockTensorDescAttr>();
    packTransposed(load, block.getShape(), result);
    unstackArray(load, block.getShape(), array ? block.getArrayLength() : 1, result);
  });
}
