//! A program's globals.

use std::collections::{HashMap, HashSet};

use genx_diagnostics::{Checked, require};

use super::VerifyError;
use crate::{Global, Program};

pub(super) fn globals(program: &Program, functions: &HashMap<&str, usize>) -> Result<(), VerifyError> {
    let mut names = HashSet::new();
    let is_repeated: Vec<_> = program.globals.iter().map(|global| !names.insert(global.name.as_str())).collect();
    for (global, is_repeated) in program.globals.iter().zip(is_repeated) {
        let is_taken = is_repeated || functions.contains_key(&*global.name);
        check(global, is_taken, &names).map_err(|fault| VerifyError {
            kernel: program.kernels.first().map(|kernel| kernel.name.clone()).unwrap_or_default(),
            kind: fault.kind,
            message: format!("global '{}': {fault}", global.name),
            instruction: None,
            line: None,
            location: None,
        })?;
    }
    Ok(())
}

fn check(Global { bytes, align, data, pointers, .. }: &Global, is_taken: bool, names: &HashSet<&str>) -> Checked {
    require!(!is_taken, "another global or a function has that name");
    require!((1..=Global::MAX_BYTES).contains(bytes), "a global has 1 to {} bytes, not {bytes}", Global::MAX_BYTES);
    require!(data.len() <= *bytes as usize, "it has more data than its {bytes} bytes");
    require!(align.is_power_of_two() && *align <= Global::MAX_ALIGN, "it cannot be aligned to {align} bytes");
    let mut free = 0;
    for pointer in pointers {
        require!(names.contains(pointer.target.as_str()), "there is no global '{}'", pointer.target);
        require!(pointer.offset >= free, "its pointers overlap, or are out of order");
        free = pointer.offset.saturating_add(8);
        require!(free <= *bytes, "the pointer at {} lies outside it", pointer.offset);
    }
    Ok(())
}
