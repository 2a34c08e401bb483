//! The kernel names with which Intel's compiler crashes, or writes a binary that its runtime cannot read.

use genx_diagnostics::{Diagnostics, Refusal};
use genx_visa::{Kernel, LONGEST_SYMBOL};

const FORBIDDEN: &str = "',.^\\";

/// `.ze_info` escapes these in a name that is not ASCII, and the runtime does not undo that.
const ESCAPED: &str = "\"\u{a0}\u{2028}\u{2029}\u{feff}";

pub(super) fn check(kernel: &Kernel) -> Result<(), Diagnostics> {
    let name = &kernel.name;
    if name.len() > LONGEST_SYMBOL {
        let start = &name[..name.floor_char_boundary(40)];
        let message = format!(
            "kernel {start:?}... needs a shorter name: it has {} bytes, and Intel's finalizer takes {LONGEST_SYMBOL}",
            name.len()
        );
        return Err(kernel.error(Refusal::limit(message)));
    }
    let is_unfit = |letter: char| {
        letter.is_control() || FORBIDDEN.contains(letter) || ESCAPED.contains(letter) && !name.is_ascii()
    };
    let fault = match name.chars().find(|&letter| is_unfit(letter)) {
        Some(letter) => format!("holds {letter:?}"),
        None if name.starts_with(|letter: char| letter.is_ascii_digit()) => "starts with a digit".to_owned(),
        None if name.is_empty() => "is empty".to_owned(),
        None => return Ok(()),
    };
    let message = format!("kernel {name:?} needs another name: Intel's finalizer cannot take one that {fault}");
    Err(kernel.error(Refusal::unsupported(message)))
}
