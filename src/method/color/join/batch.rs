//! A batch: as many terms as one stream of the heavier color can serve.
//!
//! That stream is the costly one, and the larger it is the more pivots it gets. So it is built
//! once, as large as memory allows.
//!
//! A row set in the heavier color's tables is one in the lighter color's stream, and the other way
//! round. So each heavier table needs a few tallies from every lighter table, and all of those must
//! be made first and kept. To bound their memory, the heavier tables are taken a few at a time, as a
//! *sub-batch*, and each has a lighter stream of just its own row sets.

use itertools::Itertools;
use rayon::prelude::*;

use super::joiner::{Joiner, Lanes, Subtotals, add, partners};
use super::memory::{self, even_chunks};
use super::{Means, Tallies, Terms, Tracker, WorkResult, admitted, scatter};
use crate::method::color::order::spread;
use crate::simd::Backend;

pub struct JoinBatch<'a> {
    backend: Backend,
    terms: Terms<'a>,
    pub sub_batches: Vec<Terms<'a>>,
    /// The choices of C for one table after another. Cheap and dear sets are mixed, so that
    /// progress is steady.
    ///
    /// A table takes as many tiles as its longest lane needs, so classes of like size should share
    /// one. The choices that every A admits are sorted for that. The rest stay in the order of their
    /// keys, so that an A with a small key can skip whole tables of them.
    pub lane_sets: Vec<Box<Lanes>>,
}

impl<'a> JoinBatch<'a> {
    pub fn new(terms: Terms<'a>, Means { backend, budget }: Means) -> Self {
        let heavier = terms.heavier_color();
        let tables = even_chunks(terms.rows_for_c(heavier), memory::sub_batch(budget, terms));
        let sub_batches = tables.map(|rows| terms.with_rows_for_c(heavier, rows)).collect();
        let mut columns = terms.c.to_vec();
        let for_every_a = admitted(&terms.a[0], terms.c).len();
        columns[..for_every_a].sort_by_cached_key(|c| spread(c.lines(heavier).bits()));
        let sets = columns.chunks(memory::lanes(budget, terms)).collect_vec();
        let lane_sets = scatter(sets.len() as u64).map(|index| sets[index as usize].into());
        Self { backend, terms, sub_batches, lane_sets: lane_sets.collect() }
    }

    /// The weighted sum of each unit's terms, in thirds. Idle threads share the work.
    pub fn subtotals(&self, tracker: Tracker) -> WorkResult<Subtotals> {
        let Self { backend, terms, ref sub_batches, ref lane_sets } = *self;
        let color = terms.heavier_color();
        // Progress is measured in the slices that each table takes part in.
        let slices = |rows, lanes: &Lanes| partners(terms, color, rows, lanes).len();
        let tables = terms.rows_for_c(color).iter().cartesian_product(lane_sets);
        let tracker = tracker.one_of(tables.map(|(rows, lanes)| slices(rows, lanes)).sum());

        let heavier = Joiner::new(backend, terms, color, tracker)?;
        let mut kept = terms.rows_for_d(color).iter().map(|_| Tallies::default()).collect_vec();
        let mut sum = Subtotals::default();
        for &sub_batch in sub_batches {
            let lighter = Joiner::new(backend, sub_batch, color.other(), tracker)?;
            for lanes in lane_sets {
                // First all of the lighter color's tallies, and then the products.
                let tables = kept.par_iter_mut().zip(sub_batch.rows_for_d(color)).with_max_len(1);
                tables.try_for_each(|(tallies, rows)| {
                    lighter.tally(rows, lanes, tracker, |fresh| tallies.keep(fresh))
                })?;
                let tables = sub_batch.rows_for_c(color).par_iter().enumerate().with_max_len(1);
                let sums = tables.map(|(place, rows)| {
                    let weigh = |ours: &Tallies| heavier.weigh(rows, lanes, ours, &kept, place);
                    let sum = heavier.tally(rows, lanes, tracker, weigh)?;
                    tracker.part(slices(rows, lanes) as f64).finish();
                    Ok(sum)
                });
                sum = add(sum, sums.try_reduce(Subtotals::default, |a, b| Ok(add(a, b)))?);
            }
        }
        Ok(sum)
    }
}
