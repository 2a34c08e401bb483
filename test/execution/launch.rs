//! How source-level arguments reach a kernel.

use crate::harness::*;

#[test]
fn a_syntax_error_is_located() {
    assert_refused("module {\n  nonsense\n}", device("pvc"), "source:2:3: error: ");
}
