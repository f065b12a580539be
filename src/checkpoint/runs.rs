//! Who computed what: the runs behind the records of many files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Shard;
use super::record::{Note, Record};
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

/// The lines under one header in one file.
#[derive(Default)]
pub struct Section {
    /// It tells a copy of a file from another count of the same shard.
    first: Option<Record>,
    clock: Duration,
    notes: HashMap<u32, Note>,
    runs: HashMap<Option<u32>, Run>,
}

impl Section {
    pub fn note(&mut self, note: Note) {
        self.notes.insert(note.run, note);
    }

    pub fn record(&mut self, path: &Path, shard: Shard, record: Record) {
        self.first.get_or_insert(record);
        self.clock = self.clock.max(record.clock);
        let number = record.made_by.map(|made_by| made_by.run);
        let run = self.runs.entry(number).or_insert_with(|| Run {
            path: path.to_owned(),
            shard,
            note: number.and_then(|number| self.notes.remove(&number)),
            records: vec![],
            core_time: None,
        });
        run.core_time = run.core_time.max(record.made_by.map(|made_by| made_by.core_time));
        match run.records.iter_mut().find(|(method, _)| *method == record.method()) {
            Some((_, units)) => *units += 1,
            None => run.records.push((record.method(), 1)),
        }
    }
}

/// What tells one run from the others of its shard.
#[derive(PartialEq, Eq, Hash)]
enum RunId {
    Number(u32),
    FirstRecord(Record),
}

/// The runs of many files. A file that is named twice, or an older copy of it, adds nothing.
#[derive(Default)]
pub struct MergedRuns {
    runs: HashMap<(Shard, RunId), Run>,
    clocks: HashMap<Record, Duration>,
}

impl MergedRuns {
    pub fn add(&mut self, section: Section) {
        let Some(first) = section.first else { return };
        let clock = self.clocks.entry(first).or_default();
        *clock = section.clock.max(*clock);
        for (number, run) in section.runs {
            let key = (run.shard, number.map_or(RunId::FirstRecord(first), RunId::Number));
            if self.runs.get(&key).is_none_or(|known| known.units() < run.units()) {
                self.runs.insert(key, run);
            }
        }
    }

    pub fn wall_time(&self) -> Duration {
        self.clocks.values().fold(Duration::ZERO, |sum, &clock| sum.saturating_add(clock))
    }

    /// By shard, and then by time.
    pub fn sorted(self) -> Vec<Run> {
        let mut runs: Vec<Run> = self.runs.into_values().collect();
        runs.sort_by_cached_key(|Run { shard, note, path, .. }| {
            let start = note.as_ref().map(|note| (note.started, note.run));
            (shard.count(), shard.index(), start, path.clone())
        });
        runs
    }
}
