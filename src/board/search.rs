//! The search for one way to complete a board. It can be set aside and taken up again.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Board, Moves, PartialBoard, Solution, Square};

pub(crate) struct Search {
    /// The queens that it began with, and then those that it is trying.
    pub queens: Vec<Square>,
    /// The board with all of those.
    pub partial: PartialBoard,
    /// For each queen that it is trying, the other squares of her line.
    untried: Vec<Moves>,
}

impl Search {
    /// The search that begins with these `queens`, which make this `partial` board.
    pub fn new(queens: Vec<Square>, partial: PartialBoard) -> Self {
        Self { queens, partial, untried: vec![] }
    }

    /// Visits up to so many nodes. It breaks with a solution, or with `None` if there is none.
    pub fn advance(&mut self, board: &Board, nodes: u64) -> ControlFlow<Option<Solution>> {
        for _ in 0..nodes {
            if self.partial.is_solved() {
                self.queens.sort_by_key(|queen| queen.column);
                return Break(Some(Solution(self.queens.iter().map(|queen| queen.row).collect())));
            }
            let Some(next) = self.step_from(self.partial.moves(board)) else { return Break(None) };
            self.partial = next;
        }
        Continue(())
    }

    /// Takes the first of the `moves`. If there is none, it takes queens back until one can move on.
    fn step_from(&mut self, mut moves: Moves) -> Option<PartialBoard> {
        loop {
            if let Some((queen, next)) = moves.next() {
                self.queens.push(queen);
                self.untried.push(moves);
                return Some(next);
            }
            moves = self.untried.pop()?;
            self.queens.pop();
        }
    }
}
