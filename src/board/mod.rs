//! The board and its solutions: sizes, constraints, drawing, listing, and the published counts.

mod constraints;
mod construction;
mod matching;
mod partial;
mod published;
mod search;
mod solution;
mod solutions;
mod squares;
mod symmetry;

pub use constraints::{Constraints, Square};
pub use construction::{Construction, construct};
pub(crate) use partial::{Moves, PartialBoard};
pub(crate) use published::{SINGLE_SOURCE, published_distinct};
pub use published::{published_count, published_source};
pub(crate) use search::Search;
pub use solution::Solution;
pub use solutions::Solutions;
pub(crate) use squares::Board;
pub(crate) use symmetry::Symmetry;

/// The largest board. Its rows fill a `u32`, and the diagonals of one color a `u64`.
pub const MAX_N: u32 = 32;

/// The side of a board, at most [`MAX_N`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size(u32);

impl Size {
    pub fn new(n: u32) -> Option<Self> {
        (n <= MAX_N).then_some(Self(n))
    }

    pub fn get(self) -> u32 {
        self.0
    }

    pub fn is_odd(self) -> bool {
        self.0 % 2 == 1
    }

    /// A mask with a bit for each row, or for each column.
    pub fn all_lines(self) -> u32 {
        u32::MAX.unbounded_shr(MAX_N - self.0)
    }
}

/// The positions of the ones in a mask, lowest first.
#[inline(always)]
pub(crate) fn ones(mask: impl Into<u64>) -> impl Iterator<Item = u32> + Clone {
    let mut rest = mask.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then_some(rest.trailing_zeros());
        rest &= rest.wrapping_sub(1);
        lowest
    })
}

/// What the queens of the earlier columns attack in the next one, as masks of rows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attacks {
    pub rows: u32,
    pub falling: u32,
    pub rising: u32,
}

impl Attacks {
    /// The attacks one column further on, once a queen stands in this column at `row`.
    pub fn after(self, row: u32) -> Self {
        let queen = 1 << row;
        Self {
            rows: self.rows | queen,
            falling: (self.falling | queen) << 1,
            rising: (self.rising | queen) >> 1,
        }
    }

    /// The rows still safe `ahead` columns past the next one.
    pub fn safe_rows(self, size: Size, ahead: u32) -> u32 {
        size.all_lines() & !(self.rows | self.falling << ahead | self.rising >> ahead)
    }
}

/// The free n×n board.
#[cfg(test)]
pub(crate) fn free(n: u32) -> Board {
    Board::free(Size::new(n).unwrap())
}

/// A board on which each square is closed with this `chance`.
#[cfg(test)]
pub(crate) fn random_board(n: u32, chance: f64, random: &mut fastrand::Rng) -> Board {
    let open = Vec::from_iter((0..n * n).map(|_| random.f64() >= chance));
    Board::from_fn(Size::new(n).unwrap(), |row, column| open[(row * n + column) as usize])
}

/// So many of the lines in a mask.
#[cfg(test)]
pub(crate) fn random_lines(mask: u32, count: usize, random: &mut fastrand::Rng) -> u32 {
    random.choose_multiple(ones(mask), count).iter().map(|line| 1 << line).sum()
}
