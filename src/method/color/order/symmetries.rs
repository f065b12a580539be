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
        let flip = |line| board.size().get() - 1 - line;
        Self {
            row_mirror: board.is_kept_by(|row, column| (flip(row), column)),
            column_mirror: board.is_kept_by(|row, column| (row, flip(column))),
            half_turn: board.is_kept_by(|row, column| (flip(row), flip(column))),
            quarter_turn: board.is_kept_by(|row, column| (column, flip(row))),
            transposition: board.is_kept_by(|row, column| (column, row)),
            antitransposition: board.is_kept_by(|row, column| (flip(column), flip(row))),
        }
    }

    /// Whether one of them takes even squares to odd ones, if the board's size is even.
    pub fn swaps_colors(self) -> bool {
        self.row_mirror || self.column_mirror || self.quarter_turn
    }
}
