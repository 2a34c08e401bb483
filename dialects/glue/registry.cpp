// The dialects and upstream passes that the tools know, and the parser.
#include "attributes.h"
#include "measure.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

extern "C" void genxRegisterXeDialects(MlirDialectRegistry registry);
extern "C" void genxRegisterXePasses();
extern "C" void genxRegisterHostPasses();

extern "C" {

void genxRegisterDialects(MlirDialectRegistry wrapped) {
  DialectRegistry &registry = *unwrap(wrapped);
  registry.insert<genx::core::GenxDialect, genx::lsc::LscDialect, genx::visa::VisaDialect, affine::AffineDialect,
                  arith::ArithDialect, cf::ControlFlowDialect, DLTIDialect, func::FuncDialect, gpu::GPUDialect,
                  index::IndexDialect, LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
                  ub::UBDialect, vector::VectorDialect>();
  genxRegisterXeDialects(wrapped);
  func::registerInlinerExtension(registry);
  // `lower-affine` builds ops of these dialects, and crashes if the input hasn't happened to load them.
  registry.addExtension(+[](MLIRContext *context, affine::AffineDialect *) {
    context->loadDialect<memref::MemRefDialect, scf::SCFDialect, vector::VectorDialect>();
  });
}

void genxRegisterUpstreamPasses() {
  registerTransformsPasses();
  genxRegisterXePasses();
  genxRegisterHostPasses();
  registerPass([] { return createSCFToControlFlowPass(); });
  registerPass([] { return createLowerAffinePass(); });
}

MlirModule genxParse(MlirContext context, MlirStringRef source, MlirStringRef name) {
  // The copy ends in the NUL that the lexer needs, and is aligned as bytecode needs.
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name)), SMLoc());
  // Text has been scanned, but bytecode can be measured only now, and must be before the verifier recurses into it.
  bool isText = !isBytecode(*sources.getMemoryBuffer(sources.getMainFileID()));
  auto module = parseSourceFile<ModuleOp>(sources, ParserConfig(unwrap(context), /*verifyAfterParse=*/isText));
  // A module that the file does not spell out has no line.
  if (auto place = module ? dyn_cast<FileLineColLoc>(module->getLoc()) : nullptr; place && place.getLine() == 0)
    module.get()->setLoc(FileLineColLoc::get(place.getFilename(), 1, 1));
  if (isText || !module)
    return wrap(module.release());
  // Freeing regions takes time in the square of their depth, so such a module is left where it is.
  if (!genxIsWithinLimits(wrap(module->getOperation())))
    return module.release(), MlirModule{};
  return succeeded(verify(*module)) ? wrap(module.release()) : MlirModule{};
}
}
