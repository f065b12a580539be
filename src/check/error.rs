//! Why a check may give no verdict.

use super::MAX_N;
use crate::error::Error;

/// Why a check gave no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's comment and message say what its fields are")]
pub enum CheckError {
    /// A verdict would be a guess.
    #[error("line {line} was not understood: {cause}")]
    NotUnderstood { line: u32, cause: &'static str },
    /// Characters were lost, first on this `line`, and what is left is not understood.
    #[error("line {line} is not UTF-8, and the text was not understood")]
    NotUtf8 { line: u32 },
    /// Some arrays are right if they count from 0, and others if they count from 1.
    #[error("line {from_zero} has numbers that count from 0, and line {from_one} has some from 1")]
    MixedBases { from_zero: u32, from_one: u32 },
    /// More solutions meet the constraints if rows and columns are read the other way round.
    #[error(
        "read as x[column] = row, {by_column} of the solutions meet the constraints, but read as x[row] = column, {by_row} do"
    )]
    Transposed { by_column: u64, by_row: u64 },
    /// The board is larger than [`MAX_N`].
    #[error("a check takes n up to {MAX_N}")]
    BoardTooLarge,
    /// The different valid solutions are too many to remember.
    #[error("there is no room to remember more than {most} solutions of this board")]
    TooManySolutions { most: usize },
    /// The text cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The constraints do not fit the board, or its total could not be counted.
    #[error(transparent)]
    Count(#[from] Error),
}

pub type Result<T = (), E = CheckError> = std::result::Result<T, E>;

pub fn unclear<T>(line: u32, cause: &'static str) -> Result<T> {
    Err(CheckError::NotUnderstood { line, cause })
}
