//! Counting into a checkpoint, from wherever it had got to.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::format::{Header, Record};
use super::journal::Journal;
use super::ledger::Ledger;
use super::reader::origins;
use super::{Fault, Shard};
use crate::board::Size;
use crate::method::Work;
use crate::method::color::{Plan, THIRDS, Units};
use crate::run::{Finished, Job, Recorder, Scope, Supervisor, exact_quotient};
use crate::scatter::Scatter;
use crate::{Count, Error, Options, Setup};

/// Progress is measured against the costs of at most so many units, which stand for the rest.
const COSTED_UNITS: usize = 1 << 16;

type Callback = dyn Fn(&Resumed) + Send + Sync;

/// A file that a count is saved to and resumed from.
///
/// ```
/// use nq_par::{Options, checkpoint::Checkpoint};
///
/// let folder = tempfile::tempdir()?;
/// let count = Checkpoint::new(folder.path().join("12.nq")).count(12, &Options::new())?;
/// assert_eq!(count.solutions, 14_200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Checkpoint {
    path: PathBuf,
    grid: usize,
    repair: bool,
    on_resume: Option<Arc<Callback>>,
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("path", &self.path)
            .field("grid", &self.grid)
            .field("repair", &self.repair)
            .finish_non_exhaustive()
    }
}

/// What a count found in a file that an earlier run had begun.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resumed {
    /// The units that need not be done again.
    pub units: u64,
    /// The time of the earlier runs.
    pub elapsed: Duration,
    /// The copy of the file as it was, if it has just been repaired.
    pub damaged_copy: Option<PathBuf>,
}

/// A finished shard. Only a [`merge`](super::merge) of all shards gives a number of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// The sum of its units' subtotals, in thirds of a solution.
    pub thirds: u128,
    /// The number of its units.
    pub units: u64,
    /// The time it took, including earlier runs.
    pub elapsed: Duration,
    /// How it ran.
    pub setup: Setup,
}

