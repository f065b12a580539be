//! Placements that hold the same odd columns share a *bin*. This file numbers the bins, and lists
//! which bins one more queen, or two, lead to. Finished placements are not stored. Each D has a
//! counter for them, whose index is the number that their bin would have.

use std::sync::OnceLock;

use itertools::Itertools;

use super::Subset;

/// The pairs of 16 columns.
pub const MOST_COLUMN_PAIRS: usize = 120;

/// An unused column of a bin, and the bin that a queen in it leads to.
#[derive(Clone, Copy, Default)]
pub struct NextColumn {
    pub bin: u16,
    pub column: u8,
}

/// Two unused columns of a bin, and the bin that queens in both lead to.
#[derive(Clone, Copy, Default)]
pub struct ColumnPair {
    pub counter_index: u16,
    /// A star has a pattern of 64 bytes for each distance between two columns. This is the offset of
    /// ours divided by 8, which fits a byte, and which an x86 address scales back for free.
    pub pattern_offset: u8,
}

/// The bins of the placements with a given number of queens in odd columns.
pub struct BinTable {
    pub bins: usize,
    /// The unused columns of each bin.
    pub unused: usize,
    /// Bin after bin, its unused columns in ascending order.
    pub next_columns: Vec<NextColumn>,
    /// Bin after bin, its pairs of unused columns, ordered by the right one and then by the left.
    pub column_pairs: Vec<ColumnPair>,
}

pub struct Bins {
    columns: u32,
    /// For each set of columns, its place among those of its size. No table has over 12,870.
    numbers: Vec<u16>,
    tables: [OnceLock<BinTable>; 17],
}

impl Bins {
    pub fn new(columns: u32) -> Self {
        let mut counts = [0; 17];
        let number = |set: u32| {
            counts[set.count_ones() as usize] += 1;
            counts[set.count_ones() as usize] - 1
        };
        let numbers = (0..1 << columns).map(number).collect();
        Self { columns, numbers, tables: Default::default() }
    }

    pub fn number(&self, columns: Subset) -> u16 {
        self.numbers[usize::from(columns.0)]
    }

    pub fn table(&self, queens: usize) -> &BinTable {
        self.tables[queens].get_or_init(|| {
            let (mut bins, mut next_columns, mut column_pairs) = (0, vec![], vec![]);
            for set in Subset::all(self.columns, queens as u32) {
                let unused = set.complement(self.columns).iter().collect_vec();
                for (index, &right) in unused.iter().enumerate() {
                    let longer = set.with(right);
                    next_columns.push(NextColumn { bin: self.number(longer), column: right as u8 });
                    column_pairs.extend(unused[..index].iter().map(|&left| ColumnPair {
                        counter_index: self.number(longer.with(left)),
                        pattern_offset: 8 * (right - left) as u8,
                    }));
                }
                bins += 1;
            }
            // So that the kernel can take arrays of the greatest length from any bin on.
            next_columns.extend([NextColumn::default(); 16]);
            column_pairs.extend([ColumnPair::default(); MOST_COLUMN_PAIRS]);
            BinTable { bins, unused: self.columns as usize - queens, next_columns, column_pairs }
        })
    }
}

#[test]
fn single_columns_and_pairs_of_them_lead_to_the_bins_that_hold_those_columns_too() {
    for (columns, queens) in [(2, 0), (7, 3), (16, 0), (16, 8), (16, 14)] {
        let bins = Bins::new(columns);
        let table = bins.table(queens as usize);
        let (mut next_columns, mut pairs) = (table.next_columns.iter(), table.column_pairs.iter());
        for (number, set) in (0..).zip(Subset::all(columns, queens)) {
            assert_eq!(bins.number(set), number);
            for right in set.complement(columns).iter() {
                let NextColumn { bin, column } = *next_columns.next().unwrap();
                assert_eq!((u32::from(column), bin), (right, bins.number(set.with(right))));
                for left in (0..right).filter(|&left| !set.has(left)) {
                    let ColumnPair { counter_index, pattern_offset } = *pairs.next().unwrap();
                    assert_eq!(counter_index, bins.number(set.with(left).with(right)));
                    assert_eq!(u32::from(pattern_offset), 8 * (right - left));
                }
            }
        }
    }
}
