//! Tells `melior::dialect!` where the ODS files are, and cargo that it reads them.

fn main() {
    println!("cargo:rerun-if-changed=../ods");
    println!("cargo:rustc-env=GENX_ODS={}/../ods", env!("CARGO_MANIFEST_DIR"));
}
