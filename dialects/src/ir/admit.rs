//! What a source must pass before upstream's readers get it.

use genx_diagnostics::{
    Refusal,
    limits::{self, Limit},
};
use mlir_sys::*;

use super::{
    Context, Diagnostic, Location, Position, glue, text,
    trial::{self, Fault},
};
use crate::{Language, language::is_binary, scan::scan};

/// In the order of `Measure` in `glue/measure.cpp`.
const PEAKS: [Limit; 10] = [
    limits::STATEMENTS,
    limits::REGION_NESTING,
    limits::FUNCTIONS,
    limits::FUNCTION_STATEMENTS,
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
    passed.inspect(|(peak, limit)| Location::wrap(peak.location).error(*limit).emit()).is_none()
}

impl Context {
    /// Refuses a source that would make its reader crash, or run out of time or memory.
    pub fn admit(&self, source: &[u8], name: &str, language: Language) -> Option<()> {
        let fault = match limits::SOURCE_BYTES.check(source.len()) {
            Err(limit) => Some(Fault::new(limit)),
            Ok(()) if is_binary(source) => trial::attempt(source.len(), || self.fault_in(source, name, language)),
            Ok(()) => scan(source, language).err().map(|(limit, offset)| {
                let (line, column) = line_and_column(&source[..offset]);
                Fault { position: Some(Position { file: name.to_owned(), line, column }), ..Fault::new(limit) }
            }),
        };
        let Some(Fault { position, refusal }) = fault else { return Some(()) };
        let Position { file, line, column } =
            position.unwrap_or(Position { file: name.to_owned(), line: 0, column: 0 });
        let place = unsafe { mlirLocationFileLineColGet(self.inner.to_raw(), text::to_ref(&file), line, column) };
        Location::wrap(place).error(refusal).emit();
        None
    }

    /// Reads a binary file in the copy of the process.
    fn fault_in(&self, source: &[u8], name: &str, language: Language) -> Option<Fault> {
        let (context, bytes, file) = (self.inner.to_raw(), text::to_ref(source), text::to_ref(name));
        self.take_diagnostics();
        let is_read = match language {
            Language::Mlir => !unsafe { glue::genxParse(context, bytes, file) }.ptr.is_null(),
            Language::Llvm => unsafe { glue::genxTryLlvm(context, bytes, file) },
        };
        let explained =
            self.take_diagnostics().into_iter().find_map(|Diagnostic { kind, position, message, .. }| {
                Some(Fault { position, refusal: Refusal { kind: kind?, message } })
            });
        // MLIR's reader gives no reason for some faults.
        (!is_read).then(|| explained.unwrap_or(Fault::new("the file is damaged")))
    }
}

/// Where the text that follows `before` starts.
fn line_and_column(before: &[u8]) -> (u32, u32) {
    before.split(|&byte| byte == b'\n').fold((0, 0), |(line, _), text| (line + 1, text.len() as u32 + 1))
}
