//! Which vISA instructions each line of the source became.

use std::collections::BTreeMap;

use genx_visa::{Kernel, Operation};
use serde::Serialize;

/// One line of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    /// Numbered as the finalizer does in the `$N` of its listings: from 0, with labels, `FILE` and `LOC` counted.
    pub instructions: Vec<u32>,
}

/// In the order of files and lines.
pub(crate) fn of(kernel: &Kernel) -> Vec<SourceLine> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    // The kernel's own label is number 0.
    let (mut number, mut current) = (0, None);
    for instruction in &kernel.instructions {
        number += 1;
        let is_label = matches!(instruction.operation, Operation::Label(_) | Operation::Subroutine(_));
        let Some(location) = instruction.location.as_ref().filter(|_| !is_label) else { continue };
        let previous = current.replace(location);
        number += u32::from(previous.is_none_or(|previous| previous.file != location.file));
        number += u32::from(previous != Some(location));
        lines.entry((&location.file, location.line)).or_default().push(number);
    }
    let line = |((file, line), instructions): ((&std::sync::Arc<str>, _), _)| SourceLine {
        file: file.to_string(),
        line,
        instructions,
    };
    lines.into_iter().map(line).collect()
}
