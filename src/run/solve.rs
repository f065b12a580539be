//! Finding one solution of a constrained board, on all threads and within the limits.

use super::{Job, Options, Scope, Supervisor};
use crate::board::{Board, Solution};
use crate::error::Error;
use crate::method::backtrack::Completion;
use crate::method::{Method, Work};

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
        let smaller = |x: &[u32]| {
            Board::from_fn(board.size(), |row, column| {
                let known = x[column as usize];
                board.is_open(row, column)
                    && (column > settled
                        || if column < settled { row == known } else { row < known })
            })
        };
        while let Some(better) = any(smaller(best.rows()), &mut supervisor)? {
            best = better;
        }
    }
    Ok(Some(best))
}

fn any(board: Board, supervisor: &mut Supervisor) -> Result<Option<Solution>, Error> {
    let (options, work) = (supervisor.options(), |_| Box::new(Completion::new(board)));
    let mut job = supervisor.prepare(|setup| Job::backtracking(setup, options, work))?;
    while let units @ 1.. = job.work.units() {
        let total_cost = job.work.total_cost();
        // In their order, because a solution ends only the units after its own.
        let scope = Scope { units: 0..units, total_cost, done: 1.0 - units as f64 / total_cost };
        supervisor.run(&job, scope, &mut |_| {})?;
        if let Some(solution) = job.work.end_round() {
            return Ok(Some(solution));
        }
    }
    Ok(None)
}
