//! Solutions one by one, in lexicographic order and constant memory.

use std::iter::FusedIterator;

use super::{Attacks, Size, Solution};
use crate::Error;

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
    let size = Size::new(n)?;
    let first = Column { attacks: Attacks::default(), untried: size.all_lines(), row: 0 };
    Ok(Solutions { size, path: vec![first] })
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

/// The iterator that [`solutions`] returns.
#[derive(Clone, Debug)]
pub struct Solutions {
    size: Size,
    /// The columns entered so far. All but the last hold a queen.
    path: Vec<Column>,
}

#[derive(Clone, Debug)]
struct Column {
    attacks: Attacks,
    untried: u32,
    row: u32,
}

/// Whether each of the next `columns` has a safe square, and each free row has one in them.
/// This look ahead is what finds the first solution of a large board at once.
fn may_complete(size: Size, attacks: Attacks, columns: u32) -> bool {
    let (mut blocked, mut reached) = (false, attacks.rows);
    for ahead in 0..columns {
        let safe = attacks.safe_rows(size, ahead);
        blocked |= safe == 0;
        reached |= safe;
    }
    !blocked && reached == size.all_lines()
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            let placed = self.path.len().checked_sub(1)?;
            let empty_columns = self.size.get() - placed as u32;
            let column = &mut self.path[placed];
            if column.untried == 0 {
                self.path.pop();
                if empty_columns == 0 {
                    return Some(Solution(self.path.iter().map(|column| column.row).collect()));
                }
                continue;
            }
            column.row = column.untried.trailing_zeros();
            column.untried &= column.untried - 1;
            let attacks = column.attacks.after(column.row);
            if may_complete(self.size, attacks, empty_columns - 1) {
                self.path.push(Column {
                    attacks,
                    untried: attacks.safe_rows(self.size, 0),
                    row: 0,
                });
            }
        }
    }
}

impl FusedIterator for Solutions {}
