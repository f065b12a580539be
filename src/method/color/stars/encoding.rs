//! A star in the form that the kernel reads: patterns that pick its arms out of a vector.

use itertools::Itertools;

use super::{RowTree, Subset};
use crate::simd::{ARMS, BlockOps, Pattern};

/// Each pattern has a cache line of its own.
#[repr(C, align(64))]
pub struct EncodedStar {
    /// For each column, the arms' squares in it.
    pub squares_by_column: [Pattern; 16],
    /// For each distance between two columns, the arms whose own two queens do not clash there. The
    /// patterns are padded so that any `ColumnPair::pattern_offset` is within bounds.
    pub non_attacking: [u8; 8 * 256 + 64],
    /// The row set of each arm, by its index.
    pub arms: Vec<usize>,
}

impl EncodedStar {
    /// The star on a `hub` whose `arms` are some of the tree's sets.
    pub fn new(simd: impl BlockOps, tree: &RowTree, hub: Subset, arms: &[usize]) -> Self {
        let mut rows = [None; ARMS];
        for (rows, &set) in rows.iter_mut().zip(arms) {
            let last_two = tree.sets[set].iter().filter(|&row| !hub.has(row));
            *rows = last_two.map(|row| row as u8).collect_array();
        }
        let in_column = |column: usize| {
            let if_open = |row: u8| tree.open[usize::from(row)].has(column as u32).then_some(row);
            simd.rows_of_arms(rows.map(|rows| rows.map_or([None; 2], |rows| rows.map(if_open))))
        };
        let mut non_attacking = [0; _];
        for (distance, pattern) in non_attacking.as_chunks_mut().0[..16].iter_mut().enumerate() {
            let is_non_attacking = |[upper, lower]: [u8; 2]| usize::from(lower - upper) != distance;
            *pattern = simd.choice_of_arms(rows.map(|rows| rows.is_some_and(is_non_attacking)));
        }
        let squares_by_column = std::array::from_fn(in_column);
        Self { arms: arms.to_vec(), squares_by_column, non_attacking }
    }
}
