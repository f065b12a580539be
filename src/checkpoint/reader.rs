//! Reads a checkpoint line by line, in constant memory.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::header::{Header, LONGEST_HEADER, MAGIC, version_in};
use super::lines::LineReader;
use super::{Entry, Record};
use crate::disk::Journal;
use crate::error::{Error, Fault, InFile};
use crate::method::color::Plan;
use crate::run::StopCheck;

/// A recorded subtotal, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{} line {line} has {thirds}", path.display())]
#[non_exhaustive]
pub struct Origin {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: u64,
    /// The subtotal, in thirds of a solution.
    pub thirds: u128,
}

pub struct Reader<'a> {
    pub lines: LineReader<'a>,
    /// The header that was read last.
    pub header: Header,
    /// The bytes up to the end of the last sound line's text, without its line ending.
    pub sound_length: u64,
}

impl<'a> Reader<'a> {
    /// Reads the first header, which is quicker if it has the `likely` plan. `None` for an empty file.
    pub fn open(
        path: &'a Path,
        likely: Option<&Plan>,
        stop: StopCheck<'a>,
    ) -> Result<Option<Self>, Error> {
        let file = File::open(path).map_err(Fault::Read).in_file(path)?;
        Self::new(LineReader::new(file, path, stop), likely)
    }

    /// The same for a file that is open to be added to, and has been begun.
    pub fn of_journal(
        journal: &'a Journal,
        path: &'a Path,
        likely: Option<&Plan>,
        stop: StopCheck<'a>,
    ) -> Result<Self, Error> {
        let lines = LineReader::new(journal.content().in_file(path)?, path, stop);
        Self::new(lines, likely)?.ok_or(Fault::NotACheckpoint).in_file(path)
    }

    fn new(mut lines: LineReader<'a>, likely: Option<&Plan>) -> Result<Option<Self>, Error> {
        if !lines.advance()? {
            return Ok(None);
        }
        let header = read_header(&mut lines, likely)?;
        Ok(Some(Self { sound_length: lines.end_of_text(), lines, header }))
    }

    /// The next entry. Blank lines and the torn last line of a checkpoint are passed over.
    pub fn next(&mut self) -> Result<Option<Entry>, Error> {
        let Self { lines, header, sound_length } = self;
        while lines.advance_to_text()? {
            let (path, line) = (lines.path, lines.number);
            let entry = if lines.is_overlong() {
                lines.skip_rest()?;
                Err("it is longer than 256 bytes")
            } else if lines.text().starts_with(MAGIC.as_bytes()) {
                *header = read_header(lines, Some(&header.plan))?;
                Ok(Entry::Header)
            } else {
                let parse = |lines: &LineReader| Entry::parse(lines.text(), header);
                match parse(lines) {
                    // A file that had no final line ending may have been joined to another.
                    Err(_) if lines.split_before(MAGIC) => match parse(lines) {
                        Err(_) => continue,
                        entry => entry,
                    },
                    // The records below may well be sound, so no repair may drop them.
                    Err(_) if Header::is_last_line(lines.text()) => {
                        let reason = "it has no first line";
                        return Err(Fault::DamagedHeader { line, reason }.at(path));
                    }
                    entry => entry,
                }
            };
            let Err(reason) = entry else {
                *sound_length = lines.end_of_text();
                return Ok(entry.ok());
            };
            let may_be_torn = !lines.is_ended() || Entry::is_cut_short(lines.text(), header);
            let is_torn = may_be_torn && lines.only_blanks_follow()?;
            let damage = Fault::DamagedRecord { line, reason }.at(path);
            return Ok((!is_torn).then_some(Entry::Damaged(damage)));
        }
        Ok(None)
    }

    /// Where the record that was read last stands.
    fn origin(&self, record: Record) -> Origin {
        let LineReader { path, number, .. } = self.lines;
        Origin { path: path.to_owned(), line: number, thirds: record.thirds.into() }
    }

    /// The error for the `record` that was read last, which contradicts one earlier in the `paths`.
    pub fn conflict(&self, record: Record, paths: &[impl AsRef<Path>]) -> Error {
        let (unit, second) = (record.unit, self.origin(record).into());
        match origins(paths, &self.header.plan, &[unit], self.lines.stop) {
            Ok(first) if first[0].thirds == record.thirds.into() => line_is_lost(paths),
            Ok(mut first) => Error::Conflict { unit, first: first.remove(0).into(), second },
            Err(error) => error,
        }
    }
}

/// The header that begins on the current line.
fn read_header(lines: &mut LineReader, likely: Option<&Plan>) -> Result<Header, Error> {
    let text =
        |line: &[u8]| String::from_utf8_lossy(line).trim_start_matches('\u{feff}').to_owned();
    let (first, mut texts) = (lines.number, vec![text(lines.text())]);
    version_in(&texts[0]).in_file(lines.path)?;
    while texts.len() < LONGEST_HEADER && !Header::is_last_line(lines.text()) && lines.advance()? {
        texts.push(text(lines.text()));
    }
    Header::parse(&texts, first, likely).in_file(lines.path)
}

/// The first record of each of the plan's `units`, which are sorted, in these files.
pub fn origins(
    paths: &[impl AsRef<Path>],
    plan: &Plan,
    units: &[u64],
    stop: StopCheck,
) -> Result<Vec<Origin>, Error> {
    let mut origins = vec![None; units.len()];
    // A pipe cannot be read again, and opening it might block.
    for path in paths.iter().map(AsRef::as_ref).filter(|path| path.is_file()) {
        let Some(mut reader) = Reader::open(path, Some(plan), stop)? else { continue };
        while let Some(entry) = reader.next()? {
            if let Entry::Record(record) = entry
                && let Ok(index) = units.binary_search(&record.unit)
                && reader.header.plan == *plan
            {
                origins[index].get_or_insert_with(|| reader.origin(record));
            }
        }
    }
    origins.into_iter().map(|origin| origin.ok_or_else(|| line_is_lost(paths))).collect()
}

fn line_is_lost(paths: &[impl AsRef<Path>]) -> Error {
    let reason = "a record is wrong or disputed, but its line cannot be named, because the file has changed or is a pipe";
    Fault::Read(io::Error::other(reason)).at(paths[0].as_ref())
}
