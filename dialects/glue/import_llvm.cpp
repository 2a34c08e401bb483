// Reads LLVM IR into the LLVM dialect, keeping what upstream's importer would lose: positions in the file, the kernel
// list, the string attributes of parameters and the data layout's own text.
#include "measure.h"
#include "plain_floats.h"
#include "pointees.h"
#include "sycl.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

// A quoted name without its `\\` and `\XX`.
std::string unescaped(StringRef quoted) {
  std::string name;
  while (!quoted.empty()) {
    uint8_t byte = quoted[0];
    bool isHex = byte == '\\' && quoted.size() > 2 && tryGetHexFromNibbles(quoted[1], quoted[2], byte);
    name += byte;
    quoted = quoted.drop_front(isHex ? 3 : quoted.starts_with("\\\\") ? 2 : 1);
  }
  return name;
}

// A file and where the parser found each part of it. Bitcode has no positions.
struct Source {
  mlir::MLIRContext *context;
  StringRef name;
  SmallVector<StringRef> lines;
  AsmParserContext positions;
  StringMap<unsigned> globalLines;

  mlir::InFlightDiagnostic error(unsigned line = 0, unsigned column = 0) const {
    return mlir::emitError(mlir::FileLineColLoc::get(context, name, line, column));
  }

  unsigned lineOf(const Function &function) const {
    auto range = positions.getFunctionLocation(&function);
    return range ? range->Start.Line + 1 : 0;
  }

  // The parser keeps no positions of globals, so these are the lines that start with a name. Numbered ones get the names
  // that upstream's importer gives them.
  void findGlobals() {
    unsigned numbered = 0;
    for (auto [index, text] : enumerate(lines)) {
      StringRef rest = text.ltrim();
      if (!rest.consume_front("@"))
        continue;
      bool isQuoted = rest.consume_front("\"");
      std::string key = isQuoted ? unescaped(rest.split('"').first) : rest.split('=').first.rtrim().str();
      if (!isQuoted && all_of(key, isDigit))
        key = "mlir.llvm.nameless_global_" + std::to_string(numbered++);
      globalLines.try_emplace(key, index + 1);
    }
  }

  mlir::Location placeOfGlobal(StringRef global) const {
    unsigned line = std::max<unsigned>(globalLines.lookup(global), !lines.empty());
    return mlir::FileLineColLoc::get(context, name, line, line != 0);
  }

  mlir::Location placeOf(const Value *value) const {
    if (isa_and_nonnull<GlobalVariable, GlobalAlias>(value))
      return placeOfGlobal(value->getName());
    auto *instruction = dyn_cast_or_null<Instruction>(value);
    if (auto range = instruction ? positions.getInstructionLocation(instruction) : std::nullopt)
      return mlir::FileLineColLoc::get(context, name, range->Start.Line + 1, range->Start.Col + 1);
    auto *function = instruction ? instruction->getFunction() : dyn_cast_or_null<Function>(value);
    unsigned line = function ? lineOf(*function) : 0;
    return mlir::FileLineColLoc::get(context, name, line, line != 0);
  }

  // The parser replaces calls of outdated intrinsics and keeps no position for the new call, which is then taken to be
  // the next instruction that starts a line.
  FileLoc startOf(const Instruction &instruction, FileLoc previous) const {
    auto range = positions.getInstructionLocation(&instruction);
    if (range && previous < range->Start)
      return range->Start;
    for (unsigned line = previous.Line + 1; line < lines.size(); ++line) {
      FileLoc start(line, lines[line].size() - lines[line].ltrim().size());
      Instruction *found = positions.getInstructionAtLocation(start);
      if (found && found != instruction.getPrevNode())
        return start;
    }
    return previous;
  }
};

