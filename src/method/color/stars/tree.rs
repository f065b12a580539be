//! The tree of rows: in which order to fill rows, so that many row sets share the work.

use itertools::Itertools;

use super::cover::{self, RowCosts};
use crate::board::Board;
use crate::method::color::lines::Parity;
use crate::method::color::subset::Subset;
use crate::simd::{ARMS, Backend, BlockOps, Pattern, vectorized};

/// A queen in a row at the edge attacks fewer squares than one in the middle, so about this share
/// more placements survive her. Any value from 0.1 to 0.9 gives the same work within 3%.
const OUTER_ROW_COST: f32 = 0.4;

/// Some row sets of one size and parity, to be searched on the odd columns.
pub struct RowTree {
    pub parity: Parity,
    pub sets: Vec<Subset>,
    /// For each row, its open squares.
    pub open: [Subset; 16],
    /// Empty if the sets have fewer than two rows.
    pub root: RowNode,
    pub stars: usize,
}

/// At a node, every row on the way from the root has a queen.
#[derive(Default)]
pub struct RowNode {
    /// The stars that have just those rows in common.
    pub stars: Vec<EncodedStar>,
    /// Each with the row that it fills.
    pub children: Vec<(u32, RowNode)>,
}

/// A star as the back end takes it.
pub struct EncodedStar {
    /// The row set of each arm, by its index.
    pub arms: Vec<usize>,
    /// For each column, the arms' squares in it.
    pub squares_by_column: ArmSquares,
    pub non_attacking: NonAttacking,
    pub parity: u32,
}

/// A pattern for each column.
#[repr(align(64))]
pub struct ArmSquares(pub [Pattern; 16]);

/// For each distance between two columns, the arms whose own two queens do not clash there. The
/// patterns are padded so that any `ColumnPair::pattern_offset` is within bounds.
#[repr(align(64))]
pub struct NonAttacking(pub [u8; 8 * 256 + 64]);

impl RowTree {
    /// The `trials` are those of [`cover::cover`].
    pub fn new(
        backend: Backend,
        board: &Board,
        parity: Parity,
        sets: Vec<Subset>,
        trials: usize,
    ) -> Self {
        let odd_columns = Parity::Odd.lines(board.size());
        let line = |row: usize| 2 * row as u32 + parity as u32;
        let open =
            std::array::from_fn(|row| Subset::packed(board.open_columns(line(row)) & odd_columns));
        let mut tree = Self { parity, sets, open, root: RowNode::default(), stars: 0 };
        if tree.queens() >= 2 {
            let last = board.size().get() as f32 - 1.0;
            let costs = std::array::from_fn(|row| {
                let off_center = 2.0 * line(row) as f32 / last - 1.0;
                let squares = open[row].len().max(1) as f32 / odd_columns.count_ones() as f32;
                squares * (1.0 + OUTER_ROW_COST * off_center * off_center)
            });
            let stars = cover::cover(&tree.sets, &costs, trials);
            tree.stars = stars.len();
            tree.root = tree.node(backend, stars, Subset::default(), &costs);
        }
        tree
    }

    pub fn queens(&self) -> u32 {
        self.sets[0].len()
    }

    /// The node for stars that all have the `filled` rows in common. Its first child takes the row
    /// that serves the most stars for its cost, and so on until none is left. The cost is cubed,
    /// since an early row weighs on every level below it.
    fn node(
        &self,
        backend: Backend,
        mut stars: Vec<cover::Star>,
        filled: Subset,
        costs: &RowCosts,
    ) -> RowNode {
        if stars[0].common_rows == filled {
            let encoded = |star| vectorized!(backend, simd => self.encoded(simd, star));
            return RowNode { stars: stars.into_iter().map(encoded).collect(), children: vec![] };
        }
        let mut children = vec![];
        while !stars.is_empty() {
            let has = |star: &cover::Star, row| star.common_rows.has(row) && !filled.has(row);
            let worth = |row| {
                stars.iter().filter(|star| has(star, row)).count() as f32
                    / costs[row as usize].powi(3)
            };
            let row = (0..16).map(worth).position_max_by(f32::total_cmp).expect("16 rows") as u32;
            let served = stars.extract_if(.., |star| has(star, row)).collect();
            children.push((row, self.node(backend, served, filled.with(row), costs)));
        }
        RowNode { stars: vec![], children }
    }

    fn encoded(&self, simd: impl BlockOps, star: cover::Star) -> EncodedStar {
        let mut rows = [None; ARMS];
        for (rows, &set) in rows.iter_mut().zip(&star.arms) {
            let last_two = self.sets[set].iter().filter(|&row| !star.common_rows.has(row));
            *rows = last_two.map(|row| row as u8).collect_array();
        }
        let in_column = |column: usize| {
            let if_open = |row: u8| self.open[usize::from(row)].has(column as u32).then_some(row);
            simd.rows_of_arms(rows.map(|rows| rows.map_or([None; 2], |rows| rows.map(if_open))))
        };
        let at_distance = |distance: usize| {
            let is_non_attacking = |[upper, lower]: [u8; 2]| usize::from(lower - upper) != distance;
            simd.choice_of_arms(rows.map(|rows| rows.is_some_and(is_non_attacking)))
        };
        let mut non_attacking = NonAttacking([0; _]);
        for (distance, pattern) in non_attacking.0.as_chunks_mut().0[..16].iter_mut().enumerate() {
            *pattern = at_distance(distance);
        }
        EncodedStar {
            arms: star.arms,
            parity: self.parity as u32,
            squares_by_column: ArmSquares(std::array::from_fn(in_column)),
            non_attacking,
        }
    }
}

#[test]
fn each_set_is_finished_once_at_a_node_whose_path_has_all_but_two_of_its_rows() {
    fn arms(node: &RowNode, path: Subset) -> Vec<(usize, Subset)> {
        let here = node.stars.iter().flat_map(|star| &star.arms).map(|&arm| (arm, path));
        here.chain(node.children.iter().flat_map(|(row, child)| arms(child, path.with(*row))))
            .collect()
    }
    let board = Board::free(crate::board::Size::new(22).unwrap());
    let (backend, sets) = (Backend::available().next().unwrap(), Subset::all(11, 6).collect_vec());
    let tree = RowTree::new(backend, &board, Parity::Even, sets.clone(), 100);
    let arms = arms(&tree.root, Subset::default());
    assert!(arms.iter().map(|arm| arm.0).sorted().eq(0..sets.len()));
    assert!(arms.iter().all(|&(set, path)| path.len() == 4 && path.0 & !sets[set].0 == 0));
    assert!(sets.len() > 8 * tree.stars, "{} stars", tree.stars);
}
