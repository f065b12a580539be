//! The records of many files, checked against each other.

use std::collections::HashMap;
use std::path::Path;

use super::runs::Section;
use super::{Entry, Header, Ledger, Reader};
use crate::error::{Error, Fault, InFile};
use crate::method::color::Plan;
use crate::run::StopCheck;

pub struct Combined<'a> {
    /// The plan of the first header, and its file.
    pub plan: Plan,
    pub path: &'a Path,
    /// The number of shards, if all headers have the same.
    pub shards: Option<u32>,
    pub ledger: Ledger,
    pub sections: Vec<Section>,
}

impl<'a> Combined<'a> {
    pub fn read(paths: &'a [impl AsRef<Path>], stop: StopCheck) -> Result<Self, Error> {
        let mut combined: Option<Self> = None;
        for path in paths.iter().map(AsRef::as_ref) {
            if combined.is_some() {
                stop()?;
            }
            let likely = combined.as_ref().map(|all| &all.plan);
            let Some(reader) = Reader::open(path, likely, stop)? else { continue };
            let all = combined.get_or_insert_with(|| {
                let Header { plan, shard, .. } = reader.header.clone();
                let shards = Some(shard.count());
                Self { plan, path, shards, ledger: Ledger::default(), sections: vec![] }
            });
            all.add(reader, paths)?;
        }
        combined.ok_or(Error::NoCheckpoint)
    }

    fn add(&mut self, mut reader: Reader, paths: &[impl AsRef<Path>]) -> Result<(), Error> {
        let path = reader.lines.path;
        self.admit(&reader.header).in_file(path)?;
        // By shard, since a count that resumes in a joined file repeats its header.
        let mut sections = HashMap::<_, Section>::new();
        while let Some(entry) = reader.next()? {
            let section = sections.entry(reader.header.shard).or_default();
            match entry {
                Entry::Record(record) => {
                    if !self.ledger.enter(record.unit, record.thirds, record.method) {
                        return Err(reader.conflict(record, paths));
                    }
                    section.record(path, reader.header.shard, record);
                }
                Entry::Note(note) => section.note(note),
                Entry::Header => self.admit(&reader.header).in_file(path)?,
                Entry::Damaged(error) => return Err(error),
            }
        }
        self.sections.extend(sections.into_values());
        Ok(())
    }

    fn admit(&mut self, header: &Header) -> Result<(), Fault> {
        self.shards = self.shards.filter(|&shards| shards == header.shard.count());
        match header.check_board(&self.plan.board) {
            Err(other_size @ Fault::OtherBoard { .. }) => Err(other_size),
            _ if header.plan != self.plan => Err(Fault::OtherPlan { other: self.path.to_owned() }),
            _ => Ok(()),
        }
    }
}
