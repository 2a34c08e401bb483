#include "pointees.h"

#include "llvm/AsmParser/LLLexer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace genx {

ParserCallbacks Pointees::callbacks() {
  ParserCallbacks callbacks;
  callbacks.ValueType = [this](Value *value, unsigned id, GetTypeByIDTy typeOf, GetContainedTypeIDTy partOf) {
    auto *function = dyn_cast<Function>(value);
    for (unsigned index = 0; function && index < function->arg_size(); ++index) {
      if (!function->getArg(index)->getType()->isPointerTy())
        continue;
      // The first part of a function's type is its result.
      auto *pointee = dyn_cast_or_null<StructType>(typeOf(partOf(partOf(id, index + 1), 0)));
      if (pointee && pointee->hasName())
        found.push_back({function, index, pointee->getName().str()});
    }
  };
  return callbacks;
}

// The text has been parsed, so it is well formed. A parameter that starts with a local name starts with a named type.
void Pointees::scan(Module &module, const MemoryBuffer &text) {
  SourceMgr manager;
  manager.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text.getMemBufferRef()), SMLoc());
  SMDiagnostic fault;
  LLLexer lexer(text.getBuffer(), manager, fault, module.getContext());
  auto next = [&] { return lexer.Lex() != lltok::Eof && lexer.getKind() != lltok::Error; };
  while (next()) {
    if (lexer.getKind() != lltok::kw_define)
      continue;
    while (next() && lexer.getKind() != lltok::GlobalVar && lexer.getKind() != lltok::GlobalID) {
    }
    Function *function = lexer.getKind() == lltok::GlobalVar ? module.getFunction(lexer.getStrVal()) : nullptr;
    unsigned depth = 0, parameter = 0;
    bool atStart = false;
    while (function && next()) {
      lltok::Kind token = lexer.getKind();
      if (atStart && token == lltok::LocalVar)
        found.push_back({function, parameter, lexer.getStrVal()});
      depth += is_contained({lltok::lparen, lltok::lbrace, lltok::less}, token);
      depth -= is_contained({lltok::rparen, lltok::rbrace, lltok::greater}, token);
      if (depth == 0)
        break;
      atStart = depth == 1 && (token == lltok::lparen || token == lltok::comma);
      parameter += atStart && token == lltok::comma;
    }
  }
}

void Pointees::restate(Module &module, const MemoryBuffer &file) {
  if (!isBitcode(file.getBuffer().bytes_begin(), file.getBuffer().bytes_end()))
    scan(module, file);
  for (auto &[value, parameter, name] : found)
    if (auto *function = dyn_cast_or_null<Function>(value))
      function->addParamAttr(parameter, Attribute::get(module.getContext(), "genx.pointee", name));
}

} // namespace genx
