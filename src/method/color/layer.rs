//! A layer: all terms in which A has k rows, listed in some order of keys.

use std::ops::Range;

use super::order::{LayerLists, Order, Positions, unranked};
use super::{Choice, Column, Parity, Row, Rows, THIRDS, Terms};
use crate::board::{Board, Size};

/// The layers that a count needs. For even n, a symmetry that swaps the colors makes the upper half
/// of them repeat the lower half.
pub fn needed(board: &Board) -> impl Iterator<Item = u32> + use<> {
    let (size, n) = (board.size(), board.size().get());
    let last = if board.can_swap_colors() { n / 4 } else { n.div_ceil(2) };
    (n % 2..=last).filter(move |k| may_have_solutions(size, 2 * k - n % 2))
}

/// Whether so many queens on the `even` squares, and the rest on the odd ones, can be a solution.
///
/// From the board's center, Σ(r+c)² + Σ(r−c)² = 2(Σr² + Σc²) over a color's q queens. On distinct
/// diagonals, each sum on the left is at least q(q²−1)/3, and over all n queens Σr² = Σc² =
/// n(n²−1)/12. So 2q(q²−1) ≤ n(n²−1).
fn may_have_solutions(size: Size, even: u32) -> bool {
    let (n, q) = (size.get(), even.max(size.get() - even));
    2 * (q.pow(3) - q) <= n.pow(3) - n
}

/// The choices for one of A, B, C and D, by position.
#[derive(Debug)]
pub struct List<Axis> {
    choices: Vec<Choice<Axis>>,
    /// Where each position starts among the choices, and where the last one ends.
    starts: Vec<usize>,
}

impl<Axis: Copy> List<Axis> {
    /// Leaves out the choices that give a color a line on which it has no open square, and then
    /// the empty positions. The lines in question are the rows of `board`.
    fn new(positions: Positions<Axis>, board: &Board) -> Self {
        let size = board.size();
        let is_open =
            |color: Parity, line| board.open_columns(line) & color.squares_in(size, line) != 0;
        let is_possible = |choice: &Choice<Axis>| {
            let fits = |color| choice.lines(color).iter().all(|line| is_open(color, line));
            fits(Parity::Even) && fits(Parity::Odd)
        };
        let mut list = Self { choices: vec![], starts: vec![0] };
        for position in positions {
            list.choices.extend(position.into_iter().filter(is_possible));
            list.starts.push(list.choices.len());
        }
        list.starts.dedup();
        list
    }

    pub fn positions(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn at(&self, positions: Range<usize>) -> &[Choice<Axis>] {
        &self.choices[self.starts[positions.start]..self.starts[positions.end]]
    }

    /// The number of positions whose choices may go with this A.
    pub fn admitted_by(&self, a: &Choice<Row>) -> usize {
        self.starts[..self.positions()].partition_point(|&start| a.admits(&self.choices[start]))
    }
}

/// The lists from which a layer's terms take their choices.
#[derive(Debug)]
pub struct Layer {
    pub board: Board,
    order: Order,
    pub a: List<Row>,
    pub b: List<Row>,
    pub c: List<Column>,
    pub d: List<Column>,
}

impl Layer {
    pub fn new(board: &Board, order: Order, k: u32) -> Self {
        Self::of_lists(*board, order, order.lists(board, k))
    }

    fn of_lists(board: Board, order: Order, LayerLists { a, b, c, d }: LayerLists) -> Self {
        let transposed = board.transposed();
        let (a, b) = (List::new(a, &board), List::new(b, &board));
        Self { board, order, a, b, c: List::new(c, &transposed), d: List::new(d, &transposed) }
    }

    /// The terms whose even squares hold the queens of these rows, each counted once.
    ///
    /// `None` if no solution has them. The even rows hold A's queens, and the others in odd
    /// columns. The odd columns hold those others, and B's. So |A| − |B| = n mod 2.
    pub fn slice(size: Size, rows: Rows) -> Option<Self> {
        let [a, b] = [Parity::Even, Parity::Odd].map(|parity| rows.bits() & parity.lines(size));
        let is_balanced = a.count_ones() == b.count_ones() + size.get() % 2;
        (is_balanced && may_have_solutions(size, rows.len())).then(|| {
            let lists = LayerLists {
                a: vec![vec![Choice { factor: THIRDS, ..Choice::new(size, Parity::Even, a) }]],
                b: vec![vec![Choice::new(size, Parity::Odd, b)]],
                c: unranked(size, Parity::Even, a.count_ones()),
                d: unranked(size, Parity::Odd, b.count_ones()),
            };
            Self::of_lists(Board::free(size), Order::Spread, lists)
        })
    }

    /// The terms that take their choices from these positions of A, B, C and D. `None` if none
    /// of them has a weight.
    pub fn terms_at(&self, [a, b, c, d]: [Range<usize>; 4]) -> Option<Terms<'_>> {
        let (a, b, c, d) = (self.a.at(a), self.b.at(b), self.c.at(c), self.d.at(d));
        let keeps_shapes_together = self.order != Order::Spread;
        Terms { board: &self.board, keeps_shapes_together, a, b, c, d }.trimmed()
    }

    /// The number of positions of A, B, C and D.
    pub fn positions(&self) -> [usize; 4] {
        [self.a.positions(), self.b.positions(), self.c.positions(), self.d.positions()]
    }

    pub fn terms(&self) -> Option<Terms<'_>> {
        self.terms_at(self.positions().map(|positions| 0..positions))
    }
}