impl Checkpoint {
    /// A checkpoint at this path. A missing or empty file begins a new count.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), grid: 0, repair: false, on_resume: None }
    }

    /// Gives a new file at least so many cells along each side of a layer, for more and smaller
    /// units. All shards of a count need the same. An existing file keeps its own plan.
    pub fn grid(self, cells: usize) -> Self {
        Self { grid: cells, ..self }
    }

    /// Whether to drop damaged and conflicting records and redo their units, instead of failing.
    /// The file is first copied to `FILE.damaged`.
    pub fn repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }

    /// Calls `callback` before the count carries on, unless the file is new.
    pub fn on_resume(self, callback: impl Fn(&Resumed) + Send + Sync + 'static) -> Self {
        Self { on_resume: Some(Arc::new(callback)), ..self }
    }

    /// What the options come to for a count that is saved. [`Method::Auto`](crate::Method::Auto)
    /// takes `color-join` on every board.
    ///
    /// # Errors
    /// Those for which [`Error::is_usage`] holds, as when the method is no color method.
    pub fn setup(options: &Options) -> Result<Setup, Error> {
        options.color_setup("a checkpoint or a shard")
    }

    /// Counts the n×n board, or what the file still lacks of it.
    ///
    /// # Errors
    /// As for [`count`](crate::count), and [`Error::Checkpoint`] or [`Error::Conflict`].
    pub fn count(&self, n: u32, options: &Options) -> Result<Count, Error> {
        let size = Size::new(n)?;
        let mut supervisor = Supervisor::new(options, Self::setup(options)?);
        let share = self.run(size, Shard::WHOLE, &mut supervisor)?;
        Count::checked(&options.board(n)?, exact_quotient(share.thirds, THIRDS)?, &supervisor)
    }

    /// Counts one shard of the n×n board, or what the file still lacks of it.
    ///
    /// # Errors
    /// As for [`count`](Self::count).
    pub fn count_shard(&self, n: u32, shard: Shard, options: &Options) -> Result<Share, Error> {
        if options.distinct {
            return Err(Error::DistinctOfPart);
        }
        self.run(Size::new(n)?, shard, &mut Supervisor::new(options, Self::setup(options)?))
    }

    fn run(&self, size: Size, shard: Shard, supervisor: &mut Supervisor) -> Result<Share, Error> {
        let at = |fault: Fault| fault.at(&self.path);
        let mut journal = Journal::open(&self.path).map_err(at)?;
        let is_new = journal.reader().map_err(at)?.is_none();
        if is_new {
            let text = Header::new(
                Plan::for_saving(supervisor.options().board(size.get())?, self.grid),
                shard,
            )
            .text();
            journal
                .replace(|_, file| file.write_all(text.as_bytes()).map_err(Fault::Write))
                .map_err(at)?;
        }
        let mut saved = self.read(&journal, size, shard, supervisor)?;
        let mut damaged_copy = None;
        if saved.is_damaged {
            damaged_copy = Some(journal.back_up().map_err(at)?);
            saved.rewrite(&mut journal).map_err(at)?;
            saved = self.read(&journal, size, shard, supervisor)?;
        }
        supervisor.earlier = saved.clock;
        if !is_new && let Some(callback) = &self.on_resume {
            callback(&Resumed { units: saved.ledger.filled(), elapsed: saved.clock, damaged_copy });
        }

        let units = saved.header.plan.units();
        let job = Job::of_units(
            Units::new(saved.header.plan.clone()),
            supervisor.setup,
            supervisor.options(),
        )?;
        let own_units =
            || Scatter::new(shard.rounds(units)).filter_map(|round| shard.unit(round, units));
        let is_done = |unit: &u64| saved.ledger.get(shard.round_of(*unit)).is_some();
        let (total_cost, done) = costs(&*job.work, shard.rounds(units), own_units(), is_done);

        journal.continue_after(saved.sound_length).map_err(at)?;
        let (thirds, units) = (saved.ledger.sum(), saved.ledger.filled());
        let mut writer = Writer { checkpoint: self, journal, header: &saved.header, thirds, units };
        let scope = Scope { units: own_units().filter(|unit| !is_done(unit)), total_cost, done };
        let outcome = supervisor.run(&job, scope, &mut writer);
        writer.journal.sync().map_err(at)?;
        outcome?;
        Ok(Share {
            thirds: writer.thirds,
            units: writer.units,
            elapsed: supervisor.elapsed(),
            setup: supervisor.setup,
        })
    }

    fn read(
        &self,
        journal: &Journal,
        size: Size,
        shard: Shard,
        supervisor: &Supervisor,
    ) -> Result<Saved, Error> {
        let at = |fault: Fault| fault.at(&self.path);
        let mut reader =
            journal.reader().and_then(|reader| reader.ok_or(Fault::NotACheckpoint)).map_err(at)?;
        let header = reader.header.clone();
        if header.plan.size() != size {
            return Err(at(Fault::OtherBoard {
                found: header.plan.size().get(),
                expected: size.get(),
            }));
        }
        if header.shard != shard {
            return Err(at(Fault::OtherShard { found: header.shard, expected: shard }));
        }
        let mut ledger = Ledger::new(shard.rounds(header.plan.units()));
        let (mut clock, mut is_damaged, mut disputed) = (Duration::ZERO, false, HashSet::new());
        while let Some(entry) = reader.next().map_err(at)? {
            reader.poll(supervisor)?;
            match entry {
                Ok(record)
                    if ledger.enter(shard.round_of(record.unit), record.thirds)
                        == record.thirds =>
                {
                    clock = clock.max(record.clock);
                }
                Ok(record) if self.repair => _ = disputed.insert(record.unit),
                Err(_) if self.repair => is_damaged = true,
                Ok(record) => {
                    let first = origins(&[&self.path], &[record.unit])?.remove(0).into();
                    return Err(Error::Conflict {
                        unit: record.unit,
                        first,
                        second: reader.origin(&self.path, record).into(),
                    });
                }
                Err(fault) => return Err(at(fault)),
            }
        }
        let (is_damaged, sound_length) = (is_damaged || !disputed.is_empty(), reader.sound_length);
        Ok(Saved { header, ledger, clock, sound_length, is_damaged, disputed })
    }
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

/// What a file holds.
struct Saved {
    header: Header,
    /// Subtotals by round.
    ledger: Ledger,
    clock: Duration,
    sound_length: u64,
    is_damaged: bool,
    /// Units with two different subtotals. Neither can be trusted.
    disputed: HashSet<u64>,
}

impl Saved {
    /// Replaces the file by its sound records.
    fn rewrite(&self, journal: &mut Journal) -> Result<(), Fault> {
        journal.replace(|journal, file| {
            let mut reader = journal.reader()?.ok_or(Fault::NotACheckpoint)?;
            file.write_all(self.header.text().as_bytes()).map_err(Fault::Write)?;
            while let Some(entry) = reader.next()? {
                if let Some(record) =
                    entry.ok().filter(|record| !self.disputed.contains(&record.unit))
                {
                    file.write_all(self.header.record_text(record).as_bytes())
                        .map_err(Fault::Write)?;
                }
            }
            Ok(())
        })
    }
}

/// Appends each finished unit to the file, and keeps the sums.
struct Writer<'a> {
    checkpoint: &'a Checkpoint,
    journal: Journal,
    header: &'a Header,
    thirds: u128,
    units: u64,
}

impl Recorder for Writer<'_> {
    fn record(
        &mut self,
        Finished { unit, subtotal, took }: Finished,
        clock: Duration,
    ) -> Result<(), Error> {
        let thirds = u64::try_from(subtotal).ok().filter(|&thirds| thirds < Record::THIRDS_LIMIT);
        let record = Record { unit, thirds: thirds.ok_or(Error::Overflow)?, took, clock };
        self.journal
            .append(&self.header.record_text(record))
            .map_err(|fault| fault.at(&self.checkpoint.path))?;
        (self.thirds, self.units) = (self.thirds + subtotal, self.units + 1);
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.journal.sync_if_due().map_err(|fault| fault.at(&self.checkpoint.path))
    }
}
