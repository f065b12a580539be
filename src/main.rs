//! The `nq-par` program.

mod cli;

fn main() {
    cli::run().exit()
}
