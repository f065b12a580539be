//! How the program ends: its exit statuses, and what a signal or each kind of error comes to.

pub mod signals;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::Path;

use nq_par::checkpoint::Fault;
use nq_par::{Error, SavedUnits, Stop, StopCause};

use crate::cli::print::{OutputError, note};
use crate::numbers::{counted, grouped};
use crate::runner::program;

const REPAIR: &str = "Repeat the command that made that file, and add --repair. That keeps what \
    is intact, and counts the rest again.";
const COPY_A_HEADER: &str = "If you have another shard of this count, copy the lines above its \
    'shard' line over those of this file.";
const COUNT_AGAIN: &str = "The two files were begun with different constraints, --grid or \
    releases. Count the first one again into a new file, and add";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
pub enum Status {
    Done = 0,
    Failure = 1,
    Usage = 2,
    Incomplete = 3,
    HungUp = 129,
    Interrupted = 130,
    Terminated = 143,
}

impl Status {
    /// Ends the program. A Ctrl-C that came too late to stop the work still ends a shell's loop.
    pub fn exit(self) -> ! {
        let is_late_ctrl_c =
            signals::received() == Some(Self::Interrupted) && self != Self::Failure;
        signals::exit(if is_late_ctrl_c { Self::Interrupted } else { self })
    }

    pub fn of_stop(stop: &Stop) -> Self {
        let signal = signals::received().filter(|_| stop.cause == StopCause::Cancelled);
        signal.unwrap_or(Self::Incomplete)
    }

    /// Tells the user what went wrong. An error of clap's may also be the help or the version.
    pub fn report(error: &anyhow::Error) -> Self {
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            return match usage.print() {
                _ if usage.use_stderr() => Self::Usage,
                Ok(()) => Self::Done,
                Err(failure) => Self::report(&OutputError(failure).into()),
            };
        }
        if error.downcast_ref().is_some_and(OutputError::is_reader_gone) {
            return Self::Done;
        }
        let library = error.downcast_ref::<Error>();
        if let Some(Error::Stopped(stop)) = library {
            note!("stopped: {stop}; {}", what_is_saved(stop));
            return Self::of_stop(stop);
        }
        note!("error: {error:#}");
        library.and_then(way_on).inspect(|advice| note!("{advice}"));
        match library {
            Some(error) if error.is_usage() => Self::Usage,
            Some(Error::NoCheckpoint) => Self::Incomplete,
            _ => Self::Failure,
        }
    }
}

/// What the user can do about an error, in terms of the command line.
fn way_on(error: &Error) -> Option<String> {
    let redo = |unit, what| {
        format!("To count that unit again, repeat the command that made {what} with --redo {unit}")
    };
    let is_pattern = |path: &Path| path.to_string_lossy().contains(['*', '?']) && !path.exists();
    Some(match error {
        Error::Contradicted { unit, .. } => redo(unit, "its record"),
        Error::Conflict { unit, .. } => redo(unit, "each of those files"),
        Error::Checkpoint { path, fault, .. } => match fault {
            _ if is_pattern(path) => "No file fits that pattern.".to_owned(),
            Fault::Write(_) => "The same command resumes from them.".to_owned(),
            Fault::DamagedRecord { .. } => REPAIR.to_owned(),
            Fault::DamagedHeader { .. } => COPY_A_HEADER.to_owned(),
            Fault::OtherPlan { other, .. } => {
                format!("{COUNT_AGAIN} --plan-from {}", program::quoted(&other.to_string_lossy()))
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// The share that is done includes units in progress, so it can be far more than is saved.
fn what_is_saved(stop: &Stop) -> String {
    let Some(SavedUnits { done, all, .. }) = stop.saved else {
        let unchanged = "the checkpoint holds what it held before";
        return if stop.is_saved { unchanged } else { "no checkpoint was written" }.to_owned();
    };
    let outlook = match done {
        0 => "since none was finished, so the same command starts from the beginning",
        _ => "and the same command resumes from there",
    };
    format!("the checkpoint holds {} of {}, {outlook}", grouped(done), counted(all, "unit"))
}
