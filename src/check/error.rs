//! Why a check may find nothing.

use std::{fmt, io};

use super::MAX_N;
use crate::outcome::Error;

/// Why a check gave no verdict.
#[derive(Debug)]
#[non_exhaustive]
pub enum CheckError {
    /// The board is larger than [`MAX_N`].
    BoardTooLarge,
    /// Far more text than a solution takes has neither a line end nor a bracket.
    LineTooLong {
        /// The line.
        line: u32,
        /// The limit.
        bytes: usize,
    },
    /// The lines are too many to number.
    TooManyLines,
    /// The valid solutions are too many to remember.
    TooManySolutions {
        /// The limit.
        most: usize,
    },
    /// Some arrays are right if they count from 0, and others if they count from 1.
    MixedBases {
        /// The first line that counts from 0.
        from_zero: u32,
        /// The first line that counts from 1.
        from_one: u32,
    },
    /// More arrays meet the constraints if they are read by row than by column.
    Transposed {
        /// Those that do by column.
        by_column: u64,
        /// Those that do by row.
        by_row: u64,
    },
    /// The text cannot be read.
    Io(io::Error),
    /// The constraints do not fit the board, or its total could not be counted.
    Count(Error),
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BoardTooLarge => write!(f, "a check takes n up to {MAX_N}"),
            Self::LineTooLong { line, bytes } => write!(
                f,
                "line {line} runs on for more than {bytes} bytes, so it is no solution of this board"
            ),
            Self::TooManyLines => write!(f, "a check takes at most {} lines", u32::MAX),
            Self::TooManySolutions { most } => {
                write!(f, "a check of this board takes at most {most} solutions, which fill 1 GiB")
            }
            Self::MixedBases { from_zero, from_one } => write!(
                f,
                "line {from_zero} is a solution only if arrays count from 0, and line {from_one} \
                     only if they count from 1"
            ),
            Self::Transposed { by_column, by_row } => write!(
                f,
                "read as x[column] = row, {by_column} of the arrays meet the constraints, but read \
                     as x[row] = column, {by_row} do"
            ),
            Self::Io(error) => error.fmt(f),
            Self::Count(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for CheckError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io(error) => error.source(),
            Self::Count(error) => error.source(),
            _ => None,
        }
    }
}

impl From<io::Error> for CheckError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Error> for CheckError {
    fn from(error: Error) -> Self {
        Self::Count(error)
    }
}
