//! Asking a count to stop, and where it stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Progress, Setup};
use crate::error::Error;

/// Fails with [`Error::Stopped`] once it is time to stop. It is all that long work outside the units,
/// such as reading files, needs to know of the run.
pub type StopCheck<'a> = &'a dyn Fn() -> Result<(), Error>;

/// A count that ended early. It has no partial sum, which could be taken for a result.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
// The share is rounded down, so that an unfinished count never reads as 100%.
#[display(
    "{cause} after {:.1} s, {:.2}% done",
    progress.elapsed.as_secs_f64(),
    (progress.fraction * 1e4).floor().min(9999.0) / 100.0
)]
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
    /// How many those are. `None` without a checkpoint, or if it had not been read yet.
    pub saved: Option<SavedUnits>,
}

/// What a checkpoint holds of a count, a shard or an audit. A unit that was only begun is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedUnits {
    /// The units that need not be done again.
    pub done: u64,
    /// The units that it has when it is finished.
    pub all: u64,
}

/// What ended a count early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum StopCause {
    /// Its [`Cancel`] was triggered.
    #[display("interrupted")]
    Cancelled,
    /// Its time limit passed.
    #[display("time limit reached")]
    TimeLimit,
}

/// Stops counts from another thread. Clones share one switch. One that is made `from` a flag is
/// triggered by setting that, as a signal handler can.
///
/// ```
/// use nq_par::{Cancel, Error, Options};
///
/// let cancel = Cancel::new();
/// let options = Options::new().cancel(cancel.clone()).on_progress(move |_| cancel.trigger());
/// assert!(matches!(nq_par::count(24, &options), Err(Error::Stopped(_))));
/// ```
#[derive(Clone, Debug, Default, derive_more::From)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every count that has this switch, now or later.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been triggered.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
