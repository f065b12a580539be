//! `color-join`: counts each color by joining the placements of its two half boards.
//!
//! `docs/algorithms.md` explains the method. From the top down: a unit is cut into [`batch`]es that
//! fit the [`budget`]. A batch has a [`joiner`] for each color, which holds a [`stream`]. The
//! [`kernel`] runs [`table`]s against it, and fills [`tally`] rows to be multiplied.

mod batch;
mod budget;
mod class;
mod diagonals;
mod joiner;
mod kernel;
mod lookups;
mod stream;
mod table;
mod tally;
mod tile;

pub use stream::MAX_CLASSES;

use self::batch::Batch;
use super::Budget;
use super::terms::Terms;
use crate::method::{Halt, Probe, Watch};
use crate::simd::Backend;

/// The batches that have a weighted term.
fn batches(terms: Terms, budget: Budget) -> Vec<Terms> {
    let mut batches = vec![];
    budget.batches(terms, &mut batches);
    batches.into_iter().filter_map(Terms::trimmed).collect()
}

/// The weighted sum of the terms, in thirds.
pub fn subtotal(
    backend: Backend,
    budget: Budget,
    terms: Terms,
    watch: Watch,
) -> Result<u128, Halt> {
    let all = terms.count() as f64;
    let subtotal = |batch: Terms| {
        Batch::new(backend, batch, budget).subtotal(watch.part(batch.count() as f64 / all))
    };
    batches(terms, budget).into_iter().map(subtotal).sum()
}

/// Estimates the seconds of [`subtotal`] on one thread, from a part of one batch.
pub fn sample(
    backend: Backend,
    budget: Budget,
    terms: Terms,
    probe: &mut Probe,
) -> Result<f64, Halt> {
    let batches = batches(terms, budget);
    let Some(&batch) = probe.random.choice(&batches) else { return Ok(0.0) };
    Ok(Batch::new(backend, batch, budget).sample(probe)? * batches.len() as f64)
}
