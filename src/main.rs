//! The `nq-par` program.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
