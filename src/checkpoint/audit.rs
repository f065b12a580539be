//! Recomputing recorded units with a kernel that did not make them.

use std::path::Path;

use itertools::{Either, Itertools};

use super::combined::Combined;
use super::evidence::MethodSet;
use super::header::Plans;
use super::ledger::Ledger;
use super::reader::origins;
use super::saved::{Expected, Saved};
use super::{Change, Checkpoint, Fault, Origin, Shard, Support, plan_text, writer};
use crate::disk;
use crate::error::Error;
use crate::method::Method;
use crate::run::{Finished, Job, Options, SavedUnits, Scope, Stop, Supervisor};

/// The recorded units that an audit recomputes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Random units, or all if there are fewer.
    Sample {
        /// How many.
        units: usize,
        /// The same files and seed give the same units.
        seed: u64,
    },
    /// Exactly these units.
    Units(Vec<u64>),
    /// Every one.
    All,
}

impl Selection {
    /// An [`audit`] of these units. [`Checkpoint::audit`] is one that can resume.
    ///
    /// # Errors
    /// As for [`audit_units`].
    pub fn audit(&self, paths: &[impl AsRef<Path>], options: &Options) -> Result<Audit, Error> {
        recompute(paths, self, None, options)
    }

    /// Fails with a unit that has no record.
    fn among(&self, ledger: &Ledger) -> Result<Vec<u64>, u64> {
        let recorded = ledger.entries().map(|(unit, ..)| unit);
        match *self {
            Self::Sample { units, seed } => {
                let units = units.min(ledger.filled() as usize);
                Ok(fastrand::Rng::with_seed(seed).choose_multiple(recorded, units))
            }
            Self::Units(ref units) => units
                .iter()
                .unique()
                .map(|&unit| ledger.get(unit).map(|_| unit).ok_or(unit))
                .collect(),
            Self::All => Ok(recorded.collect()),
        }
    }
}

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
    /// Their share of the recorded solutions, from 0 to 1. `None` if no solution is recorded.
    pub share: Option<f64>,
    /// How each of them was, and with what result.
    pub recomputed: Vec<Recomputed>,
    /// Those of them whose record is wrong.
    pub wrong: Vec<WrongUnit>,
    /// How well the recomputed units that were right are now borne out.
    pub support: Support,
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
    Selection::Sample { units: sample, seed }.audit(paths, options)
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
    Selection::Units(units.to_vec()).audit(paths, options)
}

impl Checkpoint {
    /// An [`audit`] of the `paths` that is saved to this checkpoint, and resumes from it. With a
    /// `shard`, it takes only that share of the selection.
    ///
    /// The file is a checkpoint of the same plan, so a [`merge`](super::merge) with the count's files
    /// confirms its units. It may be among the `paths`, and is passed over there.
    ///
    /// # Errors
    /// As for [`audit_units`] and [`count`](Self::count). A count's own file is refused with
    /// [`Fault::AuditOfItself`] or [`Fault::NotThisAudit`].
    pub fn audit(
        &self,
        paths: &[impl AsRef<Path>],
        selection: &Selection,
        shard: Option<Shard>,
        options: &Options,
    ) -> Result<Audit, Error> {
        let is_own = |path: &Path| disk::is_same_file(path, &self.path);
        let others = paths.iter().map(AsRef::as_ref).filter(|path| !is_own(path)).collect_vec();
        if others.is_empty() && !paths.is_empty() {
            return Err(Fault::AuditOfItself.at(&self.path));
        }
        recompute(&others, selection, Some((self, shard.unwrap_or(Shard::WHOLE))), options)
    }
}

/// The fast kernel that gives a second opinion. Format 1 is older than the star search.
pub(super) fn second_opinion(made_by: MethodSet) -> Method {
    let by_stars_alone =
        made_by.contains(Method::ColorStars) && !made_by.contains(Method::ColorJoin);
    if by_stars_alone { Method::ColorJoin } else { Method::ColorStars }
}

