//! Numbers for the sets of odd columns. Placements that hold the same columns share a *bin*, and
//! the bins for one number of queens are a *tier*. Whole placements are only counted, and the
//! number of their bin is that of their counter.

use std::sync::OnceLock;

use itertools::Itertools;

use crate::method::color::subset::Subset;

/// The pairs of 16 columns.
pub const MOST_ENDINGS: usize = 120;

/// An unused column of a bin, and the bin of the next tier that a queen in it leads to.
#[derive(Clone, Copy, Default)]
pub struct Branch {
    pub column_bit: u32,
    pub bin: u16,
    pub column: u8,
}

/// Two unused columns of a bin, and the bin that queens in both lead to.
#[derive(Clone, Copy, Default)]
pub struct Ending {
    pub counter: u16,
    /// How far apart the columns are, times 8. It picks one of a star's patterns of 64 bytes, and an
    /// x86 address can multiply by the other 8 for free.
    pub distance: u8,
}

pub struct Tier {
    pub bins: usize,
    /// The unused columns of each bin.
    pub unused: usize,
    /// Bin after bin, its unused columns in ascending order.
    pub branches: Vec<Branch>,
    /// Bin after bin, its pairs of unused columns, ordered by the right one and then by the left.
    pub endings: Vec<Ending>,
}

pub struct Bins {
    columns: u32,
    /// For each set of columns, its place among those of its size. No tier has over 12,870.
    numbers: Vec<u16>,
    tiers: [OnceLock<Tier>; 17],
}

impl Bins {
    pub fn new(columns: u32) -> Self {
        let mut counts = [0; 17];
        let number = |set: u32| {
            counts[set.count_ones() as usize] += 1;
            counts[set.count_ones() as usize] - 1
        };
        Self {
            columns,
            numbers: (0..1 << columns).map(number).collect(),
            tiers: Default::default(),
        }
    }

    pub fn number(&self, columns: Subset) -> u16 {
        self.numbers[usize::from(columns.0)]
    }

    pub fn tier(&self, queens: usize) -> &Tier {
        self.tiers[queens].get_or_init(|| {
            let unused = self.columns as usize - queens;
            let mut tier = Tier { bins: 0, unused, branches: vec![], endings: vec![] };
            for set in Subset::all(self.columns, queens as u32) {
                let unused = set.complement(self.columns).iter().collect_vec();
                for (index, &right) in unused.iter().enumerate() {
                    let longer = set.with(right);
                    tier.branches.push(Branch {
                        column_bit: 1 << right,
                        bin: self.number(longer),
                        column: right as u8,
                    });
                    tier.endings.extend(unused[..index].iter().map(|&left| Ending {
                        counter: self.number(longer.with(left)),
                        distance: 8 * (right - left) as u8,
                    }));
                }
                tier.bins += 1;
            }
            // So that the kernel can take arrays of the greatest length from any bin on.
            tier.branches.extend([Branch::default(); 16]);
            tier.endings.extend([Ending::default(); MOST_ENDINGS]);
            tier
        })
    }
}
