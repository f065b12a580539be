//! All that a kernel knows of the run around it: a flag to poll and a gauge to advance.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Why a kernel gave no subtotal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It was asked to stop.
    Stopped,
    /// A checked counter was full.
    Overflow,
}

/// The stop flag and the progress gauge that all threads of a run share.
#[derive(Debug, Default)]
pub struct Meter {
    stopped: AtomicBool,
    done: AtomicU64,
}

impl Meter {
    /// The gauge's reading when all is done. Shares sum to about 1, so it has room to spare.
    const FULL: f64 = (1u64 << 60) as f64;

    /// A watch on `share` of the whole run.
    pub fn watch(&self, share: f64) -> Watch<'_> {
        Watch { meter: self, share }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// The share of the run that is done.
    pub fn done(&self) -> f64 {
        self.done.load(Relaxed) as f64 / Self::FULL
    }
}

/// A kernel's view of the [`Meter`], for one share of the work.
#[derive(Clone, Copy, Debug)]
pub struct Watch<'a> {
    meter: &'a Meter,
    share: f64,
}

impl Watch<'_> {
    /// Fails once the run should stop. Kernels call it every few milliseconds at most.
    #[inline]
    pub fn check(self) -> Result<(), Halt> {
        if self.meter.stopped.load(Relaxed) { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// A watch on `fraction` of this share.
    pub fn part(self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..self }
    }

    /// A watch on one of `parts` equal parts of this share.
    pub fn one_of(self, parts: usize) -> Self {
        self.part(1.0 / parts.max(1) as f64)
    }

    /// Reports this share as done.
    pub fn finish(self) {
        self.meter.done.fetch_add((self.share * Meter::FULL) as u64, Relaxed);
    }
}
