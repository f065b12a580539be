//! Reads a checkpoint line by line, in constant memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::format::{Header, LONGEST_HEADER, LONGEST_LINE, Record, is_cut_short};
use super::{Fault, Origin};
use crate::Error;
use crate::run::Supervisor;

/// A line after the header: a record, or [`Fault::DamagedRecord`].
pub type Entry = Result<Record, Fault>;

pub struct Reader<R> {
    lines: Lines<R>,
    pub header: Header,
    /// The bytes up to the end of the last sound line's text, without its line ending.
    pub sound_length: u64,
    line_of_entry: u64,
}

impl Reader<File> {
    /// `None` for an empty file.
    pub fn open(path: &Path) -> Result<Option<Self>, Error> {
        File::open(path).map_err(Fault::Read).and_then(Self::new).map_err(|fault| fault.at(path))
    }
}

impl<R: Read> Reader<R> {
    /// Reads the header. `None` for an empty file.
    pub fn new(source: R) -> Result<Option<Self>, Fault> {
        let mut lines =
            Lines { source: BufReader::new(source), line: vec![], number: 0, start: 0, end: 0 };
        let (mut texts, mut sound_length) = (Vec::<String>::new(), 0);
        while texts.len() < LONGEST_HEADER && lines.advance()? {
            let text =
                String::from_utf8_lossy(lines.text()).trim_start_matches('\u{feff}').to_owned();
            if texts.is_empty() {
                Header::check_first_line(&text)?;
            }
            sound_length = lines.end_of_text();
            texts.push(text);
            if texts.last().is_some_and(|text| Header::is_last_line(text)) {
                break;
            }
        }
        if texts.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { header: Header::parse(&texts)?, lines, sound_length, line_of_entry: 0 }))
    }

    /// The next record or damaged line. Blank lines and a torn last line are passed over.
    pub fn next(&mut self) -> Result<Option<Entry>, Fault> {
        if !self.lines.advance_to_text()? {
            return Ok(None);
        }
        let line = self.lines.number;
        self.line_of_entry = line;
        let parsed = if self.lines.is_overlong() {
            self.lines.skip_rest()?;
            Err("it is longer than 256 bytes")
        } else {
            self.header.parse_record(self.lines.text())
        };
        match parsed {
            Ok(record) => {
                self.sound_length = self.lines.end_of_text();
                Ok(Some(Ok(record)))
            }
            Err(reason) => {
                let may_be_torn = !self.lines.is_ended() || is_cut_short(self.lines.text());
                let is_torn = may_be_torn && self.lines.only_blanks_follow()?;
                Ok((!is_torn).then_some(Err(Fault::DamagedRecord { line, reason })))
            }
        }
    }

    /// Fails if it is time to stop. It looks only now and then, so a small file is always read
    /// whole, and a stop can tell how far its count has come.
    pub fn poll(&self, supervisor: &Supervisor) -> Result<(), Error> {
        if self.line_of_entry.is_multiple_of(1 << 18) { supervisor.check() } else { Ok(()) }
    }

    /// Where the record that was read last stands.
    pub fn origin(&self, path: &Path, record: Record) -> Origin {
        Origin { path: path.to_owned(), line: self.line_of_entry, thirds: record.thirds.into() }
    }
}

/// The first record of each of the `units`, which are sorted, in these files.
pub fn origins(paths: &[impl AsRef<Path>], units: &[u64]) -> Result<Vec<Origin>, Error> {
    let mut origins = vec![None; units.len()];
    for path in paths.iter().map(AsRef::as_ref) {
        let Some(mut reader) = Reader::open(path)? else { continue };
        while let Some(entry) = reader.next().map_err(|fault| fault.at(path))? {
            let Ok(record) = entry else { continue };
            if let Ok(index) = units.binary_search(&record.unit) {
                origins[index].get_or_insert_with(|| reader.origin(path, record));
            }
        }
    }
    let changed =
        || Fault::Read(std::io::Error::other("it changed while it was read")).at(paths[0].as_ref());
    origins.into_iter().map(|origin| origin.ok_or_else(changed)).collect()
}

/// The lines of a file, of which no more than [`LONGEST_LINE`] bytes are held.
struct Lines<R> {
    source: BufReader<R>,
    /// The current line, with its ending.
    line: Vec<u8>,
    number: u64,
    /// Its offsets in the file.
    start: u64,
    end: u64,
}

impl<R: Read> Lines<R> {
    fn read(&mut self) -> Result<bool, Fault> {
        self.line.clear();
        let mut limited = self.source.by_ref().take(LONGEST_LINE as u64);
        self.end += limited.read_until(b'\n', &mut self.line).map_err(Fault::Read)? as u64;
        Ok(!self.line.is_empty())
    }

    fn advance(&mut self) -> Result<bool, Fault> {
        (self.number, self.start) = (self.number + 1, self.end);
        self.read()
    }

    fn advance_to_text(&mut self) -> Result<bool, Fault> {
        while self.advance()? {
            if !self.text().is_empty() || self.is_overlong() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Passes over white space, and tells whether that was all that the file had left.
    fn only_blanks_follow(&mut self) -> Result<bool, Fault> {
        while let Some(&byte) = self.source.fill_buf().map_err(Fault::Read)?.first() {
            if !byte.is_ascii_whitespace() {
                return Ok(false);
            }
            self.source.consume(1);
            (self.number, self.end) = (self.number + u64::from(byte == b'\n'), self.end + 1);
        }
        Ok(true)
    }

    fn skip_rest(&mut self) -> Result<(), Fault> {
        while self.is_overlong() && self.read()? {}
        Ok(())
    }

    fn text(&self) -> &[u8] {
        self.line.trim_ascii_end()
    }

    fn end_of_text(&self) -> u64 {
        self.start + self.text().len() as u64
    }

    fn is_ended(&self) -> bool {
        self.line.ends_with(b"\n")
    }

    fn is_overlong(&self) -> bool {
        self.line.len() == LONGEST_LINE && !self.is_ended()
    }
}
