//! `color-stars`: finds the tallies of a color by a backtracking search that many terms share.
//!
//! Read the openings of `reference.rs` and `terms.rs`, one folder up, for terms, tallies and weights.
//! `plain.rs` is the search below as short scalar code, and `docs/algorithms.md` has an example.
//!
//! # The algorithm
//!
//! The even squares of a term are two interleaved grids, A × C and B × D. These share no row or
//! column, so their queens can clash only on a diagonal. For one A and one C, a single search gives
//! the tally of every B and every D. It sorts the choices of B into *stars*. The members of a star,
//! its *arms*, have some rows in common, and each has two rows of its own, which are filled last.
//!
//! ```text
//! seeds = every placement on A × C
//! for each star:
//!     level = seeds
//!     for each of its common rows:                                          (fill)
//!         level = every way to add a queen in that row to a placement of the level
//!     for each placement of the level, and each two odd columns that it lacks:   (finish)
//!         D = its odd columns, and those two
//!         for each arm B:
//!             tally[B][D] += the safe ways to put queens in B's own two rows and those columns
//! ```
//!
//! The odd squares go the same way, with their seeds on B′ × C′ and their stars made of the choices
//! of A′. The tallies of one set of rows, with one for each D, are stored together as a *strip*. The
//! two colors are put together one C at a time:
//!
//! ```text
//! for each C:                                                               (a column pass)
//!     kept = the tallies of one color, for every A, B and D
//!     for each tally of the other color, as it is found:
//!         subtotal += the term's weight × that tally × the kept tally of the same term
//! ```
//!
//! # What makes it fast
//!
//! `plain.rs` has the first four, and the twins of the sixth.
//!
//! 1. **Every D at once** ([`seeds`], [`search`]). A search for one term would place the same first
//!    queens again for each D. Here a queen may take any odd column, and the columns that a
//!    placement ends up with say which D it counts for.
//! 2. **Stars** ([`cover`]). A search spends most of its time on its last two queens, where the tree
//!    is widest. Those are only counted. Each square gets a mask with a bit for each placement that
//!    does not attack it, and the AND of two masks has a bit for each way to fill both squares.
//!    The same masks serve all arms, so the fewer the stars, the less work.
//! 3. **A tree of rows** ([`tree`]). Each star would fill its common rows anew. Stars that have a
//!    row in common share the filling of it instead.
//! 4. **Bins** ([`level`], [`bins`]). In a recursion each placement has its own columns left, so the
//!    CPU mispredicts a branch at nearly every node. A level sorts its placements into a *bin* for
//!    each set of used columns. All placements of a bin then take the same steps.
//! 5. **Vectors** ([`kernel`], `simd/blocks.rs`). Without them each placement and each arm costs its
//!    own instructions. Filling keeps a placement as two masks of diagonals, and tests a *block* of
//!    8 or 16 placements against one column. Finishing turns a block on its side, into a mask of
//!    placements for each diagonal, and counts for up to 16 arms at once.
//! 6. **Each shape once** ([`search_plan`]). Sets of rows that are shifts or mirror images of each
//!    other have the same tallies, and would each be searched. Only one of them is, and it is
//!    placed so that shapes with the same seeds share a search, even if its other rows then lie past
//!    the board. On an even board, moving each column j > 0 to n − j gives a term's *twin*. The color
//!    that lacks column 0 has the same tally in both, so one column pass serves a C and its twin, and
//!    on a free board so does one search of the other color ([`passes`], [`task`]).
//! 7. **Transposing** ([`terms`]). A unit has few choices of A, which would leave the stars of the
//!    odd squares nearly empty. So the board is transposed, and the unit's A, B, C and D become our
//!    C, D, A and B. In this folder the letters mean those of the transposed board.
//! 8. **Narrow tallies, and halving** ([`tallies`], [`stride`], [`memory`]). Wide tallies would fill
//!    the memory and slow the products, so a tally has 16 bits. A tally is a sum over placements,
//!    so whatever outgrows its bits or its memory is done again in two halves.

mod batch;
mod bins;
mod cover;
mod encoding;
mod kernel;
mod level;
mod memory;
mod passes;
#[cfg(test)]
mod plain;
mod sample;
mod search;
mod search_plan;
mod seeds;
mod stride;
mod tallies;
mod task;
mod terms;
mod tree;

use std::sync::{Mutex, OnceLock};

use self::batch::StarBatch;
use self::bins::Bins;
use self::encoding::EncodedStar;
use self::level::{Ends, FilledLevel, LEAST_ROOM, Level, MOST_WORDS, bin_of};
use self::passes::ColumnPass;
use self::search::{ColumnSets, SearchError, SearchResult, Searcher, Sink};
use self::search_plan::{BYTES_PER_PAIR, SearchPlan, SeedGroup};
use self::seeds::{Placement, Seeds};
use self::stride::Stride;
use self::tallies::{CHUNK, Chunk};
use self::terms::{StarTerms, Weights};
use self::tree::{RowNode, RowTree};
use super::shapes::{Shape, twin};
use super::{
    Budget, Choice, Column, Columns, Kernel, Means, Parity, Plan, Row, Rows, Subset, Terms,
    admitted, cost, weight,
};
use crate::board::{Board, ones};
use crate::method::{Probe, Tracker, WorkError, WorkResult, lock, timed};

