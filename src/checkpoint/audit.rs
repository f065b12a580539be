//! Recomputing recorded units with a kernel that did not make them.

use std::path::Path;

use itertools::Itertools;

use super::{Checkpoint, Combined, Fault, Ledger, Origin, Shard, Support, plan_text, reader};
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
    /// As for an audit, and [`Fault::NoRecord`].
    pub fn audit(&self, paths: &[impl AsRef<Path>], options: &Options) -> Result<Audit, Error> {
        recompute(paths, self, None, options)
    }

    fn among(&self, ledger: &Ledger) -> Vec<u64> {
        match *self {
            Self::Sample { units, seed } => {
                let units = units.min(ledger.len() as usize);
                fastrand::Rng::with_seed(seed).choose_multiple(ledger.units(), units)
            }
            Self::Units(ref units) => units.iter().copied().unique().collect(),
            Self::All => ledger.units().collect(),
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

impl Checkpoint {
    /// An [`audit`] of the `paths` that is saved to this checkpoint, and resumes from it. With a
    /// `shard`, it takes only that share of the selection.
    ///
    /// The file is a checkpoint of the same plan, so a [`merge`](super::merge) with the count's files
    /// confirms its units. It may be among the `paths`, and is passed over there.
    ///
    /// # Errors
    /// As for [`Selection::audit`] and [`count`](Self::count). A count's own file is refused with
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
pub(super) fn second_opinion(made_by: &[Method]) -> Method {
    let [stars, join] = [Method::ColorStars, Method::ColorJoin];
    if made_by.contains(&stars) && !made_by.contains(&join) { join } else { stars }
}

fn recompute(
    paths: &[impl AsRef<Path>],
    selection: &Selection,
    saving: Option<(&Checkpoint, Shard)>,
    options: &Options,
) -> Result<Audit, Error> {
    let mut supervisor = Supervisor::new(options, options.color_setup("an audit")?);
    let Combined { plan, path, mut ledger, .. } = Combined::read(paths, &|| supervisor.check())?;
    let mut chosen = selection.among(&ledger);
    if let Some(&unit) = chosen.iter().find(|&&unit| !ledger.has(unit)) {
        return Err(Fault::NoRecord { unit, units: plan.units() }.at(path));
    }
    let method_for = |unit| match options.method {
        Method::Auto => second_opinion(&ledger.methods(unit)),
        named => named,
    };
    let found = |unit, thirds| {
        let made_by = ledger.methods(unit);
        Recomputed { unit, method: method_for(unit), made_by, thirds }
    };
    let is_audited_in = |own: &Ledger, unit| own.methods(unit).contains(&method_for(unit));
    // A count's own file has units that the other files lack, or is a copy of them. A copy has their
    // methods, which an audit repeats only if it is told to.
    let refuse_a_count = |own: &Ledger| {
        let is_copied =
            |unit| own.method_bits(unit) == ledger.method_bits(unit) && !is_audited_in(own, unit);
        let lacking = own.units().find(|&unit| !ledger.has(unit));
        let copied = || own.units().next().filter(|_| own.units().all(is_copied));
        lacking.or_else(copied).map_or(Ok(()), |unit| Err(Fault::NotThisAudit { unit }))
    };

    let (mut writer, mut own) = (None, Ledger::default());
    if let Some((checkpoint, shard)) = saving {
        chosen.retain(|&unit| shard.owner(unit) == shard);
        let given = Some((&plan, path));
        let (file, saved) =
            checkpoint.open((plan.board, shard), given, &refuse_a_count, &mut supervisor)?;
        (writer, own) = (Some(file), saved.ledger);
    }
    let (done, left): (Vec<u64>, _) = chosen.iter().partition(|&&unit| is_audited_in(&own, unit));
    let saved = SavedUnits { done: done.len() as u64, all: chosen.len() as u64 };
    supervisor.saved.set(saving.map(|_| saved));
    let mut recomputed =
        done.into_iter().filter_map(|unit| Some(found(unit, own.thirds(unit)?))).collect_vec();

    let mut stopped = None;
    for method in left.iter().copied().map(method_for).unique() {
        supervisor.setup = options.setup_with(method)?;
        let job = supervisor.prepare(|setup| Job::of_plan(plan.clone(), setup, options))?;
        let units = left.iter().copied().filter(|&unit| method_for(unit) == method).collect_vec();
        let share = |count: usize| count as f64 / chosen.len() as f64;
        let total_cost = job.work.cost_of_all(&units) / share(units.len());
        let scope = Scope { units: units.into_iter(), total_cost, done: share(recomputed.len()) };
        let mut keep = |Finished { unit, subtotal, .. }| recomputed.push(found(unit, subtotal));
        let outcome = match &mut writer {
            Some(writer) => writer.append(&supervisor, &job, scope, &mut keep),
            None => supervisor.run(&job, scope, &mut |finished| {
                finished.into_iter().for_each(&mut keep);
                Ok(())
            }),
        };
        if let Err(Error::Stopped(stop)) = outcome {
            stopped = Some(stop);
            break;
        }
        outcome?;
    }
    recomputed.sort_by_key(|found| found.unit);
    let checked = recomputed.iter().map(|found| found.unit).collect_vec();

    // What was found holds even after a stop, so from here on no reading has limits.
    if let Some(writer) = writer {
        writer.verify(&|| Ok(()), |written| checked.iter().all(|&unit| written.has(unit)))?;
    }
    let (right, wrong): (Vec<_>, Vec<_>) = recomputed.iter().partition(|found| {
        ledger.add_finding(found.unit, found.thirds, Some(found.method)).is_ok()
    });
    let units = wrong.iter().map(|found| found.unit).collect_vec();
    let origins =
        if units.is_empty() { vec![] } else { reader::origins(paths, &plan, &units, &|| Ok(()))? };
    let wrong = wrong.into_iter().zip(origins).map(|(found, recorded)| {
        let Recomputed { unit, method, thirds, .. } = *found;
        WrongUnit { unit, recorded, thirds, method }
    });
    Ok(Audit {
        n: plan.size().get(),
        plan: plan_text::write(&plan),
        units: plan.units(),
        recorded: ledger.len(),
        share: ledger.share(checked.iter().filter_map(|&unit| ledger.thirds(unit)).sum()),
        checked,
        support: ledger.support_of(right.iter().map(|found| found.unit)),
        wrong: wrong.collect(),
        recomputed,
        stopped,
    })
}
