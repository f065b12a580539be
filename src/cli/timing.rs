//! The commands that time counts. Their work is done in [`crate::timing`].

mod measure;
mod regress;
mod report;
pub(super) mod shared;
mod sweep;

use super::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time sizes × threads × methods, into a CSV file and a report
    Sweep(sweep::Args),
    /// Make the table and the plots of a sweep again, or compare two sweeps
    Report(report::Args),
    /// Time this build against another, and fail if it is clearly slower
    Regress(regress::Args),
    /// One run of a sweep. Internal
    #[command(hide = true)]
    Measure(measure::Args),
}

pub fn run(command: &Command) -> anyhow::Result<Status> {
    match command {
        Command::Sweep(args) => sweep::run(args),
        Command::Report(args) => report::run(args),
        Command::Regress(args) => regress::run(args),
        Command::Measure(args) => measure::run(args),
    }
}
