//! The command line: `commands/` has a file for each command, and the files here are what they share.

mod args;
mod commands;
mod ending;
mod findings;
mod input;
mod layout;
mod misuse;
mod output;
mod parse;
mod progress;
mod question;
mod result;
mod runs;
mod save;
mod saved;
mod signals;
mod status;
mod stopwatch;
mod trial;
mod verdict;

use commands::{Cli, dispatch};
use status::Status;

pub fn run() -> Status {
    // On Windows no shell expands a pattern such as `*.nq`, so this does.
    let words = Vec::from_iter(wild::args_os());
    let status = match Cli::from_arguments(&words) {
        Ok(command) => dispatch(command).unwrap_or_else(|error| match error.downcast_ref() {
            Some(usage) => Status::report_usage(usage),
            None => Status::report(&error),
        }),
        Err(error) => Status::report_usage(&error),
    };
    if cfg!(windows)
        && matches!(status, Status::Failure | Status::Usage)
        && misuse::has_single_quotes(&words)
    {
        output::note!("tip: on Windows, write double quotes in place of single quotes");
    }
    status
}
