//! The `nq-par` program.

mod cli;
mod numbers;
mod runner;
mod timing;

fn main() {
    cli::run().exit()
}
