//! Builds `libgenx_runtime.so` for `genx-run` to hold. Stable cargo cannot give one crate the library file of another.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// What the library is built from.
const SOURCES: [&str; 5] = ["runtime", "simulator", "backend", "Cargo.toml", "Cargo.lock"];

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=build.rs");
    let out = PathBuf::from(variable("OUT_DIR"));
    let library = if cfg!(feature = "embedded-runtime") && variable("PROFILE") == "release" {
        build_runtime(&out)?
    } else {
        fs::write(out.join("empty"), []).map(|()| out.join("empty"))?
    };
    println!("cargo:rustc-env=GENX_EMBEDDED_RUNTIME={}", library.display());
    Ok(())
}

fn build_runtime(out: &Path) -> io::Result<PathBuf> {
    SOURCES.iter().for_each(|source| println!("cargo:rerun-if-changed=../{source}"));
    let target = variable("TARGET");
    let status = Command::new(variable("CARGO"))
        .args(["build", "--locked", "--release", "--package", "genx-runtime", "--target", &target])
        // The cargo that runs this script holds the lock on its own folders.
        .envs([("CARGO_TARGET_DIR", out), ("CARGO_BUILD_BUILD_DIR", out)])
        .status()?;
    if !status.success() {
        return Err(io::Error::other("cannot build libgenx_runtime.so"));
    }
    Ok(out.join(target).join("release/libgenx_runtime.so"))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
