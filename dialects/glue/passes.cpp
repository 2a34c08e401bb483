// MLIR passes whose work is done by Rust, and the editing calls that the C API lacks.
#include "attributes.h"

#include "llvm/Support/SaveAndRestore.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Rewrite.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

#include <deque>

using namespace mlir;

extern "C" {

struct GenxOptionInfo {
  MlirStringRef name, help;
};

// Everything that it points to is static.
struct GenxPassInfo {
  const void *pass;
  MlirStringRef name, summary;
  const GenxOptionInfo *options;
  size_t optionCount;
};

bool genxRunPass(const void *pass, void *running, MlirOperation module, const MlirStringRef *optionValues);
}

namespace {

// An analysis that is cached while the module has nothing left to fold or simplify. The pass manager drops it after any
// pass that does not say that it is preserved.
struct Simplified {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Simplified)
  Simplified(Operation *) {}
  ~Simplified() { lastWasValid = isValid; }

  bool isInvalidated(const AnalysisManager::PreservedAnalyses &preserved) {
    isValid = preserved.isPreserved<Simplified>();
    return !isValid;
  }

  bool isValid = true;
  // Whether the last one to be dropped still held. The end of a pipeline drops every analysis.
  static inline thread_local bool lastWasValid = false;
};

class RustPass : public OperationPass<ModuleOp> {
public:
  RustPass(GenxPassInfo info, TypeID id) : OperationPass(id), info(info) {
    for (const GenxOptionInfo &option : ArrayRef(info.options, info.optionCount))
      options.emplace_back(*this, unwrap(option.name), llvm::cl::desc(unwrap(option.help)));
  }

  StringRef getName() const final { return unwrap(info.name); }
  StringRef getArgument() const final { return unwrap(info.name); }
  StringRef getDescription() const final { return unwrap(info.summary); }
  std::unique_ptr<Pass> clonePass() const final { return std::make_unique<RustPass>(info, getTypeID()); }

  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<genx::visa::VisaDialect, cf::ControlFlowDialect, func::FuncDialect>();
  }

  void runOnOperation() final {
    SmallVector<MlirStringRef> values;
    for (auto &option : options)
      values.push_back(wrap(StringRef(option.getValue())));
    hasChanged = false;
    if (!genxRunPass(info.pass, this, wrap(getOperation().getOperation()), values.data()))
      signalPassFailure();
    // Each change has dropped it at once.
    markAnalysesPreserved<Simplified>();
    // This spares the verifier.
    if (!hasChanged)
      markAllAnalysesPreserved();
  }

  bool isSimplified() { return getCachedAnalysis<Simplified>().has_value(); }

  void setSimplified(bool isSimplified) {
    if (isSimplified)
      getAnalysis<Simplified>();
    else
      getAnalysisManager().invalidate({});
    hasChanged |= !isSimplified;
  }

  bool runPipelineText(StringRef text) {
    OpPassManager pipeline(ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
    Simplified::lastWasValid = false;
    if (failed(parsePassPipeline(text, pipeline)) || failed(runPipeline(pipeline, getOperation())))
      return false;
    // The passes of the pipeline have been verified.
    llvm::SaveAndRestore own(hasChanged);
    setSimplified(Simplified::lastWasValid);
    return true;
  }

private:
  GenxPassInfo info;
  bool hasChanged = false;
  std::deque<Option<std::string>> options;
};

} // namespace

extern "C" {

void genxRegisterPass(GenxPassInfo info) {
  static TypeIDAllocator ids;
  registerPass([info, id = ids.allocate()] { return std::make_unique<RustPass>(info, id); });
}

bool genxIsSimplified(void *pass) { return static_cast<RustPass *>(pass)->isSimplified(); }
void genxSetSimplified(void *pass, bool isSimplified) { static_cast<RustPass *>(pass)->setSimplified(isSimplified); }

bool genxRunPipeline(void *running, MlirStringRef text) {
  return static_cast<RustPass *>(running)->runPipelineText(unwrap(text));
}

// As that, and tells whether a failure has been explained.
bool genxRunUpstream(void *running, MlirOperation module, MlirStringRef text, bool *hasError) {
  ScopedDiagnosticHandler listener(unwrap(module)->getContext(), [&](Diagnostic &diagnostic) {
    *hasError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
    return failure();
  });
  return genxRunPipeline(running, text);
}

// Takes `op` out of the IR as erasing would, but leaves it allocated, so that handles to it stay valid.
void genxRetire(MlirRewriterBase rewriter, MlirOperation op) {
  auto *listener = dyn_cast_if_present<RewriterBase::Listener>(unwrap(rewriter)->getListener());
  unwrap(op)->walk([&](Operation *nested) {
    if (listener)
      listener->notifyOperationErased(nested);
    nested->setOperands({});
    for (BlockOperand &successor : nested->getBlockOperands())
      successor.drop();
  });
  OpBuilder &builder = *unwrap(rewriter);
  if (builder.getInsertionBlock() && builder.getInsertionPoint() == unwrap(op)->getIterator())
    builder.setInsertionPointAfter(unwrap(op));
  unwrap(op)->remove();
}

// Likewise for an argument, if its block still has it. A block frees the argument that it erases, so this one first
// changes places with a new one of `graveyard`.
bool genxRetireArgument(MlirValue value, MlirBlock graveyard) {
  auto argument = dyn_cast<BlockArgument>(unwrap(value));
  MutableArrayRef<BlockArgument> list = argument ? argument.getOwner()->getArguments() : MutableArrayRef<BlockArgument>();
  if (!argument || argument.getArgNumber() >= list.size() || list[argument.getArgNumber()] != argument)
    return false;
  unwrap(graveyard)->addArgument(argument.getType(), argument.getLoc());
  std::swap(list[argument.getArgNumber()], unwrap(graveyard)->getArguments().back());
  argument.getOwner()->eraseArgument(argument.getArgNumber());
  return true;
}

bool genxIsPure(MlirOperation op) { return isPure(unwrap(op)); }
bool genxIsDead(MlirOperation op) { return isOpTriviallyDead(unwrap(op)); }
}
