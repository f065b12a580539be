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
mod memory;
mod sample;
mod stream;
mod table;
mod tally;
mod tile;

use self::class::Lister;
use self::diagonals::{Diagonals, FIELDS, Geometry};
use self::joiner::{Subtotals, add};
use self::lookups::{Lookups, MOST_TILES, Numbering, Recipe};
use self::stream::{Class, MAX_CLASSES, Step, Stream, StreamItem};
use self::table::{Extents, LANES, Table};
use self::tally::{SPILL_AT, Spills, Strip, Tallies};
use self::tile::{SLOTS, Tile};
use super::{
    Budget, Choice, Column, Columns, Kernel, Key, MIB, Means, Order, Parity, Plan, Row, Rows,
    Terms, admitted, cost, weight,
};
use crate::board::{Board, ones};
use crate::method::{Probe, Tracker, WorkError, WorkResult, scatter, timed};

/// The most units in a bundle. More would gain little, and a stop loses the bundles in progress.
const MOST_UNITS: usize = 8;

/// The most choices of A in a bundle of several units.
const MOST_CHOICES: usize = 32;

pub struct Join;

impl Kernel for Join {
    fn subtotals(&self, terms: Terms, means: Means, tracker: Tracker) -> WorkResult<Vec<u128>> {
        let (mut sums, all) = (Subtotals::default(), terms.count() as f64);
        for batch in memory::batches(means.budget, terms) {
            let tracker = tracker.part(batch.count() as f64 / all);
            sums = add(sums, batch::subtotals(batch, means, tracker)?);
        }
        Ok(sums.into())
    }

    fn sample(&self, terms: Terms, means: Means, probe: &mut Probe) -> WorkResult<f64> {
        sample::seconds(terms, means, probe)
    }

    /// Units as large as a stream can be, with two exceptions. Many `threads` need more units. And for
    /// even n, much of a large unit's stream has too high a key for most of its tables.
    fn plan(&self, board: Board, threads: usize) -> Plan {
        if !board.is_free() {
            return Plan::cut_along_a(board, threads);
        }
        let fewest = (threads.isqrt() / 2 + 1).max(if board.size().is_odd() { 1 } else { 2 });
        Plan::with_cells(board, Order::Spread, |layer| {
            let [a, b, _, d] = layer.positions();
            let side = (stream::MAX_CLASSES / layer.d.at(0..d).len().max(1)).max(32);
            [a.div_ceil(side).max(fewest), b.div_ceil(side).max(fewest), 1, 1]
        })
    }

    fn memory(&self, terms: Terms, within: Option<Budget>) -> Budget {
        memory::needs(terms, within)
    }

    fn seconds_per_step(&self, layer: Terms) -> f64 {
        cost::pairing_seconds(layer)
    }

    fn most_units(&self, choices: usize) -> usize {
        (MOST_CHOICES / choices).clamp(1, MOST_UNITS)
    }

    /// Threads share a batch almost for free, and halving one costs about a tenth of the speed. Past
    /// n=22 many tallies spill. On the largest boards a batch should still hold some tens of classes.
    fn roomy_batch(&self, plan: &Plan, least: u64) -> Option<u64> {
        Some((MIB * if plan.size().get() <= 22 { 120 } else { 480 }).max(8 * least))
    }
}
