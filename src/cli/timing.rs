//! The commands that time counts.

use super::{Status, sweep};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time sizes × threads × methods, into a CSV file and a report
    Sweep(sweep::Args),
    /// Make the table and the plots of a sweep again
    Report(sweep::report::Args),
    /// One run of a sweep. Internal
    #[command(hide = true)]
    Measure(sweep::measure::Args),
}

pub fn run(command: &Command) -> anyhow::Result<Status> {
    match command {
        Command::Sweep(args) => sweep::run(args),
        Command::Report(args) => sweep::report::run(args),
        Command::Measure(args) => sweep::measure::run(args),
    }
}
