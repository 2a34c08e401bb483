#pragma once

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

namespace genx {

// LLVM reads typed pointers as opaque ones, and only the name of what one points to says that it is a buffer, an
// image or a sampler.
class Pointees {
public:
  // For reading the module, in case it is bitcode.
  llvm::ParserCallbacks callbacks();
  // Gives each parameter that points to a named type that name, as the attribute "genx.pointee".
  void restate(llvm::Module &module, const llvm::MemoryBuffer &file);

private:
  void scan(llvm::Module &module, const llvm::MemoryBuffer &text);

  struct Found {
    llvm::WeakVH function;
    unsigned parameter;
    std::string name;
  };
  std::vector<Found> found;
};

} // namespace genx
