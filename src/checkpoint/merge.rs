//! Adding up the records of many files.

use std::path::Path;
use std::time::Duration;

use super::{Combined, Ledger, Run, Shard, plan_text, runs};
use crate::error::Error;
use crate::method::Method;
use crate::method::color::THIRDS;
use crate::run::{Count, Options, Supervisor, exact_quotient};

/// What some checkpoints hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The size of the board.
    pub n: u32,
    /// The row and column of each square that may hold no queen. With any, the count is not Q(n).
    pub closed_squares: Vec<(u32, u32)>,
    /// The plan, as the lines of a header.
    pub plan: String,
    /// The result, only if every unit is there. Its time and setup are those of the merge.
    pub count: Option<Count>,
    /// The units of the plan.
    pub units: u64,
    /// Those that have a record.
    pub units_done: u64,
    /// Those that have records by two different methods.
    pub units_confirmed: u64,
    /// The number of shards, if all files have the same.
    pub shards: Option<u32>,
    /// Those of them that still lack a unit.
    pub unfinished: Vec<Shard>,
    /// The wall times of the runs that wrote the files, added up.
    pub time_spent: Duration,
    /// The runs that made the records.
    pub runs: Vec<Run>,
    /// The records, to which the findings of further audits can be added.
    pub ledger: Ledger,
}

/// Adds up checkpoints of one plan. Files that are still being written may be among them.
///
/// A unit that is recorded twice counts once. Of the options, [`Options::distinct`] applies, and
/// the threads and limits for it.
///
/// # Errors
/// [`Error::Checkpoint`] for a file that is damaged or of another plan, [`Error::Conflict`] if
/// records disagree, and [`Error::Mismatch`] if the total contradicts a published one.
pub fn merge(paths: &[impl AsRef<Path>], options: &Options) -> Result<Merged, Error> {
    let supervisor = Supervisor::new(options, options.setup_with(Method::ColorSearch)?);
    let Combined { plan, shards, ledger, sections, .. } =
        Combined::read(paths, &|| supervisor.check())?;
    let (board, n, units) = (plan.board, plan.size().get(), plan.units());
    if options.distinct && !board.is_free() {
        return Err(Error::DistinctWithConstraints);
    }
    let total = || Count::checked(&board, exact_quotient(ledger.sum(), THIRDS)?, &supervisor);
    let squares = itertools::iproduct!(0..n, 0..n);
    let all_shards = shards.into_iter().flat_map(Shard::all);
    let is_unfinished = |shard: &Shard| !shard.units(units).all(|unit| ledger.has(unit));
    Ok(Merged {
        n,
        closed_squares: squares.filter(|&(row, column)| !board.is_open(row, column)).collect(),
        plan: plan_text::write(&plan),
        count: (ledger.len() == units).then(total).transpose()?,
        units,
        units_done: ledger.len(),
        units_confirmed: ledger.support().confirmed,
        shards,
        unfinished: all_shards.filter(is_unfinished).collect(),
        time_spent: runs::wall_time(&sections),
        runs: runs::distinct(sections),
        ledger,
    })
}
