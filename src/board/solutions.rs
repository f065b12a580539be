//! Solutions one by one, in lexicographic order and constant memory.

use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::{Attacks, Board, PartialBoard, Search, Size, Solution, Square};

/// On a constrained board, a branch with more empty columns than this is entered only if it has a
/// solution. Filling columns from the left could spend years in one that has none.
const MOST_COLUMNS_UNPROVEN: u32 = 10;

/// The iterator that [`solutions`](crate::solutions) returns.
#[derive(Clone, Debug)]
pub struct Solutions {
    board: Board,
    /// The board by columns, if it has constraints.
    transposed: Option<Board>,
    /// The columns entered so far. All but the last hold a queen.
    path: Vec<EnteredColumn>,
}

#[derive(Clone, Debug)]
struct EnteredColumn {
    attacks: Attacks,
    untried: u32,
    row: u32,
}

impl Solutions {
    pub(crate) fn new(board: Board) -> Self {
        let board = board.without_useless_squares();
        let transposed = (!board.is_free()).then(|| board.transposed());
        let mut solutions = Self { board, transposed, path: vec![] };
        solutions.enter(Attacks::default());
        solutions
    }

    /// Enters the next column, unless that is sure to be in vain.
    #[inline]
    fn enter(&mut self, attacks: Attacks) {
        let (size, column) = (self.board.size(), self.path.len() as u32);
        let empty_columns = size.get() - column;
        if !may_complete(size, attacks, empty_columns) {
            return;
        }
        let mut untried = attacks.safe_rows(size, 0);
        if let Some(transposed) = &self.transposed {
            if empty_columns > MOST_COLUMNS_UNPROVEN && !self.can_complete() {
                return;
            }
            untried &= transposed.open_columns(column);
        }
        self.path.push(EnteredColumn { attacks, untried, row: 0 });
    }

    fn can_complete(&self) -> bool {
        let queens = (0..).zip(&self.path).map(|(index, column)| Square::new(column.row, index));
        let empty = PartialBoard::empty(self.board.size());
        let partial = queens.clone().fold(empty, |partial, queen| partial.with_queen(queen));
        let outcome = Search::new(queens.collect(), partial).advance(&self.board, u64::MAX);
        outcome != ControlFlow::Break(None)
    }
}

/// Whether each of the next `columns` has a safe square, and each free row has one in them.
/// This look ahead is what finds the first solution of a large board at once.
fn may_complete(size: Size, attacks: Attacks, columns: u32) -> bool {
    let (mut blocked, mut reached) = (false, attacks.rows);
    for ahead in 0..columns {
        let safe = attacks.safe_rows(size, ahead);
        blocked |= safe == 0;
        reached |= safe;
    }
    !blocked && reached == size.all_lines()
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            let placed = self.path.len().checked_sub(1)?;
            let column = &mut self.path[placed];
            if column.untried == 0 {
                self.path.pop();
                if placed as u32 == self.board.size().get() {
                    return Some(Solution(self.path.iter().map(|column| column.row).collect()));
                }
                continue;
            }
            column.row = column.untried.trailing_zeros();
            column.untried &= column.untried - 1;
            let attacks = column.attacks.after(column.row);
            self.enter(attacks);
        }
    }
}

impl FusedIterator for Solutions {}
