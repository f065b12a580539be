//! What a check finds.

use std::fmt;

use crate::board::{Solution, Square};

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
