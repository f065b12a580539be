//! What a kernel says of itself: how it counts and samples, and what that costs in time and memory.
//!
//! A new kernel implements [`Kernel`] in a folder of its own, and gets a name in
//! [`Method`](crate::Method). Nothing else has to know of it, until a default is to choose it.

use super::{Plan, Terms};
use crate::board::Board;
use crate::method::{Probe, Tracker, WorkResult};
use crate::simd::Backend;

pub const MIB: u64 = 1 << 20;

/// The memory that a kernel may use, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// For each unit in progress, whatever the number of threads that work on it.
    pub batch: u64,
    /// For each thread.
    pub thread: u64,
}

/// What a kernel is given to work with.
#[derive(Clone, Copy)]
pub struct Means {
    pub backend: Backend,
    pub budget: Budget,
}

/// Code that can give the subtotal of any unit. One value serves one plan.
pub trait Kernel: Sync {
    /// The weighted sum of the terms, in thirds, for each unit of their bundle. Zeros may follow.
    fn subtotals(&self, terms: Terms, means: Means, tracker: Tracker) -> WorkResult<Vec<u128>>;

    /// Estimates the seconds of [`subtotals`](Self::subtotals) on one thread, from a random part.
    fn sample(&self, terms: Terms, means: Means, probe: &mut Probe) -> WorkResult<f64>;

    /// The plan for a count in one go. Its units are as large as the kernel can use.
    fn plan(&self, board: Board, threads: usize) -> Plan;

    /// The memory that the terms take `within` a budget, or need at the least without one.
    fn memory(&self, terms: Terms, within: Option<Budget>) -> Budget;

    /// About the seconds for one of a layer's [`steps`](Self::steps).
    fn seconds_per_step(&self, layer: Terms) -> f64;

    /// What its time follows, in some terms of a layer.
    fn steps(&self, terms: Terms, _layer: Terms) -> f64 {
        terms.count() as f64
    }

    /// The most units in a bundle, if each has so many choices of A.
    fn most_units(&self, _choices: usize) -> usize {
        1
    }

    /// The memory that a batch should have before a second one is started, if it needs the `least`.
    /// `None` if it should have all that it can use.
    fn roomy_batch(&self, _plan: &Plan, _least: u64) -> Option<u64> {
        None
    }

    /// The share of its time that more memory would save, if a batch has this `share` of that.
    fn gain_from_memory(&self, _share: f64) -> Option<f64> {
        None
    }

    /// On larger boards than this, a single sample takes too long.
    fn largest_sampled(&self) -> u32 {
        28
    }

    fn has_vectors(&self) -> bool {
        true
    }
}