std::unique_ptr<Module> parse(Source &source, StringRef bytes, LLVMContext &context) {
  // Upgrading debug info would abort on an invalid module.
  static bool once = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info")->addOccurrence(0, "", "true");
  auto buffer = MemoryBuffer::getMemBufferCopy(bytes, source.name);
  SMDiagnostic fault;
  genx::Pointees pointees;
  auto module = parseIR(*buffer, fault, context, pointees.callbacks(), &source.positions);
  if (module)
    pointees.restate(*module, *buffer);
  else
    source.error(std::max(fault.getLineNo(), 0), fault.getColumnNo() + 1) << fault.getMessage();
  return module;
}

bool verify(const Source &source, Module &module) {
  std::string report;
  raw_string_ostream stream(report);
  bool brokenDebugInfo = false;
  bool broken = verifyModule(module, &stream, &brokenDebugInfo);
  if (broken || brokenDebugInfo)
    StripDebugInfo(module);
  if (broken) {
    auto culprit = find_if(module, [](Function &f) { return !f.isDeclaration() && verifyFunction(f); });
    source.error(culprit == module.end() ? 0 : source.lineOf(*culprit), 1)
        << "invalid LLVM IR: " << StringRef(report).rtrim();
  }
  return !broken;
}

// Gives each function that has no debug info the positions of its own text.
void locate(const Source &source, Module &module) {
  stripNonLineTableDebugInfo(module);
  DIBuilder debug(module);
  DIFile *file = debug.createFile(source.name, "");
  debug.createCompileUnit(dwarf::DW_LANG_C, file, "", false, "", 0);
  DISubroutineType *type = debug.createSubroutineType(debug.getOrCreateTypeArray({}));
  for (Function &function : module) {
    if (function.isDeclaration() || function.getSubprogram())
      continue;
    unsigned line = source.lineOf(function);
    DISubprogram *scope = debug.createFunction(file, function.getName(), "", file, line, type, line, DINode::FlagZero,
                                               DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    FileLoc at(line - 1, 0);
    for (Instruction &instruction : instructions(function)) {
      if (line)
        at = source.startOf(instruction, at);
      instruction.setDebugLoc(DILocation::get(module.getContext(), at.Line + 1, line ? at.Col + 1 : 0, scope));
    }
  }
  debug.finalize();
}

// An instruction that the debug info leaves out takes the position of the one before it.
void fillPositions(Function &function) {
  DISubprogram *scope = function.getSubprogram();
  DebugLoc previous = DILocation::get(function.getContext(), scope->getLine(), 0, scope);
  for (Instruction &instruction : instructions(function)) {
    if (!instruction.getDebugLoc())
      instruction.setDebugLoc(previous);
    previous = instruction.getDebugLoc();
  }
}

// The LLVM dialect has no bitcast between a pointer and a vector of one.
void replacePointerBitcasts(Function &function) {
  for (Instruction &cast : make_early_inc_range(instructions(function))) {
    Type *type = cast.getType();
    if (!isa<BitCastInst>(cast) || !type->isPtrOrPtrVectorTy() || type == cast.getOperand(0)->getType())
      continue;
    IRBuilder<> b(&cast);
    cast.replaceAllUsesWith(type->isVectorTy() ? b.CreateInsertElement(type, cast.getOperand(0), b.getInt32(0))
                                               : b.CreateExtractElement(cast.getOperand(0), b.getInt32(0)));
    cast.eraseFromParent();
  }
}

Metadata *operandOf(const Metadata *list, unsigned index) {
  auto *node = dyn_cast_or_null<MDNode>(list);
  return node && index < node->getNumOperands() ? node->getOperand(index).get() : nullptr;
}

// Restates `!genx.kernels` as the calling convention and attributes that newer front ends write.
void adoptKernelList(Module &module) {
  enum { FunctionRef = 0, ArgumentKinds = 2, SlmSize = 3, ArgumentDirections = 5, ArgumentDescriptions, NamedBarriers };
  NamedMDNode *kernels = module.getNamedMetadata("genx.kernels");
  if (!kernels)
    return;
  for (MDNode *kernel : kernels->operands()) {
    auto *function = mdconst::dyn_extract_or_null<Function>(operandOf(kernel, FunctionRef));
    if (!function)
      continue;
    function->setCallingConv(CallingConv::SPIR_KERNEL);
    if (auto *size = mdconst::dyn_extract_or_null<ConstantInt>(operandOf(kernel, SlmSize)))
      function->addFnAttr("VCSLMSize", std::to_string(size->getLimitedValue()));
    if (auto *count = mdconst::dyn_extract_or_null<ConstantInt>(operandOf(kernel, NamedBarriers)))
      function->addFnAttr("VCNamedBarrierCount", std::to_string(count->getLimitedValue()));
    for (Argument &argument : function->args()) {
      auto field = [&](unsigned list) { return operandOf(operandOf(kernel, list), argument.getArgNo()); };
      auto add = [&](StringRef key, StringRef text) { argument.addAttr(Attribute::get(module.getContext(), key, text)); };
      if (auto *kind = mdconst::dyn_extract_or_null<ConstantInt>(field(ArgumentKinds)))
        add("VCArgumentKind", std::to_string(kind->getLimitedValue()));
      if (auto *direction = mdconst::dyn_extract_or_null<ConstantInt>(field(ArgumentDirections)))
        add("VCArgumentIOKind", std::to_string(direction->getLimitedValue()));
      if (auto *description = dyn_cast_or_null<MDString>(field(ArgumentDescriptions)))
        add("VCArgumentDesc", description->getString());
    }
  }
}

// What a branch's `!llvm.loop` asks of unrolling, and nothing else.
MDNode *unrollingOf(const Instruction &branch) {
  MDNode *loop = branch.getMetadata(LLVMContext::MD_loop);
  if (!loop || !isa<BranchInst>(branch))
    return nullptr;
  for (const MDOperand &hint : loop->operands()) {
    auto *name = dyn_cast_or_null<MDString>(operandOf(hint, 0));
    StringRef kind = name ? name->getString() : "";
    if (!kind.consume_front("llvm.loop.unroll."))
      continue;
    auto *count = mdconst::dyn_extract_or_null<ConstantInt>(operandOf(hint, 1));
    unsigned values = cast<MDNode>(hint)->getNumOperands() - 1;
    if (kind == "count" ? count && count->getBitWidth() == 32 && values == 1
                        : is_contained({"enable", "full", "disable"}, kind) && values == 0) {
      MDNode *own = MDNode::getDistinct(branch.getContext(), {nullptr, hint});
      own->replaceOperandWith(0, own);
      return own;
    }
  }
  return nullptr;
}

// Nothing reads the other hints, and upstream's importer fails or warns on those that it doesn't know.
void dropHints(Module &module) {
  while (!module.named_metadata_empty())
    module.eraseNamedMetadata(&*module.named_metadata_begin());
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      MDNode *unrolling = unrollingOf(instruction);
      instruction.dropUnknownNonDebugMetadata();
      instruction.setMetadata(LLVMContext::MD_loop, unrolling);
      if (isa<NoAliasScopeDeclInst>(instruction))
        instruction.eraseFromParent();
    }
}

