// What the C API doesn't tell about upstream's types and attributes.
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

using namespace mlir;

// A resource holds its elements as memory does, each in whole bytes. It may have been elided.
static bool readResource(DenseResourceElementsAttr resource, function_ref<bool(const APInt &)> give) {
  Type element = resource.getElementType();
  int64_t count = resource.getNumElements();
  if (auto complex = dyn_cast<ComplexType>(element))
    element = complex.getElementType(), count *= 2;
  if (!element.isIntOrIndexOrFloat())
    return false;
  unsigned bytes = element.isIndex() ? 8 : llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
  ArrayRef<char> data = resource.getData();
  if (!bytes || data.size() % bytes || data.size() / bytes != count)
    return false;
  for (; !data.empty(); data = data.drop_front(bytes)) {
    APInt bits(8 * bytes, 0);
    llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(data.data()), bytes);
    give(bits);
  }
  return true;
}

extern "C" {

using GenxNumberSink = void (*)(void *numbers, uint64_t bits);

// Gives the bits of each number in `attribute` in words of 64, lowest first and extended with zeros; a splat gives one number.
bool genxReadNumbers(MlirAttribute attribute, GenxNumberSink sink, void *numbers) {
  auto give = [&](const APInt &bits) {
    for (uint64_t word : ArrayRef(bits.getRawData(), std::max(bits.getNumWords(), 1u)))
      sink(numbers, word);
    return true;
  };
  auto giveFloat = [&](const APFloat &value) { return give(value.bitcastToAPInt()); };
  auto giveByte = [&](uint8_t byte) { return give(APInt(8, byte)); };
  auto giveLong = [&](uint64_t bits) { return give(APInt(64, bits)); };
  return llvm::TypeSwitch<Attribute, bool>(unwrap(attribute))
      .Case([&](IntegerAttr number) { return give(number.getValue()); })
      .Case([&](FloatAttr number) { return giveFloat(number.getValue()); })
      .Case([&](StringAttr text) { return llvm::all_of(text.getValue(), giveByte); })
      .Case([&](DenseI64ArrayAttr array) { return llvm::all_of(array.asArrayRef(), giveLong); })
      .Case([&](DenseElementsAttr dense) {
        auto each = [&](auto values, auto giveOne) {
          return succeeded(values) && (dense.isSplat() ? giveOne(*values->begin()) : llvm::all_of(*values, giveOne));
        };
        auto both = [](auto givePart) { return [=](const auto &z) { return givePart(z.real()) && givePart(z.imag()); }; };
        return each(dense.tryGetValues<APInt>(), give) || each(dense.tryGetValues<APFloat>(), giveFloat) ||
               each(dense.tryGetValues<std::complex<APInt>>(), both(give)) ||
               each(dense.tryGetValues<std::complex<APFloat>>(), both(giveFloat));
      })
      .Case([&](DenseResourceElementsAttr resource) { return readResource(resource, give); })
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
