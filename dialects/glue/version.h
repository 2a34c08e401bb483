// The version of the stored format, which bytecode carries for each of our dialects.
#pragma once

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace genx {

constexpr uint64_t FormatVersion = 1;

struct StoredVersion : mlir::DialectVersion {
  explicit StoredVersion(uint64_t number) : number(number) {}
  uint64_t number;
};

struct Versioned : mlir::BytecodeDialectInterface {
  explicit Versioned(mlir::Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const final { writer.writeVarInt(FormatVersion); }

  std::unique_ptr<mlir::DialectVersion> readVersion(mlir::DialectBytecodeReader &reader) const final {
    uint64_t number;
    if (mlir::failed(reader.readVarInt(number)))
      return nullptr;
    if (number <= FormatVersion)
      return std::make_unique<StoredVersion>(number);
    reader.emitError() << "the `" << getDialect()->getNamespace() << "` dialect is stored in format version " << number
                       << ", and this release reads up to " << FormatVersion;
    return nullptr;
  }
};

} // namespace genx
