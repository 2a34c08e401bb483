// Upstream's dialects and passes for Intel GPUs, and what the C API doesn't tell about their types.
#include "mlir-c/Dialect/SPIRV.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/XeVMDialect.h"
#include "mlir/Dialect/XeGPU/IR/XeGPU.h"
#include "mlir/Dialect/XeGPU/Transforms/Passes.h"

using namespace mlir;

extern "C" {

// The SPIR-V dialect is here only for its attributes, which front ends leave on modules and kernels.
void genxRegisterXeDialects(MlirDialectRegistry registry) {
  unwrap(registry)->insert<xegpu::XeGPUDialect, xevm::XeVMDialect>();
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__spirv__(), registry);
}

void genxRegisterXePasses() { xegpu::registerXeGPUWgToSgDistribute(); }

bool genxXevmChip(MlirAttribute attribute, MlirStringRef *chip) {
  auto target = dyn_cast<xevm::XeVMTargetAttr>(unwrap(attribute));
  if (target)
    *chip = wrap(target.getChip());
  return bool(target);
}

struct GenxTensorDesc {
  int64_t arrayLength, chunkSize;
  bool isScattered, isChecked, isInSlm;
};

bool genxTensorDesc(MlirType type, GenxTensorDesc *facts) {
  auto desc = dyn_cast<xegpu::TensorDescType>(unwrap(type));
  if (!desc)
    return false;
  auto block = desc.getEncodingOfType<xegpu::BlockTensorDescAttr>();
  *facts = {block ? desc.getArrayLength() : 1, desc.isScattered() ? desc.getChunkSizeAsInt() : 1,
            desc.isScattered(), !block || desc.getBoundaryCheck(),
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
}
