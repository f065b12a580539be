//! The rotations and reflections of the square, and those that a board's closed squares leave.

use strum::VariantArray;

use super::{Board, Square};

#[derive(Clone, Copy, VariantArray)]
pub(crate) enum Symmetry {
    /// Top and bottom swap.
    RowMirror,
    /// Left and right swap.
    ColumnMirror,
    HalfTurn,
    QuarterTurn,
    /// The inverse of the quarter turn, so a board has both or neither.
    QuarterTurnBack,
    Transposition,
    /// The mirror about the other long diagonal.
    Antitransposition,
}

impl Board {
    pub fn image(&self, symmetry: Symmetry, Square { row, column }: Square) -> Square {
        let flip = |line| self.size().get() - 1 - line;
        match symmetry {
            Symmetry::RowMirror => Square::new(flip(row), column),
            Symmetry::ColumnMirror => Square::new(row, flip(column)),
            Symmetry::HalfTurn => Square::new(flip(row), flip(column)),
            Symmetry::QuarterTurn => Square::new(column, flip(row)),
            Symmetry::QuarterTurnBack => Square::new(flip(column), row),
            Symmetry::Transposition => Square::new(column, row),
            Symmetry::Antitransposition => Square::new(flip(column), flip(row)),
        }
    }

    /// Whether this symmetry takes open squares to open squares.
    pub fn has(&self, symmetry: Symmetry) -> bool {
        let is_open = |Square { row, column }| self.is_open(row, column);
        let is_open_there = |row, column| is_open(self.image(symmetry, Square::new(row, column)));
        self.and(is_open_there) == *self
    }

    /// Whether it has a symmetry that takes even squares to odd ones.
    pub fn can_swap_colors(&self) -> bool {
        let swaps = [Symmetry::RowMirror, Symmetry::ColumnMirror, Symmetry::QuarterTurn];
        !self.size().is_odd() && swaps.into_iter().any(|symmetry| self.has(symmetry))
    }

    /// The first square, row by row, to which a symmetry of this board takes the given one. That
    /// symmetry takes solutions to solutions, so equally many have a queen on either square.
    pub fn first_image(&self, square: Square) -> Square {
        let symmetries = Symmetry::VARIANTS.iter().filter(|&&symmetry| self.has(symmetry));
        symmetries.map(|&symmetry| self.image(symmetry, square)).fold(square, Square::min)
    }
}
