//! What a source must pass before upstream's readers get it.

use genx_visa::limits::{self, Limit};
use mlir_sys::*;

use super::{Context, Location, glue, text, trial};
use crate::scan::{Language, scan};

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";
/// Bare, and in a wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// In the order of `Measure` in `glue/measure.cpp`.
const PEAKS: [Limit; 8] = [
    limits::STATEMENTS,
    limits::REGION_NESTING,
    limits::NESTING,
    limits::METADATA_NESTING,
    limits::EXPANDED_PARTS,
    limits::INTEGER_BITS,
    limits::LANES,
    limits::ZEROED_ELEMENTS,
];

/// The largest amount of something in a module, and where it is.
#[repr(C)]
struct Peak {
    amount: u64,
    location: MlirLocation,
}

#[unsafe(no_mangle)]
extern "C" fn genxArePeaksWithinLimits(peaks: &[Peak; PEAKS.len()]) -> bool {
    let passed = peaks.iter().zip(PEAKS).find(|(peak, limit)| limit.check(peak.amount).is_err());
    passed.inspect(|(peak, limit)| Location::wrap(peak.location).error(limit).emit()).is_none()
}

/// Whether `source` is MLIR bytecode or LLVM bitcode.
pub fn is_binary(source: &[u8]) -> bool {
    source.starts_with(BYTECODE_MAGIC) || BITCODE_MAGICS.iter().any(|magic| source.starts_with(magic))
}

impl Context {
    /// Refuses a source that would make its reader crash, or run out of time or memory.
    pub fn admit(&self, source: &[u8], name: &str, language: Language) -> Option<()> {
        let (context, bytes, file) = (self.inner.to_raw(), text::to_ref(source), text::to_ref(name));
        let read = || match language {
            Language::Mlir => _ = unsafe { glue::genxParse(context, bytes, file) },
            Language::Llvm => unsafe { glue::genxTryLlvm(context, bytes, file) },
        };
        let (message, (line, column)) = match limits::SOURCE_BYTES.check(source.len()) {
            Err(limit) => (limit.into(), (0, 0)),
            Ok(()) if is_binary(source) => match trial::attempt(source.len(), read) {
                Ok(()) => return Some(()),
                Err(fault) => (fault, (0, 0)),
            },
            Ok(()) => match scan(source, language) {
                Ok(()) => return Some(()),
                Err((limit, offset)) => (limit.into(), line_and_column(&source[..offset])),
            },
        };
        Location::wrap(unsafe { mlirLocationFileLineColGet(context, file, line, column) }).error(message).emit();
        None
    }
}

/// Where the text that follows `before` starts.
fn line_and_column(before: &[u8]) -> (u32, u32) {
    before.split(|&byte| byte == b'\n').fold((0, 0), |(line, _), text| (line + 1, text.len() as u32 + 1))
}
