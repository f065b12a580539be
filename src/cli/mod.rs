//! The command line: one file for each command, and a few for what they share.

mod args;
mod audit;
mod check;
mod commands;
mod count;
mod estimate;
mod findings;
mod input;
mod keep;
mod layout;
mod list;
mod manual;
mod merge;
mod output;
mod parse;
mod progress;
mod push;
mod question;
mod result;
mod saved;
mod signals;
mod slice;
mod solve;
mod status;
mod text;
mod timing;
mod tree;

use commands::{Cli, Command};
use status::Status;

pub fn run() -> Status {
    match Cli::from_arguments() {
        Ok(command) => dispatch(command).unwrap_or_else(|error| match error.downcast_ref() {
            Some(usage) => Status::report_usage(usage),
            None => Status::report(&error),
        }),
        Err(error) => Status::report_usage(&error),
    }
}

fn dispatch(command: Command) -> anyhow::Result<Status> {
    signals::survive_file_size_limit()?;
    match command {
        Command::Count(args) => count::run(&args),
        Command::List(args) => list::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Tree(args) => tree::run(&args),
        Command::Push(args) => push::run(&args),
        Command::Estimate(args) => estimate::run(&args),
        Command::Slice(args) => slice::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Timing(command) => timing::run(&command),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man_page(),
    }
}
