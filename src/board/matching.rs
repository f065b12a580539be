//! Closes the squares that no placement of n rooks uses, and so no solution either.
//!
//! A search looks at one line at a time. It cannot see that five columns which are open only in
//! four rows leave no solution, or that six which are open only in six rows need all of those rows.

use super::{Board, MAX_N, ones};

/// For each column, the row of its rook.
type Rooks = [Option<u32>; MAX_N as usize];

impl Board {
    /// A board with the same solutions. If not even n rooks fit, all of its squares are closed.
    ///
    /// Take one placement of rooks. In any other, some rooks have swapped columns in a ring: each
    /// moves along its row into the column of the next. So a square can be used exactly if such a
    /// chain of moves leads from the rook in its column back to the rook in its row.
    pub fn without_useless_squares(&self) -> Self {
        let (n, mut rooks) = (self.size().get(), Rooks::default());
        if !(0..n).all(|row| self.add_rook(row, &mut rooks, &mut 0)) {
            return self.and(|_, _| false);
        }
        let row_of = |column: u32| rooks[column as usize].expect("every column has a rook");
        // For each row, a mask of the rows that one move leads to, and then any chain of moves.
        let next = |row| ones(self.open_columns(row)).map(|column| 1 << row_of(column)).sum();
        let mut reached: Vec<u32> = (0..n).map(next).collect();
        for (via, row) in itertools::iproduct!(0..n as usize, 0..n as usize) {
            if reached[row] >> via & 1 == 1 {
                reached[row] |= reached[via];
            }
        }
        self.and(|row, column| reached[row_of(column) as usize] >> row & 1 == 1)
    }

    /// Puts a rook in this row, moving others aside if need be. No column is `tried` twice.
    fn add_rook(&self, row: u32, rooks: &mut Rooks, tried: &mut u32) -> bool {
        while let Some(column) = ones(self.open_columns(row) & !*tried).next() {
            *tried |= 1 << column;
            if rooks[column as usize].is_none_or(|other| self.add_rook(other, rooks, tried)) {
                rooks[column as usize] = Some(row);
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::board::Size;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(300))]

        #[test]
        fn exactly_the_squares_of_some_placement_of_rooks_stay_open(n in 0..=6u32, open: u64) {
            let size = Size::new(n).unwrap();
            let board = Board::from_fn(size, |row, column| open >> (row * n + column) & 1 == 1);
            let fits = |columns: &Vec<u32>| (0..).zip(columns).all(|(row, &at)| board.is_open(row, at));
            let placements = (0..n).permutations(n as usize).filter(fits).collect_vec();
            let is_used = |row, column| placements.iter().any(|rooks| rooks[row as usize] == column);
            prop_assert_eq!(board.without_useless_squares(), Board::from_fn(size, is_used));
        }
    }
}
