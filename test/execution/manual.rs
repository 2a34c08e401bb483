//! The manual agrees with the code.

use std::{env, fs, path::PathBuf};

use crate::harness::assert_contains;

fn page(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "docs", name].iter().collect()
}

#[track_caller]
fn assert_generated(name: &str, text: &str) {
    if env::var_os("GENX_UPDATE_DOCS").is_some() {
        fs::write(page(name), text).unwrap();
    }
    assert!(fs::read_to_string(page(name)).unwrap() == text, "{name} is outdated; test with GENX_UPDATE_DOCS=1");
}

#[test]
fn the_dialect_pages_are_those_that_ods_gives() {
    for (dialect, text) in genx_dialects::REFERENCE {
        assert_generated(&format!("dialects/{dialect}.md"), text);
    }
}

#[test]
fn the_page_of_intrinsics_is_that_which_the_import_tables_give() {
    assert_generated("intrinsics.md", &genx_passes::intrinsics_page());
}

#[test]
fn every_pass_and_option_is_described() {
    let text = fs::read_to_string(page("passes.md")).unwrap();
    for pass in genx_passes::passes() {
        for name in pass.options.iter().map(|option| option.name).chain([pass.name]) {
            assert_contains(&text, &format!("`{name}`"));
        }
    }
}
