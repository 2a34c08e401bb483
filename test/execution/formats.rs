//! IR that a release stored still opens, whole and with the same meaning. The files in `test/formats` never change.

use std::{fs, path::PathBuf};

use genx_dialects::{REFERENCE, ir::Context};

use crate::harness::*;

const STEMS: [&str; 8] = ["genx", "lsc", "visa", "kernel", "assigned", "translated", "requests", "work_items"];
const FORMS: [&str; 3] = ["mlir", "generic.mlir", "mlirbc"];

fn stored(name: &str) -> Vec<u8> {
    fs::read(PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "formats/1", name])).unwrap()
}

fn stored_text(name: &str) -> String {
    String::from_utf8(stored(name)).unwrap()
}

#[test]
fn each_form_opens_as_the_text_that_was_stored_with_it() {
    for (stem, form) in itertools::iproduct!(STEMS, FORMS) {
        let (context, name) = (Context::default(), format!("{stem}.{form}"));
        let module = context.parse(&stored(&name), &name).unwrap_or_else(|| panic!("{:?}", context.take_diagnostics()));
        assert!(module.to_string() == stored_text(&format!("{stem}.mlir")), "{name} opens as:\n{module}");
    }
}

#[test]
fn the_files_hold_every_op() {
    let text = STEMS.map(|stem| stored_text(&format!("{stem}.generic.mlir"))).concat();
    for (dialect, page) in REFERENCE {
        let lines = page.lines().skip_while(|&line| line != "## Ops");
        let named = lines.filter_map(|line| line.trim_start_matches(['#', '|', ' ']).strip_prefix('`'));
        let ops =
            named.filter_map(|rest| rest.split('`').next()).filter(|name| name.starts_with(&format!("{dialect}.")));
        let missing: Vec<_> = ops.clone().filter(|op| !text.contains(&format!("\"{op}\"("))).collect();
        assert!(ops.count() > 20 && missing.is_empty(), "no stored file has {missing:?}");
    }
}

#[test]
fn each_keyword_keeps_its_number() {
    for line in stored_text("keywords.txt").lines() {
        let (set, keywords) = line.split_once(": ").unwrap();
        let row =
            REFERENCE.iter().flat_map(|(_, page)| page.lines()).find(|row| row.starts_with(&format!("| {set} |")));
        let now: Vec<_> = row.unwrap().rsplit(" | ").next().unwrap().split('`').skip(1).step_by(2).collect();
        assert!(now.starts_with(&Vec::from_iter(keywords.split(' '))), "{set} is now {now:?}");
    }
}

#[test]
fn a_stored_kernel_computes_what_it_did() {
    let arguments = [buffer(&Vec::from_iter((1..=16).map(|n| 6 * n))), buffer(&[36; 16])];
    for form in FORMS {
        let name = format!("kernel.{form}");
        let compiled = genx_driver::compile(&stored(&name), &name, Target::new(device("pvc"))).unwrap();
        let divisors = assemble(&compiled.visa(), device("pvc")).run(&arguments).get::<i32>(0);
        assert_eq!(divisors, [6, 12, 18, 12, 6, 36].repeat(3)[..16]);
    }
}

#[test]
fn bytecode_of_a_later_format_is_refused_by_its_version() {
    const VERSION_AT: usize = 24;
    let (context, mut bytes) = (Context::default(), stored("lsc.mlirbc"));
    // The lowest bit of a short number is its end mark.
    bytes[VERSION_AT] = 2 << 1 | 1;
    assert!(context.parse(&bytes, "later.mlirbc").is_none());
    assert_contains(&context.take_diagnostics()[0].message, "format version 2, and this release reads up to 1");
}
