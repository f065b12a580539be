//! Pure counting. Each method cuts the work into numbered units and gives a unit's subtotal.
//!
//! Nothing here knows of progress bars, files or signals: a kernel sees the run only through a [`Watch`].

pub(crate) mod backtrack;
pub(crate) mod color;
pub(crate) mod symmetric;
mod watch;

pub(crate) use watch::{Halt, Meter, Watch};

use crate::names::named;

/// A way of counting. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

named!(
    Method,
    Auto = "auto",
    Array = "array",
    Bitmask = "bitmask",
    ColorSearch = "color-search",
    ColorJoin = "color-join",
    ColorStars = "color-stars",
    TightestLine = "tightest-line",
);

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

    /// A unit's subtotal. Unless it fails, it has reported all of `watch` as done.
    fn subtotal(&self, unit: u64, watch: Watch) -> Result<u128, Halt>;
}

/// Work whose time can be told from a small random part of it.
pub(crate) trait Sample: Work {
    /// Does a random part of a unit, and returns an unbiased estimate of the unit's seconds on
    /// one thread.
    fn sample(&self, unit: u64, probe: &mut Probe) -> Result<f64, Halt>;
}

/// What a method needs to take a sample.
pub(crate) struct Probe<'a> {
    pub random: fastrand::Rng,
    pub watch: Watch<'a>,
}

/// The result of `work`, and the CPU seconds it took.
fn timed<T>(work: impl FnOnce() -> Result<T, Halt>) -> Result<(T, f64), Halt> {
    let start = cpu_time::ThreadTime::now();
    let result = std::hint::black_box(work()?);
    Ok((result, start.elapsed().as_secs_f64()))
}
