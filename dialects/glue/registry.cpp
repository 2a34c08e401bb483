// The dialects and upstream passes that the tools know.
#include "attributes.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

extern "C" void genxRegisterXeDialects(MlirDialectRegistry registry);

extern "C" {

void genxRegisterDialects(MlirDialectRegistry wrapped) {
  DialectRegistry &registry = *unwrap(wrapped);
  registry.insert<genx::core::GenxDialect, genx::lsc::LscDialect, genx::visa::VisaDialect, affine::AffineDialect,
                  arith::ArithDialect, cf::ControlFlowDialect, complex::ComplexDialect, DLTIDialect, func::FuncDialect,
                  gpu::GPUDialect, index::IndexDialect, LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, ub::UBDialect, vector::VectorDialect>();
  genxRegisterXeDialects(wrapped);
  func::registerInlinerExtension(registry);
  // `lower-affine` builds ops of these dialects, and crashes if the input hasn't happened to load them.
  registry.addExtension(+[](MLIRContext *context, affine::AffineDialect *) {
    context->loadDialect<memref::MemRefDialect, scf::SCFDialect, vector::VectorDialect>();
  });
  // Likewise `convert-complex-to-standard`.
  registry.addExtension(+[](MLIRContext *context, complex::ComplexDialect *) { context->loadDialect<math::MathDialect>(); });
}

void genxRegisterUpstreamPasses() {
  registerTransformsPasses();
  registerGpuLaunchSinkIndexComputationsPass();
  registerGpuKernelOutliningPass();
  registerPass([] { return createSCFToControlFlowPass(); });
  registerPass([] { return createLowerAffinePass(); });
  registerPass([] { return createConvertComplexToStandardPass(); });
}
}
