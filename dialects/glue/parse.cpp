// Reads MLIR text and bytecode.
#include "imex.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

extern "C" {

MlirModule genxParse(MlirContext context, MlirStringRef source, MlirStringRef name) {
  // The copy ends in the NUL that the lexer needs, and is aligned as bytecode needs.
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name)), SMLoc());
  auto module = parseSourceFile<ModuleOp>(sources, ParserConfig(unwrap(context), /*verifyAfterParse=*/false));
  // A module that the file does not spell out has no line.
  if (auto place = module ? dyn_cast<FileLineColLoc>(module->getLoc()) : nullptr; place && place.getLine() == 0)
    module.get()->setLoc(FileLineColLoc::get(place.getFilename(), 1, 1));
  if (module && !isBytecode(*sources.getMemoryBuffer(1)))
    genx::restateImexLoads(*module);
  return wrap(module.release());
}

// The reader of bytecode builds shaped types without the checks that the parser of text makes.
bool genxHasValidTypes(MlirModule module) {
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
  return !unwrap(module)->walk(check).wasInterrupted();
}

bool genxVerifyAlone(MlirOperation op) { return succeeded(verify(unwrap(op), /*verifyRecursively=*/false)); }
}
