//! Numbers for the sets of odd columns: a bin for each set that a partial placement can hold, and
//! a counter for each that a whole one can.

use crate::board::ones;

/// A set's counter is the sum of these over its columns, so the kernel finds it without a table.
/// It is the sequence of Conway and Guy (OEIS A005318), in which sets of one size never have the
/// same sum. Powers of two would do too, but would spread the counters over four times the range,
/// and crowd some sets of the cache.
pub const COLUMN_OFFSETS: [u16; 16] =
    [0, 1, 2, 4, 7, 13, 24, 44, 84, 161, 309, 594, 1164, 2284, 4484, 8807];

pub fn counter_of(columns: u16) -> u16 {
    ones(columns).map(|column| COLUMN_OFFSETS[column as usize]).sum()
}

/// The set of columns that the placements in a bin hold.
#[derive(Clone, Copy, Default)]
pub struct Bin {
    /// The other columns, in ascending order.
    pub free: [u8; 16],
    /// For each of those, the bin of the next level that a queen in it leads to.
    pub next: [u16; 16],
    pub counter: u16,
}

/// For each number of queens, the bins of placements with so many.
pub struct Bins(pub Vec<Vec<Bin>>);

impl Bins {
    pub fn new(columns: u32) -> Self {
        let mut levels = vec![vec![]; columns as usize + 1];
        let mut numbers = vec![0; 1 << columns];
        for (set, number) in numbers.iter_mut().enumerate() {
            let level = &mut levels[set.count_ones() as usize];
            *number = level.len() as u16; // 16 columns have at most 12,870 subsets of one size.
            level.push(Bin { counter: counter_of(set as u16), ..Bin::default() });
        }
        for (set, &number) in numbers.iter().enumerate() {
            let bin = &mut levels[set.count_ones() as usize][usize::from(number)];
            for (index, column) in
                (0..columns as u8).filter(|column| set >> column & 1 == 0).enumerate()
            {
                (bin.free[index], bin.next[index]) = (column, numbers[set | 1 << column]);
            }
        }
        Self(levels)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_two_sets_of_one_size_share_a_counter() {
        assert!((0..=u16::MAX).map(|set| (set.count_ones(), counter_of(set))).all_unique());
        assert!(counter_of(u16::MAX) < 1 << 15);
    }
}
