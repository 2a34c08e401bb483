#include "measure.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace genx;
using namespace llvm;

namespace {

// The largest amounts within one thing.
using Amounts = std::array<uint64_t, MeasureCount>;

Peaks noPeaks(mlir::Location location) {
  Peaks peaks;
  peaks.fill({0, wrap(location)});
  return peaks;
}

void raise(Peaks &peaks, const Amounts &amounts, function_ref<mlir::Location()> locate) {
  for (unsigned measure = 0; measure < MeasureCount; ++measure)
    if (amounts[measure] > peaks[measure].amount)
      peaks[measure] = {amounts[measure], wrap(locate())};
}

// What a type, attribute, constant or metadata node is by itself.
template <typename Node> struct Own {
  SmallVector<Node, 4> parts;
  Amounts amounts = {};
  Measure nesting = Nesting;
  // Debug info shares its parts so much that nothing writes them out.
  bool isShared = false;
};

using MlirNode = PointerUnion<mlir::Attribute, mlir::Type>;
using LlvmNode = PointerUnion<Type *, const Constant *, const MDNode *>;

Own<MlirNode> describe(MlirNode node) {
  Own<MlirNode> own;
  auto add = [&](auto part) { own.parts.push_back(part); };
  if (auto attribute = dyn_cast<mlir::Attribute>(node)) {
    attribute.walkImmediateSubElements(add, add);
    if (auto typed = dyn_cast<mlir::TypedAttr>(attribute))
      add(typed.getType());
    own.isShared = isa<mlir::LLVM::DINodeAttr>(attribute);
    return own;
  }
  auto type = cast<mlir::Type>(node);
  type.walkImmediateSubElements(add, add);
  if (auto integer = dyn_cast<mlir::IntegerType>(type))
    own.amounts[IntegerBits] = integer.getWidth();
  if (auto vector = dyn_cast<mlir::VectorType>(type)) {
    own.amounts[Lanes] = 1;
    for (uint64_t size : vector.getShape())
      own.amounts[Lanes] = SaturatingMultiply(own.amounts[Lanes], size);
  }
  return own;
}

LlvmNode nodeOf(const Metadata *metadata) {
  if (auto *constant = dyn_cast_or_null<ConstantAsMetadata>(metadata))
    return constant->getValue();
  return dyn_cast_or_null<MDNode>(metadata);
}

Own<LlvmNode> describe(LlvmNode node) {
  Own<LlvmNode> own;
  if (auto *type = dyn_cast<Type *>(node)) {
    append_range(own.parts, type->subtypes());
    if (auto *vector = dyn_cast<VectorType>(type))
      own.amounts[Lanes] = vector->getElementCount().getKnownMinValue();
    own.amounts[IntegerBits] = type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
  } else if (auto *constant = dyn_cast<const Constant *>(node)) {
    own.parts.push_back(constant->getType());
    // MLIR's importer lists each element of these, at every level.
    if (auto *zeros = dyn_cast<ConstantAggregateZero>(constant)) {
      Type *type = zeros->getType();
      own.amounts[Zeros] = type->isArrayTy() ? type->getArrayNumElements() : 0;
      for (Type *part : type->subtypes())
        if (part->isAggregateType())
          own.parts.push_back(ConstantAggregateZero::get(part));
    }
    if (auto *address = dyn_cast<GEPOperator>(constant))
      own.parts.push_back(address->getSourceElementType());
    if (!isa<GlobalValue>(constant))
      for (const Value *operand : constant->operands())
        own.parts.push_back(dyn_cast_or_null<Constant>(operand));
  } else {
    for (const Metadata *operand : cast<const MDNode *>(node)->operands())
      own.parts.push_back(nodeOf(operand));
    own.nesting = MetadataNesting, own.isShared = true;
  }
  return own;
}

// Measures each node of a graph once. A cycle counts as far as the way back.
template <typename Node> class Graph {
public:
  Amounts measure(Node root) {
    enter(root);
    while (!path.empty()) {
      Step &step = path.back();
      if (step.entered < step.own.parts.size()) {
        enter(step.own.parts[step.entered++]);
      } else {
        known[step.node] = sum(step.own);
        path.pop_back();
      }
    }
    return known.lookup(root);
  }

private:
  struct Step {
    Node node;
    Own<Node> own;
    size_t entered = 0;
  };

  void enter(Node node) {
    if (node && known.try_emplace(node).second)
      path.push_back({node, describe(node)});
  }

  Amounts sum(const Own<Node> &own) {
    Amounts amounts = own.amounts;
    uint64_t parts = 1;
    for (Node part : own.parts) {
      Amounts within = part ? known.lookup(part) : Amounts{};
      parts = SaturatingAdd(parts, within[ExpandedParts]);
      for (unsigned measure = 0; measure < MeasureCount; ++measure)
        amounts[measure] = std::max(amounts[measure], within[measure]);
    }
    amounts[own.nesting] += !own.parts.empty();
    amounts[ExpandedParts] = own.isShared ? 1 : parts;
    return amounts;
  }

  DenseMap<Node, Amounts> known;
  std::vector<Step> path;
};

// MLIR's importer makes one splat of such an initializer.
bool isZeroedNumbers(const User &user) {
  auto *global = dyn_cast<GlobalVariable>(&user);
  if (!global || !global->hasInitializer() || !isa<ConstantAggregateZero>(global->getInitializer()))
    return false;
  Type *type = global->getValueType();
  while (type->isArrayTy())
    type = type->getArrayElementType();
  return type->getScalarType()->isIntegerTy() || type->getScalarType()->isFloatingPointTy();
}

// The types, constants and metadata that a global or an instruction names.
SmallVector<LlvmNode> nodesOf(const User &user) {
  SmallVector<LlvmNode> nodes = {user.getType()};
  SmallVector<std::pair<unsigned, MDNode *>> attached;
  for (const Value *operand : drop_begin(user.operands(), isZeroedNumbers(user))) {
    auto *metadata = dyn_cast_or_null<MetadataAsValue>(operand);
    nodes.push_back(metadata ? nodeOf(metadata->getMetadata()) : LlvmNode(dyn_cast_or_null<Constant>(operand)));
  }
  if (auto *global = dyn_cast<GlobalValue>(&user))
    nodes.push_back(global->getValueType());
  if (auto *object = dyn_cast<GlobalObject>(&user))
    object->getAllMetadata(attached);
  if (auto *instruction = dyn_cast<Instruction>(&user))
    instruction->getAllMetadata(attached);
  if (auto *address = dyn_cast<GetElementPtrInst>(&user))
    nodes.push_back(address->getSourceElementType());
  if (auto *variable = dyn_cast<AllocaInst>(&user))
    nodes.push_back(variable->getAllocatedType());
  append_range(nodes, make_second_range(attached));
  return nodes;
}

} // namespace

