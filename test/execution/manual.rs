//! The manual agrees with the code.

use std::{env, fs, path::PathBuf};

use genx_driver::{Heeded, TargetOption};

use crate::harness::assert_contains;

pub fn page(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "docs", name].iter().collect()
}

#[track_caller]
pub fn assert_generated(name: &str, text: &str) {
    if env::var_os("GENX_UPDATE_DOCS").is_some() {
        fs::write(page(name), text).unwrap();
    }
    assert!(fs::read_to_string(page(name)).unwrap() == text, "{name} is outdated; test with GENX_UPDATE_DOCS=1");
}

#[test]
fn the_dialect_pages_are_those_that_ods_gives() {
    for (dialect, text) in genx_dialects::REFERENCE {
        assert_generated(&format!("reference/dialects/{dialect}.md"), text);
    }
}

#[test]
fn ods_has_the_keywords_of_the_visa_model() {
    assert_generated("../dialects/ods/VisaKeywords.td", &genx_dialects::visa_keywords_in_ods());
}

#[test]
fn the_page_of_intrinsics_is_that_which_the_import_tables_give() {
    assert_generated("reference/intrinsics.md", &genx_passes::intrinsics_page());
}

#[test]
fn every_pass_and_option_is_described() {
    let text = fs::read_to_string(page("reference/passes.md")).unwrap();
    for pass in genx_passes::passes() {
        for name in pass.options.iter().map(|option| option.name).chain([pass.name]) {
            assert_contains(&text, &format!("`{name}`"));
        }
    }
}

#[test]
fn the_tables_of_options_agree_with_ours() {
    let [passes, tools] =
        ["reference/passes.md", "reference/command-line.md"].map(|name| fs::read_to_string(page(name)).unwrap());
    for option @ &TargetOption { name, heeded, placeholder, .. } in TargetOption::ALL {
        let default = option.default_value().map_or(String::new(), |value| format!("`{value}` "));
        let stage = if let Heeded::From(stage) = heeded { format!("{stage} ") } else { String::new() };
        assert_contains(&passes, &format!("| `{name}` | {default}| {stage}|"));
        if heeded != Heeded::InPassesAlone {
            assert_contains(
                &tools,
                &format!("`--{name}{}", placeholder.map_or("`".into(), |value| format!(" {value}"))),
            );
        }
    }
}
