//! mlir-opt with our dialects and passes.

fn main() -> std::process::ExitCode {
    genx_passes::register();
    genx_dialects::ir::opt_main(std::env::args_os()).into()
}
