//! Assertions, traps and `unreachable`.

use super::Subject;

#[test]
fn a_failed_assertion_fails_the_run() {
    let body = "%id = gpu.thread_id x\n%fine = arith.cmpi ne, %id, %i : index\ncf.assert %fine, \"100% wrong\" // here";
    let subject = Subject::mlir("", body).threads(3);
    subject.is_clean(3).faults(1, "assertion failed: 100% wrong").faults(2, "thread [2, 0, 0]");
}

const LIBRARY: &str = r#"@text = private constant [7 x i8] c"n >= 0\00"
    @file = private constant [4 x i8] c"k.c\00"
    declare void @__assert_fail(ptr, ptr, i32, ptr)
    declare void @abort()"#;

const ENDINGS: [(&str, &str); 5] = [
    ("call void @llvm.trap() ; here\nunreachable", "the thread traps"),
    ("call void @llvm.ubsantrap(i8 3) ; here\nbr label %go", "the thread traps"),
    ("call void @abort() ; here\nunreachable", "the thread traps"),
    ("call void @__assert_fail(ptr @text, ptr @file, i32 7, ptr null) ; here\nunreachable", "failed: n >= 0 (k.c:7)"),
    ("unreachable ; here", "declared unreachable"),
];

fn unless_negative(ending: &str) -> String {
    format!("%bad = icmp slt i32 %n, 0\nbr i1 %bad, label %stop, label %go\nstop:\n{ending}\ngo:")
}

#[test]
fn a_trap_fails_the_run_even_if_nothing_follows_it() {
    for (ending, text) in ENDINGS {
        Subject::llvm(&unless_negative(ending), LIBRARY).is_clean(1).faults(-1, text);
    }
}

#[test]
fn a_trap_in_a_callee_fails_the_run() {
    let called = |attribute, ending| {
        let callee = format!("define void @check(i32 %n) {attribute} {{\n{}\nret void\n}}", unless_negative(ending));
        Subject::llvm("call void @check(i32 %n)", &format!("{callee}\n{LIBRARY}"))
    };
    for (ending, text) in ENDINGS {
        called("noinline", ending).is_clean(1).faults(-1, text);
    }
    called("\"VCStackCall\"", "unreachable ; here").is_clean(1).faults(-1, "declared unreachable");
}
