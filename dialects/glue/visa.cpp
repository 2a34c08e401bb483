// The visa dialect.
#include "operations.h"
#include "version.h"

#include "llvm/ADT/StringExtras.h"

#define GET_TYPEDEF_CLASSES
#include "visa.typedef.cpp.inc"
#include "visa.dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "visa.attrdef.cpp.inc"

using namespace mlir;

namespace genx::visa {

template <typename... Forms> static std::optional<unsigned> valueCountAmong(Attribute form) {
  std::optional<unsigned> count;
  ((isa<Forms>(form) && (count = Forms::valueCount)), ...);
  return count;
}

static std::optional<unsigned> valueCount(Attribute form) {
  return valueCountAmong<
#define GET_ATTRDEF_LIST
#include "visa.attrdef.cpp.inc"
      >(form);
}

// `%a direct<...>, immediate<...>`, then the types if this is a bale.
void printOperands(OpAsmPrinter &printer, Operation *, ArrayAttr forms, OperandRange values, TypeRange types,
                   Type result) {
  auto value = values.begin();
  llvm::ListSeparator comma(",");
  for (Attribute form : forms) {
    printer << StringRef(comma) << ' ';
    for (unsigned left = *valueCount(form); left; --left)
      printer << *value++ << ' ';
    (void)generatedAttributePrinter(form, printer);
  }
  if (result || !llvm::all_of(types, llvm::IsaPred<VariableType>)) {
    printer << " : ";
    printer.printFunctionalType(types, result ? TypeRange(result) : TypeRange());
  }
}

ParseResult parseOperands(OpAsmParser &parser, ArrayAttr &forms,
                          SmallVectorImpl<OpAsmParser::UnresolvedOperand> &values, SmallVectorImpl<Type> &types,
                          Type &result) {
  SmallVector<Attribute> parsed;
  auto parseOperand = [&]() -> ParseResult {
    for (OpAsmParser::UnresolvedOperand value; parser.parseOptionalOperand(value).has_value();)
      values.push_back(value);
    StringRef keyword;
    SMLoc start = parser.getCurrentLocation();
    OptionalParseResult known = generatedAttributeParser(parser, &keyword, {}, parsed.emplace_back());
    return known.has_value() ? *known : parser.emitError(start, "expected an operand form, such as `direct<...>`");
  };
  if (parser.parseCommaSeparatedList(parseOperand))
    return failure();
  forms = parser.getBuilder().getArrayAttr(parsed);

  if (failed(parser.parseOptionalColon())) {
    types.assign(values.size(), VariableType::get(parser.getContext()));
    return success();
  }
  FunctionType signature;
  if (parser.parseType(signature))
    return failure();
  types.assign(signature.getInputs().begin(), signature.getInputs().end());
  result = signature.getNumResults() ? signature.getResult(0) : Type();
  return success();
}

} // namespace genx::visa

void genx::visa::VisaDialect::initialize() {
  addTypes<VariableType>();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "visa.attrdef.cpp.inc"
      >();
  addOperationsOf(*this);
  addInterfaces<Versioned>();
}