fn recompute(
    paths: &[impl AsRef<Path>],
    selection: &Selection,
    saving: Option<(&Checkpoint, Shard)>,
    options: &Options,
) -> Result<Audit, Error> {
    let mut supervisor = Supervisor::new(options, options.color_setup("an audit")?);
    let Combined { header, mut ledger, .. } = Combined::read(paths, &|| supervisor.check())?;
    let (plan, source) = (&header.plan, paths[0].as_ref());
    let no_record = |unit| Fault::NoRecord { unit, units: plan.units() }.at(source);
    let mut chosen = selection.among(&ledger).map_err(no_record)?;
    let record = |unit| ledger.get(unit).expect("only recorded units are chosen");
    let named = Some(options.method).filter(|&method| method != Method::Auto);
    let method_for = |&unit: &u64| named.unwrap_or_else(|| second_opinion(record(unit).1));
    // A count's own file has units that the other files lack, or is a copy of them. A copy has their
    // methods, which an audit repeats only if it is told to.
    let refuse = |saved: &Saved| {
        let is_copied = |(unit, own): (u64, MethodSet)| {
            own == record(unit).1 && !own.contains(method_for(&unit))
        };
        let lacking = saved.recorded().find(|&(unit, _)| !ledger.has(unit));
        let copied = || saved.recorded().next().filter(|_| saved.recorded().all(is_copied));
        lacking.or_else(copied).map_or(Ok(()), |(unit, _)| Err(Fault::NotThisAudit { unit }))
    };
    let mut file = None;
    if let Some((checkpoint, shard)) = saving {
        chosen.retain(|&unit| shard.owner(unit) == shard);
        let (given, plans) = (Some((plan.clone(), source)), &mut Plans::new());
        let (journal, saved) =
            checkpoint.open((plan.board, shard), given, &refuse, plans, &mut supervisor)?;
        file = Some((checkpoint.path.as_path(), journal, saved));
    }

    let found = |unit, thirds| Recomputed {
        unit,
        method: method_for(&unit),
        made_by: record(unit).1.to_vec(),
        thirds,
    };
    let (mut recomputed, left): (Vec<_>, Vec<_>) = chosen.iter().partition_map(|&unit| {
        let saved = file.as_ref().and_then(|(.., saved)| saved.get(unit));
        match saved.filter(|(_, methods)| methods.contains(method_for(&unit))) {
            Some((thirds, _)) => Either::Left(found(unit, thirds.into())),
            None => Either::Right(unit),
        }
    });

    let saved = SavedUnits { done: recomputed.len() as u64, all: chosen.len() as u64 };
    supervisor.saved.set(file.is_some().then_some(saved));
    let mut stopped = None;
    for method in left.iter().map(method_for).unique() {
        supervisor.setup = options.setup_with(method)?;
        let job = supervisor.prepare(|setup| Job::of_plan(plan.clone(), setup, options))?;
        let units = left.iter().copied().filter(|unit| method_for(unit) == method).collect_vec();
        let share = |count: usize| count as f64 / chosen.len() as f64;
        let total_cost = job.work.cost_of_all(&units) / share(units.len());
        let scope = Scope { units: units.into_iter(), total_cost, done: share(recomputed.len()) };
        let mut keep = |Finished { unit, result, .. }| recomputed.push(found(unit, result));
        let outcome = match &mut file {
            Some((path, journal, saved)) => {
                writer::append((path, journal, saved), &supervisor, &job, scope, keep)
            }
            None => supervisor.run(&job, scope, &mut keep),
        };
        if let Err(Error::Stopped(stop)) = outcome {
            stopped = Some(stop);
            break;
        }
        outcome?;
    }
    recomputed.sort_by_key(|found| found.unit);
    if let Some(((path, journal, _), (_, shard))) = file.zip(saving) {
        // Only reading it back shows a change that kept the file's name and length.
        let sound = Expected::sound(path, plan.board, shard);
        let written = Saved::read(&journal, sound, &mut Plans::new(), &|| Ok(()))?;
        if recomputed.iter().any(|found| written.get(found.unit).is_none()) {
            return Err(Fault::Changed { change: Change::Overwritten, rescued: None }.at(path));
        }
    }

    let covered = recomputed.iter().map(|found| u128::from(record(found.unit).0)).sum();
    let (right, wrong): (Vec<_>, Vec<_>) = recomputed.iter().partition(|found| {
        ledger.add_finding(found.unit, found.thirds, Some(found.method)).is_ok()
    });
    let units = wrong.iter().map(|found| found.unit).collect_vec();
    // A wrong unit is named even after a stop, so this reading has no limits.
    let origins =
        if units.is_empty() { vec![] } else { origins(paths, &header.plan, &units, &|| Ok(()))? };
    let wrong = wrong.into_iter().zip(origins).map(
        |(&Recomputed { unit, method, thirds, .. }, recorded)| WrongUnit {
            unit,
            recorded,
            thirds,
            method,
        },
    );
    Ok(Audit {
        n: header.plan.size().get(),
        plan: plan_text::write(&header.plan),
        units: header.plan.units(),
        recorded: ledger.filled(),
        checked: recomputed.iter().map(|found| found.unit).collect(),
        share: ledger.share(covered),
        support: ledger.support_of(right.iter().map(|found| found.unit)),
        wrong: wrong.collect(),
        recomputed,
        stopped,
    })
}
