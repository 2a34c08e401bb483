// What the C API doesn't tell about upstream's types and attributes.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

using namespace mlir;

extern "C" {

using GenxNumberSink = void (*)(void *numbers, uint64_t bits);

// Gives the bits of each number in `attribute`, extended with zeros; a splat gives one.
bool genxReadNumbers(MlirAttribute attribute, GenxNumberSink sink, void *numbers) {
  auto give = [&](const APInt &bits) { return sink(numbers, bits.getLimitedValue()), bits.getBitWidth() <= 64; };
  auto giveFloat = [&](const APFloat &value) { return give(value.bitcastToAPInt()); };
  auto giveByte = [&](uint8_t byte) { return give(APInt(8, byte)); };
  auto giveLong = [&](uint64_t bits) { return give(APInt(64, bits)); };
  return llvm::TypeSwitch<Attribute, bool>(unwrap(attribute))
      .Case([&](IntegerAttr number) { return give(number.getValue()); })
      .Case([&](FloatAttr number) { return giveFloat(number.getValue()); })
      .Case([&](StringAttr text) { return llvm::all_of(text.getValue(), giveByte); })
      .Case([&](DenseI64ArrayAttr array) { return llvm::all_of(array.asArrayRef(), giveLong); })
      .Case([&](DenseIntElementsAttr dense) { return dense.isSplat() ? give(*dense.begin()) : llvm::all_of(dense, give); })
      .Case([&](DenseFPElementsAttr dense) {
        return dense.isSplat() ? giveFloat(*dense.begin()) : llvm::all_of(dense, giveFloat);
      })
      .Case([&](ArrayAttr array) {
        return llvm::all_of(array, [&](Attribute item) { return genxReadNumbers(wrap(item), sink, numbers); });
      })
      .Default(false);
}

bool genxLlvmArrayLength(MlirType type, uint64_t *length) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(unwrap(type));
  if (array)
    *length = array.getNumElements();
  return bool(array);
}

// Gives the bytes that a store of `type` writes, its stride in an array, its alignment, and the offset of each field.
bool genxLlvmLayout(MlirType type, MlirStringRef text, GenxNumberSink sink, void *numbers) {
  auto layout = llvm::expectedToOptional(llvm::DataLayout::parse(unwrap(text)));
  if (!layout || layout->isBigEndian() || !LLVM::isCompatibleType(unwrap(type)))
    return false;
  llvm::LLVMContext context;
  llvm::Type *translated = LLVM::TypeToLLVMIRTranslator(context).translateType(unwrap(type));
  if (!translated->isSized() || translated->isScalableTy())
    return false;
  sink(numbers, layout->getTypeStoreSize(translated));
  sink(numbers, layout->getTypeAllocSize(translated));
  sink(numbers, layout->getABITypeAlign(translated).value());
  if (auto *record = dyn_cast<llvm::StructType>(translated))
    for (llvm::TypeSize offset : layout->getStructLayout(record)->getMemberOffsets())
      sink(numbers, offset);
  return true;
}
}
