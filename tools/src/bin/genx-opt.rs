//! mlir-opt with our dialects and passes.

use std::{env, io, panic::resume_unwind, process::ExitCode, thread};

fn main() -> io::Result<ExitCode> {
    genx_driver::register_passes();
    let opt = || genx_dialects::ir::opt_main(env::args_os());
    let running = thread::Builder::new().stack_size(genx_driver::STACK_BYTES).spawn(opt)?;
    Ok(running.join().unwrap_or_else(|panic| resume_unwind(panic)).into())
}
