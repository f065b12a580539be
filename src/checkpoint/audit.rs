//! Recomputing recorded units with the method that shares no kernel with the join.

use std::collections::BTreeMap;
use std::path::Path;

use super::Origin;
use super::merge::Combined;
use super::reader::origins;
use crate::method::color::Units;
use crate::run::{Finished, Job, Scope, Supervisor};
use crate::{Error, Method, Options, Stop};

/// The findings of an [`audit`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The size of the board.
    pub n: u32,
    /// The units that have a record.
    pub recorded: u64,
    /// The units that were recomputed, in order.
    pub checked: Vec<u64>,
    /// Those of them whose record is wrong.
    pub wrong: Vec<WrongUnit>,
    /// Why the audit ended before it had recomputed its whole sample, if it did.
    pub stopped: Option<Stop>,
}

/// A unit whose record differs from its recomputation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongUnit {
    /// The unit.
    pub unit: u64,
    /// Its record.
    pub recorded: Origin,
    /// Its subtotal by `color-search`, in thirds of a solution.
    pub thirds: u128,
}

/// Recomputes `sample` of the recorded units with [`Method::ColorSearch`], or all if there are
/// fewer. The same files and `seed` give the same units.
///
/// An audit that is cancelled or runs out of time still returns what it has found.
///
/// # Errors
/// As for a [`merge`](super::merge), though the files need not be complete.
pub fn audit(
    paths: &[impl AsRef<Path>],
    sample: usize,
    seed: u64,
    options: &Options,
) -> Result<Audit, Error> {
    let supervisor = Supervisor::new(options, options.setup_with(Method::ColorSearch)?);
    let Combined { header, ledger, .. } = Combined::read(paths, &supervisor)?;
    let (n, recorded) = (header.plan.size().get(), ledger.filled());
    let units = ledger.entries().map(|(unit, _)| unit);
    let units =
        fastrand::Rng::with_seed(seed).choose_multiple(units, sample.min(recorded as usize));

    let job = Job::of_units(Units::new(header.plan), supervisor.setup, options)?;
    let total_cost = units.iter().map(|&unit| job.work.cost(unit)).sum();
    let scope = Scope { units: units.into_iter(), total_cost, done: 0.0 };
    let mut results = BTreeMap::new();
    let mut record = |finished: Finished| _ = results.insert(finished.unit, finished.subtotal);
    let stopped = match supervisor.run(&job, scope, &mut record) {
        Err(Error::Stopped(stop)) => Some(stop),
        outcome => outcome.map(|()| None)?,
    };

    let checked: Vec<u64> = results.keys().copied().collect();
    results.retain(|&unit, thirds| ledger.get(unit).map(u128::from) != Some(*thirds));
    let units: Vec<u64> = results.keys().copied().collect();
    let origins = if units.is_empty() { vec![] } else { origins(paths, &units)? };
    let wrong = results.into_iter().zip(origins).map(|((unit, thirds), recorded)| WrongUnit {
        unit,
        recorded,
        thirds,
    });
    Ok(Audit { n, recorded, checked, wrong: wrong.collect(), stopped })
}
