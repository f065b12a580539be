//! A board as the counting methods see it: its size, and the squares that may hold a queen.
//!
//! Every constraint comes down to this. A fixed queen closes the squares that she attacks, which
//! leaves her own square as the only open one of her row.

use super::{MAX_N, Size};

/// For each row, a mask of its open columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    size: Size,
    open: [u32; MAX_N as usize],
}

impl Board {
    /// The board on which every square is open.
    pub fn free(size: Size) -> Self {
        Self::from_fn(size, |_, _| true)
    }

    /// The board whose open squares are those for which `is_open(row, column)` holds.
    pub fn from_fn(size: Size, is_open: impl Fn(u32, u32) -> bool) -> Self {
        let mut open = [0; MAX_N as usize];
        for (row, column) in itertools::iproduct!(0..size.get(), 0..size.get()) {
            open[row as usize] |= u32::from(is_open(row, column)) << column;
        }
        Self { size, open }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn is_free(&self) -> bool {
        (0..self.size.get()).all(|row| self.open_columns(row) == self.size.all_lines())
    }

    pub fn open_columns(&self, row: u32) -> u32 {
        self.open[row as usize]
    }

    pub fn is_open(&self, row: u32, column: u32) -> bool {
        self.open_columns(row) >> column & 1 == 1
    }

    /// The board with its rows and columns swapped.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.size, |row, column| self.is_open(column, row))
    }

    /// Whether swapping top and bottom leaves the board as it is.
    pub fn has_mirror(&self) -> bool {
        let rows = &self.open[..self.size.get() as usize];
        rows.iter().eq(rows.iter().rev())
    }

    /// The top left corner of the board, to stand in for it where it is too large to sample.
    pub fn cropped(&self, size: Size) -> Self {
        Self::from_fn(size, |row, column| self.is_open(row, column))
    }
}
