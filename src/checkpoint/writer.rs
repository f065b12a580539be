//! One run on a checkpoint: counting the units that it lacks, and appending their records.

use std::path::Path;

use cpu_time::ProcessTime;

use super::record::{Note, Record, THIRDS_LIMIT};
use super::{Header, Ledger, Reader, Saved};
use crate::disk::Journal;
use crate::error::{Change, Error, Fault, InFile};
use crate::method::scatter;
use crate::run::{Finished, Job, SavedUnits, Scope, StopCheck, Supervisor};

/// Progress is measured against the costs of at most so many units, which stand for the rest.
const COSTED_UNITS: usize = 1 << 16;

/// A checkpoint that is open to be added to.
pub struct Writer<'a> {
    pub path: &'a Path,
    pub journal: Journal,
    /// Its first header, in the current format.
    pub header: Header,
    /// If not, the header has to be written again before any record.
    pub ends_as_ours: bool,
}

impl Writer<'_> {
    /// Counts the units of its shard that are not `done`. Returns the sum of their subtotals.
    pub fn complete(&mut self, done: Ledger, supervisor: &mut Supervisor) -> Result<u128, Error> {
        let (plan, options) = (&self.header.plan, supervisor.options);
        let job = supervisor.prepare(|setup| Job::of_plan(plan.clone(), setup, options))?;
        let (shard, units) = (self.header.shard, plan.units());
        let rounds = shard.rounds(units);
        let own_units = || scatter(rounds).filter_map(|round| shard.unit(round, units));

        // Units are run in this same order, so the finished ones come first: sample all along it.
        let stride = (rounds as usize).div_ceil(COSTED_UNITS).max(1);
        let (mut cost_of_all, mut cost_of_done) = (0.0, 0.0);
        for unit in own_units().step_by(stride) {
            let cost = job.work.cost(unit);
            cost_of_all += cost;
            cost_of_done += if done.has(unit) { cost } else { 0.0 };
        }
        let scope = Scope {
            units: own_units().filter(|&unit| !done.has(unit)),
            total_cost: cost_of_all * stride as f64,
            done: if cost_of_all > 0.0 { cost_of_done / cost_of_all } else { 1.0 },
        };
        let mut thirds = 0;
        self.append(supervisor, &job, scope, &mut |finished| thirds += finished.subtotal)?;
        Ok(thirds)
    }

    /// Runs some units, and appends their records. Each is shown to `written` once it has its record.
    pub fn append(
        &mut self,
        supervisor: &Supervisor,
        job: &Job,
        scope: Scope<impl Iterator<Item = u64> + Send>,
        written: &mut dyn FnMut(Finished),
    ) -> Result<(), Error> {
        let Self { path, journal, header, ends_as_ours } = self;
        let (started, note) = (ProcessTime::now(), Note::new(supervisor.setup));
        if !std::mem::replace(ends_as_ours, true) {
            journal.append(&header.text).in_file(path)?;
        }
        journal.append(&note.text(header)).in_file(path)?;

        let (run, method) = (note.run, Some(supervisor.setup.method));
        let outcome = supervisor.run(job, scope, &mut |finished| {
            let Some(finished @ Finished { unit, subtotal, took }) = finished else {
                return journal.check().and_then(|()| journal.sync_if_due()).in_file(path);
            };
            let thirds = u64::try_from(subtotal).ok().filter(|&thirds| thirds < THIRDS_LIMIT);
            let thirds = thirds.ok_or(Error::Overflow)?;
            let (clock, core_time) = (supervisor.elapsed(), started.elapsed());
            let record = Record { unit, thirds, took, clock, core_time, run, method };
            journal.append(&record.text(header)).in_file(path)?;
            let one_more = |saved: SavedUnits| SavedUnits { done: saved.done + 1, ..saved };
            supervisor.saved.update(|saved| saved.map(one_more));
            written(finished);
            Ok(())
        });
        journal.sync().in_file(path)?;
        // Neither a result nor a stop may claim that the work is saved, unless it is.
        if matches!(outcome, Ok(()) | Err(Error::Stopped(_))) {
            journal.check().in_file(path)?;
        }
        outcome
    }

    /// Fails unless what the file holds `is_whole`. Only reading it back shows a change that kept the
    /// file's name and length.
    pub fn verify(&self, stop: StopCheck, is_whole: impl Fn(Ledger) -> bool) -> Result<(), Error> {
        let reader = Reader::of_journal(&self.journal, self.path, Some(&self.header.plan), stop)?;
        let is_ours = reader.header.text == self.header.text;
        let is_intact = is_ours && is_whole(Saved::read(reader, false, &[])?.ledger);
        let overwritten = Fault::Changed { change: Change::Overwritten, rescued: None };
        is_intact.then_some(()).ok_or(overwritten).in_file(self.path)
    }
}
