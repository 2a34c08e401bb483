fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    // Each call from Python starts the program, and would have to relocate MLIR's tables.
    println!("cargo:rustc-link-arg-bins=-no-pie");
}
