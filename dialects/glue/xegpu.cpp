// Upstream's dialects for Intel GPUs, and what the C API doesn't tell about their types.
#include "imex.h"

#include "mlir-c/Dialect/SPIRV.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/XeVMDialect.h"
#include "mlir/Dialect/XeGPU/IR/XeGPU.h"

using namespace mlir;

extern "C" {

// The SPIR-V dialect is here only for its attributes, which front ends leave on modules and kernels.
void genxRegisterXeDialects(MlirDialectRegistry registry) {
  unwrap(registry)->insert<xegpu::XeGPUDialect, xevm::XeVMDialect>();
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__spirv__(), registry);
  unwrap(registry)->addExtension(+[](MLIRContext *, xegpu::XeGPUDialect *dialect) { genx::addImexOps(*dialect); });
}

bool genxXevmChip(MlirAttribute attribute, MlirStringRef *chip) {
  auto target = dyn_cast<xevm::XeVMTargetAttr>(unwrap(attribute));
  if (target)
    *chip = wrap(target.getChip());
  return bool(target);
}

struct GenxTensorDesc {
  MlirAttribute layout;
  int64_t arrayLength, chunkSize;
  bool isScattered, isChecked, isInSlm;
};

bool genxTensorDesc(MlirType type, GenxTensorDesc *facts) {
  auto desc = dyn_cast<xegpu::TensorDescType>(unwrap(type));
  if (!desc)
    return false;
  auto block = desc.getEncodingOfType<xegpu::BlockTensorDescAttr>();
  *facts = {wrap(desc.getLayout()), block ? desc.getArrayLength() : 1,
            desc.isScattered() ? desc.getChunkSizeAsInt() : 1, desc.isScattered(), !block || desc.getBoundaryCheck(),
            (block || desc.isScattered()) && desc.getMemorySpace() == xegpu::MemorySpace::SLM};
  return true;
}

// Gives the `stride` and `block` arrays of the layout, or null for one that it lacks.
bool genxMemDesc(MlirType type, MlirAttribute *strides, MlirAttribute *block) {
  auto desc = dyn_cast<xegpu::MemDescType>(unwrap(type));
  if (!desc)
    return false;
  xegpu::MemLayoutAttr layout = desc.getMemLayout();
  *strides = wrap(layout ? layout.getAttrs().get("stride") : Attribute());
  *block = wrap(layout ? layout.getAttrs().get("block") : Attribute());
  return true;
}

// Gives `sg_layout`, `sg_data`, `order` and the dimensions that slices take away, or null for one that is absent.
bool genxSubgroupLayout(MlirAttribute attribute, MlirAttribute *lists) {
  auto layout = dyn_cast<xegpu::LayoutAttr>(unwrap(attribute));
  DenseI64ArrayAttr sliced;
  if (auto slice = dyn_cast<xegpu::SliceAttr>(unwrap(attribute))) {
    slice = slice.flatten();
    layout = dyn_cast<xegpu::LayoutAttr>(slice.getParent());
    sliced = slice.getDims();
  }
  if (!layout || !layout.isForWorkgroup())
    return false;
  Attribute all[] = {layout.getSgLayout(), layout.getSgData(), layout.getOrder(), sliced};
  for (Attribute list : all)
    *lists++ = wrap(list);
  return true;
}

bool genxSubgroupRange(MlirAttribute attribute, int64_t *start, int64_t *end) {
  auto range = dyn_cast<xegpu::RangeAttr>(unwrap(attribute));
  if (range)
    *start = range.getStart().getValue().getSExtValue(), *end = range.getEnd().getValue().getSExtValue();
  return bool(range);
}

bool genxMentionsSubgroupLayout(MlirOperation wrapped) {
  Operation *op = unwrap(wrapped);
  AttrTypeWalker walker;
  walker.addWalk(
      [](xegpu::LayoutAttr layout) { return layout.isForWorkgroup() ? WalkResult::interrupt() : WalkResult::skip(); });
  auto mentions = [&](auto element) { return walker.walk(element).wasInterrupted(); };
  return mentions(op->getAttrDictionary()) || llvm::any_of(op->getOperandTypes(), mentions) ||
         llvm::any_of(op->getResultTypes(), mentions);
}
}
