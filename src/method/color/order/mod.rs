//! The orders of keys. An order lists the choices of A, B, C and D for a layer, with the keys and
//! factors that stand for the board's symmetries.
//!
//! Stored checkpoints depend on every key and weight here. `docs/units.md` states them, and they
//! must never change: a better order needs a new name.

mod bracelets;
mod center;
mod spread;

pub use spread::{spread, unranked};

use super::{Choice, Column, Parity, Row, Subset};
use crate::board::{Board, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    /// For free boards. It keeps classes of like size together, which suits the join.
    Spread,
    /// For odd boards. It keeps sets together that have many lines in common.
    Center,
    /// For even boards. It keeps sets together that are shifts of each other.
    Bracelets,
}

impl Order {
    /// The order that suits the star search.
    pub fn for_stars(size: Size) -> Self {
        match size.get() {
            0 => Self::Spread,
            _ if size.is_odd() => Self::Center,
            _ => Self::Bracelets,
        }
    }

    pub fn is_defined_on(self, board: &Board) -> bool {
        if self == Self::Spread { board.is_free() } else { self == Self::for_stars(board.size()) }
    }

    pub(super) fn lists(self, board: &Board, k: u32) -> LayerLists {
        match self {
            Self::Spread if board.size().is_odd() => spread::of_odd_board(board.size(), k),
            Self::Spread => spread::of_even_board(board.size(), k),
            Self::Center => center::lists(board, k),
            Self::Bracelets => bracelets::lists(board, k),
        }
    }
}

/// Choices by *position*. A grid never parts the choices at one position.
pub type Positions<Axis> = Vec<Vec<Choice<Axis>>>;

/// What an order makes of a layer.
pub struct LayerLists {
    pub a: Positions<Row>,
    pub b: Positions<Row>,
    pub c: Positions<Column>,
    pub d: Positions<Column>,
}

/// The choice that gives these lines to the even squares, with no key and a factor of 1.
fn choice<Axis: Copy>(size: Size, parity: Parity, set: Subset) -> Choice<Axis> {
    Choice::new(size, parity, set.unpacked(parity))
}
