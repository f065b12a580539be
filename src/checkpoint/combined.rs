//! The records of many files, checked against each other.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::header::{Header, Plans};
use super::ledger::Ledger;
use super::reader::{Entry, Reader};
use super::runs::{Runs, Section};
use crate::outcome::{Error, Fault};
use crate::run::Supervisor;

pub struct Combined {
    /// The first header, and its file.
    pub header: Header,
    path: PathBuf,
    /// Subtotals by unit.
    pub ledger: Ledger,
    /// Whether all files have the same number of shards.
    pub shares_count: bool,
    pub runs: Runs,
}

impl Combined {
    pub fn read(paths: &[impl AsRef<Path>], supervisor: &Supervisor) -> Result<Self, Error> {
        let (mut combined, mut plans) = (None, Plans::new());
        for path in paths.iter().map(AsRef::as_ref) {
            if combined.is_some() {
                supervisor.check()?;
            }
            let reader = Reader::open(path, &mut plans, supervisor);
            if let Some(reader) = reader.map_err(|fault| fault.at(path))? {
                let all = combined.get_or_insert_with(|| Self::new(&reader.header, path));
                all.add(reader, path, paths, supervisor)?;
            }
        }
        combined.ok_or(Error::NoCheckpoint)
    }

    fn new(header: &Header, path: &Path) -> Self {
        Self {
            header: header.clone(),
            path: path.to_owned(),
            ledger: Ledger::new(header.units),
            shares_count: true,
            runs: Runs::default(),
        }
    }

    fn add(
        &mut self,
        mut reader: Reader,
        path: &Path,
        paths: &[impl AsRef<Path>],
        supervisor: &Supervisor,
    ) -> Result<(), Error> {
        let at = |fault: Fault| fault.at(path);
        self.admit(&reader.header).map_err(at)?;
        let (mut section, mut others) = (Section::new(&reader.header), HashMap::new());
        let mut seal = reader.header.seal.clone();
        while let Some(entry) = reader.next().map_err(at)? {
            match entry {
                Entry::Record(record) => {
                    if !self.ledger.enter(record.unit, record.thirds, record.method()) {
                        return Err(reader.conflict(path, record, paths, supervisor));
                    }
                    section.record(path, record);
                }
                Entry::Note(note) => section.note(note),
                Entry::Header => {
                    self.admit(&reader.header).map_err(at)?;
                    // A count that resumes in a joined file repeats its header, and goes on.
                    others
                        .insert(std::mem::replace(&mut seal, reader.header.seal.clone()), section);
                    section = others.remove(&seal).unwrap_or_else(|| Section::new(&reader.header));
                }
                Entry::Damaged(fault) => return Err(at(fault)),
            }
        }
        others.into_values().chain([section]).for_each(|section| self.runs.add(section));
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
        self.shares_count &= header.shard.count() == self.header.shard.count();
        Ok(())
    }
}