extern "C" Peaks genxMeasure(MlirOperation module) {
  Graph<MlirNode> graph;
  Peaks peaks = noPeaks(unwrap(module)->getLoc());
  uint64_t count = 0, functions = 0, functionDepth = UINT64_MAX, inFunction = 0;
  std::vector<std::pair<mlir::Operation *, uint64_t>> pending = {{unwrap(module), 0}};
  while (!pending.empty()) {
    auto [op, depth] = pending.back();
    pending.pop_back();
    auto locate = [op = op] { return op->getLoc(); };
    SmallVector<MlirNode> nodes = {mlir::Attribute(op->getLoc()), op->getAttrDictionary()};
    append_range(nodes, op->getResultTypes());
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region) {
        for (mlir::BlockArgument argument : block.getArguments())
          nodes.append({argument.getType(), mlir::Attribute(argument.getLoc())});
        for (mlir::Operation &child : block)
          pending.push_back({&child, depth + 1});
      }
    if (isa<mlir::FunctionOpInterface>(op))
      ++functions, functionDepth = depth, inFunction = 0;
    inFunction += depth > functionDepth;
    raise(peaks, {++count, depth, functions, inFunction}, locate);
    for (MlirNode node : nodes)
      raise(peaks, graph.measure(node), locate);
  }
  return peaks;
}

Peaks genx::measure(const Module &module, function_ref<mlir::Location(const Value *)> locate) {
  Graph<LlvmNode> graph;
  Peaks peaks = noPeaks(locate(nullptr));
  uint64_t count = 0;
  auto measure = [&](const User &user) {
    for (LlvmNode node : nodesOf(user))
      raise(peaks, graph.measure(node), [&] { return locate(&user); });
    ++count;
  };
  for_each(module.global_values(), measure);
  for (const Function &function : module) {
    for_each(instructions(function), measure);
    raise(peaks, {0, 0, 0, function.getInstructionCount()}, [&] { return locate(&function); });
  }
  for (const NamedMDNode &list : module.named_metadata())
    for (const MDNode *node : list.operands())
      raise(peaks, graph.measure(node), [&] { return locate(nullptr); });
  raise(peaks, {count, 0, module.size()}, [&] { return locate(nullptr); });
  return peaks;
}
