//! The `nq-par` program.

mod cli;
mod full_width;
mod timing;

fn main() {
    cli::run().exit()
}
