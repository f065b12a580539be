//! `color-join`: counts each color by joining the placements of its two half boards.
//!
//! `docs/algorithms.md` explains the method. From the top down: a unit is cut into [`batch`]es that
//! fit the [`memory`]. A batch has a [`joiner`] for each color, which holds a [`stream`]. The
//! [`kernel`] meets the stream with one [`table`] after another, and fills the [`tally`] strips
//! that the batch multiplies.
//!
//! Below those, [`class`] lists placements as masks of [`diagonals`], a [`tile`] is a piece of a
//! table turned on its side, and [`lookups`] hold the ANDs of a tile's vectors.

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

use self::batch::Batch;
use super::Budget;
use super::terms::Terms;
use crate::method::{Halt, Probe, Watch};
use crate::simd::Backend;

/// The join on one back end.
pub struct Join {
    pub backend: Backend,
    pub budget: Budget,
}

impl Join {
    /// The weighted sum of the terms, in thirds.
    pub fn subtotal(&self, terms: Terms, watch: Watch) -> Result<u128, Halt> {
        let all = terms.count() as f64;
        let subtotal = |batch: Terms| {
            let watch = watch.part(batch.count() as f64 / all);
            Batch::new(self.backend, batch, self.budget).subtotal(watch)
        };
        self.batches(terms).into_iter().map(subtotal).sum()
    }

    /// Estimates the seconds of [`subtotal`](Self::subtotal) on one thread, from a part of one batch.
    pub fn sample(&self, terms: Terms, probe: &mut Probe) -> Result<f64, Halt> {
        let batches = self.batches(terms);
        let Some(&batch) = probe.random.choice(&batches) else { return Ok(0.0) };
        Ok(Batch::new(self.backend, batch, self.budget).sample(probe)? * batches.len() as f64)
    }

    /// The batches that have a term with a weight.
    fn batches<'a>(&self, terms: Terms<'a>) -> Vec<Terms<'a>> {
        memory::batches(self.budget, terms).into_iter().filter_map(Terms::trimmed).collect()
    }
}
