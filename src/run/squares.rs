//! Counting, for each square, the solutions that have a queen on it.
//!
//! The fast methods never see a whole solution, so they cannot note where its queens stand. Instead,
//! each square gets a count of its own, with a queen fixed there. Squares that a symmetry of the
//! board maps onto each other share one count.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Options, Pace, count};
use crate::board::{Constraints, Square};
use crate::error::Error;

/// How many solutions have a queen on each square.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Squares {
    /// The rows that were asked for, from the top. Each has a count for every column.
    pub rows: Vec<Vec<u128>>,
    /// The number of solutions. Every row adds up to it.
    pub solutions: u128,
    /// The time it took.
    pub elapsed: Duration,
    /// The most threads that ran at once.
    pub threads: usize,
}

/// Counts, for every square of the n×n board, the solutions that have a queen on it.
///
/// That takes about n²/8 counts on a free board, and up to n² with constraints.
///
/// ```
/// let squares = nq_par::squares(8, &nq_par::Options::new())?;
/// assert_eq!(squares.rows[0], [4, 8, 16, 18, 18, 16, 8, 4]);
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// As for [`count`], and [`Error::WrongSum`] if a row or a column does not add up to the total.
pub fn squares(n: u32, options: &Options) -> Result<Squares, Error> {
    count_rows(n, 0..n, options)
}

/// Does the same as [`squares`] for one row, which counts from 0 at the top.
///
/// # Errors
/// As for [`squares`], and if the row is not on the board.
pub fn squares_in_row(n: u32, row: u32, options: &Options) -> Result<Squares, Error> {
    if row >= n {
        return Err(Error::RowOutOfRange { row, n });
    }
    count_rows(n, row..row + 1, options)
}

fn count_rows(n: u32, rows: Range<u32>, options: &Options) -> Result<Squares, Error> {
    let board = options.board(n)?;
    // For each square, the one that is counted in its place. A closed square needs none: it has 0.
    let stand_in = |row, column| {
        board.is_open(row, column).then(|| board.first_image(Square::new(row, column)))
    };
    let stand_ins_of = |row| (0..n).map(|column| stand_in(row, column)).collect_vec();
    let stand_ins = rows.clone().map(stand_ins_of).collect_vec();
    let queens = stand_ins.iter().flatten().flatten().copied().unique().collect_vec();

    // The counts share one time limit and one measure of progress. The last has no further queen,
    // and gives the total.
    let (start, all) = (Instant::now(), queens.len() + 1);
    let (mut counts, mut threads) = (BTreeMap::new(), 1);
    for (done, queen) in queens.into_iter().map(Some).chain([None]).enumerate() {
        let overall = move |fraction: f64| {
            let (since, elapsed) = ((done as f64 + fraction) / all as f64, start.elapsed());
            Pace { since, seconds: elapsed.as_secs_f64(), ..Pace::default() }.progress(elapsed)
        };
        let report = options.on_progress.clone();
        // A short count ends before it would report anything.
        report.call(&overall(0.0));
        let constraints = queen.into_iter().fold(options.constraints.clone(), Constraints::queen);
        let mut own = options.clone().constraints(constraints).distinct(false);
        own.time_limit = own.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
        let own = own.on_progress(move |progress| report.call(&overall(progress.fraction)));
        let mut outcome = count(n, &own);
        if let Err(Error::Stopped(stop)) = &mut outcome {
            stop.progress = overall(stop.progress.fraction);
        }
        let count = outcome?;
        counts.insert(queen, count.solutions);
        threads = threads.max(count.setup.threads);
    }
    let total = counts[&None];
    let solutions = |stand_in: &Option<Square>| stand_in.map_or(0, |queen| counts[&Some(queen)]);
    let table = stand_ins.iter().map(|row| row.iter().map(solutions).collect()).collect_vec();
    check_sums(&table, rows.start, total)?;
    Ok(Squares { rows: table, solutions: total, elapsed: start.elapsed(), threads })
}

/// A solution has one queen in each row and in each column, so each of them adds up to the total.
/// The columns can be checked only if all rows are there.
fn check_sums(rows: &[Vec<u128>], first_row: u32, total: u128) -> Result<(), Error> {
    let row_sums = (first_row..).zip(rows).map(|(index, row)| ("row", index, row.iter().sum()));
    let whole_columns = rows.first().map(Vec::len).filter(|&n| n == rows.len()).unwrap_or(0);
    let column_sums = (0..whole_columns)
        .map(|index| ("column", index as u32, rows.iter().map(|row| row[index]).sum()));
    match row_sums.chain(column_sums).find(|&(_, _, sum)| sum != total) {
        Some((line, index, sum)) => Err(Error::WrongSum { line, index, sum, total }),
        None => Ok(()),
    }
}

#[test]
fn a_row_or_a_column_that_does_not_add_up_is_a_failure() {
    let failure = |rows: &[Vec<u128>], first| check_sums(rows, first, 3).unwrap_err().to_string();
    assert!(failure(&[vec![1, 1]], 1).contains("row 1 add up to 2"));
    assert!(failure(&[vec![1, 2], vec![1, 2]], 0).contains("column 0 add up to 2"));
    assert!(check_sums(&[vec![1, 2]], 0, 3).is_ok());
}
