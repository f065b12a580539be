//! Solutions that a half or a quarter turn leaves unchanged, from which the number of distinct
//! solutions follows.
//!
//! Queens of such a solution come in orbits of two or four, so the search is a half or a quarter
//! as deep as a count.

use std::iter::successors;

use super::{Tracker, Work, WorkResult};
use crate::board::{Board, PartialBoard, Size, Square, Symmetry, ones};

/// The count of solutions fixed by a turn, for n > 1. A unit is a choice of the first few orbits.
pub struct Symmetric {
    board: Board,
    turn: Symmetry,
    starts: Vec<PartialBoard>,
}

impl Symmetric {
    pub fn new(size: Size, turn: Symmetry) -> Self {
        let search = Self { board: Board::free(size), turn, starts: vec![] };
        let mut starts = vec![PartialBoard::empty(size)];
        for _ in 0..(size.get() / 4).min(3) {
            starts = starts.into_iter().flat_map(|start| search.children(start)).collect();
        }
        Self { starts, ..search }
    }

    /// Adds a queen, unless she is attacked.
    fn place(&self, partial: PartialBoard, queen: Square) -> Option<PartialBoard> {
        let is_safe = partial.safe_columns(&self.board, queen.row) >> queen.column & 1 == 1;
        let is_empty = partial.rows >> queen.row & 1 == 1;
        (is_empty && is_safe).then(|| partial.with_queen(queen))
    }

    /// Every way to put a queen in the most central empty row, and on each square that she turns to.
    fn children(&self, partial: PartialBoard) -> impl Iterator<Item = PartialBoard> {
        let middle = self.board.size().get() / 2;
        let row = middle + (partial.rows >> middle).trailing_zeros();
        ones(partial.safe_columns(&self.board, row)).filter_map(move |column| {
            let first = Square::new(row, column);
            let turned = |&queen: &Square| Some(self.board.image(self.turn, queen));
            let mut images = successors(turned(&first), turned).take_while(|&next| next != first);
            images.try_fold(partial.with_queen(first), |partial, next| self.place(partial, next))
        })
    }

    fn search(&self, partial: PartialBoard, tracker: Tracker) -> WorkResult<u128> {
        if partial.is_solved() {
            return Ok(1);
        }
        tracker.check()?;
        self.children(partial).map(|child| self.search(child, tracker)).sum()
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

#[test]
fn half_and_quarter_turns_keep_the_solutions_of_oeis_a032522_and_a033148() {
    let count = |n, turn| -> u128 {
        let work = Symmetric::new(Size::new(n).unwrap(), turn);
        (0..work.units()).map(|unit| work.subtotal(unit, Tracker::idle()).unwrap()).sum()
    };
    let half = [0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104];
    assert_eq!(Vec::from_iter((2..=18).map(|n| count(n, Symmetry::HalfTurn))), half);
    let quarter = [2, 3, 4, 5, 8, 13, 22, 25, 29].map(|n| count(n, Symmetry::QuarterTurn));
    assert_eq!(quarter, [0, 0, 2, 2, 0, 8, 0, 3264, 43776]);
}
