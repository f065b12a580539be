//! Pure counting. Each method cuts the work into numbered units and gives a unit's subtotal.
//!
//! Nothing here knows of progress bars, files or signals: a kernel sees the run only through a [`Tracker`].

pub(crate) mod backtrack;
pub(crate) mod color;
mod sample;
mod scatter;
pub(crate) mod symmetric;
mod tracker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use sample::{Probe, timed};
pub(crate) use scatter::{GOLDEN, scatter};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};
pub(crate) use tracker::{Tracker, TrackerState, WorkError, WorkResult};

use self::color::Kernel;

/// A way of counting. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[derive(Display, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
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

    /// The kernel of a color method. This is the one list of them: all else asks the [`Kernel`].
    pub(crate) fn kernel(self) -> Option<Box<dyn Kernel>> {
        match self {
            Self::ColorSearch => Some(Box::new(color::Search)),
            Self::ColorJoin => Some(Box::new(color::Join)),
            Self::ColorStars => Some(Box::new(color::Stars::default())),
            Self::Auto | Self::Array | Self::Bitmask | Self::TightestLine => None,
        }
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
        (0..self.units()).map(|unit| self.cost(unit)).sum()
    }

    /// A unit's subtotal. A unit that runs to its end reports all of `tracker` as done.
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

    /// An unbiased estimate of a bundle's seconds on one thread. The methods take it from a small
    /// random part of the bundle.
    fn sample(&self, bundle: &[u64], probe: &mut Probe) -> WorkResult<f64> {
        Ok(timed(|| self.subtotals(bundle, probe.tracker))?.1)
    }

    /// The sum of the costs of some units.
    fn cost_of_all(&self, units: &[u64]) -> f64 {
        units.iter().map(|&unit| self.cost(unit)).sum()
    }
}

/// Bundles are made from at most so many units at a time, since a plan may have many millions.
pub(crate) const BUNDLED_AT_ONCE: usize = 1 << 16;

/// A panic in another thread ends the run in any case, so a poisoned lock is no error of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn one_by_one(units: Vec<u64>) -> Vec<Vec<u64>> {
    units.into_iter().map(|unit| vec![unit]).collect()
}
