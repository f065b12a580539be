//! The `nq-par` program.

mod cli;
mod timing;

fn main() {
    cli::run().exit()
}
