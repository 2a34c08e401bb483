//! Each folder depends only on those above it, and the first three need no MLIR.

use std::{path::Path, process::Command};

/// From the top down. The folders of one row do not depend on one another.
const LAYERS: [&[&str]; 8] = [
    &["backend"],
    &["simulator"],
    &["runtime"],
    &["dialects"],
    &["passes"],
    &["driver"],
    &["tools", "bindings"],
    &["test"],
];

/// A crate, with its folder if it is ours.
struct Package {
    name: String,
    folder: Option<String>,
}

/// Each of our crates, with all that it or its tests or its build script depend on, directly or not.
fn trees() -> Vec<(Package, Vec<Package>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let arguments =
        ["tree", "--workspace", "--frozen", "--no-dedupe", "--prefix", "none", "--edges", "normal,build,dev"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(root).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let package = |line: &str| {
        let path = line.split_once(&format!(" ({}/", root.display()));
        let folder = path.and_then(|(_, path)| path.split(['/', ')']).next());
        Package { name: line.split(' ').next().unwrap().to_owned(), folder: folder.map(str::to_owned) }
    };
    let tree = |text: &str| {
        let mut packages = text.lines().map(package);
        (packages.next().unwrap(), packages.collect())
    };
    String::from_utf8(output.stdout).unwrap().split("\n\n").map(tree).collect()
}

fn layer(folder: &str) -> usize {
    LAYERS.iter().position(|row| row.contains(&folder)).unwrap_or_else(|| panic!("{folder} is in no layer"))
}

#[test]
fn no_folder_depends_on_one_below_it() {
    let trees = trees();
    for folder in LAYERS.concat() {
        assert!(trees.iter().any(|(package, _)| package.folder.as_deref() == Some(folder)), "{folder} has no crate");
    }
    for (Package { name, folder }, dependencies) in trees {
        let own = folder.unwrap();
        for Package { name: dependency, folder } in dependencies {
            let is_above = |other: String| other == own || layer(&other) < layer(&own);
            assert!(folder.is_none_or(is_above), "{name}, in {own}, depends on {dependency}");
        }
    }
}

#[test]
fn just_the_crates_from_the_dialects_down_link_mlir() {
    for (Package { name, folder }, dependencies) in trees() {
        let is_mlir =
            |package: &Package| ["mlir", "melior", "llvm", "tblgen"].iter().any(|it| package.name.contains(it));
        assert_eq!(dependencies.iter().any(is_mlir), layer(&folder.unwrap()) >= layer("dialects"), "{name}");
    }
}
