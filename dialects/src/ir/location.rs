//! Source locations, and the errors and remarks that point to them.

use std::{collections::HashSet, fmt};

use genx_diagnostics::{Diagnostic, Position, Refusal, Severity};
use melior::ir;
use mlir_sys::{MlirLocation, mlirLocationFusedGetLocations};

use super::{Ir, text};

/// Every line of ESIMD is inlined from the first, and its author wants to hear of the call.
const LIBRARY_FOLDERS: [&str; 3] = ["/include/sycl/", "/include/CL/", "/include/c++/"];

handle! {
    /// Where in the user's source an op comes from.
    Location(ir::Location<'c>, MlirLocation)
}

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

    /// The innermost place in a file that this location names, outside the headers of libraries if there is one.
    pub fn position(self) -> Option<Position> {
        // Locations can nest deeply, and share their parts.
        let (mut next, mut pending, mut seen, mut innermost) = (Some(self), vec![], HashSet::new(), None);
        while let Some(Self(place)) = next {
            if place.is_file_line_col_range() {
                let position = Position {
                    file: text::lossy(place.file_line_col_range_filename()),
                    line: place.file_line_col_range_start_line() as u32,
                    column: place.file_line_col_range_start_column() as u32,
                };
                if !LIBRARY_FOLDERS.iter().any(|folder| position.file.contains(folder))
                    && (position.line > 0 || innermost.is_none())
                {
                    return Some(position);
                }
                innermost.get_or_insert(position);
            } else if seen.insert(Self(place)) {
                pending.extend(Self(place).parts().into_iter().rev());
            }
            next = pending.pop();
        }
        innermost
    }

    /// The name that the innermost place has, which is mostly that of its function.
    pub fn innermost_name(self) -> Option<String> {
        std::iter::successors(Some(self), |place| place.parts().first().copied())
            .filter_map(Self::name)
            .last()
            .map(|it| it.0)
    }

    /// The locations within this one, innermost first.
    fn parts(self) -> Vec<Self> {
        match self.0 {
            call if call.is_call_site() => vec![Self(call.call_site_callee()), Self(call.call_site_caller())],
            named if named.is_name() => vec![Self(named.name_child_location())],
            fused if fused.is_fused() => {
                let mut parts = vec![self; fused.fused_num_locations()];
                // SAFETY: there is room for all. melior would copy them all to give each one.
                unsafe { mlirLocationFusedGetLocations(self.raw(), parts.as_mut_ptr().cast()) };
                parts
            }
            _ => vec![],
        }
    }

    /// The same place, under a name.
    pub fn named(self, name: &str) -> Self {
        Self(self.ir().make(|context| ir::Location::name(context, name, self.0)))
    }

    /// The name of a named location, and the place under it.
    pub fn name(self) -> Option<(String, Self)> {
        self.0.is_name().then(|| (text::lossy(self.0.name_value()), Self(self.0.name_child_location())))
    }

    pub fn ir(self) -> Ir<'c> {
        Ir(self.0.context())
    }
}
