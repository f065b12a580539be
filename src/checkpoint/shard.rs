//! Which units a shard gets.
//!
//! Units are dealt in rounds of K, one to each shard. Neighboring units cost about the same, so
//! the shards do too. Each round starts at another shard, lest a shard always get the same column
//! of the grid. Stored checkpoints depend on this rule: it must never change.

use std::str::FromStr;

use crate::error::Error;

/// One of K equal shares of a count. It is written `I/K`, with I from 1 to K.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The most shards of one count.
    pub const MAX_COUNT: u32 = 1_000_000;

    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Shard `index` of `count`.
    ///
    /// # Errors
    /// [`Error::InvalidShard`] unless 1 ≤ `index` ≤ `count` ≤ [`MAX_COUNT`](Self::MAX_COUNT).
    pub fn new(index: u32, count: u32) -> Result<Self, Error> {
        let is_valid = (1..=count).contains(&index) && count <= Self::MAX_COUNT;
        is_valid.then_some(Self { index, count }).ok_or(Error::InvalidShard)
    }

    /// Every one of so many shards.
    pub(crate) fn all(count: u32) -> impl Iterator<Item = Self> {
        (1..=count).map(move |index| Self { index, count })
    }

    /// I, from 1 to K.
    pub fn index(self) -> u32 {
        self.index
    }

    /// K.
    pub fn count(self) -> u32 {
        self.count
    }

    /// The place in a round of shard 1's unit: K times the fractional part of round × golden ratio.
    fn turn(self, round: u64) -> u64 {
        ((round.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * u64::from(self.count)) >> 32
    }

    /// The rounds it takes to deal so many units.
    pub(crate) fn rounds(self, units: u64) -> u64 {
        units.div_ceil(self.count.into())
    }

    /// How many of so many units it gets.
    pub(crate) fn share_of(self, units: u64) -> u64 {
        let full_rounds = units / u64::from(self.count);
        full_rounds + u64::from(self.unit(full_rounds, units).is_some())
    }

    /// Which of so many units it gets.
    pub(crate) fn units(self, units: u64) -> impl Iterator<Item = u64> {
        (0..self.rounds(units)).filter_map(move |round| self.unit(round, units))
    }

    /// Its unit of a round. The last round may have none for it.
    pub(crate) fn unit(self, round: u64, units: u64) -> Option<u64> {
        let count = u64::from(self.count);
        Some(round * count + (u64::from(self.index) - 1 + self.turn(round)) % count)
            .filter(|&unit| unit < units)
    }

    /// The shard, of as many as this one is of, that gets a unit.
    pub(crate) fn owner(self, unit: u64) -> Self {
        let count = u64::from(self.count);
        let place = (unit % count + count - self.turn(unit / count)) % count;
        Self { index: place as u32 + 1, ..self }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse().map_err(|_| Error::InvalidShard);
        let (index, count) = text.split_once('/').ok_or(Error::InvalidShard)?;
        Self::new(number(index)?, number(count)?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::free;
    use crate::method::Work;
    use crate::method::color::{Budget, ColorSplit, Means, Plan, Stars};
    use crate::simd::Backend;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(200))]

        #[test]
        fn every_unit_goes_to_exactly_one_shard(units in 0..500u64, count in 1..80u32) {
            let mut dealt = vec![];
            for shard in Shard::all(count) {
                prop_assert!(shard.units(units).all(|unit| shard.owner(unit) == shard));
                prop_assert_eq!(shard.share_of(units), shard.units(units).count() as u64);
                dealt.extend(shard.units(units));
            }
            dealt.sort_unstable();
            prop_assert!(dealt.into_iter().eq(0..units));
        }
    }

    #[test]
    fn shards_of_five_hundred_units_cost_about_the_same() {
        let means = Means { backend: Backend::fastest(), budget: Budget::default() };
        let plans = [(17, 20), (20, 40), (21, 0), (21, 32), (23, 0), (24, 0), (25, 0), (26, 0)];
        for (n, cells) in plans {
            let plan = Plan::for_saving(free(n), cells);
            let work = ColorSplit::new(plan, Box::new(Stars::default()), means);
            let costs: Vec<f64> = (0..work.units()).map(|unit| work.cost(unit)).collect();
            for count in (1..=work.units() as u32 / 500).rev().take(40) {
                let mut loads = vec![0.0; count as usize];
                for (unit, cost) in (0..).zip(&costs) {
                    loads[Shard::new(1, count).unwrap().owner(unit).index() as usize - 1] += cost;
                }
                let heaviest =
                    loads.into_iter().fold(0.0, f64::max) * f64::from(count) / work.total_cost();
                assert!(heaviest < 1.15, "n={n}, {cells} cells, {count} shards: {heaviest}");
            }
        }
    }
}
