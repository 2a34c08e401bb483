#[path = "../allocator.rs"]
mod allocator;

fn main() -> std::process::ExitCode {
    genx::commands::translate::main(std::env::args_os().collect())
}
