//! What a check finds, and why it may find nothing.

use std::fmt;

use super::MAX_N;
use crate::board::{Solution, Square};
use crate::outcome::Error;

/// The verdict on a text. Lines count from 1, and squares from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The solutions that are right, repeated ones included.
    pub valid: u64,
    /// Those that are wrong.
    pub invalid: u64,
    /// The valid ones that had come before.
    pub repeated: u64,
    /// The board's solutions that did not come, if their total is known.
    pub missing: Option<u128>,
    /// That total.
    pub total: Option<u128>,
    /// The first invalid solutions.
    pub first_invalid: Vec<Invalid>,
    /// The first repeated solutions.
    pub first_repeated: Vec<Repeat>,
    /// The smallest few missing solutions.
    pub first_missing: Vec<Solution>,
    /// How many of the solutions were written as arrays. The others were grids.
    pub arrays: u64,
    /// Whether the arrays were taken to count from 1.
    pub is_one_based: bool,
    /// The lines of prose.
    pub skipped_lines: u64,
}

impl Report {
    /// All solutions, right or wrong.
    pub fn read(&self) -> u64 {
        self.valid + self.invalid
    }
}

/// A solution that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invalid {
    /// The line on which it begins.
    pub line: u32,
    /// The first thing that is wrong with it.
    pub flaw: Flaw,
}

/// A solution that had come before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Repeat {
    /// The line on which it begins.
    pub line: u32,
    /// The line of its first appearance.
    pub first_line: u32,
}

/// What is wrong with a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// These two queens attack each other.
    Attack(Square, Square),
    /// An array has so many numbers, not n.
    Length(usize),
    /// An array has this number, which is no line of the board.
    OffBoard(i64),
    /// A grid has so many rows, not n.
    Height(usize),
    /// A row of a grid has so many squares, not n.
    Width(usize),
    /// This row of a grid has no queen.
    EmptyRow(u32),
    /// A queen stands on this blocked square.
    Blocked(Square),
    /// This fixed queen is absent.
    Absent(Square),
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Attack(one, other) => {
                let line = match (one.row == other.row, one.column == other.column) {
                    (true, _) => "row",
                    (_, true) => "column",
                    _ => "diagonal",
                };
                write!(f, "the queens at {one} and {other} attack each other along a {line}")
            }
            Self::Length(numbers) => write!(f, "the array has the wrong length, {numbers}"),
            Self::OffBoard(number) => write!(f, "{number} is off the board"),
            Self::Height(rows) => write!(f, "the grid has the wrong height, {rows}"),
            Self::Width(squares) => write!(f, "a row of the grid has the wrong length, {squares}"),
            Self::EmptyRow(row) => write!(f, "row {row} has no queen"),
            Self::Blocked(square) => write!(f, "the queen at {square} is on a blocked square"),
            Self::Absent(square) => write!(f, "the fixed queen at {square} is absent"),
        }
    }
}

/// Why a check gave no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The board is larger than [`MAX_N`].
    #[error("a check takes n up to {MAX_N}")]
    BoardTooLarge,
    /// Far more text than a solution takes has neither a line end nor a bracket.
    #[error("line {line} runs on for more than {bytes} bytes, so it is no solution of this board")]
    LineTooLong {
        /// The line.
        line: u32,
        /// The limit.
        bytes: usize,
    },
    /// The lines are too many to number.
    #[error("a check takes at most {} lines", u32::MAX)]
    TooManyLines,
    /// The valid solutions are too many to remember.
    #[error("a check of this board takes at most {most} solutions, which fill 1 GiB")]
    TooManySolutions {
        /// The limit.
        most: usize,
    },
    /// Some arrays are right if they count from 0, and others if they count from 1.
    #[error(
        "line {from_zero} is a solution only if arrays count from 0, and line {from_one} only if they count from 1"
    )]
    MixedBases {
        /// The first line that counts from 0.
        from_zero: u32,
        /// The first line that counts from 1.
        from_one: u32,
    },
    /// More arrays meet the constraints if they are read by row than by column.
    #[error(
        "read as x[column] = row, {by_column} of the arrays meet the constraints, but read as x[row] = column, {by_row} do"
    )]
    Transposed {
        /// Those that do by column.
        by_column: u64,
        /// Those that do by row.
        by_row: u64,
    },
    /// The text cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The constraints do not fit the board, or its total could not be counted.
    #[error(transparent)]
    Count(#[from] Error),
}
