//! The tree of rows: in which order to fill rows, so that many row sets share the work.

use itertools::Itertools;

use super::cover::{Alive, Hub, cover};
use super::{Board, EncodedStar, Parity, Rows, Subset};
use crate::simd::{ARMS, Backend, BlockOps, vectorized};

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

/// At a node, each of the `rows` on the way from the root has a queen.
#[derive(Default)]
pub struct RowNode {
    pub rows: Subset,
    /// The stars that have just those rows in common.
    pub stars: Vec<EncodedStar>,
    /// Each with the row that it fills.
    pub children: Vec<(u32, RowNode)>,
}

impl RowTree {
    /// The tree for some `sets` that will be searched from each of the `seed_rows`. The `rounds` are
    /// those of [`cover`].
    pub fn new(
        backend: Backend,
        board: &Board,
        (parity, sets): (Parity, Vec<Subset>),
        seed_rows: &[Rows],
        rounds: usize,
    ) -> Self {
        let open = std::array::from_fn(|row| {
            // Only a free board has windows, so a row past the last is as open as that one.
            let line = (2 * row as u32 + parity as u32).min(board.size().get().saturating_sub(1));
            Subset::packed(board.open_columns(line) & Parity::Odd.lines(board.size()))
        });
        let mut tree = Self { parity, sets, open, root: RowNode::default(), stars: 0 };
        if tree.queens() >= 2 {
            let placements = &tree.expected_placements(board.size().get(), seed_rows);
            let has_narrow_stars = vectorized!(backend, simd => has_narrow_stars(simd));
            let hubs = cover(&tree.sets, placements, has_narrow_stars, rounds);
            tree.stars = hubs.iter().map(|hub| hub.sets.len().div_ceil(ARMS)).sum();
            let leaf = |Hub { rows, sets }| {
                let star =
                    |arms| vectorized!(backend, simd => EncodedStar::new(simd, &tree, rows, arms));
                RowNode { rows, stars: sets.chunks(ARMS).map(star).collect(), children: vec![] }
            };
            let mut nodes = hubs.into_iter().map(leaf).collect_vec();
            while nodes[0].rows.len() > 0 {
                nodes = parents(nodes, placements);
            }
            tree.root = nodes.swap_remove(0);
        }
        tree
    }

    pub fn queens(&self) -> u32 {
        self.sets[0].len()
    }

    /// About how many placements are alive once some rows are filled. Only the ratios between equally
    /// many rows mean anything.
    ///
    /// Two queens of one color that are d rows apart clash with a chance of 4(n − d)/n². This takes
    /// all pairs as independent.
    fn expected_placements(&self, n: u32, seed_rows: &[Rows]) -> impl Fn(Subset) -> f32 + use<> {
        let safe: [f32; 32] = std::array::from_fn(|apart| {
            1.0 - 4.0 * n.saturating_sub(apart as u32) as f32 / (n * n) as f32
        });
        let squares: [f32; 16] = std::array::from_fn(|row| {
            let line = 2 * row as u32 + self.parity as u32;
            let safe_from = |seeds: &Rows| {
                seeds.iter().map(|seed| safe[seed.abs_diff(line) as usize]).product::<f32>()
            };
            // Prices are divided by this, so even a closed row must not make it zero.
            self.open[row].len().max(1) as f32 * seed_rows.iter().map(safe_from).sum::<f32>()
                / seed_rows.len() as f32
        });
        move |rows| {
            let pairs = rows.pairs().map(|[one, other]| safe[2 * (other - one) as usize]);
            rows.iter().map(|row| squares[row as usize]).chain(pairs).product()
        }
    }
}

fn has_narrow_stars<S: BlockOps>(_: S) -> bool {
    S::HAS_NARROW_STARS
}

/// The nodes one step nearer to the root, for `children` that have the same number of filled rows.
///
/// A parent's placements are read once for each child, and making them costs about as much again. So
/// the best parent has few placements and many children. It takes those children, and so on until
/// none is left.
fn parents(children: Vec<RowNode>, placements: Alive) -> Vec<RowNode> {
    let options = |rows: Subset| rows.iter().map(move |row| rows.without(row));
    // A child counts for as much as its cheapest parent has placements.
    let links = children.iter().enumerate().flat_map(|(child, &RowNode { rows, .. })| {
        let least = options(rows).map(placements).fold(f32::MAX, f32::min);
        options(rows).map(move |parent| (parent, (child, least)))
    });
    let by_rows = links.into_group_map().into_iter().sorted_by_key(|&(rows, _)| rows);
    let mut candidates = by_rows.map(|(rows, links)| (rows, placements(rows), links)).collect_vec();
    let (mut orphans, mut parents) = (children.into_iter().map(Some).collect_vec(), vec![]);
    loop {
        let worths = candidates.iter().map(|(_, placements, links)| {
            links.iter().map(|&(_, least)| least).sum::<f32>()
                / (placements * (links.len() + 1) as f32)
        });
        let Some(best) = worths.position_max_by(f32::total_cmp) else { return parents };
        let (rows, _, links) = candidates.swap_remove(best);
        let children = links.iter().filter_map(|&(child, _)| orphans[child].take());
        let children = children.map(|node| ((node.rows.0 ^ rows.0).trailing_zeros(), node));
        parents.push(RowNode { rows, stars: vec![], children: children.collect() });
        candidates.retain_mut(|(_, _, links)| {
            links.retain(|&(child, _)| orphans[child].is_some());
            !links.is_empty()
        });
    }
}

#[test]
fn each_set_is_finished_once_at_a_node_whose_path_has_all_but_two_of_its_rows() {
    fn arms(node: &RowNode, path: Subset) -> Vec<(usize, Subset)> {
        let here = node.stars.iter().flat_map(|star| &star.arms).map(|&arm| (arm, path));
        let below = node.children.iter().flat_map(|(row, child)| arms(child, path.with(*row)));
        here.chain(below).collect()
    }
    let (board, seed_rows) = (&crate::board::free(22), &[Rows::from_bits(0xAAA0)]);
    let (backend, sets) = (Backend::fastest(), Subset::all(11, 6).collect_vec());
    let tree = RowTree::new(backend, board, (Parity::Even, sets.clone()), seed_rows, 100);
    let arms = arms(&tree.root, Subset::default());
    assert!(arms.iter().map(|&(set, _)| set).sorted().eq(0..sets.len()));
    assert!(arms.iter().all(|&(set, path)| path.len() == 4 && path.0 & !sets[set].0 == 0));
    assert!(sets.len() > 8 * tree.stars, "{} stars", tree.stars);
}
