//! The textbook method. Start reading here.
//!
//! No two queens share a column, so a board is an array `x`, where `x[column]` is the row of that
//! column's queen. Fill it from the left, and step back whenever a column has no safe square.

use crate::method::{Tracker, WorkResult};

/// The solutions of the n×n board whose array begins with `prefix`. Queens may stand only where
/// `is_open(row, column)` holds, which in the plain puzzle is everywhere.
pub fn count(
    n: usize,
    is_open: impl Fn(usize, usize) -> bool,
    prefix: &[u8],
    tracker: Tracker,
) -> WorkResult<u128> {
    let mut x: Vec<usize> = prefix.iter().map(|&row| row.into()).collect();
    x.resize(n, 0);
    place_queens(&mut x, prefix.len(), &is_open, tracker)
}

/// The ways to fill columns `k..n`, given safe queens in columns `0..k`.
fn place_queens(
    x: &mut [usize],
    k: usize,
    is_open: &impl Fn(usize, usize) -> bool,
    tracker: Tracker,
) -> WorkResult<u128> {
    let n = x.len();
    if k == n {
        return Ok(1);
    }
    tracker.check()?; // Give up if the user has asked to.
    let mut solutions = 0;
    for row in 0..n {
        if is_open(row, k) && is_safe(x, k, row) {
            x[k] = row;
            solutions += place_queens(x, k + 1, is_open, tracker)?;
        }
    }
    Ok(solutions)
}

/// Whether no queen in columns `0..k` attacks the square in column `k` and `row`.
fn is_safe(x: &[usize], k: usize, row: usize) -> bool {
    (0..k).all(|column| {
        let same_row = x[column] == row;
        // Along a diagonal, rows and columns change by the same amount.
        let same_diagonal = x[column].abs_diff(row) == k - column;
        !same_row && !same_diagonal
    })
}
