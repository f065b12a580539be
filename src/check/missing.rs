//! How many solutions there should be, and the smallest that a text lacks.
//!
//! Listing them all to find one would take longer than the check. But counting is fast, so the
//! search passes over every beginning that has as many solutions in the text as on the board.

use super::seen::{Entry, Seen};
use crate::board::{Constraints, MAX_N, Solution, Solutions, Square, published_count};
use crate::outcome::Error;
use crate::run::{Options, cheapest, count};

const EXAMPLES: usize = 5;

/// So few solutions with one beginning are compared one by one.
const FEW: usize = 500;

/// The core seconds that a count may be expected to take: in passing, and when it was asked for.
const BRIEF: f64 = 10.0;
const PATIENT: f64 = 3600.0;

/// The number of solutions, if it is published or can be counted in time.
pub fn total(n: u32, options: &Options, is_patient: bool) -> Result<Option<u128>, Error> {
    if options.constraints.is_empty() || n > MAX_N {
        return Ok(published_count(n));
    }
    count_within(n, options, if is_patient { PATIENT } else { BRIEF })
}

fn count_within(n: u32, options: &Options, seconds: f64) -> Result<Option<u128>, Error> {
    let is_affordable = cheapest(&options.board(n)?).1 <= seconds;
    is_affordable.then(|| Ok(count(n, options)?.solutions)).transpose()
}

/// The smallest few of the `missing` solutions.
pub fn first(
    n: u32,
    seen: &Seen,
    missing: Option<u128>,
    options: &Options,
) -> Result<Vec<Solution>, Error> {
    let wanted = missing.unwrap_or(0).min(EXAMPLES as u128) as usize;
    let mut gaps = Gaps { n, seen, options, wanted, found: vec![] };
    if wanted > 0 {
        gaps.visit(&options.constraints, 0, seen.entries())?;
    }
    Ok(gaps.found)
}

/// The search for the solutions that are not among those `seen`.
struct Gaps<'a> {
    n: u32,
    seen: &'a Seen,
    options: &'a Options,
    wanted: usize,
    found: Vec<Solution>,
}

impl Gaps<'_> {
    /// Looks among the solutions whose queens before `column` are fixed by the `constraints`. Of
    /// those, the text has the `entries`.
    fn visit(
        &mut self,
        constraints: &Constraints,
        column: u32,
        entries: &[Entry],
    ) -> Result<(), Error> {
        let (seen, left) = (self.seen, self.wanted - self.found.len());
        if left == 0 {
            return Ok(());
        }
        if entries.len() <= FEW {
            let mut entries = entries.iter().peekable();
            let is_absent = |solution: &Solution| {
                let is_it = |entry: &&Entry| {
                    solution.rows().iter().enumerate().all(|(at, &row)| seen.row(entry, at) == row)
                };
                entries.next_if(is_it).is_none()
            };
            self.found
                .extend(Solutions::new(constraints.board(self.n)?).filter(is_absent).take(left));
            return Ok(());
        }
        let options = self.options.clone().constraints(constraints.clone());
        if column > 0 && count_within(self.n, &options, BRIEF)? == Some(entries.len() as u128) {
            return Ok(());
        }
        let start = |row| entries.partition_point(|entry| seen.row(entry, column as usize) < row);
        for row in 0..self.n {
            let longer = constraints.clone().queen(Square::new(row, column));
            self.visit(&longer, column + 1, &entries[start(row)..start(row + 1)])?;
        }
        Ok(())
    }
}
