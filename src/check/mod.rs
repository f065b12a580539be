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
mod sections;
mod seen;
mod strays;
mod text;
mod totals;
mod words;

use std::io::BufRead;

pub use error::CheckError;
pub use report::{Doubt, Flaw, Invalid, Repeat, Report, Stated};
pub use totals::TotalPattern;

use self::lines::Garbled;
use self::text::Text;
use self::totals::Totals;
use crate::board::{self, Solution, Solutions, published_count};
use crate::error::Error;
use crate::run::{Options, count, expected_seconds};

/// The largest board that can be checked.
pub const MAX_N: u32 = 10_000_000;

/// A report lists at most so many invalid solutions, and so many repeated ones.
pub const MOST_LISTED: usize = 100;

/// A report names so many missing solutions, if the board has few or the checker is patient.
const MISSING_LISTED: usize = 5;
const FEW_SOLUTIONS: u128 = 1_000_000;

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
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Total {
    /// It may be any number that nothing else explains.
    #[default]
    Anywhere,
    /// This text stands around it.
    Named(TotalPattern),
    /// It has none, so only its solutions are judged, and they may be a sample.
    Absent,
}

impl From<Option<TotalPattern>> for Total {
    fn from(pattern: Option<TotalPattern>) -> Self {
        pattern.map_or(Self::Anywhere, Self::Named)
    }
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
    pub fn read(self, input: impl BufRead, options: &Options) -> Result<Report, CheckError> {
        self.read_with(input, options, &Total::Anywhere)
    }

    /// The same as [`read`](Self::read), for a text of which it is known where the total is.
    pub fn read_with(
        self,
        input: impl BufRead,
        options: &Options,
        place: &Total,
    ) -> Result<Report, CheckError> {
        if self.n > MAX_N {
            return Err(CheckError::BoardTooLarge);
        }
        options.constraints.check(self.n)?;
        let total = total(self.n, options, self.is_patient)?;
        let totals = Totals::new(self.n, total, place);
        let mut garbled = Garbled::default();
        let (mut report, text) =
            Text::read(input, self, &options.constraints, totals, &mut garbled)
                .and_then(|text| Ok((text.report(total, place, options)?, text)))
                .map_err(|error| garbled.blame(error))?;
        if self.n <= 1 && report.passes() {
            // There is nothing to such a solution but that there is one.
            report.missing = Some(0);
        }
        report.not_utf8 = garbled.first;
        let is_counted = report.stated.is_some() || report.missing == Some(0);
        if garbled.first.is_some() && !is_counted && !matches!(place, Total::Absent) {
            // A wrong total may be among what was lost.
            report.doubt.get_or_insert_default();
        }
        let wanted = report.missing.unwrap_or(0).min(MISSING_LISTED as u128) as usize;
        let is_worth_it = self.is_patient || report.total <= Some(FEW_SOLUTIONS);
        if report.read() > 0 && wanted > 0 && is_worth_it {
            let is_missing = |it: &Solution| !text.judges[0].seen.contains(it.rows());
            let all = Solutions::new(options.board(self.n)?);
            report.first_missing = all.filter(is_missing).take(wanted).collect();
        }
        Ok(report)
    }
}
