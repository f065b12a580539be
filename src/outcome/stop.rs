//! How far a count has come, and where it stopped.

use std::fmt;
use std::time::Duration;

use super::Setup;

/// How far a count has come. Work that a checkpoint already held is included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share that is done, from 0 to 1, with units weighed by their expected time.
    pub fraction: f64,
    /// The time spent.
    pub elapsed: Duration,
    /// The time left at the pace so far. `None` until there is a pace to go by.
    pub remaining: Option<Duration>,
}

/// A count that ended early. It has no partial sum, which could be taken for a result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// What ended it.
    pub cause: StopCause,
    /// How far it had come.
    pub progress: Progress,
    /// How it ran.
    pub setup: Setup,
    /// Whether a checkpoint holds every unit that was finished.
    pub is_saved: bool,
}

/// What ended a count early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopCause {
    /// Its [`Cancel`](crate::Cancel) was triggered.
    Cancelled,
    /// Its time limit passed.
    TimeLimit,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            StopCause::Cancelled => "interrupted",
            StopCause::TimeLimit => "time limit reached",
        };
        // Rounded down, so that an unfinished count never reads as 100%.
        let percent = (self.progress.fraction * 1e4).floor().min(9999.0) / 100.0;
        write!(f, "{cause} after {:.1} s, {percent:.2}% done", self.progress.elapsed.as_secs_f64())
    }
}
