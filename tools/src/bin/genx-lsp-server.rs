#[path = "../allocator.rs"]
mod allocator;

fn main() -> std::process::ExitCode {
    genx::commands::lsp_server::main(std::env::args_os().collect())
}
