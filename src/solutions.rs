//! The functions of `board` that fail with an [`Error`], of which `board` itself knows nothing.

use crate::board::{Constraints, Solution, Solutions};
use crate::outcome::Error;

impl Constraints {
    /// Checks that every square and diagonal is on the n×n board.
    ///
    /// # Errors
    /// [`Error::SquareOffBoard`] or [`Error::DiagonalOffBoard`] for the first that is not.
    pub fn check(&self, n: u32) -> Result<(), Error> {
        Ok(self.fit(n)?)
    }
}

/// Every solution of the n×n board, in lexicographic order.
///
/// ```
/// let all: Vec<String> = nq_par::solutions(4)?.map(|x| x.to_string()).collect();
/// assert_eq!(all, ["{1, 3, 0, 2}", "{2, 0, 3, 1}"]);
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// [`Error::BoardTooLarge`] past [`MAX_N`](crate::MAX_N).
pub fn solutions(n: u32) -> Result<Solutions, Error> {
    solutions_with(n, &Constraints::new())
}

/// Every solution of the n×n board that meets the constraints, in lexicographic order.
///
/// # Errors
/// As for [`solutions`], and if a square or a diagonal is not on the board.
pub fn solutions_with(n: u32, constraints: &Constraints) -> Result<Solutions, Error> {
    Ok(Solutions::new(constraints.board(n)?))
}

/// The lexicographically smallest solution, or `None` if the board has none.
///
/// ```
/// let first = nq_par::first_solution(8)?.expect("eight queens fit");
/// assert_eq!(first.rows(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// assert_eq!(nq_par::first_solution(3)?, None);
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// [`Error::BoardTooLarge`] past [`MAX_N`](crate::MAX_N).
pub fn first_solution(n: u32) -> Result<Option<Solution>, Error> {
    Ok(solutions(n)?.next())
}
