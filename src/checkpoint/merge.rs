//! Adding up the records of many files.

use std::path::Path;
use std::time::Duration;

use super::format::Header;
use super::ledger::Ledger;
use super::reader::{Reader, origins};
use super::{Fault, Shard};
use crate::method::color::THIRDS;
use crate::run::{Supervisor, exact_quotient};
use crate::{Count, Error, Method, Options};

/// What some checkpoints hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The size of the board.
    pub n: u32,
    /// The result, only if every unit is there. Its time and setup are those of the merge.
    pub count: Option<Count>,
    /// The units of the plan.
    pub units: u64,
    /// Those that have a record.
    pub units_done: u64,
    /// The number of shards, if all files have the same.
    pub shards: Option<u32>,
    /// Those of them that still lack a unit.
    pub unfinished: Vec<Shard>,
    /// The wall times of the runs that wrote the files, added up.
    pub time_spent: Duration,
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
    let Combined { header, ledger, shares_count, time_spent } = Combined::read(paths, &supervisor)?;
    let (size, units) = (header.plan.size(), header.plan.units());

    let shards = shares_count.then_some(header.shard.count());
    let lacks_a_unit = |shard: &Shard| {
        let mut own = (0..shard.rounds(units)).filter_map(|round| shard.unit(round, units));
        own.any(|unit| ledger.get(unit).is_none())
    };
    let count = shards.unwrap_or(0);
    let unfinished =
        (1..=count).flat_map(|index| Shard::new(index, count)).filter(lacks_a_unit).collect();
    let total =
        || Count::checked(&header.plan.board, exact_quotient(ledger.sum(), THIRDS)?, &supervisor);
    let count = (ledger.filled() == units).then(total).transpose()?;
    Ok(Merged {
        n: size.get(),
        count,
        units,
        units_done: ledger.filled(),
        shards,
        unfinished,
        time_spent,
    })
}

/// The records of many files.
pub(super) struct Combined {
    /// That of the first file.
    pub header: Header,
    /// Subtotals by unit.
    pub ledger: Ledger,
    /// Whether all files have the same number of shards.
    shares_count: bool,
    time_spent: Duration,
}

impl Combined {
    pub fn read(paths: &[impl AsRef<Path>], supervisor: &Supervisor) -> Result<Self, Error> {
        let mut combined = None;
        for path in paths.iter().map(AsRef::as_ref) {
            let Some(mut reader) = Reader::open(path)? else { continue };
            let (first_path, all) =
                combined.get_or_insert_with(|| (path, Self::new(reader.header.clone())));
            let (found, expected) = (reader.header.plan.size().get(), all.header.plan.size().get());
            if found != expected {
                return Err(Fault::OtherBoard { found, expected }.at(path));
            }
            if reader.header.plan != all.header.plan {
                return Err(Fault::OtherPlan { other: first_path.to_owned() }.at(path));
            }
            all.shares_count &= reader.header.shard.count() == all.header.shard.count();

            let mut clock = Duration::ZERO;
            while let Some(record) =
                reader.next().and_then(Option::transpose).map_err(|fault| fault.at(path))?
            {
                reader.poll(supervisor)?;
                if all.ledger.enter(record.unit, record.thirds) != record.thirds {
                    let first = origins(paths, &[record.unit])?.remove(0).into();
                    return Err(Error::Conflict {
                        unit: record.unit,
                        first,
                        second: reader.origin(path, record).into(),
                    });
                }
                clock = clock.max(record.clock);
            }
            all.time_spent = all.time_spent.saturating_add(clock);
        }
        combined.map(|(_, all)| all).ok_or(Error::NoCheckpoint)
    }

    fn new(header: Header) -> Self {
        Self {
            ledger: Ledger::new(header.plan.units()),
            header,
            shares_count: true,
            time_spent: Duration::ZERO,
        }
    }
}
