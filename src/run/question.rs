//! Turns a caller's size and constraints into a board, or refuses them.

use crate::board::{Board, Constraints, Size, Square};
use crate::error::Error;

pub fn size(n: u32) -> Result<Size, Error> {
    Size::new(n).ok_or(Error::BoardTooLarge { n })
}

impl Constraints {
    /// Checks that every square and diagonal is on the n×n board.
    ///
    /// # Errors
    /// [`Error::SquareOffBoard`] or [`Error::DiagonalOffBoard`] for the first that is not.
    pub fn check(&self, n: u32) -> Result<(), Error> {
        let mut squares = self.queens().chain(self.blocked.iter().copied());
        if let Some(square) = squares.find(|square| square.row.max(square.column) >= n) {
            return Err(Error::SquareOffBoard { square, n });
        }
        let last = i64::from(n) - 1;
        let diagonals = [('+', &self.sums, 0..=2 * last), ('-', &self.differences, -last..=last)];
        for (sign, values, range) in diagonals {
            if let Some(&value) = values.iter().find(|value| !range.contains(value)) {
                return Err(Error::DiagonalOffBoard { sign, value, n });
            }
        }
        Ok(())
    }

    /// The squares that are left open. Queens that attack each other close each other's square,
    /// and with it a whole row.
    pub(crate) fn board(&self, n: u32) -> Result<Board, Error> {
        let size = size(n)?;
        self.check(n)?;
        Ok(Board::from_fn(size, |row, column| {
            let square = Square::new(row, column);
            !self.blocks(square) && !self.queens().any(|queen| queen.attacks(square))
        }))
    }
}
