//! Counting into a checkpoint, from wherever it had got to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::writer::Writer;
use super::{Header, Ledger, Reader, Saved, Shard};
use crate::board::Board;
use crate::disk::Journal;
use crate::error::{Error, Fault, InFile};
use crate::method::color::{Plan, THIRDS};
use crate::run::{
    Callback, Count, Options, SavedUnits, Setup, Supervisor, exact_quotient, setup_for_plan,
};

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
#[derive(Clone, Debug)]
#[must_use]
pub struct Checkpoint {
    pub(super) path: PathBuf,
    grid: usize,
    plan_from: Option<PathBuf>,
    repair: bool,
    redo: Vec<u64>,
    on_resume: Callback<Resumed>,
}

/// What a count found in a file that an earlier run had begun.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resumed {
    /// The units that need not be done again.
    pub units: u64,
    /// The time of the earlier runs.
    pub elapsed: Duration,
    /// The copy of the file as it was, if it has just been repaired or has units to redo.
    pub damaged_copy: Option<PathBuf>,
    /// Whether it has just been rewritten from format 1 into the current format.
    pub is_migrated: bool,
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
        let (path, on_resume) = (path.into(), Callback::default());
        Self { path, grid: 0, plan_from: None, repair: false, redo: vec![], on_resume }
    }

    /// Gives a new file at least so many cells along each side of a layer, for more and smaller
    /// units. All shards of a count need the same. An existing file keeps its own plan.
    pub fn grid(self, cells: usize) -> Self {
        Self { grid: cells, ..self }
    }

    /// Gives a new file the plan of another checkpoint of the same board, in place of the default
    /// plan and any [`grid`](Self::grid). The two then merge, whichever release began the other.
    /// An existing file with a different plan is refused.
    pub fn plan_from(self, other: impl Into<PathBuf>) -> Self {
        Self { plan_from: Some(other.into()), ..self }
    }

    /// Whether to drop damaged and conflicting records and redo their units, instead of failing.
    /// The file is first copied to `FILE.damaged`.
    pub fn repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }

    /// Drops the records of these units, so that they are counted again. If it has any, the file is
    /// first copied to `FILE.damaged`.
    pub fn redo(self, units: impl IntoIterator<Item = u64>) -> Self {
        Self { redo: units.into_iter().collect(), ..self }
    }

    /// Calls `callback` before the count carries on, unless the file is new.
    pub fn on_resume(self, callback: impl Fn(&Resumed) + Send + Sync + 'static) -> Self {
        Self { on_resume: Callback::new(callback), ..self }
    }

    /// What the options come to for a count that is saved. [`Method::Auto`](crate::Method::Auto)
    /// takes `color-stars`, or `color-join` once it finds a plan of nq-par 0.1.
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
        let board = options.board(n)?;
        let mut supervisor = Supervisor::new(options, Self::setup(options)?);
        let share = self.run(board, Shard::WHOLE, &mut supervisor)?;
        Count::checked(&board, exact_quotient(share.thirds, THIRDS)?, &supervisor)
    }

    /// Counts one shard of the n×n board, or what the file still lacks of it.
    ///
    /// # Errors
    /// As for [`count`](Self::count).
    pub fn count_shard(&self, n: u32, shard: Shard, options: &Options) -> Result<Share, Error> {
        let board = options.board(n)?;
        if options.distinct {
            return Err(Error::DistinctOfPart);
        }
        self.run(board, shard, &mut Supervisor::new(options, Self::setup(options)?))
    }

    fn run(&self, board: Board, shard: Shard, supervisor: &mut Supervisor) -> Result<Share, Error> {
        // A file that has been begun resumes even if the source of its plan is gone.
        let is_begun = self.path.metadata().is_ok_and(|file| file.len() > 0);
        let other = self.plan_from.as_deref().filter(|other| !is_begun || other.exists());
        let given = other.map(|other| plan_in(other, &board)).transpose()?;
        let (given, refuse_nothing) = (given.as_ref().zip(other), &|_: &Ledger| Ok(()));
        let (mut writer, Saved { ledger, threads, .. }) =
            self.open((board, shard), given, refuse_nothing, supervisor)?;
        supervisor.setup =
            setup_for_plan(supervisor.setup, supervisor.options, &writer.header.plan);

        let (mut thirds, units) = (ledger.sum(), shard.share_of(writer.header.plan.units()));
        supervisor.saved.set(Some(SavedUnits { done: ledger.len(), all: units }));
        if ledger.len() == units {
            // No thread has to start. The time is that of the earlier runs, so the threads are too.
            supervisor.setup.threads = threads.unwrap_or(1) as usize;
        } else {
            thirds += writer.complete(ledger, supervisor)?;
            let is_whole = |written: Ledger| written.sum() == thirds && written.len() == units;
            writer.verify(&|| supervisor.check(), is_whole)?;
        }
        Ok(Share { thirds, units, elapsed: supervisor.elapsed(), setup: supervisor.setup })
    }

    /// Begins, repairs or migrates the file as needed, so that records can follow. A `given` plan
    /// comes with the file that it is from. The caller may `refuse` the file before it is changed.
    pub(super) fn open(
        &self,
        (board, shard): (Board, Shard),
        given: Option<(&Plan, &Path)>,
        refuse: &dyn Fn(&Ledger) -> Result<(), Fault>,
        supervisor: &mut Supervisor,
    ) -> Result<(Writer<'_>, Saved), Error> {
        let (path, plan) = (self.path.as_path(), given.map(|(plan, _)| plan));
        let mut journal = Journal::open(path).in_file(path)?;
        supervisor.is_saving = true;
        let (is_new, stop) = (journal.is_empty(), &|| supervisor.check());
        if is_new {
            let plan = plan.cloned().unwrap_or_else(|| Plan::for_saving(board, self.grid));
            journal.begin(&Header::new(plan, shard).text).in_file(path)?;
        }
        let reader = Reader::of_journal(&journal, path, plan, stop)?;
        let header = reader.header.in_current_format();
        header.check_board(&board).in_file(path)?;
        if header.shard != shard {
            return Err(Fault::OtherShard { found: header.shard, expected: shard }.at(path));
        }
        if let Some(&unit) = self.redo.iter().find(|&&unit| !header.has(unit)) {
            return Err(Fault::OtherUnit { unit, shard }.at(path));
        }
        let mut saved = Saved::read(reader, self.repair, &self.redo)?;
        if let Some((_, other)) = given.filter(|&(plan, _)| *plan != header.plan) {
            return Err(Fault::OtherPlan { other: other.to_owned() }.at(path));
        }
        refuse(&saved.ledger).in_file(path)?;

        let is_finished = saved.ledger.len() == shard.share_of(header.plan.units());
        let is_migrated = saved.has_format_1 && (saved.loses_lines || !is_finished);
        let mut damaged_copy = None;
        if saved.loses_lines || is_migrated {
            let (draft, plan) = (journal.draft().in_file(path)?, Some(&header.plan));
            saved.write_anew(Reader::of_journal(&journal, path, plan, stop)?, draft.as_file())?;
            let ending = saved.loses_lines.then_some("damaged");
            (journal, damaged_copy) = journal.replace(draft, ending).in_file(path)?;
            saved = Saved::read(Reader::of_journal(&journal, path, plan, stop)?, false, &[])?;
        }
        supervisor.earlier = saved.clock;
        if !is_new {
            let (units, elapsed) = (saved.ledger.len(), saved.clock);
            self.on_resume.call(&Resumed { units, elapsed, damaged_copy, is_migrated });
        }
        journal.continue_after(saved.sound_length).in_file(path)?;
        Ok((Writer { path, journal, header, ends_as_ours: saved.ends_as_ours }, saved))
    }
}

/// The plan of a checkpoint, which must be for this board. A header is too short to need a stop.
fn plan_in(path: &Path, board: &Board) -> Result<Plan, Error> {
    let reader = Reader::open(path, None, &|| Ok(()))?;
    let header = reader.ok_or(Fault::NotACheckpoint).in_file(path)?.header;
    header.check_board(board).map(|()| header.plan).in_file(path)
}
