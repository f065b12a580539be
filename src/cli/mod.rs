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
mod text;
mod trial;
mod verdict;

use commands::{Cli, dispatch};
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
