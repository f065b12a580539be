//! Checks the solutions that another program printed.
//!
//! ```
//! use nq_par::{Options, check::Checker};
//!
//! let printed = "Solution 1: 2 4 1 3\nSolution 2: 1 2 3 4\n";
//! let report = Checker::new(4).read(printed.as_bytes(), &Options::new())?;
//! assert_eq!((report.valid, report.invalid, report.missing), (1, 1, Some(1)));
//! # Ok::<(), nq_par::check::CheckError>(())
//! ```
//!
//! A program prints all of its solutions in one form. So `forms` finds that from a sample of the
//! first `lines`, and `text` reads the rest as a stream. What is in the form goes to the `judge`,
//! well made or not. All else must be accounted for: `totals` does so for its numbers, and `strays`
//! for what may be a solution in no known form. [`Report::passes`] gives the verdict.

mod error;
mod forms;
mod judge;
mod lines;
mod report;
mod seen;
mod strays;
mod text;
mod totals;
mod words;

use std::io::BufRead;

pub use error::CheckError;
pub use report::{Doubt, Flaw, Invalid, Repeat, Report, Stated};
pub use totals::TotalPattern;

use self::error::{Result, unclear};
use self::lines::{CUT, Line};
use self::words::{Word, has_words, is_statistic, names_a_total, words};
use crate::board::{self, published_count};
use crate::error::Error;
use crate::run::{Options, count, expected_seconds};
use crate::text::is_garbled;

/// The largest board that can be checked.
pub const MAX_N: u32 = 10_000_000;

/// A report lists at most so many invalid solutions, and so many repeated ones.
pub const MOST_LISTED: usize = 100;

/// The core seconds that a count may be expected to take: in passing, and when it was asked for.
const BRIEF: f64 = 10.0;
const PATIENT: f64 = 3600.0;

/// The number of solutions, if it is published or can be counted in time.
fn total(n: u32, options: &Options, is_patient: bool) -> Result<Option<u128>, Error> {
    if options.constraints.is_empty() || n > board::MAX_N {
        return Ok(published_count(n));
    }
    let is_affordable =
        expected_seconds(&options.board(n)?) <= if is_patient { PATIENT } else { BRIEF };
    is_affordable.then(|| Ok(count(n, options)?.solutions)).transpose()
}

/// Where a text has its total.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Total {
    /// It may be any number that nothing else explains.
    Anywhere,
    /// This text stands around it.
    Named(TotalPattern),
    /// It has none, so only its solutions are judged, and they may be a sample.
    Absent,
}

/// How to read the solutions of one board. By default the text decides.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Checker {
    n: u32,
    one_based: Option<bool>,
    by_row: Option<bool>,
    is_patient: bool,
}

/// What a text is checked against.
struct Task<'a> {
    checker: Checker,
    options: &'a Options,
    /// The board's total, if it is known, and where the text has its own.
    total: Option<u128>,
    place: &'a Total,
}

impl Checker {
    /// A checker for the n×n board.
    pub fn new(n: u32) -> Self {
        Self { n, one_based: None, by_row: None, is_patient: false }
    }

    /// Whether arrays count from 1 or from 0.
    pub fn one_based(self, one_based: bool) -> Self {
        Self { one_based: Some(one_based), ..self }
    }

    /// Whether an array gives the column of each row's queen, or the row of each column's.
    pub fn by_row(self, by_row: bool) -> Self {
        Self { by_row: Some(by_row), ..self }
    }

    /// Whether the missing solutions are worth a wait. A constrained board is then counted for up to
    /// an hour of core time, and not seconds, and missing solutions are named on any board.
    pub fn patient(self, is_patient: bool) -> Self {
        Self { is_patient, ..self }
    }

    /// Checks all of a UTF-8 text against the board and the options' constraints.
    ///
    /// # Errors
    /// If the text is past a limit, cannot be read, or is not understood well enough for a verdict.
    pub fn read(self, text: impl BufRead, options: &Options) -> Result<Report> {
        self.read_with(text, options, &Total::Anywhere)
    }

    /// The same as [`read`](Self::read), for a text of which it is known where the total is.
    pub fn read_with(self, text: impl BufRead, options: &Options, place: &Total) -> Result<Report> {
        if self.n > MAX_N {
            return Err(CheckError::BoardTooLarge);
        }
        options.constraints.check(self.n)?;
        let total = total(self.n, options, self.is_patient)?;
        let task = Task { checker: self, options, total, place };
        let (mut first_garbled, mut last_garbled) = (None, 0);
        let lines = lines::lines(text, text::sample_bytes(self.n as usize)).inspect(|line| {
            for line in line.iter().filter(|line| is_garbled(&line.text)) {
                (first_garbled, last_garbled) = (first_garbled.or(Some(line.number)), line.number);
            }
        });
        let mut report =
            text::check(lines, &task).map_err(|error| match (error, first_garbled) {
                // The encoding is to blame, unless all that it has garbled comes before that line.
                (CheckError::NotUnderstood { line, .. }, Some(first)) if line <= last_garbled => {
                    CheckError::NotUtf8 { line: first }
                }
                (error, _) => error,
            })?;
        report.not_utf8 = first_garbled;
        if report.not_utf8.is_some() && !report.has_count() && !matches!(place, Total::Absent) {
            // A wrong total may be among what was lost.
            report.doubt.get_or_insert_default();
        }
        Ok(report)
    }
}
