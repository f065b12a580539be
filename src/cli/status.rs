//! Exit statuses, and how each kind of error ends the program.

use std::process::ExitCode;

use nq_par::checkpoint::Fault;
use nq_par::{Error, Stop, StopCause};

use super::output::{OutputError, note};
use super::signals;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Failure = 1,
    Usage = 2,
    Incomplete = 3,
    Interrupted = 130,
    Terminated = 143,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

impl Status {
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
            note!("stopped: {stop}");
            return Self::of_stop(stop);
        }
        note!("error: {error:#}");
        match library {
            Some(error) if error.is_usage() => return Self::Usage,
            Some(Error::NoCheckpoint) => return Self::Incomplete,
            Some(Error::Checkpoint { fault: Fault::DamagedRecord { .. }, .. }) => {
                note!(
                    "Run that file's count again with --repair, to keep the sound records and redo the rest."
                );
            }
            Some(Error::Checkpoint { fault: Fault::OtherPlan { .. }, .. }) => {
                note!(
                    "They were begun with another --grid or release. Count one of them again, into a new file."
                );
            }
            Some(Error::Conflict { .. }) => {
                note!("Delete those two lines and resume, to have the unit redone.")
            }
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
