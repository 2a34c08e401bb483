//! The core knows no instruction set, so that another can be put beside vISA.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn the_core_names_nothing_of_visa() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/core");
    let files = sources(&core);
    assert!(files.len() > 20);
    for file in files {
        // So many steps up from this file leave the core.
        let depth = file.strip_prefix(&core).unwrap().components().count() + usize::from(!file.ends_with("mod.rs"));
        let ways_out = ["genx_visa", "crate::", &"super::".repeat(depth)];
        for line in fs::read_to_string(&file).unwrap().lines().filter(|line| !line.trim_start().starts_with("//")) {
            let rest = line.replace("crate::core::", "");
            assert!(!ways_out.iter().any(|way| rest.contains(way)), "{} has `{line}`", file.display());
        }
    }
}
