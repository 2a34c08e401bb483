//! Launches that would exhaust the host's memory, or never end.

use genx_simulator::{Error, FaultKind};

use crate::{Test, on};

#[track_caller]
fn is_refused(test: Test, lines: &str, expected: &str) {
    match test.try_run(lines) {
        Err(error @ (Error::Launch(_) | Error::Illegal(_))) => assert!(error.to_string().contains(expected), "{error}"),
        other => panic!("expected `{expected}`, got {:?}", other.map(drop)),
    }
}

/// 16 KB each.
fn variables(count: u32) -> String {
    (0..count).map(|number| format!(".decl big{number} v_type=G type=ud num_elts=4096 align=GRF\n")).collect()
}

#[test]
fn a_huge_grid() {
    is_refused(Test { groups: [u32::MAX; 3], ..on("pvc") }, "", "at most 268435456 threads in a launch");
    is_refused(Test { groups: [1 << 23, 1, 1], threads: [64, 1, 1], ..on("pvc") }, "", "threads in a launch");
    is_refused(Test { threads: [u32::MAX; 3], ..on("pvc") }, "", "at most 64 threads");
}

#[test]
fn huge_memories() {
    let full = || Test { threads: [64, 1, 1], ..on("pvc") };
    is_refused(on("pvc"), ".kernel_attr SLMSize=65535", "bytes of shared local memory");
    is_refused(on("pvc"), ".kernel_attr SpillMemOffset=4294967295", "bytes of private memory");
    is_refused(Test { groups: [4096, 1, 1], ..full() }, ".kernel_attr SpillMemOffset=16777216", "at most 2 TB");
    let without_code = "---\n.global_function f\n.decl x v_type=G type=q num_elts=4000000000";
    is_refused(on("pvc"), without_code, "'x': it has 32000000000 bytes");
    is_refused(full(), &variables(512), "the variables of a group take at most 512 MB");
    let globals: String =
        (0..3).map(|number| format!("//.genx_global \"g{number}\" constant size=1073741824 align=4\n")).collect();
    is_refused(on("pvc"), &format!("---\n{globals}"), "at most 2 GB of globals");
}

#[test]
fn recursion_with_large_variables() {
    let lines = format!("fcall (1) f 0 0\n---\n.global_function f\n{}fcall (1) f 0 0\nfret (1)", variables(64));
    let fault = Test { threads: [64, 1, 1], ..on("pvc") }.faults(&lines, FaultKind::CallDepth);
    assert!(fault.message.contains("share of 512 MB"), "{fault}");
}
