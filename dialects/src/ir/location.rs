//! Source locations, and the errors and remarks that point to them.

use std::{collections::HashSet, fmt};

use genx_diagnostics::{Diagnostic, Position, Refusal, Severity};
use mlir_sys::*;

use super::{Ir, text};

handle! {
    /// Where in the user's source an op comes from.
    Location(MlirLocation)
}
printed_by!(Location, mlirLocationPrint);

/// Why the input cannot be compiled.
#[derive(Debug)]
pub struct Error<'c> {
    pub location: Location<'c>,
    pub refusal: Refusal,
}

pub type Result<'c, T = ()> = std::result::Result<T, Error<'c>>;

impl Error<'_> {
    pub(super) fn emit(&self) {
        let message = self.refusal.message.replace('\0', "\\0");
        self.location.relay(&[Diagnostic::error(None, Refusal { message, ..self.refusal })]);
    }
}

impl<'c> Location<'c> {
    pub fn error(self, refusal: impl Into<Refusal>) -> Error<'c> {
        Error { location: self, refusal: refusal.into() }
    }

    pub fn remark(self, message: impl fmt::Display) {
        self.relay(&[Diagnostic::new(Severity::Remark, None, message)]);
    }

    /// The innermost place in a file that this location names.
    pub fn position(self) -> Option<Position> {
        // Locations can nest deeply, and share their parts.
        let (mut next, mut pending, mut seen) = (self, vec![], HashSet::new());
        while !unsafe { mlirLocationIsAFileLineColRange(next.raw) } {
            if seen.insert(next) {
                pending.extend(next.parts().into_iter().rev());
            }
            next = Self::wrap(pending.pop()?);
        }
        Some(unsafe {
            Position {
                file: text::from_ref(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(next.raw))).into(),
                line: mlirLocationFileLineColRangeGetStartLine(next.raw) as u32,
                column: mlirLocationFileLineColRangeGetStartColumn(next.raw) as u32,
            }
        })
    }

    /// The locations within this one, innermost first.
    fn parts(self) -> Vec<MlirLocation> {
        unsafe {
            match self.raw {
                raw if mlirLocationIsACallSite(raw) => {
                    vec![mlirLocationCallSiteGetCallee(raw), mlirLocationCallSiteGetCaller(raw)]
                }
                raw if mlirLocationIsAName(raw) => vec![mlirLocationNameGetChildLoc(raw)],
                raw if mlirLocationIsAFused(raw) => {
                    let mut parts = vec![raw; mlirLocationFusedGetNumLocations(raw) as usize];
                    mlirLocationFusedGetLocations(raw, parts.as_mut_ptr());
                    parts
                }
                _ => vec![],
            }
        }
    }

    /// The same place, under a name.
    pub fn named(self, name: &str) -> Self {
        Self::wrap(unsafe { mlirLocationNameGet(self.ir().raw, text::to_ref(name), self.raw) })
    }

    /// The name of a named location, and the place under it.
    pub fn name(self) -> Option<(String, Self)> {
        let name = || unsafe { text::from_ref(mlirIdentifierStr(mlirLocationNameGetName(self.raw))).into() };
        unsafe { mlirLocationIsAName(self.raw) }.then(|| (name(), Self::wrap(self.parts()[0])))
    }

    pub fn ir(self) -> Ir<'c> {
        Ir::wrap(unsafe { mlirLocationGetContext(self.raw) })
    }
}
