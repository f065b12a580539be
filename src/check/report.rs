//! What a check finds.

use super::TotalPattern;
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
    /// The total that the text states, if it has one and the right one is known.
    pub stated: Option<Stated>,
    /// Why the text cannot pass, though nothing in it may be wrong.
    pub doubt: Option<Doubt>,
    /// The text around the right total, if that stands in just one place.
    pub pattern: Option<TotalPattern>,
    /// How the solutions are written, in words. It is empty if there are none.
    pub form: String,
    /// Whether their numbers were taken to count from 1.
    pub is_one_based: bool,
    /// Whether they were taken to give the column of each row's queen.
    pub is_by_row: bool,
    /// The lines of prose.
    pub skipped_lines: u64,
    /// The first line that is not UTF-8, so that some of its characters were lost.
    pub not_utf8: Option<u32>,
}

impl Report {
    /// All solutions, right or wrong.
    pub fn read(&self) -> u64 {
        self.valid + self.invalid
    }

    /// Whether a solution is invalid or repeated.
    pub fn has_wrong_solution(&self) -> bool {
        self.invalid + self.repeated > 0
    }

    /// Whether the count could be judged, by a total or by a full list.
    pub fn has_count(&self) -> bool {
        self.stated.is_some() || self.missing == Some(0)
    }

    /// Whether all of the text is accounted for, and nothing in it is wrong.
    pub fn passes(&self) -> bool {
        !self.has_wrong_solution()
            && self.doubt.is_none()
            && self.stated.is_none_or(|total| total.is_right)
    }

    /// Takes in the faults of the same solutions in another form, unless this one shows them too.
    pub(super) fn beside(mut self, other: Self) -> Self {
        if other.read() > 0 {
            self.form = format!("{}, and as {}", self.form, other.form);
        }
        if self.invalid == 0 {
            (self.invalid, self.first_invalid) = (other.invalid, other.first_invalid);
        }
        if self.repeated == 0 {
            (self.repeated, self.first_repeated) = (other.repeated, other.first_repeated);
            self.valid += other.repeated;
        }
        self
    }
}

/// A total that a text states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stated {
    /// Its line.
    pub line: u32,
    /// The number. A counter that has overflowed may be negative.
    pub value: i128,
    /// Whether it is the board's total.
    pub is_right: bool,
    /// The classic mistake that gives this number, if there is one.
    pub cause: Option<&'static str>,
}

/// What keeps a text from passing. With neither part, it has no total and only some of the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// A number that nothing explains, and that is wrong if it is the total.
    pub number: Option<Stated>,
    /// A line that has the right total, perhaps by chance.
    pub right_line: Option<u32>,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// These two queens attack each other.
    #[error("the queens at {0} and {1} attack each other along a {line}", line = line(*.0, *.1))]
    Attack(Square, Square),
    /// Two pairs begin with this number.
    #[error("two queens have {0} as their first coordinate")]
    SameLine(i64),
    /// A list has so many queens, not n.
    #[error("the list has the wrong length, {0}")]
    Length(usize),
    /// A list's bracket is not closed after its numbers.
    #[error("the list breaks off before its closing bracket")]
    Unfinished,
    /// A list has this number, which is no line of the board.
    #[error("{0} is off the board")]
    OffBoard(i64),
    /// A grid has so many rows, not n.
    #[error("the grid has the wrong height, {0}")]
    Height(usize),
    /// A row of a grid has so many squares, not n.
    #[error("a row of the grid has the wrong length, {0}")]
    Width(usize),
    /// This row of a grid has no queen.
    #[error("row {0} has no queen")]
    EmptyRow(u32),
    /// A queen stands on this blocked square.
    #[error("the queen at {0} is on a blocked square")]
    Blocked(Square),
    /// This fixed queen is absent.
    #[error("the fixed queen at {0} is absent")]
    Absent(Square),
}

impl Flaw {
    /// Whether the solution is of the wrong size, so that it may not be meant as one of this board.
    pub(super) fn is_of_shape(self) -> bool {
        matches!(self, Self::Length(_) | Self::Height(_) | Self::Width(_))
    }
}

fn line(one: Square, other: Square) -> &'static str {
    match (one.row == other.row, one.column == other.column) {
        (true, _) => "row",
        (_, true) => "column",
        _ => "diagonal",
    }
}