using ParameterTexts = SmallVector<mlir::NamedAttrList>;

StringMap<ParameterTexts> collectParameterTexts(Module &module, mlir::MLIRContext *context) {
  StringMap<ParameterTexts> texts;
  for (Function &function : module)
    for (Argument &argument : function.args()) {
      mlir::NamedAttrList &list = texts[function.getName()].emplace_back();
      for (Attribute text : function.getAttributes().getParamAttrs(argument.getArgNo()))
        if (text.isStringAttribute() && !text.getKindAsString().empty())
          list.append(text.getKindAsString(), mlir::StringAttr::get(context, text.getValueAsString()));
    }
  return texts;
}

// Otherwise LLVM's parser cuts the name of a value at 1024 bytes, and then reports that it is defined twice.
void allowLongNames() {
  static bool once = [] {
    cl::Option *limit = cl::getRegisteredOptions().lookup("non-global-value-max-name-size");
    return limit && limit->addOccurrence(0, limit->ArgStr, "-1");
  }();
}

// A module that has been parsed, with what must outlive it.
struct Parsed {
  Source source;
  LLVMContext context;
  std::unique_ptr<Module> module;
};

} // namespace

// `bytes` and `name` must outlive the result.
extern "C" Parsed *genxParseLlvm(MlirContext context, MlirStringRef bytes, MlirStringRef name) {
  allowLongNames();
  std::unique_ptr<Parsed> parsed(new Parsed{{unwrap(context), unwrap(name)}});
  if (!isBitcode(unwrap(bytes).bytes_begin(), unwrap(bytes).bytes_end()))
    unwrap(bytes).split(parsed->source.lines, '\n');
  parsed->source.findGlobals();
  parsed->module = parse(parsed->source, unwrap(bytes), parsed->context);
  return parsed->module ? parsed.release() : nullptr;
}

