//! Finding solutions: all of them in order, or one of a constrained board, on all threads.

use std::cmp::Ordering;

use super::{Job, Options, Scope, Supervisor};
use crate::board::{Board, Constraints, Solution, Solutions};
use crate::error::Error;
use crate::method::backtrack::Completion;
use crate::method::{Method, Work};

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

/// A solution of the n×n board that meets the options' constraints, or `None` if there is none.
/// The same board always gives the same one. For a free board of any size, see
/// [`construct`](crate::construct).
///
/// ```
/// use nq_par::{Constraints, Options, Square};
///
/// let options = Options::new().constraints(Constraints::new().queen(Square::new(16, 16)));
/// assert_eq!(nq_par::solve(32, &options)?.expect("it can be completed").rows()[16], 16);
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// [`Error::Stopped`] if it is cancelled or runs out of time, and those of [`Options::setup`].
pub fn solve(n: u32, options: &Options) -> Result<Option<Solution>, Error> {
    any(options.board(n)?, &mut Supervisor::new(options, options.setup_with(Method::TightestLine)?))
}

/// Like [`solve`], for the lexicographically smallest solution, which takes longer to find.
///
/// # Errors
/// As for [`solve`].
pub fn solve_first(n: u32, options: &Options) -> Result<Option<Solution>, Error> {
    let board = options.board(n)?;
    let mut supervisor = Supervisor::new(options, options.setup_with(Method::TightestLine)?);
    let Some(mut best) = any(board, &mut supervisor)? else { return Ok(None) };
    for settled in 0..n {
        // A smaller solution that agrees with the best one before this column.
        let is_allowed = |x: &[u32], row, column: u32| match column.cmp(&settled) {
            Ordering::Less => row == x[column as usize],
            Ordering::Equal => row < x[column as usize],
            Ordering::Greater => true,
        };
        let smaller = |x: &[u32]| board.and(|row, column| is_allowed(x, row, column));
        while let Some(better) = any(smaller(best.rows()), &mut supervisor)? {
            best = better;
        }
    }
    Ok(Some(best))
}

fn any(board: Board, supervisor: &mut Supervisor) -> Result<Option<Solution>, Error> {
    let (options, work) = (supervisor.options, |_| Box::new(Completion::new(board)));
    let mut job = supervisor.prepare(|setup| Job::backtracking(setup, options, work))?;
    // Progress is the share of all subtrees that have been searched to their end.
    let total_cost = job.work.total_cost();
    while let units @ 1.. = job.work.units() {
        // In their order, because a solution ends only the units after its own.
        let scope = Scope { units: 0..units, total_cost, done: 1.0 - units as f64 / total_cost };
        supervisor.run(&job, scope, &mut |_| Ok(()))?;
        if let Some(solution) = job.work.end_round() {
            return Ok(Some(solution));
        }
    }
    Ok(None)
}
