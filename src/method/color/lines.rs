//! Sets of rows and sets of columns, as types that cannot be mixed up.

use std::marker::PhantomData;

use crate::board::{Size, ones};

/// The axis of [`Rows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {}

/// The axis of [`Columns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {}

pub type Rows = Lines<Row>;
pub type Columns = Lines<Column>;

/// A set of parallel lines. Bit i is line i.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::BitOr)]
pub struct Lines<Axis>(u32, #[bitor(skip)] PhantomData<Axis>);

impl<Axis> Lines<Axis> {
    pub fn from_bits(bits: u32) -> Self {
        Self(bits, PhantomData)
    }

    pub fn bits(&self) -> u32 {
        self.0
    }

    pub fn len(&self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone + use<Axis> {
        ones(self.0)
    }

    /// The lines, nearest to the middle first. Their queens attack the most, so a search that
    /// places them first fails early.
    pub fn central_first(&self, size: Size) -> Vec<u32> {
        let mut lines: Vec<u32> = self.iter().collect();
        lines.sort_by_key(|line| (2 * line + 1).abs_diff(size.get()));
        lines
    }
}

/// Even or odd: of a line's number, or of a square's row + column, which is its color.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Parity {
    Even = 0,
    Odd = 1,
}

impl Parity {
    pub fn of(number: u32) -> Self {
        if number.is_multiple_of(2) { Self::Even } else { Self::Odd }
    }

    pub fn other(self) -> Self {
        Self::of(self as u32 + 1)
    }

    /// The mask of the board's lines with this parity.
    pub fn lines(self, size: Size) -> u32 {
        0x5555_5555 << self as u32 & size.all_lines()
    }

    /// The columns in which a row has squares of this color.
    pub fn squares_in(self, size: Size, row: u32) -> u32 {
        Self::of(row + self as u32).lines(size)
    }
}
