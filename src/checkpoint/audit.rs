//! Recomputing recorded units with a kernel that did not make them.

use std::path::Path;

use itertools::Itertools;

use super::combined::Combined;
use super::ledger::MethodSet;
use super::reader::origins;
use super::{Fault, Origin, plan_text};
use crate::error::Error;
use crate::method::Method;
use crate::run::Stop;
use crate::run::{Finished, Job, Options, Scope, Supervisor};

/// The findings of an [`audit`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The size of the board.
    pub n: u32,
    /// The plan, as in [`Merged::plan`](super::Merged::plan).
    pub plan: String,
    /// The units of the plan.
    pub units: u64,
    /// The units that have a record.
    pub recorded: u64,
    /// The units that were recomputed, in order.
    pub checked: Vec<u64>,
    /// How each of them was, and with what result.
    pub recomputed: Vec<Recomputed>,
    /// Those of them whose record is wrong.
    pub wrong: Vec<WrongUnit>,
    /// Why the audit ended before it had recomputed its whole sample, if it did.
    pub stopped: Option<Stop>,
}

/// A unit that was counted again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recomputed {
    /// The unit.
    pub unit: u64,
    /// The method that the audit took.
    pub method: Method,
    /// The methods that made its records. Format 1 names none.
    pub made_by: Vec<Method>,
    /// The subtotal that the audit found, in thirds of a solution.
    pub thirds: u128,
}

/// A unit whose record differs from its recomputation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongUnit {
    /// The unit.
    pub unit: u64,
    /// Its record.
    pub recorded: Origin,
    /// Its subtotal by the audit, in thirds of a solution.
    pub thirds: u128,
    /// The method that the audit took.
    pub method: Method,
}

/// Recomputes `sample` of the recorded units, or all if there are fewer. The same files and `seed`
/// give the same units.
///
/// Each is recomputed by [`Method::ColorStars`], or by [`Method::ColorJoin`] if only the star search
/// made its record. [`Options::method`] names one method for all.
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
    recompute(paths, options, |Combined { ledger, .. }| {
        let units = ledger.entries().map(|(unit, ..)| unit);
        let sample = sample.min(ledger.filled() as usize);
        Ok(fastrand::Rng::with_seed(seed).choose_multiple(units, sample))
    })
}

/// An [`audit`] of exactly these units.
///
/// # Errors
/// As for an audit, and [`Fault::NoRecord`].
pub fn audit_units(
    paths: &[impl AsRef<Path>],
    units: &[u64],
    options: &Options,
) -> Result<Audit, Error> {
    recompute(paths, options, |Combined { ledger, header, .. }| {
        match units.iter().find(|&&unit| ledger.get(unit).is_none()) {
            Some(&unit) => {
                Err(Fault::NoRecord { unit, units: header.plan.units() }.at(paths[0].as_ref()))
            }
            None => Ok(units.iter().copied().unique().collect()),
        }
    })
}

/// The fast kernel that gives a second opinion. Format 1 is older than the star search.
pub(super) fn second_opinion(made_by: MethodSet) -> Method {
    let by_stars_alone =
        made_by.contains(Method::ColorStars) && !made_by.contains(Method::ColorJoin);
    if by_stars_alone { Method::ColorJoin } else { Method::ColorStars }
}

fn recompute(
    paths: &[impl AsRef<Path>],
    options: &Options,
    choose: impl FnOnce(&Combined) -> Result<Vec<u64>, Error>,
) -> Result<Audit, Error> {
    let mut supervisor = Supervisor::new(options, options.color_setup("an audit")?);
    let combined = Combined::read(paths, &|| supervisor.check())?;
    let chosen = choose(&combined)?;
    let Combined { header, ledger, .. } = combined;
    let record = |unit| ledger.get(unit).expect("only recorded units are chosen");
    let named = Some(options.method).filter(|&method| method != Method::Auto);
    let method_for = |&unit: &u64| named.unwrap_or_else(|| second_opinion(record(unit).1));

    let (mut recomputed, mut stopped) = (Vec::<Recomputed>::new(), None);
    for method in chosen.iter().map(method_for).unique() {
        supervisor.setup = options.setup_with(method)?;
        let job = supervisor.prepare(|setup| Job::of_plan(header.plan.clone(), setup, options))?;
        let units = chosen.iter().copied().filter(|unit| method_for(unit) == method).collect_vec();
        let share = |count: usize| count as f64 / chosen.len() as f64;
        let cost: f64 = units.iter().map(|&unit| job.work.cost(unit)).sum();
        let (total_cost, done) = (cost / share(units.len()), share(recomputed.len()));
        let mut keep = |Finished { unit, result, .. }| {
            let made_by = record(unit).1.to_vec();
            recomputed.push(Recomputed { unit, method, made_by, thirds: result });
        };
        match supervisor.run(&job, Scope { units: units.into_iter(), total_cost, done }, &mut keep)
        {
            Err(Error::Stopped(stop)) => {
                stopped = Some(stop);
                break;
            }
            outcome => outcome?,
        }
    }
    recomputed.sort_by_key(|found| found.unit);

    let wrong = recomputed.iter().filter(|found| found.thirds != record(found.unit).0.into());
    let units = wrong.clone().map(|found| found.unit).collect_vec();
    // A wrong unit is named even after a stop, so this reading has no limits.
    let origins =
        if units.is_empty() { vec![] } else { origins(paths, &header.plan, &units, &|| Ok(()))? };
    let wrong = wrong.zip(origins).map(|(&Recomputed { unit, method, thirds, .. }, recorded)| {
        WrongUnit { unit, recorded, thirds, method }
    });
    Ok(Audit {
        n: header.plan.size().get(),
        plan: plan_text::write(&header.plan),
        units: header.plan.units(),
        recorded: ledger.filled(),
        checked: recomputed.iter().map(|found| found.unit).collect(),
        wrong: wrong.collect(),
        recomputed,
        stopped,
    })
}
