//! Who computed what: the runs behind the records of many files.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hashbrown::HashMap;
use itertools::{Either, Itertools};

use super::{Note, Record, Shard};
use crate::method::Method;

/// A run that made records. All the runs on a file of format 1 appear as one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The file that has most of its records.
    pub path: PathBuf,
    /// Its shard.
    pub shard: Shard,
    /// What it said of itself. Format 1 has no notes, and a repair drops one that is damaged.
    pub note: Option<Note>,
    /// How many records each method made. `None` is a method that the file does not name.
    pub records: Vec<(Option<Method>, u64)>,
    /// Its CPU time up to its last record. Format 1 does not have it.
    pub core_time: Option<Duration>,
}

impl Run {
    /// The number of its records.
    pub fn units(&self) -> u64 {
        self.records.iter().map(|(_, units)| units).sum()
    }
}

/// What tells one run from the others: its number, or else the first record of its section.
type RunId = (Shard, Either<u32, Record>);

/// The lines under one header in one file.
#[derive(Default)]
pub struct Section {
    /// It tells a copy of a file from another count of the same shard.
    first: Option<Record>,
    clock: Duration,
    notes: HashMap<u32, Note>,
    runs: HashMap<RunId, Run>,
}

impl Section {
    pub fn note(&mut self, note: Note) {
        self.notes.insert(note.run, note);
    }

    pub fn record(&mut self, path: &Path, shard: Shard, record: Record) {
        let first = *self.first.get_or_insert(record);
        self.clock = self.clock.max(record.clock);
        // A record that was first written in format 1 has none of these.
        let is_named = record.run != 0 || record.method.is_some() || !record.core_time.is_zero();
        let name = if is_named { Either::Left(record.run) } else { Either::Right(first) };
        let run = self.runs.entry((shard, name)).or_insert_with(|| Run {
            path: path.to_owned(),
            shard,
            note: is_named.then(|| self.notes.remove(&record.run)).flatten(),
            records: vec![],
            core_time: None,
        });
        run.core_time = run.core_time.max(is_named.then_some(record.core_time));
        match run.records.iter_mut().find(|(method, _)| *method == record.method) {
            Some((_, units)) => *units += 1,
            None => run.records.push((record.method, 1)),
        }
    }
}

/// The time that the sections took. A file that is named twice, or an older copy of it, adds nothing.
pub fn wall_time(sections: &[Section]) -> Duration {
    let clocks = sections.iter().map(|section| (section.first, section.clock));
    clocks.into_grouping_map().max().into_values().fold(Duration::ZERO, Duration::saturating_add)
}

/// Each run as its fullest copy has it, by shard and then by time.
pub fn distinct(sections: Vec<Section>) -> Vec<Run> {
    let copies = sections.into_iter().flat_map(|section| section.runs);
    let fullest = copies.sorted_by_key(|(_, run)| Reverse(run.units())).unique_by(|&(id, _)| id);
    let order = |Run { shard, note, path, .. }: &Run| {
        let start = note.as_ref().map(|note| (note.started, note.run));
        (shard.count(), shard.index(), start, path.clone())
    };
    fullest.map(|(_, run)| run).sorted_by_cached_key(order).collect()
}
