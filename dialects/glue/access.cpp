// What passes ask of every op, in one call each. Upstream's C API takes several, and looks up interfaces and names anew.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/ConvertUTF.h"

using namespace mlir;

extern "C" {

// Empty unless it is UTF-8, which only the name of an unregistered op can fail to be.
MlirStringRef genxOpName(MlirOperation op) {
  OperationName name = unwrap(op)->getName();
  StringRef text = name.getStringRef();
  const llvm::UTF8 *start = text.bytes_begin();
  return wrap(name.isRegistered() || llvm::isLegalUTF8String(&start, text.bytes_end()) ? text : StringRef(""));
}

MlirOperation genxPrevious(MlirOperation op) { return wrap(unwrap(op)->getPrevNode()); }

// Null if the op has no property of that name.
MlirAttribute genxProperty(MlirOperation op, MlirStringRef name) {
  auto all = dyn_cast_or_null<DictionaryAttr>(unwrap(op)->getPropertiesAsAttribute());
  return wrap(all ? all.get(unwrap(name)) : Attribute());
}

// Each field is 0 if the type has no such thing.
struct GenxShape {
  uint32_t lanes;
  uint8_t integerBits, floatBits;
  bool isBrainFloat;
};

GenxShape genxShapeOf(MlirType wrapped) {
  Type type = unwrap(wrapped);
  GenxShape shape{1};
  if (auto vector = dyn_cast<VectorType>(type)) {
    ArrayRef<int64_t> sizes = vector.getShape();
    if (sizes.size() != 1 || vector.getScalableDims()[0] || sizes[0] < 2 || sizes[0] > UINT32_MAX)
      return {};
    shape.lanes = sizes[0];
    type = vector.getElementType();
  }
  if (auto integer = dyn_cast<IntegerType>(type))
    shape.integerBits = integer.isSignless() && integer.getWidth() <= 64 ? integer.getWidth() : 0;
  shape.isBrainFloat = isa<BFloat16Type>(type);
  shape.floatBits = isa<Float32Type>(type) ? 32 : isa<Float16Type>(type) ? 16 : isa<Float64Type>(type) ? 64 : 0;
  return shape;
}

struct GenxAttribute {
  MlirStringRef name;
  MlirAttribute value;
};

struct GenxOpState {
  MlirStringRef name;
  const MlirValue *operands;
  const MlirType *results;
  const MlirBlock *successors;
  const GenxAttribute *attributes;
  size_t operandCount, resultCount, successorCount, attributeCount, regionCount;
};

// Sets the attributes one by one, since a dictionary of them all would stay in the context for good.
MlirOperation genxCreate(MlirLocation location, const GenxOpState *state) {
  MLIRContext *context = unwrap(location).getContext();
  SmallVector<Value, 8> operands;
  SmallVector<Type, 2> results;
  SmallVector<Block *, 2> successors;
  unwrapList(state->operandCount, state->operands, operands);
  unwrapList(state->resultCount, state->results, results);
  unwrapList(state->successorCount, state->successors, successors);
  Operation *op = Operation::create(unwrap(location), OperationName(unwrap(state->name), context), results, operands,
                                    NamedAttrList(), /*properties=*/nullptr, successors, state->regionCount);
  for (const GenxAttribute &attribute : ArrayRef(state->attributes, state->attributeCount))
    op->setAttr(unwrap(attribute.name), unwrap(attribute.value));
  return wrap(op);
}
}
