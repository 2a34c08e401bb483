#[path = "../allocator.rs"]
mod allocator;

fn main() -> std::process::ExitCode {
    genx::commands::opt::main(std::env::args_os().collect())
}