/// The star search, with what it keeps from one unit to the next.
#[derive(Default)]
pub struct Stars {
    bins: OnceLock<Bins>,
    /// Tests lower the limit of a tally to this, so that small boards reach it.
    pub(super) tally_limit: Option<u16>,
    /// Room for the tallies that a batch keeps, left over from earlier batches. Fresh memory would
    /// cost a page fault for every few strips, which takes as long as counting them.
    buffers: Mutex<Vec<Vec<Chunk>>>,
}

impl Kernel for Stars {
    fn subtotals(&self, terms: Terms, means: Means, tracker: Tracker) -> WorkResult<Vec<u128>> {
        Ok(vec![StarTerms::lend(terms, |terms| self.sum(&terms.split_by_c(), means, tracker))?])
    }

    fn sample(&self, terms: Terms, means: Means, probe: &mut Probe) -> WorkResult<f64> {
        StarTerms::lend(terms, |terms| sample::seconds(self, &terms.split_by_c(), means, probe))
    }

    fn plan(&self, board: Board, threads: usize) -> Plan {
        Plan::cut_along_a(board, 4 * threads)
    }

    fn memory(&self, terms: Terms, within: Option<Budget>) -> Budget {
        StarTerms::lend(terms, |terms| memory::needs(terms, within))
    }

    /// With AVX-512. A term has a fixed cost, and then grows as testing its pairs would, but more
    /// slowly. Even boards share more of their tallies.
    fn seconds_per_step(&self, layer: Terms) -> f64 {
        4e-9 + cost::pairing_seconds(layer) * if layer.size().is_odd() { 0.21 } else { 0.12 }
    }

    /// The power is fitted to samples of n=26 and 28, with 0.5 to 4 GB for a batch.
    fn gain_from_memory(&self, share: f64) -> Option<f64> {
        Some(1.0 - share.powf(0.1))
    }
}

impl Stars {
    fn sum(&self, parts: &[StarTerms], means: Means, tracker: Tracker) -> WorkResult<u128> {
        let all: f64 = parts.iter().map(StarTerms::len).sum();
        let subtotal = |&terms: &StarTerms| {
            let tracker = tracker.part(terms.len() / all);
            let Some(batch) = self.batch(terms, means, tracker)? else {
                return self.sum(&terms.halves(), means, tracker);
            };
            let subtotal = |kept: &mut [Chunk]| batch.subtotal(kept, tracker);
            self.with_kept_tallies(batch.kept_chunks(), means, tracker, subtotal)
        };
        parts.iter().map(subtotal).sum()
    }

    /// The batch of these terms, or `None` if they must be halved to fit the budget.
    fn batch<'a>(
        &'a self,
        terms: StarTerms<'a>,
        means: Means,
        tracker: Tracker,
    ) -> WorkResult<Option<StarBatch<'a>>> {
        let fits = |bytes| bytes <= means.budget.batch || terms.a.len() * terms.b.len() == 1;
        if !fits(memory::batch_bytes(terms)) {
            return Ok(None);
        }
        let searcher = Searcher {
            backend: means.backend,
            bins: self.bins.get_or_init(|| Bins::new(terms.board.size().get() / 2)),
            level_words: memory::level_words(means.budget, terms),
            tally_limit: self.tally_limit.unwrap_or(tallies::TALLY_LIMIT),
        };
        let batch = StarBatch::new(searcher, terms, tracker)?;
        // Only now are the numbers of shapes and stars known for sure.
        let stars = batch.plans.iter().flat_map(|plan| &plan.trees).map(|tree| tree.stars).sum();
        let bytes = memory::exact_bytes(terms, stars, batch.kept_chunks());
        Ok(fits(bytes).then_some(batch))
    }

    /// Lends `work` room for so many chunks of kept tallies.
    fn with_kept_tallies<T>(
        &self,
        len: usize,
        means: Means,
        tracker: Tracker,
        work: impl FnOnce(&mut [Chunk]) -> WorkResult<T>,
    ) -> WorkResult<T> {
        /// The chunks that are cleared between two looks at the tracker.
        const AT_ONCE: usize = 1 << 16;
        let spare = lock(&self.buffers).pop().filter(|buffer| buffer.capacity() >= len);
        // Later batches may be larger, and capacity that is not written to costs nothing.
        let most = means.budget.batch as usize / size_of::<Chunk>();
        let mut buffer = spare.unwrap_or_else(|| Vec::with_capacity((4 * len).min(most).max(len)));
        while buffer.len() < len {
            tracker.check()?;
            buffer.resize(len.min(buffer.len() + AT_ONCE), Chunk::default());
        }
        let outcome = work(&mut buffer[..len]);
        lock(&self.buffers).push(buffer);
        outcome
    }
}
