//! All that a kernel knows of the run around it: whether to stop, and where to report its progress.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Why some work gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkError {
    /// The run was cancelled, ran out of time or failed elsewhere.
    CalledOff,
    /// A checked counter was full, so the count fails.
    Overflow,
}

/// The result of work that may stop early.
pub type WorkResult<T> = Result<T, WorkError>;

/// A kernel's handle on the progress of the run. It stands for one share of the work.
#[derive(Clone, Copy, Debug)]
pub struct Tracker<'a> {
    state: &'a TrackerState,
    share: f64,
}

impl Tracker<'_> {
    /// Fails once the run should stop. Kernels call it every few milliseconds at most.
    #[inline]
    pub fn check(self) -> WorkResult<()> {
        if self.state.stopped.load(Relaxed) { Err(WorkError::CalledOff) } else { Ok(()) }
    }

    /// A tracker for `fraction` of this share.
    pub fn part(self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..self }
    }

    /// A tracker for one of `parts` equal parts of this share.
    pub fn one_of(self, parts: usize) -> Self {
        self.part(1.0 / parts.max(1) as f64)
    }

    /// Reports this share as done.
    pub fn finish(self) {
        self.state.done.fetch_add((self.share * TrackerState::ALL_DONE) as u64, Relaxed);
    }

    /// One that nobody reads or stops.
    #[cfg(test)]
    pub fn idle() -> Self {
        static STATE: std::sync::OnceLock<TrackerState> = std::sync::OnceLock::new();
        STATE.get_or_init(TrackerState::default).tracker(0.0)
    }
}

/// What all trackers of a run share, and its supervisor owns.
#[derive(Debug, Default)]
pub struct TrackerState {
    stopped: AtomicBool,
    done: AtomicU64,
}

impl TrackerState {
    /// Shares sum to about 1, so `done` has room to spare.
    const ALL_DONE: f64 = (1u64 << 60) as f64;

    /// A tracker for `share` of the whole run.
    pub fn tracker(&self, share: f64) -> Tracker<'_> {
        Tracker { state: self, share }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// The share of the run that is done.
    pub fn done(&self) -> f64 {
        self.done.load(Relaxed) as f64 / Self::ALL_DONE
    }
}
