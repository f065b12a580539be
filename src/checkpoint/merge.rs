//! Adding up the records of many files.

use std::path::Path;
use std::time::Duration;

use super::Shard;
use super::combined::Combined;
use super::ledger::Ledger;
use super::{Run, plan_text};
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

/// What the files say of one unit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recorded {
    /// Its subtotal, in thirds of a solution.
    pub thirds: u128,
    /// The methods that gave it. Format 1 names none.
    pub methods: Vec<Method>,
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
    merge_showing(paths, &[], options).map(|(merged, _)| merged)
}

/// A [`merge`] that also shows the records of these units.
///
/// # Errors
/// As for a merge.
pub fn merge_showing(
    paths: &[impl AsRef<Path>],
    shown: &[u64],
    options: &Options,
) -> Result<(Merged, Vec<Option<Recorded>>), Error> {
    let supervisor = Supervisor::new(options, options.setup_with(Method::ColorSearch)?);
    let Combined { header, ledger, has_one_shard_count, runs, .. } =
        Combined::read(paths, &|| supervisor.check())?;
    let (board, units) = (header.plan.board, header.plan.units());
    if options.distinct && !board.is_free() {
        return Err(Error::DistinctWithConstraints);
    }
    let total = || Count::checked(&board, exact_quotient(ledger.sum(), THIRDS)?, &supervisor);
    let show = |&unit| {
        let (thirds, methods) = ledger.get(unit)?;
        Some(Recorded { thirds: thirds.into(), methods: methods.to_vec() })
    };
    let (n, records) = (board.size().get(), shown.iter().map(show).collect());
    let squares = itertools::iproduct!(0..n, 0..n);
    let merged = Merged {
        n,
        closed_squares: squares.filter(|&(row, column)| !board.is_open(row, column)).collect(),
        plan: plan_text::write(&header.plan),
        count: (ledger.filled() == units).then(total).transpose()?,
        units,
        units_done: ledger.filled(),
        units_confirmed: ledger.support().confirmed,
        shards: has_one_shard_count.then_some(header.shard.count()),
        unfinished: if has_one_shard_count {
            unfinished(&ledger, header.shard, units)
        } else {
            vec![]
        },
        time_spent: runs.wall_time(),
        runs: runs.sorted(),
        ledger,
    };
    Ok((merged, records))
}

/// The shards that lack a unit, among as many as `any` is one of.
fn unfinished(ledger: &Ledger, any: Shard, units: u64) -> Vec<Shard> {
    let mut done = vec![0; any.count() as usize];
    ledger.entries().for_each(|(unit, ..)| done[any.owner(unit).index() as usize - 1] += 1);
    let shards = (1..=any.count()).flat_map(|index| Shard::new(index, any.count()));
    shards.filter(|shard| done[shard.index() as usize - 1] < shard.share_of(units)).collect()
}
