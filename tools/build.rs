//! Builds `libgenx_runtime.so` and `libgenx_opencl.so` for `genx-run` to hold. Stable cargo cannot give one crate the library file of another.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// What they are built from.
const SOURCES: [&str; 5] = ["runtime", "simulator", "backend", "Cargo.toml", "Cargo.lock"];
/// The environment variable that names a folder which has them already.
const BUILT_LIBRARIES: &str = "GENX_BUILT_LIBRARIES";

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=build.rs");
    // Relocating MLIR's tables takes a quarter of a small kernel's compile.
    println!("cargo:rustc-link-arg-bins=-no-pie");
    let out = PathBuf::from(variable("OUT_DIR"));
    println!("cargo:rerun-if-env-changed={BUILT_LIBRARIES}");
    let folder = match env::var_os(BUILT_LIBRARIES) {
        None if cfg!(feature = "embedded-runtime") && variable("PROFILE") == "release" => Some(build_libraries(&out)?),
        named => named.map(PathBuf::from),
    };
    fs::write(out.join("empty"), [])?;
    for name in ["runtime", "opencl"] {
        let file = folder.as_ref().map_or_else(|| out.join("empty"), |it| it.join(format!("libgenx_{name}.so")));
        println!("cargo:rustc-env=GENX_EMBEDDED_{}={}", name.to_uppercase(), file.display());
    }
    Ok(())
}

/// Gives their folder.
fn build_libraries(out: &Path) -> io::Result<PathBuf> {
    SOURCES.iter().for_each(|source| println!("cargo:rerun-if-changed=../{source}"));
    let target = variable("TARGET");
    let status = Command::new(variable("CARGO"))
        .args([
            "build",
            "--locked",
            "--release",
            "--package",
            "genx-runtime",
            "--package",
            "genx-opencl",
            "--target",
            &target,
        ])
        // The cargo that runs this script holds the lock on its own folders.
        .envs([("CARGO_TARGET_DIR", out), ("CARGO_BUILD_BUILD_DIR", out)])
        .status()?;
    status
        .success()
        .then(|| out.join(target).join("release"))
        .ok_or_else(|| io::Error::other("cannot build the runtime libraries"))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
