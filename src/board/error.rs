//! What can be wrong with a board or its count. The public `Error` has a variant for each.

use super::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardError {
    TooLarge { n: u32 },
    SquareOffBoard { square: Square, n: u32 },
    DiagonalOffBoard { sign: char, value: i64, n: u32 },
    Mismatch { n: u32, counted: u128, published: u128 },
}
