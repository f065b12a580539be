//! Tells the time of some terms from one sub-batch and a few tables of each color.

use super::joiner::Joiner;
use super::{Means, Probe, Tallies, Terms, WorkResult, batch, memory, timed};

const TABLES: usize = 12;

pub fn seconds(terms: Terms, means: Means, probe: &mut Probe) -> WorkResult<f64> {
    let (batches, tracker) = (memory::batches(means.budget, terms), probe.tracker);
    let Some(&terms) = probe.random.choice(&batches) else { return Ok(0.0) };
    let sub_batches = memory::sub_batches(means.budget, terms);
    let lane_sets = batch::lane_sets(means.budget, terms);
    let sub_batch = sub_batches[probe.random.usize(..sub_batches.len())];
    let (heavier, mut seconds) = (terms.heavier_color(), 0.0);
    let streams = [(terms, heavier, 1), (sub_batch, heavier.other(), sub_batches.len())];
    for (terms, color, repeats) in streams {
        let (joiner, building) = timed(|| Joiner::new(means.backend, terms, color, tracker))?;
        let (tables, mut tallies, mut joining) = (terms.rows_for_c(color), Tallies::default(), 0.0);
        // Tables spread evenly over the rows, and scattered over the sets of lanes.
        let (offset, first_set) = (probe.random.f64(), probe.random.usize(..lane_sets.len()));
        for (table, lanes) in (0..TABLES).zip(lane_sets.iter().cycle().skip(first_set)) {
            let place = (table as f64 + offset) / TABLES as f64 * tables.len() as f64;
            let rows = &tables[(place as usize).min(tables.len() - 1)];
            joining += timed(|| joiner.tally(rows, lanes, tracker, |fresh| tallies.keep(fresh)))?.1;
        }
        let stands_for = (tables.len() * lane_sets.len()) as f64 / TABLES as f64;
        seconds += (building + joining * stands_for) * repeats as f64;
    }
    Ok(seconds * batches.len() as f64)
}
