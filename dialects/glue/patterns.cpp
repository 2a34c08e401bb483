// Rewrite patterns whose work is done by Rust, and the drivers that apply them.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Rewrite.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

extern "C" {

struct GenxPatternInfo {
  MlirStringRef name, root;
  size_t rule;
};

struct GenxPatternCallback {
  bool (*call)(void *state, size_t rule, MlirOperation op, MlirRewriterBase rewriter);
  void *state;
};
}

namespace {

using Blocks = llvm::SetVector<Block *>;

struct RustPattern : RewritePattern {
  RustPattern(MLIRContext *context, GenxPatternInfo info, const GenxPatternCallback &callback)
      : RewritePattern(unwrap(info.root), /*benefit=*/1, context), rule(info.rule), callback(callback) {
    setDebugName(unwrap(info.name));
  }

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    return success(callback.call(callback.state, rule, wrap(op), wrap(static_cast<RewriterBase *>(&rewriter))));
  }

  size_t rule;
  const GenxPatternCallback &callback;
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

// The blocks beside `block` that use what it defines.
SmallVector<Block *> usersOf(Block *block) {
  SmallVector<Block *> users;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      for (Operation *user : value.getUsers())
        if (Block *other = block->getParent()->findAncestorBlockInRegion(*user->getBlock()); other && other != block)
          users.push_back(other);
  };
  add(block->getArguments());
  for (Operation &op : *block)
    add(op.getResults());
  return users;
}

// Erases what a pattern cuts off from the entry at once. The driver would do so only after all its other work, and in
// an unreachable loop an op can become its own input, which patterns then follow for ever.
struct Pruning : RewritePattern {
  Pruning(std::unique_ptr<RewritePattern> pattern)
      : RewritePattern(pattern->getRootKind()->getStringRef(), pattern->getBenefit(), pattern->getContext()),
        inner(std::move(pattern)) {
    setDebugName(inner->getDebugName());
  }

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
          // One that only passed values on has lost its predecessors earlier, and still uses those values.
          llvm::append_range(suspects, usersOf(each));
        }
    for (Block *each : dead)
      each->dropAllDefinedValueUses();
    for (Block *each : dead)
      rewriter.eraseBlock(each);
    return success();
  }

  std::unique_ptr<RewritePattern> inner;
};

struct PatternSet {
  // That of the innermost application.
  GenxPatternCallback callback;
  FrozenRewritePatternSet frozen;
  std::optional<PatternApplicator> applicator;
};

} // namespace

extern "C" {

// A set for the greedy driver also has upstream's patterns for branches.
PatternSet *genxFreezePatterns(MlirContext wrapped, const GenxPatternInfo *infos, size_t count, bool isGreedy) {
  MLIRContext *context = unwrap(wrapped);
  auto *set = new PatternSet;
  RewritePatternSet patterns(context);
  if (isGreedy) {
    cf::BranchOp::getCanonicalizationPatterns(patterns, context);
    cf::CondBranchOp::getCanonicalizationPatterns(patterns, context);
  }
  for (const GenxPatternInfo &info : ArrayRef(infos, count))
    patterns.add(std::make_unique<RustPattern>(context, info, set->callback));
  for (auto &pattern : patterns.getNativePatterns())
    if (isGreedy && llvm::is_contained({"cf.cond_br", "cf.switch"}, pattern->getRootKind()->getStringRef()))
      pattern = std::make_unique<Pruning>(std::move(pattern));
  set->frozen = std::move(patterns);
  set->applicator.emplace(set->frozen).applyDefaultCostModel();
  return set;
}

void genxDestroyPatterns(PatternSet *set) { delete set; }

bool genxApplyPatterns(PatternSet *set, MlirOperation op, GenxPatternCallback callback) {
  llvm::SaveAndRestore current(set->callback, callback);
  PatternRewriter rewriter(unwrap(op)->getContext());
  return succeeded(set->applicator->matchAndRewrite(unwrap(op), rewriter));
}

// Refuses an empty block among others, whose terminator the driver would read.
bool genxWalkPatterns(PatternSet *set, MlirOperation parent, GenxPatternCallback callback) {
  auto check = [](Block *block) { return WalkResult(failure(block->empty() && !block->getParent()->hasOneBlock())); };
  if (unwrap(parent)->walk(check).wasInterrupted())
    return false;
  llvm::SaveAndRestore current(set->callback, callback);
  walkAndApplyPatterns(unwrap(parent), set->frozen);
  return true;
}

// Also folds, removes dead code and simplifies branches. Stopping short of a fixed point is no error.
void genxApplyGreedily(PatternSet *set, MlirOperation module, GenxPatternCallback callback) {
  llvm::SaveAndRestore current(set->callback, callback);
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
  (void)applyPatternsGreedily(unwrap(module), set->frozen, config);
}
}
