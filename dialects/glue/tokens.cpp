// The tokens of a text, from the lexers that upstream's parsers use.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LLVMContext.h"

using namespace llvm;

// MLIR's library exports its lexer but installs no header for it, so this declares the two members that we call.
static_assert(LLVM_VERSION_MAJOR == 22, "compare these with Token.h and Lexer.h in mlir/lib/AsmParser");
namespace mlir {
class AsmParserCodeCompleteContext;

struct Token {
  enum Kind { eof, error } kind;
  StringRef spelling;
};

class Lexer {
  void *state[16];

public:
  Lexer(const SourceMgr &sources, MLIRContext *context, AsmParserCodeCompleteContext *completion);
  Token lexToken();
};
} // namespace mlir

namespace {

// Says whether to go on.
using Visitor = function_ref<bool(StringRef token)>;

// What is no token is given as an empty one.
void lexMlir(SourceMgr &sources, StringRef text, mlir::MLIRContext *context, Visitor visit) {
  mlir::ScopedDiagnosticHandler silence(context, [](mlir::Diagnostic &) {});
  mlir::Lexer lexer(sources, context, nullptr);
  // A string that is never closed takes in the final NUL.
  auto isEnd = [&](mlir::Token token) { return token.kind == mlir::Token::eof || token.spelling.end() > text.end(); };
  for (mlir::Token token = lexer.lexToken(); !isEnd(token); token = lexer.lexToken())
    if (!visit(token.kind == mlir::Token::error ? token.spelling.take_front(0) : token.spelling))
      return;
}

// This lexer tells only where a token starts. Blanks and comments fill the rest of the way to the next.
StringRef withoutGap(StringRef text) {
  size_t quote = text.take_front(2).find('"');
  return text.take_front(text.find_first_of(" \t\r\n;/", quote == StringRef::npos ? 0 : text.find('"', quote + 1)));
}

// What is no token is the last.
void lexLlvm(SourceMgr &sources, StringRef text, Visitor visit) {
  LLVMContext context;
  SMDiagnostic fault;
  LLLexer lexer(text, sources, fault, context);
  for (bool isMore = lexer.Lex() != lltok::Eof; isMore;) {
    const char *start = lexer.getLoc().getPointer();
    isMore = lexer.getKind() != lltok::Error && lexer.Lex() != lltok::Eof;
    if (!visit(withoutGap({start, size_t((isMore ? lexer.getLoc().getPointer() : text.end()) - start)})))
      return;
  }
}

} // namespace

extern "C" void genxLex(MlirContext context, MlirStringRef text, bool isLlvm,
                        bool (*visit)(void *state, size_t start, size_t end), void *state) {
  // The copy ends in the NUL that both lexers need.
  SourceMgr sources;
  unsigned id = sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(unwrap(text)), SMLoc());
  StringRef copy = sources.getMemoryBuffer(id)->getBuffer();
  auto visitRange = [&](StringRef token) { return visit(state, token.begin() - copy.begin(), token.end() - copy.begin()); };
  isLlvm ? lexLlvm(sources, copy, visitRange) : lexMlir(sources, copy, unwrap(context), visitRange);
}
