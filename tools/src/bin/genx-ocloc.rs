#[path = "../allocator.rs"]
mod allocator;

fn main() -> std::process::ExitCode {
    genx::commands::ocloc::main(std::env::args_os().collect())
}
