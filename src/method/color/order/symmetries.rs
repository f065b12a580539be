//! The symmetries that a board's closed squares leave.

use crate::board::Board;

/// Which of the maps of the square take open squares to open squares.
#[derive(Clone, Copy, Debug)]
pub struct Symmetries {
    /// Top and bottom swap.
    pub row_mirror: bool,
    /// Left and right swap.
    pub column_mirror: bool,
    pub half_turn: bool,
    /// Either way: each is the other's inverse.
    pub quarter_turn: bool,
    pub transposition: bool,
    /// The mirror about the other long diagonal.
    pub antitransposition: bool,
}

impl Symmetries {
    pub fn of(board: &Board) -> Self {
        let (size, flip) = (board.size(), |line| board.size().get() - 1 - line);
        let keeps = |map: &dyn Fn(u32, u32) -> (u32, u32)| {
            let is_open = |(row, column)| board.is_open(row, column);
            Board::from_fn(size, |row, column| is_open(map(row, column))) == *board
        };
        Self {
            row_mirror: keeps(&|row, column| (flip(row), column)),
            column_mirror: keeps(&|row, column| (row, flip(column))),
            half_turn: keeps(&|row, column| (flip(row), flip(column))),
            quarter_turn: keeps(&|row, column| (column, flip(row))),
            transposition: keeps(&|row, column| (column, row)),
            antitransposition: keeps(&|row, column| (flip(column), flip(row))),
        }
    }

    /// Whether one of them takes even squares to odd ones, if the board's size is even.
    pub fn swaps_colors(self) -> bool {
        self.row_mirror || self.column_mirror || self.quarter_turn
    }
}
