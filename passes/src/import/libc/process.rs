//! `printf`, and the functions that end the program.

use genx_visa::Failure;

use crate::import::{
    common::traps::end_thread,
    core::prelude::*,
    llvm::strings::{format, print},
};

pub const ROWS: &[Row] = &[
    ("printf", Many(printf)),
    ("abort", Many(|s| end_thread(s, Failure::Trap).and_then(|()| s.undefined_results()))),
    // What C's `assert` calls in glibc, CUDA and DPC++.
    ("__assert_fail __assertfail __devicelib_assert_fail", Many(fail_assertion)),
];

/// The rule for a function of this name that no other module can define for a GPU.
pub fn reserved_name(name: &str) -> Option<&str> {
    let is_printf = name.starts_with("_Z6printf") || name.contains("__spirv_ocl_printf");
    let mut names = ROWS.iter().flat_map(|(names, _)| names.split(' '));
    if is_printf { Some("printf") } else { names.find(|&known| known == name) }
}

/// It gives 0, or -1 if the buffer is full.
fn printf<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let is_full = print(s, &format(s)?, 1)?;
    if s.op.optional_result().is_none() {
        return Ok(vec![]);
    }
    let result = s.result()?;
    s.require(result.lanes == 1 && result.element.is_integer(), "the result must be an integer")?;
    Ok(vec![s.b.resize(CastOp::Sext, is_full, result.element)])
}

/// The arguments start with the condition's text, the file and the line.
fn fail_assertion<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    print(s, b"assertion failed: %s (%s:%u)\n", 0)?;
    end_thread(s, Failure::Assertion).and_then(|()| s.undefined_results())
}
