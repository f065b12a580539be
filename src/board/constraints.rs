//! Fixed queens and blocked squares, as a caller states them.

use std::collections::BTreeSet;

use itertools::Itertools;

/// A square, counted from 0 with row 0 at the top. It displays as `row,column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{row},{column}")]
pub struct Square {
    /// The row.
    pub row: u32,
    /// The column.
    pub column: u32,
}

impl Square {
    /// The square in this row and column.
    pub fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// Whether a queen here attacks another square. She does not attack her own.
    pub fn attacks(self, other: Self) -> bool {
        let (down, across) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        self != other && (down == 0 || across == 0 || down == across)
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }
}

/// Squares that must hold a queen, and squares that must not. A blocked square stops no attack.
///
/// ```
/// use nq_par::{Constraints, Options, Square};
///
/// let nauck = Constraints::new().queen(Square::new(4, 1)).queen(Square::new(3, 3));
/// assert_eq!(nq_par::count(8, &Options::new().constraints(nauck))?.solutions, 2);
/// # Ok::<(), nq_par::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Constraints {
    queens: BTreeSet<Square>,
    pub(crate) blocked: BTreeSet<Square>,
    pub(crate) sums: BTreeSet<i64>,
    pub(crate) differences: BTreeSet<i64>,
}

impl Constraints {
    /// None at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes a queen on this square.
    pub fn queen(mut self, square: Square) -> Self {
        self.queens.insert(square);
        self
    }

    /// Keeps queens off this square.
    pub fn block(mut self, square: Square) -> Self {
        self.blocked.insert(square);
        self
    }

    /// Keeps queens off the diagonal where row + column has this value.
    pub fn block_sum(mut self, sum: u32) -> Self {
        self.sums.insert(sum.into());
        self
    }

    /// Keeps queens off the diagonal where row − column has this value.
    pub fn block_difference(mut self, difference: i32) -> Self {
        self.differences.insert(difference.into());
        self
    }

    /// Whether nothing is fixed or blocked.
    pub fn is_empty(&self) -> bool {
        *self == Self::new()
    }

    /// The fixed queens, row by row.
    pub fn queens(&self) -> impl Iterator<Item = Square> + Clone {
        self.queens.iter().copied()
    }

    /// Whether this square is blocked, by itself or with its diagonal.
    pub fn blocks(&self, square: Square) -> bool {
        let (row, column) = (i64::from(square.row), i64::from(square.column));
        self.blocked.contains(&square)
            || self.sums.contains(&(row + column))
            || self.differences.contains(&(row - column))
    }

    /// Two fixed queens that attack each other, which leaves no solution.
    pub fn attacking_pair(&self) -> Option<(Square, Square)> {
        let mut pairs = self.queens().cartesian_product(self.queens());
        pairs.find(|(one, other)| one.attacks(*other))
    }
}
