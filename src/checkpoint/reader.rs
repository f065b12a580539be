//! Reads a checkpoint line by line, in constant memory.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::Fault;
use super::fault::InFile;
use super::header::{Header, LONGEST_HEADER, MAGIC, Plans, version_in};
use super::lines::LineReader;
use super::record::{Note, Record, SoundLine};
use super::source::Source;
use crate::error::Error;
use crate::method::color::Plan;
use crate::run::StopCheck;

/// A recorded subtotal, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: u64,
    /// The subtotal, in thirds of a solution.
    pub thirds: u128,
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} line {} has {}", self.path.display(), self.line, self.thirds)
    }
}

/// What follows the first header.
pub enum Entry {
    Record(Record),
    Note(Note),
    /// A further header, as where files were joined. The lines after it belong to it.
    Header,
    /// A [`Fault::DamagedRecord`].
    Damaged(Fault),
}

pub struct Reader<'a> {
    lines: LineReader<Source<'a>>,
    plans: &'a mut Plans,
    /// The header that was read last.
    pub header: Header,
    /// The bytes up to the end of the last sound line's text, without its line ending.
    pub sound_length: u64,
}

impl<'a> Reader<'a> {
    /// `None` for an empty file.
    pub fn open(
        path: &Path,
        plans: &'a mut Plans,
        stop: StopCheck<'a>,
    ) -> Result<Option<Self>, Fault> {
        Self::new(Source::new(File::open(path).map_err(Fault::Read)?, stop), plans)
    }

    /// Reads the first header. `None` for an empty file.
    pub fn new(source: Source<'a>, plans: &'a mut Plans) -> Result<Option<Self>, Fault> {
        let mut lines = LineReader::new(source);
        if !lines.advance()? {
            return Ok(None);
        }
        let header = read_header(&mut lines, plans)?;
        Ok(Some(Self { sound_length: lines.end_of_text(), lines, plans, header }))
    }

    /// The next entry. Blank lines and the torn last line of a checkpoint are passed over.
    pub fn next(&mut self) -> Result<Option<Entry>, Fault> {
        while self.lines.advance_to_text()? {
            let line = self.lines.number;
            let reason = if self.lines.is_overlong() {
                self.lines.skip_rest()?;
                "it is longer than 256 bytes"
            } else if self.lines.text().starts_with(MAGIC.as_bytes()) {
                self.header = read_header(&mut self.lines, self.plans)?;
                return Ok(Some(self.sound(Entry::Header)));
            } else {
                match self.parse() {
                    Ok(entry) => return Ok(Some(entry)),
                    // A file that had no final line ending was joined to another.
                    Err(_) if self.lines.split_before(MAGIC) => match self.parse() {
                        Ok(entry) => return Ok(Some(entry)),
                        Err(_) => continue,
                    },
                    // The records below may well be sound, so no repair may drop them.
                    Err(_) if Header::is_last_line(self.lines.text()) => {
                        return Err(Fault::DamagedHeader { line, reason: "it has no first line" });
                    }
                    Err(reason) => reason,
                }
            };
            let may_be_torn = !self.lines.is_ended()
                || SoundLine::is_cut_short(self.text(), self.header.is_format_1);
            let is_torn = may_be_torn && self.lines.only_blanks_follow()?;
            return Ok((!is_torn).then_some(Entry::Damaged(Fault::DamagedRecord { line, reason })));
        }
        Ok(None)
    }

    fn parse(&mut self) -> Result<Entry, &'static str> {
        let entry = match SoundLine::parse(self.text(), &self.header)? {
            SoundLine::Record(record) => Entry::Record(record),
            SoundLine::Note(note) => Entry::Note(note),
        };
        Ok(self.sound(entry))
    }

    fn sound(&mut self, entry: Entry) -> Entry {
        self.sound_length = self.lines.end_of_text();
        entry
    }

    /// The line that was read last, without its ending.
    pub fn text(&self) -> &[u8] {
        self.lines.text()
    }

    /// Where the record that was read last stands.
    pub fn origin(&self, path: &Path, record: Record) -> Origin {
        Origin { path: path.to_owned(), line: self.lines.number, thirds: record.thirds.into() }
    }

    /// The error for the `record` that was read last, which contradicts one earlier in the `paths`.
    pub fn conflict(
        &self,
        path: &Path,
        record: Record,
        paths: &[impl AsRef<Path>],
        stop: StopCheck,
    ) -> Error {
        let (unit, second) = (record.unit, self.origin(path, record).into());
        match origins(paths, &self.header.plan, &[unit], stop) {
            Ok(mut first) => Error::Conflict { unit, first: first.remove(0).into(), second },
            Err(error) => error,
        }
    }
}

/// The header that begins on the current line.
fn read_header(lines: &mut LineReader<Source>, plans: &mut Plans) -> Result<Header, Fault> {
    let text = |lines: &LineReader<Source>| {
        String::from_utf8_lossy(lines.text()).trim_start_matches('\u{feff}').to_owned()
    };
    let (first, mut texts) = (lines.number, vec![text(lines)]);
    version_in(&texts[0])?;
    while texts.len() < LONGEST_HEADER && !Header::is_last_line(lines.text()) && lines.advance()? {
        texts.push(text(lines));
    }
    Header::parse(&texts, first, plans)
}

/// The first record of each of the plan's `units`, which are sorted, in these files.
pub fn origins(
    paths: &[impl AsRef<Path>],
    plan: &Plan,
    units: &[u64],
    stop: StopCheck,
) -> Result<Vec<Origin>, Error> {
    let (mut origins, mut plans) = (vec![None; units.len()], Plans::new());
    // A pipe cannot be read again, and opening it might block.
    for path in paths.iter().map(AsRef::as_ref).filter(|path| path.is_file()) {
        let Some(mut reader) = Reader::open(path, &mut plans, stop).in_file(path)? else {
            continue;
        };
        while let Some(entry) = reader.next().in_file(path)? {
            if let Entry::Record(record) = entry
                && let Ok(index) = units.binary_search(&record.unit)
                && reader.header.plan == *plan
            {
                origins[index].get_or_insert_with(|| reader.origin(path, record));
            }
        }
    }
    let changed = || {
        let reason = "a record is wrong or disputed, but its line cannot be named, because the file has changed or is a pipe";
        Fault::Read(io::Error::other(reason)).at(paths[0].as_ref())
    };
    origins.into_iter().map(|origin| origin.ok_or_else(changed)).collect()
}
