//! What the file of a count that is to resume holds, and how it is written anew: without its
//! damage, and in the current format.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::evidence::MethodSet;
use super::fault::InFile;
use super::header::{Header, Plans};
use super::ledger::Ledger;
use super::reader::{Entry, Reader};
use super::source::Source;
use super::{Fault, Shard};
use crate::board::Board;
use crate::disk::Journal;
use crate::error::Error;
use crate::run::StopCheck;

/// The count that a file is expected to hold.
#[derive(Clone, Copy)]
pub struct Expected<'a> {
    pub path: &'a Path,
    pub board: Board,
    pub shard: Shard,
    /// Whether damage is noted for a repair, instead of being a failure.
    pub may_be_damaged: bool,
    /// Units whose records are not to be trusted.
    pub redo: &'a [u64],
}

impl<'a> Expected<'a> {
    /// A file with nothing to repair or redo.
    pub fn sound(path: &'a Path, board: Board, shard: Shard) -> Self {
        Self { path, board, shard, may_be_damaged: false, redo: &[] }
    }
}

/// What a file holds for the count of its first header. Other checkpoints that were joined to it
/// keep their records.
pub struct Saved {
    pub header: Header,
    /// Subtotals by round.
    pub ledger: Ledger,
    pub clock: Duration,
    /// The threads of the last run. Format 1 does not have them.
    pub threads: Option<u32>,
    pub sound_length: u64,
    /// Whether the last header is our own, so that records can follow.
    pub ends_as_ours: bool,
    pub has_format_1: bool,
    pub is_damaged: bool,
    /// Whether it has a record that is to be redone.
    pub has_doubted: bool,
    /// Units that are to be redone, or have two different subtotals.
    disputed: HashSet<u64>,
}

fn reader<'a>(
    journal: &'a Journal,
    plans: &'a mut Plans,
    stop: StopCheck<'a>,
) -> Result<Reader<'a>, Fault> {
    Reader::new(Source::new(journal.content()?, stop), plans)?.ok_or(Fault::NotACheckpoint)
}

impl Saved {
    pub fn read(
        journal: &Journal,
        Expected { path, board, shard, may_be_damaged, redo }: Expected,
        plans: &mut Plans,
        stop: StopCheck,
    ) -> Result<Self, Error> {
        let mut reader = reader(journal, plans, stop).in_file(path)?;
        let header = reader.header.clone();
        header.check_board(&board).in_file(path)?;
        if header.shard != shard {
            return Err(Fault::OtherShard { found: header.shard, expected: shard }.at(path));
        }
        let is_foreign = |&&unit: &&u64| unit >= header.plan.units() || shard.owner(unit) != shard;
        if let Some(&unit) = redo.iter().find(is_foreign) {
            return Err(Fault::OtherUnit { unit, shard }.at(path));
        }
        let mut saved = Self {
            ledger: Ledger::new(shard.rounds(header.plan.units())),
            clock: Duration::ZERO,
            threads: None,
            sound_length: 0,
            ends_as_ours: true,
            has_format_1: header.is_format_1,
            is_damaged: false,
            has_doubted: false,
            disputed: HashSet::new(),
            header,
        };
        while let Some(entry) = reader.next().in_file(path)? {
            match entry {
                Entry::Record(record) if saved.ends_as_ours && redo.contains(&record.unit) => {
                    saved.disputed.insert(record.unit);
                    saved.has_doubted = true;
                }
                Entry::Record(record) if saved.ends_as_ours => {
                    let unit = record.unit;
                    if saved.ledger.enter(shard.round_of(unit), record.thirds, record.method()) {
                        saved.clock = saved.clock.max(record.clock);
                    } else if may_be_damaged {
                        saved.disputed.insert(unit);
                        saved.is_damaged = true;
                    } else {
                        return Err(reader.conflict(path, record, &[path], stop));
                    }
                }
                Entry::Note(note) if saved.ends_as_ours => saved.threads = Some(note.threads),
                Entry::Record(_) | Entry::Note(_) => {}
                Entry::Header => {
                    saved.ends_as_ours = reader.header.text == saved.header.text;
                    saved.has_format_1 |= reader.header.is_format_1;
                }
                Entry::Damaged(_) if may_be_damaged => saved.is_damaged = true,
                Entry::Damaged(fault) => return Err(fault.at(path)),
            }
        }
        Ok(Self { sound_length: reader.sound_length, ..saved })
    }

    /// The units of its shard.
    pub fn units(&self) -> u64 {
        self.header.shard.share_of(self.header.plan.units())
    }

    /// The subtotal of a unit of its shard, and the methods that gave it.
    pub fn get(&self, unit: u64) -> Option<(u64, MethodSet)> {
        self.ledger.get(self.header.shard.round_of(unit))
    }

    /// The units that have a record, with the methods that gave it.
    pub fn recorded(&self) -> impl Iterator<Item = (u64, MethodSet)> {
        let Header { shard, plan, .. } = &self.header;
        let unit = |round| shard.unit(round, plan.units());
        self.ledger.entries().filter_map(move |(round, _, methods)| Some((unit(round)?, methods)))
    }

    pub fn is_finished(&self) -> bool {
        self.ledger.filled() == self.units()
    }

    /// Writes out every line of the file that is neither damaged nor disputed, in the current format.
    pub fn write_anew(
        &self,
        journal: &Journal,
        out: &mut dyn Write,
        plans: &mut Plans,
        stop: StopCheck,
    ) -> Result<(), Fault> {
        let mut write = |text: &[u8]| out.write_all(text).map_err(Fault::Write);
        let mut reader = reader(journal, plans, stop)?;
        let current = |header: &Header| Header::new(header.plan.clone(), header.shard);
        let mut header = current(&reader.header);
        write(header.text.as_bytes())?;
        while let Some(entry) = reader.next()? {
            let is_disputed =
                |unit| self.disputed.contains(&unit) && header.text == self.header.text;
            match entry {
                Entry::Damaged(_) => {}
                Entry::Record(record) if is_disputed(record.unit) => {}
                Entry::Record(record) if reader.header.is_format_1 => {
                    write(record.text(&header).as_bytes())?;
                }
                // Copied as they are, since they may name a method of a later release.
                Entry::Record(_) | Entry::Note(_) => write(reader.text()).and(write(b"\n"))?,
                Entry::Header => {
                    header = current(&reader.header);
                    write(header.text.as_bytes())?;
                }
            }
        }
        Ok(())
    }
}
