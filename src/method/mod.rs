//! Pure counting. Each method cuts the work into numbered units and gives a unit's subtotal.
//!
//! Nothing here knows of progress bars, files or signals: a kernel sees the run only through a [`Tracker`].

pub(crate) mod backtrack;
pub(crate) mod color;
mod scatter;
pub(crate) mod symmetric;
mod tracker;

use std::time::{Duration, Instant};

pub(crate) use scatter::{GOLDEN, Scatter};
pub(crate) use tracker::{Tracker, TrackerState, WorkError, WorkResult};

use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::error::Error;

/// A way of counting. All give the same answers.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = Method::unknown)]
#[non_exhaustive]
pub enum Method {
    /// [`Bitmask`](Self::Bitmask) on small boards, [`TightestLine`](Self::TightestLine) on those
    /// with many constraints, and the fastest color method on the rest.
    #[default]
    Auto,
    /// The textbook recursion over an integer array.
    Array,
    /// Backtracking over bit masks, many nodes to a vector, halved by the mirror symmetry.
    Bitmask,
    /// The color split with plain backtracking: slow, and the simplest to trust.
    ColorSearch,
    /// The color split with vector joins: the fastest on boards of middle size.
    ColorJoin,
    /// The color split with the star search: the fastest on large boards.
    ColorStars,
    /// Backtracking that fills the row or column with the fewest safe squares first.
    TightestLine,
}

impl Method {
    /// Every variant.
    pub const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;

    /// Its name on the command line and in output.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn unknown(name: &str) -> Error {
        let known = <Self as VariantNames>::VARIANTS;
        Error::UnknownName { kind: "method", name: name.to_owned(), known }
    }
}

/// A count, cut into units that any thread may take in any order.
///
/// Subtotals and their sum are `u128`. They cannot wrap: a solution is a permutation, and even
/// 32! < 2^118 of them at the largest weight of 24 stay below 2^123.
pub(crate) trait Work: Sync {
    /// The number of units.
    fn units(&self) -> u64;

    /// A unit's expected time, on a scale of this work's own.
    fn cost(&self, _unit: u64) -> f64 {
        1.0
    }

    /// The sum of all costs.
    fn total_cost(&self) -> f64 {
        self.units() as f64
    }

    /// Whether a cost is about the unit's seconds on one core.
    fn costs_seconds(&self) -> bool {
        false
    }

    /// A unit's subtotal. Unless it fails, it has reported all of `tracker` as done.
    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128>;

    /// Sorts units into *bundles*, which cost less together than apart. For most work each unit is
    /// a bundle of its own.
    fn bundles(&self, units: Vec<u64>) -> Vec<Vec<u64>> {
        one_by_one(units)
    }

    /// The subtotal of each unit of a bundle.
    fn subtotals(&self, bundle: &[u64], tracker: Tracker) -> WorkResult<Vec<u128>> {
        Ok(vec![self.subtotal(bundle[0], tracker)?])
    }

    /// The sum of the costs of some units.
    fn cost_of_all(&self, units: &[u64]) -> f64 {
        units.iter().map(|&unit| self.cost(unit)).sum()
    }
}

/// Bundles are made from at most so many units at a time, since a plan may have many millions.
pub(crate) const BUNDLED_AT_ONCE: usize = 1 << 16;

fn one_by_one(units: Vec<u64>) -> Vec<Vec<u64>> {
    units.into_iter().map(|unit| vec![unit]).collect()
}

/// Work whose time can be told from a small random part of it.
pub(crate) trait Sample: Work {
    /// Does a random part of a bundle, and returns an unbiased estimate of the bundle's seconds on
    /// one thread.
    fn sample(&self, bundle: &[u64], probe: &mut Probe) -> WorkResult<f64>;
}

/// What a method needs to take a sample.
pub(crate) struct Probe<'a> {
    pub random: fastrand::Rng,
    pub tracker: Tracker<'a>,
}

/// The steps in which the system counts a thread's CPU time.
const CPU_TICK: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });

/// The result of `work`, and the CPU seconds it took.
fn timed<T>(work: impl FnOnce() -> WorkResult<T>) -> WorkResult<(T, f64)> {
    let (cpu, wall) = (cpu_time::ThreadTime::now(), Instant::now());
    let result = std::hint::black_box(work()?);
    Ok((result, busy_time(wall.elapsed(), cpu.elapsed(), CPU_TICK).as_secs_f64()))
}

/// The wall time is exact, but includes waiting for a CPU. The CPU time leaves that out, but may be
/// a `tick` too short or too long. So short work is timed by the wall, and long work by the CPU.
fn busy_time(wall: Duration, cpu: Duration, tick: Duration) -> Duration {
    wall.min(cpu + tick)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_cpu_clock_neither_loses_a_short_sample_nor_blows_it_up() {
        let millis = |[wall, cpu, tick]: [u64; 3]| {
            let [wall, cpu, tick] = [wall, cpu, tick].map(Duration::from_millis);
            busy_time(wall, cpu, tick).as_millis()
        };
        let clocks = [[2, 0, 16], [2, 16, 16], [5000, 1000, 16], [5, 2, 0]];
        assert_eq!(clocks.map(millis), [2, 2, 1016, 2]);
    }
}
