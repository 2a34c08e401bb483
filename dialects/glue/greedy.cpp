// MLIR's greedy driver with a pattern written in Rust, and with no unreachable code in its way.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Rewrite.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

extern "C" using GenxPattern = bool (*)(const void *state, MlirOperation op, MlirRewriterBase rewriter);

namespace {

using Blocks = llvm::SetVector<Block *>;

struct RustPattern : RewritePattern {
  RustPattern(MLIRContext *context, GenxPattern pattern, const void *state)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context), pattern(pattern), state(state) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    return success(pattern(state, wrap(op), wrap(static_cast<RewriterBase *>(&rewriter))));
  }

  GenxPattern pattern;
  const void *state;
};

// `block` and all that leads to it, if no way from `reachable` or from the entry does.
Blocks cutOffWith(Block *block, Block *reachable, const Blocks &dead) {
  Blocks found;
  found.insert(block);
  for (size_t next = 0; next < found.size(); ++next) {
    if (found[next] == reachable || found[next]->isEntryBlock())
      return {};
    for (Block *predecessor : found[next]->getPredecessors())
      if (!dead.contains(predecessor))
        found.insert(predecessor);
  }
  return found;
}

// Erases what a pattern cuts off from the entry at once. The driver would do so only after all its other work, and in
// an unreachable loop an op can become its own input, which patterns then follow for ever.
struct Pruning : RewritePattern {
  Pruning(std::unique_ptr<RewritePattern> inner)
      : RewritePattern(MatchAnyOpTypeTag(), inner->getBenefit(), inner->getContext()), inner(std::move(inner)) {}

  Pruning(std::unique_ptr<RewritePattern> inner, OperationName root)
      : RewritePattern(root.getStringRef(), inner->getBenefit(), inner->getContext()), inner(std::move(inner)) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    Block *block = op->getBlock();
    SmallVector<Block *> suspects(op->getSuccessors());
    if (failed(inner->matchAndRewrite(op, rewriter)))
      return failure();
    if (suspects.size() < 2 || block->getNumSuccessors() == suspects.size())
      return success();
    Blocks dead;
    while (!suspects.empty())
      if (Block *suspect = suspects.pop_back_val(); !dead.contains(suspect))
        for (Block *each : cutOffWith(suspect, block, dead)) {
          dead.insert(each);
          llvm::append_range(suspects, each->getSuccessors());
        }
    for (Block *each : dead)
      each->dropAllDefinedValueUses();
    for (Block *each : dead)
      rewriter.eraseBlock(each);
    return success();
  }

  std::unique_ptr<RewritePattern> inner;
};

} // namespace

// Also folds, removes dead code and simplifies branches. Stopping short of a fixed point is no error.
extern "C" void genxApplyGreedily(MlirOperation module, GenxPattern pattern, const void *state) {
  MLIRContext *context = unwrap(module)->getContext();
  RewritePatternSet patterns(context), twoWay(context);
  patterns.add<Pruning>(std::make_unique<RustPattern>(context, pattern, state));
  cf::BranchOp::getCanonicalizationPatterns(patterns, context);
  cf::CondBranchOp::getCanonicalizationPatterns(twoWay, context);
  for (auto &each : twoWay.getNativePatterns()) {
    OperationName root = *each->getRootKind();
    patterns.add<Pruning>(std::move(each), root);
  }
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
  (void)applyPatternsGreedily(unwrap(module), std::move(patterns), config);
}
