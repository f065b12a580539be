//! `color-join`: finds the tallies of a color by testing the placements of its two halves in pairs.
//!
//! Read the openings of `reference.rs` and `terms.rs`, one folder up, for terms, tallies and weights.
//! `docs/algorithms.md` has pictures of what follows.
//!
//! # The algorithm
//!
//! The even squares of a term are two interleaved grids, A × C and B × D. These share no row or
//! column, so two placements go together if they share no diagonal. Call all placements on one set
//! of rows and columns a *class*, and keep each as a mask of its diagonals:
//!
//! ```text
//! stream = the classes of B × D, for every B and D
//! for each A, and each 64 choices of C:
//!     table = the classes of A × C, one for each of these C
//!     for each placement s of the stream, and each placement t of the table:
//!         if s AND t == 0:
//!             tally[the class of s][the class of t] += 1
//! ```
//!
//! The odd squares go the same way. The subtotal is the sum, over all terms, of the term's weight
//! times its two tallies.
//!
//! # What makes it fast
//!
//! 1. **Tiles** ([`tile`]). Testing one pair at a time leaves the vectors idle. So the [`table`] is
//!    turned on its side: for each diagonal, one vector has a bit for each of 256 placements. Four
//!    neighboring bits, a *lane*, belong to one class, so counting bits by lane gives 64 tallies.
//! 2. **Pivots** ([`stream`]). Nearly all pairs clash, so nearly all tests are wasted. The stream is
//!    sorted into groups whose placements share some diagonals, their *pivots*. The table drops its
//!    placements on those once for the whole group, which leaves a few percent of it.
//! 3. **Lookups** ([`lookups`]). An *item*, which is a placement of the stream, would take an AND
//!    for each of its dozen diagonals. So its mask is cut into four fields ([`diagonals`]). For each
//!    *segment* of the stream, some hundreds of items, the AND for each value that a field takes in
//!    it is made beforehand. That leaves four loads and three ANDs for an item ([`kernel`]).
//! 4. **Bytes** ([`tally`]). Wide counters for a whole stream would not stay in the cache. A tally is
//!    a byte, and the few that outgrow it spill into checked 32-bit counters.
//! 5. **Keys** ([`joiner`]). The symmetries leave many pairs of classes with no weight. A group is
//!    sorted by key, so a table skips those.
//! 6. **Batches** ([`batch`], [`memory`]). A larger stream gets more pivots, but that of a whole unit
//!    may not fit in memory. So a unit is cut into batches, each as large as fits. Listing the
//!    placements ([`class`]) is then done once for many tables.

mod batch;
mod class;
mod diagonals;
mod joiner;
mod kernel;
mod lookups;
pub mod memory;
mod stream;
mod table;
mod tally;
mod tile;

pub use stream::MAX_CLASSES;

use self::batch::JoinBatch;
use super::Budget;
use super::bundle::Subtotals;
use super::terms::Terms;
use crate::method::{Probe, Tracker, WorkResult};
use crate::simd::Backend;

/// The join on one back end.
pub struct Join {
    pub backend: Backend,
    pub budget: Budget,
}

impl Join {
    /// The weighted sum of each unit's terms, in thirds.
    pub fn subtotals(&self, terms: Terms, tracker: Tracker) -> WorkResult<Subtotals> {
        let all = terms.count() as f64;
        let subtotal = |batch: Terms| {
            let tracker = tracker.part(batch.count() as f64 / all);
            JoinBatch::new(self.backend, batch, self.budget).subtotals(tracker)
        };
        self.batches(terms).into_iter().map(subtotal).sum()
    }

    /// Estimates the seconds of [`subtotals`](Self::subtotals) on one thread, from a part of one batch.
    pub fn sample(&self, terms: Terms, probe: &mut Probe) -> WorkResult<f64> {
        let batches = self.batches(terms);
        let Some(&batch) = probe.random.choice(&batches) else { return Ok(0.0) };
        Ok(JoinBatch::new(self.backend, batch, self.budget).sample(probe)? * batches.len() as f64)
    }

    /// The batches that have a term with a weight.
    fn batches<'a>(&self, terms: Terms<'a>) -> Vec<Terms<'a>> {
        memory::batches(self.budget, terms).into_iter().filter_map(Terms::trimmed).collect()
    }
}
