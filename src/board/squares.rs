//! A board as the counting methods see it: its size, and the squares that may hold a queen.
//!
//! Every constraint comes down to this. A fixed queen closes the squares that she attacks, which
//! leaves her own square as the only open one of her row.

use itertools::iproduct;

use super::{MAX_N, Size};

/// For each row, a mask of its open columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    size: Size,
    /// The row past the last has none, so that any number of queens is an index.
    open: [u32; MAX_N as usize + 1],
}

impl Board {
    /// The board on which every square is open.
    pub fn free(size: Size) -> Self {
        Self::from_fn(size, |_, _| true)
    }

    /// The board whose open squares are those for which `is_open(row, column)` holds.
    pub fn from_fn(size: Size, is_open: impl Fn(u32, u32) -> bool) -> Self {
        let mut open = [0; _];
        for (row, column) in iproduct!(0..size.get(), 0..size.get()) {
            open[row as usize] |= u32::from(is_open(row, column)) << column;
        }
        Self { size, open }
    }

    /// The board with only those of its squares left open for which `is_open` holds too.
    pub fn and(&self, is_open: impl Fn(u32, u32) -> bool) -> Self {
        Self::from_fn(self.size, |row, column| self.is_open(row, column) && is_open(row, column))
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

    /// The top left corner of the board, to stand in for it where it is too large to sample.
    ///
    /// A fixed queen outside the corner has closed a whole row or column of it. Such a line is
    /// opened, or the corner would have nothing to count.
    pub fn cropped(&self, size: Size) -> Self {
        let rows = Self::from_fn(size, |row, column| self.is_open(row, column));
        if size == self.size {
            return rows;
        }
        let columns = rows.transposed();
        let is_closed =
            |row, column| rows.open_columns(row) == 0 || columns.open_columns(column) == 0;
        Self::from_fn(size, |row, column| rows.is_open(row, column) || is_closed(row, column))
    }
}

#[test]
fn a_queen_outside_the_corner_leaves_it_some_solutions_to_sample() {
    use super::Square;
    for queen in [Square::new(11, 3), Square::new(3, 11)] {
        let board = super::free(12).and(|row, column| !queen.attacks(Square::new(row, column)));
        let corner = board.cropped(Size::new(8).unwrap());
        assert!(!corner.is_free() && corner.without_useless_squares().open_columns(0) != 0);
    }
}
