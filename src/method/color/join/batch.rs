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
use super::{Budget, Means, Tallies, Terms, Tracker, WorkResult, admitted, memory, scatter};
use crate::method::color::order::spread;

/// The choices of C for one table after another. Cheap and dear sets are mixed, so that progress is
/// steady.
///
/// A table takes as many tiles as its longest lane needs, so classes of like size should share one.
/// The choices that every A admits are sorted for that. The rest stay in the order of their keys, so
/// that an A with a small key can skip whole tables of them.
pub fn lane_sets(budget: Budget, terms: Terms) -> Vec<Box<Lanes>> {
    let (mut columns, heavier) = (terms.c.to_vec(), terms.heavier_color());
    let for_every_a = admitted(&terms.a[0], terms.c).len();
    columns[..for_every_a].sort_by_cached_key(|c| spread(c.lines(heavier).bits()));
    let sets = columns.chunks(memory::lanes(budget, terms)).collect_vec();
    scatter(sets.len() as u64).map(|index| sets[index as usize].into()).collect()
}

/// The weighted sum of each unit's terms, in thirds. Idle threads share the work.
pub fn subtotals(terms: Terms, means: Means, tracker: Tracker) -> WorkResult<Subtotals> {
    let (color, lane_sets) = (terms.heavier_color(), &lane_sets(means.budget, terms));
    // Progress is measured in the slices that each table takes part in.
    let slices = |rows, lanes: &Lanes| partners(terms, color, rows, lanes).len();
    let tables = terms.rows_for_c(color).iter().cartesian_product(lane_sets);
    let tracker = tracker.one_of(tables.map(|(rows, lanes)| slices(rows, lanes)).sum());

    let heavier = Joiner::new(means.backend, terms, color, tracker)?;
    let mut kept = terms.rows_for_d(color).iter().map(|_| Tallies::default()).collect_vec();
    let mut sum = Subtotals::default();
    for sub_batch in memory::sub_batches(means.budget, terms) {
        let lighter = Joiner::new(means.backend, sub_batch, color.other(), tracker)?;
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
