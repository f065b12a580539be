//! The tree of rows: in which order to fill rows, so that many row sets share the work.

use itertools::Itertools;

use super::cover::{self, RowCosts, RowSet};
use crate::board::{Board, ones};
use crate::method::color::lines::Parity;
use crate::simd::{ARMS, Backend, Blocks, Pattern, vectorized};

/// How much more of a search stays alive past a row at the edge than past a central one. The work
/// is the same within 3% from 0.1 to 0.9.
const OUTER_ROW_COST: f32 = 0.4;

/// Some row sets of one size and parity, to be searched on the odd columns.
pub struct Tree {
    pub parity: Parity,
    pub sets: Vec<RowSet>,
    /// For each row, its open squares.
    pub open: [u16; 16],
    /// Empty if the sets have fewer than two rows.
    pub root: Node,
    pub stars: usize,
}

/// The rows on the way to a node are filled.
#[derive(Default)]
pub struct Node {
    /// The stars that have just those rows in common.
    pub stars: Vec<EncodedStar>,
    /// Each with the row that it fills.
    pub children: Vec<(u32, Node)>,
}

/// A star as the back end takes it.
pub struct EncodedStar {
    /// The row set of each arm, by its index.
    pub arms: Vec<usize>,
    /// For each column, the arms' squares in it.
    pub rows: Squares,
    pub peaceful: Peaceful,
    pub parity: u32,
}

/// A pattern for each column.
#[repr(align(64))]
pub struct Squares(pub [Pattern; 16]);

/// For each distance between two columns, the arms whose own two queens do not clash there. The
/// patterns are padded so that eight times any byte is an offset within bounds.
#[repr(align(64))]
pub struct Peaceful(pub [u8; 8 * 256 + 64]);

/// Packs the lines of one parity into the low bits.
pub fn squeezed(lines: u32) -> u16 {
    ones(lines).map(|line| 1 << (line / 2)).sum()
}

impl Tree {
    /// The `trials` are those of [`cover::cover`].
    pub fn new(
        backend: Backend,
        board: &Board,
        parity: Parity,
        sets: Vec<RowSet>,
        trials: usize,
    ) -> Self {
        let odd_columns = Parity::Odd.lines(board.size());
        let line = |row: usize| 2 * row as u32 + parity as u32;
        let open = std::array::from_fn(|row| squeezed(board.open_columns(line(row)) & odd_columns));
        let mut tree = Self { parity, sets, open, root: Node::default(), stars: 0 };
        if tree.queens() >= 2 {
            let last = board.size().get() as f32 - 1.0;
            let costs = std::array::from_fn(|row| {
                let off_center = 2.0 * line(row) as f32 / last - 1.0;
                let squares =
                    open[row].count_ones().max(1) as f32 / odd_columns.count_ones() as f32;
                squares * (1.0 + OUTER_ROW_COST * off_center * off_center)
            });
            let stars = cover::cover(&tree.sets, &costs, trials);
            tree.stars = stars.len();
            tree.root = tree.node(backend, stars, 0, &costs);
        }
        tree
    }

    pub fn queens(&self) -> u32 {
        self.sets[0].count_ones()
    }

    /// The node for stars that all have the `filled` rows in common. Its first child takes the row
    /// that serves the most stars for its cost, and so on until none is left. The cost is cubed,
    /// since an early row weighs on every level below it.
    fn node(
        &self,
        backend: Backend,
        mut stars: Vec<cover::Star>,
        filled: RowSet,
        costs: &RowCosts,
    ) -> Node {
        if stars[0].common == filled {
            let encoded = |star| vectorized!(backend, simd => self.encoded(simd, star));
            return Node { stars: stars.into_iter().map(encoded).collect(), children: vec![] };
        }
        let mut children = vec![];
        while !stars.is_empty() {
            let has = |star: &cover::Star, row| (star.common & !filled) >> row & 1 == 1;
            let worth = |row: usize| {
                stars.iter().filter(|star| has(star, row)).count() as f32 / costs[row].powi(3)
            };
            let row = (0..16).map(worth).position_max_by(f32::total_cmp).expect("16 rows");
            let served = stars.extract_if(.., |star| has(star, row)).collect();
            children.push((row as u32, self.node(backend, served, filled | 1 << row, costs)));
        }
        Node { stars: vec![], children }
    }

    fn encoded(&self, simd: impl Blocks, star: cover::Star) -> EncodedStar {
        let mut rows = [None; ARMS];
        for (rows, &set) in rows.iter_mut().zip(&star.arms) {
            let last_two = self.sets[set] ^ star.common;
            *rows = Some([last_two.trailing_zeros() as u8, last_two.ilog2() as u8]);
        }
        let in_column = |column: usize| {
            let if_open = |row: u8| (self.open[usize::from(row)] >> column & 1 == 1).then_some(row);
            simd.rows_of_arms(rows.map(|rows| rows.map_or([None; 2], |rows| rows.map(if_open))))
        };
        let at_distance = |distance: usize| {
            let is_peaceful = |[upper, lower]: [u8; 2]| usize::from(lower - upper) != distance;
            simd.choice_of_arms(rows.map(|rows| rows.is_some_and(is_peaceful)))
        };
        let mut peaceful = Peaceful([0; _]);
        for (distance, pattern) in peaceful.0.as_chunks_mut().0[..16].iter_mut().enumerate() {
            *pattern = at_distance(distance);
        }
        EncodedStar {
            arms: star.arms,
            parity: self.parity as u32,
            rows: Squares(std::array::from_fn(in_column)),
            peaceful,
        }
    }
}
