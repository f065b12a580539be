//! `color-join`: counts each color by joining the placements of its two half boards.
//!
//! `docs/algorithms.md` explains the method. From the top down: a unit is cut into [`block`]s that
//! fit the [`budget`]. A block has a [`pool`] for each color, which holds a [`stream`]. The
//! [`kernel`] runs [`table`]s against it, and fills [`tally`] rows to be multiplied.

mod block;
mod budget;
mod class;
mod diagonals;
mod kernel;
mod lookups;
mod pool;
mod stream;
mod table;
mod tally;
mod tile;

pub use stream::MAX_CLASSES;

use self::block::Block;
use super::Budget;
use super::terms::Terms;
use crate::method::{Halt, Probe, Watch};
use crate::simd::Backend;

/// The blocks that have a weighted term.
fn blocks(terms: Terms, budget: Budget) -> Vec<Terms> {
    let mut blocks = vec![];
    budget.blocks(terms, &mut blocks);
    blocks.into_iter().filter_map(Terms::trimmed).collect()
}

/// The weighted sum of the terms, in thirds.
pub fn subtotal(
    backend: Backend,
    budget: Budget,
    terms: Terms,
    watch: Watch,
) -> Result<u128, Halt> {
    let all = terms.count() as f64;
    let subtotal = |block: Terms| {
        Block::new(backend, block, budget).subtotal(watch.part(block.count() as f64 / all))
    };
    blocks(terms, budget).into_iter().map(subtotal).sum()
}

/// Estimates the seconds of [`subtotal`] on one thread, from a part of one block.
pub fn sample(
    backend: Backend,
    budget: Budget,
    terms: Terms,
    probe: &mut Probe,
) -> Result<f64, Halt> {
    let blocks = blocks(terms, budget);
    let Some(&block) = probe.random.choice(&blocks) else { return Ok(0.0) };
    Ok(Block::new(backend, block, budget).sample(probe)? * blocks.len() as f64)
}
