//! What the file of a count that is to resume holds, and how it is written anew: without its
//! damage, and in the current format.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Duration;

use super::{Entry, Ledger, Reader};
use crate::error::{Error, Fault, InFile};

/// What a file holds for the count of its first header. Other checkpoints that were joined to it
/// keep their records.
#[derive(Default)]
pub struct Saved {
    pub ledger: Ledger,
    pub clock: Duration,
    /// The threads of the last run. Format 1 does not have them.
    pub threads: Option<u32>,
    pub sound_length: u64,
    /// Whether the last header is our own in the current format, so that records can follow.
    pub ends_as_ours: bool,
    pub has_format_1: bool,
    /// Whether it has damage, or a record of a disputed unit.
    pub loses_lines: bool,
    /// Units that are to be redone, or have two different subtotals.
    disputed: HashSet<u64>,
}

impl Saved {
    /// Damage is a failure, except for a `repair`. The records of the units to `redo` are not trusted.
    pub fn read(mut reader: Reader, repair: bool, redo: &[u64]) -> Result<Self, Error> {
        let (own, mut is_ours) = (reader.header.text.clone(), true);
        let mut saved = Self { has_format_1: reader.header.is_format_1, ..Self::default() };
        while let Some(entry) = reader.next()? {
            match entry {
                Entry::Record(_) | Entry::Note(_) if !is_ours => {}
                Entry::Record(record) => {
                    let (unit, is_doubted) = (record.unit, redo.contains(&record.unit));
                    if !is_doubted && saved.ledger.enter(unit, record.thirds, record.method) {
                        saved.clock = saved.clock.max(record.clock);
                    } else if is_doubted || repair {
                        saved.disputed.insert(unit);
                        saved.loses_lines = true;
                    } else {
                        return Err(reader.conflict(record, &[reader.lines.path]));
                    }
                }
                Entry::Note(note) => saved.threads = Some(note.threads),
                Entry::Header => {
                    is_ours = reader.header.text == own;
                    saved.has_format_1 |= reader.header.is_format_1;
                }
                Entry::Damaged(_) if repair => saved.loses_lines = true,
                Entry::Damaged(error) => return Err(error),
            }
        }
        let ends_as_ours = is_ours && !reader.header.is_format_1;
        Ok(Self { sound_length: reader.sound_length, ends_as_ours, ..saved })
    }

    /// Writes out every line of the file that is neither damaged nor disputed, in the current format.
    pub fn write_anew(&self, mut reader: Reader, out: &File) -> Result<(), Error> {
        let (path, mut out) = (reader.lines.path, BufWriter::new(out));
        let mut write = |text: &[u8]| out.write_all(text).map_err(Fault::Write).in_file(path);
        let (own, mut header) = (reader.header.text.clone(), reader.header.in_current_format());
        write(own.as_bytes())?;
        while let Some(entry) = reader.next()? {
            match entry {
                Entry::Damaged(_) => {}
                Entry::Record(record)
                    if self.disputed.contains(&record.unit) && header.text == own => {}
                Entry::Record(record) if reader.header.is_format_1 => {
                    write(record.text(&header).as_bytes())?;
                }
                // Copied as they are, since they may name a method of a later release.
                Entry::Record(_) | Entry::Note(_) => write(&[reader.lines.text(), b"\n"].concat())?,
                Entry::Header => {
                    header = reader.header.in_current_format();
                    write(header.text.as_bytes())?;
                }
            }
        }
        out.flush().map_err(Fault::Write).in_file(path)
    }
}
