//! How the program ends: its exit statuses, and what a signal or each kind of error comes to.

pub mod signals;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use nq_par::checkpoint::Fault;
use nq_par::{Error, SavedUnits, Stop, StopCause};

use crate::cli::print::{OutputError, note};
use crate::numbers::{counted, grouped};
use crate::runner::program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// Tells the user what went wrong.
    pub fn report(error: &anyhow::Error) -> Self {
        if error.downcast_ref().is_some_and(OutputError::is_reader_gone) {
            return Self::Done;
        }
        let library = error.downcast_ref::<Error>();
        if let Some(Error::Stopped(stop)) = library {
            note!("stopped: {stop}; {}", what_is_saved(stop));
            return Self::of_stop(stop);
        }
        note!("error: {error:#}");
        match library {
            Some(Error::DistinctOfPart) => {
                note!(
                    "Count the shards without --distinct, and then give their files to nq-par merge --distinct."
                );
                return Self::Usage;
            }
            Some(error) if error.is_usage() => return Self::Usage,
            Some(Error::NoCheckpoint) => return Self::Incomplete,
            Some(Error::Checkpoint { path, .. })
                if path.to_string_lossy().contains(['*', '?']) && !path.exists() =>
            {
                note!("No file fits that pattern.")
            }
            Some(Error::Checkpoint { fault: Fault::DamagedRecord { .. }, .. }) => {
                note!(
                    "Repeat the command that made that file, and add --repair. That keeps what is intact, and counts the rest again."
                );
            }
            Some(Error::Checkpoint { fault: Fault::DamagedHeader { .. }, .. }) => note!(
                "If you have another shard of this count, copy the lines above its 'shard' line over those of this file."
            ),
            Some(Error::Checkpoint { fault: Fault::OtherPlan { other, .. }, .. }) => note!(
                "The two files were begun with different constraints, --grid or releases. Count the first one again into a new file, and add --plan-from {}",
                program::quoted(&other.to_string_lossy())
            ),
            Some(Error::Contradicted { unit, .. }) => note!(
                "To count that unit again, repeat the command that made its record with --redo {unit}"
            ),
            Some(Error::Conflict { unit, .. }) => note!(
                "To count that unit again, repeat the command that made each of those files with --redo {unit}"
            ),
            _ => {}
        }
        Self::Failure
    }

    /// Prints clap's message, which may also be the help or the version.
    pub fn report_usage(error: &clap::Error) -> Self {
        match error.print() {
            _ if error.use_stderr() => Self::Usage,
            Ok(()) => Self::Done,
            Err(failure) => Self::report(&OutputError(failure).into()),
        }
    }
}

/// The share that is done includes units in progress, so it can be far more than is saved.
fn what_is_saved(stop: &Stop) -> String {
    match stop.saved {
        Some(SavedUnits { done: 0, all, .. }) => format!(
            "the checkpoint holds 0 of {}, since none was finished, so the same command starts from the beginning",
            counted(all, "unit")
        ),
        Some(SavedUnits { done, all, .. }) => format!(
            "the checkpoint holds {} of {}, and the same command resumes from there",
            grouped(done),
            counted(all, "unit")
        ),
        None if stop.is_saved => "the checkpoint holds what it held before".to_owned(),
        None => "no checkpoint was written".to_owned(),
    }
}
