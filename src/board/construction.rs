//! One solution of any board, from a formula.
//!
//! This is the construction of Hoffman, Loessi and Moore (1969). The queens climb an even board in
//! two staircases of knight's moves. Those would share diagonals if the side is 2 more than a
//! multiple of 6, so there they start in the middle and wrap around. Neither touches the long
//! diagonal, so an odd board is the even one with a queen added in the corner.

use std::iter::FusedIterator;
use std::ops::Range;

use super::Solution;

/// The array of one solution, column by column and in constant memory.
#[derive(Clone, Debug)]
pub struct Construction {
    even_side: u64,
    columns: Range<u32>,
}

/// One solution of the n×n board, for any n. There is none for n=2 and n=3.
///
/// ```
/// assert!(nq_par::construct(6).expect("six queens fit").eq([1, 3, 5, 0, 2, 4]));
/// assert!(nq_par::construct(3).is_none());
/// ```
pub fn construct(n: u32) -> Option<Construction> {
    (n / 2 != 1).then(|| Construction { even_side: u64::from(n - n % 2), columns: 0..n })
}

impl Construction {
    /// The solution as a whole, which takes four bytes for each queen.
    pub fn to_solution(&self) -> Solution {
        let n = self.columns.end;
        Solution(Self { columns: 0..n, ..*self }.collect())
    }
}

impl Iterator for Construction {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let (column, side) = (u64::from(self.columns.next()?), self.even_side);
        let start = if side % 6 == 2 { side / 2 - 1 } else { 1 };
        let staircase = |column: u64| (start + 2 * column) % side;
        let row = if column == side {
            side
        } else if column < side / 2 {
            staircase(column)
        } else {
            // The right half is the left one, turned by half a turn.
            side - 1 - staircase(side - 1 - column)
        };
        Some(row as u32)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.columns.size_hint()
    }
}

impl ExactSizeIterator for Construction {}
impl FusedIterator for Construction {}
