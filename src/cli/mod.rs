//! The command line. `commands/` has a file for each command, and the other folders hold what they
//! share: `args/` reads what the user types, `print/` writes to the terminal, `files/` reads and
//! saves files, `solvers/` times and judges other programs, and `exit/` ends this one.

mod args;
mod commands;
mod exit;
mod files;
mod print;
mod solvers;

use self::exit::Status;

pub fn run() -> Status {
    // On Windows no shell expands a pattern such as `*.nq`, so this does.
    let words = Vec::from_iter(wild::args_os());
    let status = commands::run(&words).unwrap_or_else(|error| Status::report(&error));
    let has_failed = matches!(status, Status::Failure | Status::Usage);
    if cfg!(windows) && has_failed && args::has_single_quotes(&words) {
        print::note!("tip: on Windows, write double quotes in place of single quotes");
    }
    status
}