extern "C" void genxDestroyLlvm(Parsed *parsed) { delete parsed; }

extern "C" genx::Peaks genxMeasureLlvm(Parsed *parsed) {
  return genx::measure(*parsed->module, [&](const Value *value) { return parsed->source.placeOf(value); });
}

extern "C" bool genxVerifyLlvm(Parsed *parsed) { return verify(parsed->source, *parsed->module); }

// Uses the module up.
extern "C" MlirModule genxImportLlvm(Parsed *parsed) {
  const Source &source = parsed->source;
  mlir::MLIRContext *context = source.context;
  std::unique_ptr<Module> module = std::move(parsed->module);
  mlir::registerLLVMDialectImport(*context);
  context->loadDialect<mlir::LLVM::LLVMDialect, mlir::DLTIDialect>();
  locate(source, *module);
  for (Function &function : *module)
    if (!function.isDeclaration()) {
      fillPositions(function);
      replacePointerBitcasts(function);
    }
  if (const Instruction *call = genx::makeFloatsPlain(*module)) {
    const DebugLoc &at = call->getDebugLoc();
    mlir::emitError(mlir::FileLineColLoc::get(context, at->getFilename(), at.getLine(), at.getCol()))
        << "a constrained intrinsic can round only to nearest, or in the dynamic mode";
    return {};
  }
  if (genx::adoptSyclConventions(*module) && !verify(source, *module)) return {};
  adoptKernelList(*module);
  dropHints(*module);
  auto texts = collectParameterTexts(*module, context);
  auto layout = mlir::StringAttr::get(context, module->getDataLayoutStr());
  module->setDataLayout("");

  auto imported = mlir::translateLLVMIRToModule(std::move(module), context, /*emitExpensiveWarnings=*/false,
                                                /*dropDICompositeTypeElements=*/true, /*loadAllDialects=*/false);
  if (!imported)
    return {};
  imported.get()->setLoc(mlir::FileLineColLoc::get(context, source.name, 1, 1));
  imported.get()->setAttrs({mlir::NamedAttribute("llvm.data_layout", layout)});
  for (mlir::Operation &symbol : imported->getOps())
    if (isa<mlir::LLVM::GlobalOp, mlir::LLVM::AliasOp, mlir::LLVM::IFuncOp>(symbol)) {
      mlir::Location place = source.placeOfGlobal(mlir::SymbolTable::getSymbolName(&symbol));
      symbol.walk([&](mlir::Operation *op) { op->setLoc(place); });
    }
  for (auto function : imported->getOps<mlir::LLVM::LLVMFuncOp>())
    for (auto [index, list] : enumerate(texts[function.getName()]))
      if (!list.empty())
        function.setArgAttr(index, "genx.attributes", list.getDictionary(context));
  return mlir::succeeded(mlir::verify(*imported)) ? wrap(imported.release()) : MlirModule{};
}
