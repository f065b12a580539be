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
//! The text goes through four stages, none of which holds more than one solution of it: `pieces`
//! cuts it at brackets and line ends, `items` tells arrays and rows of grids from prose, `boards`
//! joins the rows, and `judge` tests each board. Valid solutions are packed into `seen`, from which
//! `missing` finds those that are not there.

mod boards;
mod error;
mod items;
mod judge;
mod missing;
mod pieces;
mod report;
mod seen;

use std::io::BufRead;

pub use error::CheckError;
pub use report::{Flaw, Invalid, Repeat, Report};

use crate::run::Options;

/// The largest board that can be checked.
pub const MAX_N: u32 = 10_000_000;

/// A report lists at most so many invalid solutions, and so many repeated ones.
pub const MOST_LISTED: usize = 100;

/// How to read the solutions of one board. By default the text decides.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Checker {
    n: u32,
    one_based: Option<bool>,
    by_row: Option<bool>,
    is_patient: bool,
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

    /// Whether the total of a constrained board is worth an hour of core time, or only seconds.
    /// If it would take longer, the report does not say how many are missing.
    pub fn patient(self, is_patient: bool) -> Self {
        Self { is_patient, ..self }
    }

    /// Checks all of a UTF-8 text against the board and the options' constraints.
    ///
    /// # Errors
    /// If the text is past a limit, cannot be read, or can be read in two ways.
    pub fn read(self, input: impl BufRead, options: &Options) -> Result<Report, CheckError> {
        if self.n > MAX_N {
            return Err(CheckError::BoardTooLarge);
        }
        options.constraints.check(self.n)?;
        let mut boards = boards::Boards::new(self.n, judge::Judge::new(self, &options.constraints));
        let mut items = items::Items::new(self.n);
        pieces::split(input, self.n, |piece| items.read(piece, &mut boards))?;
        let (judge, headings) = boards.finish()?;
        let (mut report, seen) = judge.finish()?;
        report.skipped_lines = items.prose_lines() + headings;
        report.total = missing::total(self.n, options, self.is_patient)?;
        report.missing = report.total.map(|total| total.saturating_sub(seen.len() as u128));
        report.first_missing = missing::first(self.n, &seen, report.missing, options)?;
        Ok(report)
    }
}
