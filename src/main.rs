//! The `nq-par` program.

mod cli;
mod timing;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
