//! Each folder depends only on those above it, and the first three need no MLIR.

use std::{fs, path::Path, process::Command};

/// From the top down. The folders of one row do not depend on one another.
const LAYERS: [&[&str]; 9] = [
    &["backend"],
    &["simulator"],
    &["runtime"],
    &["dialects"],
    &["passes"],
    &["driver"],
    &["tools"],
    &["bindings"],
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

/// The modules of the passes, from the top down. Those that are left out serve every stage, and use none.
const MODULES: &str = "normalize import/types import/core import/common import/llvm import/libc import/vc import/spirv \
                       import/mlir import/xegpu import/simd import/invoke_simd import/calls import/kernels import/translate import/catalog \
                       import optimize memory emulate legalize assign export stages lib";

/// What the `use` declarations of `module` name in its crate, as paths such as `import/core/Site`.
fn used_by(module: &str, text: &str) -> Vec<String> {
    let (parent, mut paths) = (module.rsplit_once('/').map_or("", |(parent, _)| parent), vec![]);
    for tree in text.split("\nuse ").skip(1).filter_map(|rest| rest.split(';').next()) {
        let mut open = vec![String::new()];
        for piece in tree.split_inclusive(['{', ',', '}']).map(str::trim) {
            let words = piece.trim_end_matches(['{', ',', '}']);
            let path = open.last().unwrap().clone() + &words.replace("::", "/");
            if piece.ends_with('{') {
                open.push(path);
            } else if !words.is_empty() {
                paths.push(path);
            }
            open.pop_if(|_| piece.ends_with('}'));
        }
    }
    let absolute =
        |path: String| Some(path.replacen("super", &format!("crate/{parent}"), 1).strip_prefix("crate/")?.into());
    paths.into_iter().filter_map(absolute).collect()
}

#[test]
fn no_module_of_the_passes_uses_one_below_it() {
    let rank = |path: &str| MODULES.split_whitespace().position(|module| Path::new(path).starts_with(module));
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../passes/src");
    let (mut pending, mut checked) = (vec![root.clone()], 0);
    while let Some(path) = pending.pop() {
        let Ok(text) = fs::read_to_string(&path) else {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        };
        let module =
            path.strip_prefix(&root).unwrap().to_str().unwrap().trim_end_matches(".rs").trim_end_matches("/mod");
        for used in used_by(module, &text) {
            assert!(rank(&used) <= rank(module), "{module} uses {used}");
            checked += usize::from(rank(&used).is_some());
        }
    }
    assert!(checked > 100);
}
