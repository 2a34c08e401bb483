// Reads MLIR text and bytecode.
#include "measure.h"
#include "survive.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace {

OwningOpRef<ModuleOp> parseUnverified(MLIRContext *context, StringRef source, StringRef name) {
  // The copy ends in the NUL that the lexer needs, and is aligned as bytecode needs.
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source, name), SMLoc());
  auto module = parseSourceFile<ModuleOp>(sources, ParserConfig(context, /*verifyAfterParse=*/false));
  // A module that the file does not spell out has no line.
  if (auto place = module ? dyn_cast<FileLineColLoc>(module->getLoc()) : nullptr; place && place.getLine() == 0)
    module.get()->setLoc(FileLineColLoc::get(place.getFilename(), 1, 1));
  return module;
}

// The parser goes through the text in order, so the line is the last of the shortest start that it crashes on.
Location findCrashOfParser(MLIRContext *context, StringRef source, StringRef name) {
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  SmallVector<StringRef> lines;
  source.split(lines, '\n');
  auto *line = llvm::partition_point(lines, [&](StringRef last) {
    return !genx::crashOf([&] { parseUnverified(context, source.take_front(last.end() - source.begin()), name); });
  });
  return FileLineColLoc::get(context, name, line - lines.begin() + 1, 1);
}

Operation *findCrashOfVerifier(ModuleOp module) {
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  Operation *culprit = module;
  module->walk([&](Operation *op) {
    if (!genx::crashOf([&] { (void)verify(op, /*verifyRecursively=*/false); }))
      return WalkResult::advance();
    culprit = op;
    return WalkResult::interrupt();
  });
  return culprit;
}

OwningOpRef<ModuleOp> parseText(MLIRContext *context, StringRef source, StringRef name) {
  OwningOpRef<ModuleOp> module;
  bool isValid = false;
  if (auto crash = genx::crashOf([&] { module = parseUnverified(context, source, name); })) {
    emitError(findCrashOfParser(context, source, name)) << "this line is malformed: MLIR's parser " << *crash << " on it";
  } else if (auto crash = genx::crashOf([&] { isValid = module && succeeded(verify(*module)); })) {
    Operation *op = findCrashOfVerifier(*module);
    emitError(op->getLoc()) << "'" << op->getName() << "' op is malformed: MLIR's verifier " << *crash << " on it";
  }
  return isValid ? std::move(module) : nullptr;
}

// The reader of bytecode builds shaped types without the checks that the parser of text makes.
bool hasValidTypes(ModuleOp module) {
  Operation *op = nullptr;
  auto fault = [&] { return op->emitError("the file is damaged: "); };
  AttrTypeWalker walker;
  walker.addWalk([&](VectorType type) {
    return WalkResult(VectorType::verify(fault, type.getShape(), type.getElementType(), type.getScalableDims()));
  });
  walker.addWalk([&](MemRefType type) {
    return WalkResult(
        MemRefType::verify(fault, type.getShape(), type.getElementType(), type.getLayout(), type.getMemorySpace()));
  });
  auto isInvalid = [&](auto node) { return walker.walk(node).wasInterrupted(); };
  auto check = [&](Operation *next) {
    op = next;
    bool isFaulty = isInvalid(op->getAttrDictionary()) || llvm::any_of(op->getResultTypes(), isInvalid);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        isFaulty |= llvm::any_of(block.getArgumentTypes(), isInvalid);
    return WalkResult(failure(isFaulty));
  };
  return !module->walk(check).wasInterrupted();
}

// Text has been scanned, but bytecode can be measured only now, and must be before the verifier recurses into it.
OwningOpRef<ModuleOp> parseBytecode(MLIRContext *context, StringRef source, StringRef name) {
  auto module = parseUnverified(context, source, name);
  // Freeing regions takes time in the square of their depth, so such a module is left where it is.
  if (module && !genxIsWithinLimits(wrap(module->getOperation())))
    module.release();
  return module && hasValidTypes(*module) && succeeded(verify(*module)) ? std::move(module) : nullptr;
}

} // namespace

extern "C" MlirModule genxParse(MlirContext context, MlirStringRef source, MlirStringRef name) {
  auto parse = isBytecode(llvm::MemoryBufferRef(unwrap(source), "")) ? parseBytecode : parseText;
  return wrap(parse(unwrap(context), unwrap(source), unwrap(name)).release());
}
