//! The records of many files, checked against each other.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Fault;
use super::fault::InFile;
use super::header::{Header, Plans};
use super::ledger::Ledger;
use super::reader::{Entry, Reader};
use super::runs::{MergedRuns, Section};
use crate::error::Error;
use crate::run::StopCheck;

pub struct Combined {
    /// The first header, and its file.
    pub header: Header,
    path: PathBuf,
    /// Subtotals by unit.
    pub ledger: Ledger,
    /// Whether all files have the same number of shards.
    pub has_one_shard_count: bool,
    pub runs: MergedRuns,
}

impl Combined {
    pub fn read(paths: &[impl AsRef<Path>], stop: StopCheck) -> Result<Self, Error> {
        let (mut combined, mut plans) = (None, Plans::new());
        for path in paths.iter().map(AsRef::as_ref) {
            if combined.is_some() {
                stop()?;
            }
            let reader = Reader::open(path, &mut plans, stop);
            if let Some(reader) = reader.in_file(path)? {
                let all = combined.get_or_insert_with(|| Self::new(&reader.header, path));
                all.add(reader, path, paths, stop)?;
            }
        }
        combined.ok_or(Error::NoCheckpoint)
    }

    fn new(header: &Header, path: &Path) -> Self {
        Self {
            header: header.clone(),
            path: path.to_owned(),
            ledger: Ledger::new(header.plan.units()),
            has_one_shard_count: true,
            runs: MergedRuns::default(),
        }
    }

    fn add(
        &mut self,
        mut reader: Reader,
        path: &Path,
        paths: &[impl AsRef<Path>],
        stop: StopCheck,
    ) -> Result<(), Error> {
        self.admit(&reader.header).in_file(path)?;
        // By the text of their header, since a count that resumes in a joined file repeats that.
        let mut sections = HashMap::<_, Section>::new();
        let mut section = sections.entry(reader.header.text.clone()).or_default();
        while let Some(entry) = reader.next().in_file(path)? {
            match entry {
                Entry::Record(record) => {
                    if !self.ledger.enter(record.unit, record.thirds, record.method()) {
                        return Err(reader.conflict(path, record, paths, stop));
                    }
                    section.record(path, reader.header.shard, record);
                }
                Entry::Note(note) => section.note(note),
                Entry::Header => {
                    self.admit(&reader.header).in_file(path)?;
                    section = sections.entry(reader.header.text.clone()).or_default();
                }
                Entry::Damaged(fault) => return Err(fault.at(path)),
            }
        }
        sections.into_values().for_each(|section| self.runs.add(section));
        Ok(())
    }

    fn admit(&mut self, header: &Header) -> Result<(), Fault> {
        let (found, expected) = (header.plan.size().get(), self.header.plan.size().get());
        if found != expected {
            return Err(Fault::OtherBoard { found, expected });
        }
        if header.plan != self.header.plan {
            return Err(Fault::OtherPlan { other: self.path.clone() });
        }
        self.has_one_shard_count &= header.shard.count() == self.header.shard.count();
        Ok(())
    }
}
