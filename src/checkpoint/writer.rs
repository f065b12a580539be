//! One run on a checkpoint: counting the units that it lacks, and appending their records.

use std::path::Path;
use std::time::Duration;

use cpu_time::ProcessTime;

use super::fault::InFile;
use super::header::Header;
use super::record::{MadeBy, Note, Record};
use super::saved::Saved;
use crate::disk::Journal;
use crate::error::Error;
use crate::method::{Method, Scatter, Work};
use crate::run::{Finished, Job, Recorder, SavedUnits, Scope, Supervisor};

/// Progress is measured against the costs of at most so many units, which stand for the rest.
const COSTED_UNITS: usize = 1 << 16;

/// Counts what `saved` lacks of its shard. Returns the sum of the new subtotals.
pub fn complete(
    path: &Path,
    journal: &mut Journal,
    saved: &Saved,
    supervisor: &mut Supervisor,
) -> Result<u128, Error> {
    let header = &saved.header;
    let (shard, units, options) = (header.shard, header.plan.units(), supervisor.options());
    let job = supervisor.prepare(|setup| Job::of_plan(header.plan.clone(), setup, options))?;
    let own_units =
        || Scatter::new(shard.rounds(units)).filter_map(|round| shard.unit(round, units));
    let is_done = |unit: &u64| saved.get(*unit).is_some();
    let (total_cost, done) = costs(&*job.work, shard.rounds(units), own_units(), is_done);
    let scope = Scope { units: own_units().filter(|unit| !is_done(unit)), total_cost, done };
    let mut thirds = 0;
    append((path, journal, saved), supervisor, &job, scope, |finished| thirds += finished.result)?;
    Ok(thirds)
}

/// Runs some units, and appends their records to a file that holds what is `saved`. Each unit is
/// shown to `written` once it has its record.
pub fn append(
    (path, journal, saved): (&Path, &mut Journal, &Saved),
    supervisor: &Supervisor,
    job: &Job,
    scope: Scope<impl Iterator<Item = u64> + Send>,
    mut written: impl FnMut(Finished),
) -> Result<(), Error> {
    let (header, started) = (&saved.header, ProcessTime::now());
    if !saved.ends_as_ours {
        journal.append(&header.text).in_file(path)?;
    }
    let (note, method) = (Note::new(supervisor.setup), supervisor.setup.method);
    journal.append(&note.text(header)).in_file(path)?;

    let written = |finished| {
        supervisor.saved.update(|saved| saved.map(SavedUnits::and_one_more));
        written(finished);
    };
    let mut writer = Writer { path, journal, header, method, run: note.run, started, written };
    let outcome = supervisor.run(job, scope, &mut writer);
    writer.journal.sync().in_file(path)?;
    // Neither a result nor a stop may claim that the work is saved, unless it is.
    if matches!(outcome, Ok(()) | Err(Error::Stopped(_))) {
        writer.journal.check().in_file(path)?;
    }
    outcome
}

/// The cost of a shard of so many rounds, and the share of it that is done.
fn costs(
    work: &dyn Work,
    rounds: u64,
    units: impl Iterator<Item = u64>,
    is_done: impl Fn(&u64) -> bool,
) -> (f64, f64) {
    // Units are run in this same order, so the finished ones come first: sample all along it.
    let stride = (rounds as usize).div_ceil(COSTED_UNITS).max(1);
    let (mut all, mut done) = (0.0, 0.0);
    for unit in units.step_by(stride) {
        let cost = work.cost(unit);
        all += cost;
        done += if is_done(&unit) { cost } else { 0.0 };
    }
    (all * stride as f64, if all > 0.0 { done / all } else { 1.0 })
}

/// Appends each finished unit to the file.
struct Writer<'a, F> {
    path: &'a Path,
    journal: &'a mut Journal,
    header: &'a Header,
    method: Method,
    /// The number in this run's note.
    run: u32,
    started: ProcessTime,
    written: F,
}

impl<F: FnMut(Finished)> Recorder for Writer<'_, F> {
    fn record(&mut self, finished: Finished, clock: Duration) -> Result<(), Error> {
        let Finished { unit, result, took } = finished;
        let thirds = u64::try_from(result).ok().filter(|&thirds| thirds < Record::THIRDS_LIMIT);
        let (core_time, method) = (self.started.elapsed(), Some(self.method));
        let made_by = Some(MadeBy { core_time, run: self.run, method });
        let record = Record { unit, thirds: thirds.ok_or(Error::Overflow)?, took, clock, made_by };
        self.journal.append(&record.text(self.header)).in_file(self.path)?;
        (self.written)(finished);
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.journal.check().and_then(|()| self.journal.sync_if_due()).in_file(self.path)
    }
}
