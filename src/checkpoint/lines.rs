//! The lines of a file, of which only one is held, and only up to a bound. Reading gives way to a
//! stop, however long the file.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::error::{Error, Fault, InFile};
use crate::run::StopCheck;

/// The most bytes in a line, its ending included.
const LONGEST_LINE: usize = 256;

/// So much of a file is read whatever the time, so that a stop can tell how far its count has come.
const ALWAYS_READ: u64 = 4 << 20;

pub struct LineReader<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    pub path: &'a Path,
    pub stop: StopCheck<'a>,
    /// The current line, with its ending.
    line: Vec<u8>,
    /// What was split off it, to be the next line.
    rest: Vec<u8>,
    /// Counted from 1.
    pub number: u64,
    /// Where it ends in the file.
    end: u64,
}

impl<'a> LineReader<'a> {
    pub fn new(file: impl Read + 'a, path: &'a Path, stop: StopCheck<'a>) -> Self {
        let source = BufReader::new(Box::new(file) as _);
        Self { source, path, stop, line: vec![], rest: vec![], number: 0, end: 0 }
    }

    fn read(&mut self) -> Result<bool, Error> {
        self.line.clear();
        if self.rest.is_empty() {
            if self.end > ALWAYS_READ {
                (self.stop)()?;
            }
            let mut limited = self.source.by_ref().take(LONGEST_LINE as u64);
            limited.read_until(b'\n', &mut self.line).map_err(Fault::Read).in_file(self.path)?;
        }
        self.line.append(&mut self.rest);
        self.end += self.line.len() as u64;
        Ok(!self.line.is_empty())
    }

    pub fn advance(&mut self) -> Result<bool, Error> {
        self.number += u64::from(self.rest.is_empty());
        self.read()
    }

    pub fn advance_to_text(&mut self) -> Result<bool, Error> {
        while self.advance()? {
            if !self.text().is_empty() || self.is_overlong() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Ends the current line before `word`, if that is in it.
    pub fn split_before(&mut self, word: &str) -> bool {
        let Some(place) = memchr::memmem::find(&self.line, word.as_bytes()) else { return false };
        self.put_back(place);
        true
    }

    /// Leaves the current line from `place` on to be read again.
    fn put_back(&mut self, place: usize) {
        self.rest = self.line.split_off(place);
        self.end -= self.rest.len() as u64;
    }

    /// Passes over blank lines, and tells whether they were all that the file had left.
    pub fn only_blanks_follow(&mut self) -> Result<bool, Error> {
        let has_text = self.advance_to_text()?;
        self.put_back(0);
        Ok(!has_text)
    }

    /// Passes over what is left of an overlong line.
    pub fn skip_rest(&mut self) -> Result<(), Error> {
        while self.is_overlong() && self.read()? {}
        Ok(())
    }

    pub fn text(&self) -> &[u8] {
        self.line.trim_ascii_end()
    }

    pub fn end_of_text(&self) -> u64 {
        self.end - (self.line.len() - self.text().len()) as u64
    }

    pub fn is_ended(&self) -> bool {
        self.line.ends_with(b"\n")
    }

    pub fn is_overlong(&self) -> bool {
        self.line.len() == LONGEST_LINE && !self.is_ended()
    }
}
