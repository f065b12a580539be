//! Solutions that a half or a quarter turn leaves unchanged, from which the number of distinct
//! solutions follows.
//!
//! Queens of such a solution come in orbits of two or four, so the search is a half or a quarter
//! as deep as a count.

use super::{Tracker, Work, WorkResult};
use crate::board::{Size, ones};

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Half,
    Quarter,
}

/// The lines that queens hold. Diagonals are numbered from 0 to 2n − 2.
#[derive(Clone, Copy, Debug, Default)]
struct Taken {
    columns: u32,
    rows: u32,
    sums: u64,
    differences: u64,
}

/// The count of solutions fixed by a turn, for n > 1. A unit is a choice of the first two orbits.
pub struct Symmetric {
    size: Size,
    turn: Turn,
    starts: Vec<Taken>,
}

impl Symmetric {
    pub fn new(size: Size, turn: Turn) -> Self {
        let mut search = Self { size, turn, starts: vec![] };
        // The middle column of an odd board turns into itself, so its queen is on the center.
        let middle = size.get() / 2;
        let empty = Taken::default();
        let start = if size.is_odd() { search.place(empty, middle, middle) } else { Some(empty) };
        let mut starts = Vec::from_iter(start);
        for _ in 0..(size.get() / 4).min(2) {
            starts = starts.into_iter().flat_map(|taken| search.children(taken)).collect();
        }
        search.starts = starts;
        search
    }

    /// Adds a queen, unless she is attacked.
    fn place(&self, taken: Taken, column: u32, row: u32) -> Option<Taken> {
        let (sum, difference) = (1 << (row + column), 1 << (row + self.size.get() - 1 - column));
        let lines = (taken.columns >> column | taken.rows >> row) & 1;
        let diagonals = taken.sums & sum | taken.differences & difference;
        (lines == 0 && diagonals == 0).then_some(Taken {
            columns: taken.columns | 1 << column,
            rows: taken.rows | 1 << row,
            sums: taken.sums | sum,
            differences: taken.differences | difference,
        })
    }

    /// Every way to add the orbit of a queen in the most central empty column.
    fn children(&self, taken: Taken) -> impl Iterator<Item = Taken> + use<'_> {
        let (last, middle) = (self.size.get() - 1, self.size.get() / 2);
        let column = middle + (!taken.columns >> middle).trailing_zeros();
        let attacked =
            taken.rows | (taken.sums >> column | taken.differences >> (last - column)) as u32;
        ones(self.size.all_lines() & !attacked).filter_map(move |row| {
            let half = self.place(self.place(taken, column, row)?, last - column, last - row)?;
            match self.turn {
                Turn::Half => Some(half),
                Turn::Quarter => {
                    self.place(self.place(half, row, last - column)?, last - row, column)
                }
            }
        })
    }

    fn search(&self, taken: Taken, tracker: Tracker) -> WorkResult<u128> {
        if taken.columns == self.size.all_lines() {
            return Ok(1);
        }
        tracker.check()?;
        self.children(taken).map(|child| self.search(child, tracker)).sum()
    }
}

impl Work for Symmetric {
    fn units(&self) -> u64 {
        self.starts.len() as u64
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        self.search(self.starts[unit as usize], tracker).inspect(|_| tracker.finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(n: u32, turn: Turn) -> u128 {
        let work = Symmetric::new(Size::new(n).unwrap(), turn);
        (0..work.units()).map(|unit| work.subtotal(unit, Tracker::idle()).unwrap()).sum()
    }

    #[test]
    fn half_turn_counts_are_those_of_oeis_a032522() {
        let published = [0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104];
        assert_eq!((2..=18).map(|n| count(n, Turn::Half)).collect::<Vec<_>>(), published);
    }

    #[test]
    fn quarter_turn_counts_are_those_of_oeis_a033148() {
        let published =
            [(2, 0), (3, 0), (4, 2), (5, 2), (8, 0), (13, 8), (22, 0), (25, 3264), (29, 43776)];
        for (n, expected) in published {
            assert_eq!(count(n, Turn::Quarter), expected, "n={n}");
        }
    }
}
