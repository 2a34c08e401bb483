//! What kind of IR a source file holds.

use std::path::Path;

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";
/// Bare, and in a wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Mlir,
    Llvm,
    Spirv,
}

impl Language {
    /// Goes by the extension, or the magic number of SPIR-V. Standard input has none, so there LLVM shows by its magic number or its `define` lines.
    pub fn of(source: &[u8], name: &str) -> Self {
        if genx_spirv::is_spirv(source) || name.ends_with(".spv") {
            return Self::Spirv;
        }
        let defines = |line: &[u8]| line.trim_ascii_start().starts_with(b"define ");
        let is_llvm = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
            Some("ll" | "bc") => true,
            Some("mlir" | "mlirbc") => false,
            _ if is_binary(source) => !source.starts_with(BYTECODE_MAGIC),
            _ => source.split(|&byte| byte == b'\n').any(defines),
        };
        if is_llvm { Self::Llvm } else { Self::Mlir }
    }
}

/// Whether `source` is MLIR bytecode or LLVM bitcode.
pub fn is_binary(source: &[u8]) -> bool {
    source.starts_with(BYTECODE_MAGIC) || BITCODE_MAGICS.iter().any(|magic| source.starts_with(magic))
}
