//! A chart of one color's work: the distinct shapes of its rows, and the searches that tally them.
//!
//! The even color has its seeds on A × C and searches B × D. The odd one has them on B′ × C′ and
//! searches A′ × D′. Each distinct shape gets one row of tallies, however many terms have it.

use std::collections::HashMap;
use std::ops::Range;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::tree::{Tree, squeezed};
use super::view::View;
use crate::board::Board;
use crate::method::color::lines::Parity;
use crate::method::color::shapes::Shape;
use crate::method::{Halt, Watch};
use crate::simd::Backend;

/// The bytes that the charts of both colors take for a pair of A and B, while they are built.
pub const BYTES_PER_PAIR: u64 = 40;

/// A better cover saves about 3% of the time, nearly all of it within so many trials. One trial for
/// so many tallies keeps their own cost well below that.
const MOST_TRIALS: u64 = 1000;
const TALLIES_PER_TRIAL: u64 = 500_000;

/// The unit tests shift on every board, since they cannot afford that one.
const SMALLEST_ODD_WITH_SHIFTS: u32 = if cfg!(test) { 1 } else { 23 };

/// The shapes that share their seeds.
pub struct Sowing {
    pub seed_rows: u32,
    tree: usize,
    /// Their rows of tallies, in the order of the tree's sets.
    pub tally_rows: Range<usize>,
}

pub struct Chart {
    /// The board on which its shapes stand.
    pub board: Board,
    pub sowings: Vec<Sowing>,
    trees: Vec<Tree>,
    /// The pairs, numbered a × |B| + b, in the order of their rows of tallies.
    pairs: Vec<u32>,
    /// For each row, where its pairs start, and at last where they end.
    starts: Vec<u32>,
    /// The row of each pair.
    rows: Vec<u32>,
}

impl Chart {
    /// The view must have fewer than 2³² pairs of A and B, as all up to n=32 do.
    pub fn new(backend: Backend, view: View, color: Parity, watch: Watch) -> Result<Self, Halt> {
        // The order `spread` does not keep shapes together, so they would only split its trees.
        let may_move = view.is_transposed && view.is_open(color);
        // On an odd board shifts spare only a fifth of the shapes, and need dozens of trees. That
        // pays if the board is large, and the shifted sets are in the batch because B is whole.
        let size = view.board.size();
        let is_whole = view.b.len() == view.d.len();
        let shifts = !size.is_odd() || is_whole && size.get() >= SMALLEST_ODD_WITH_SHIFTS;
        let shapes = iproduct!(view.a, view.b).map(|(a, b)| {
            let (a, b) = (a.lines(color).bits(), b.lines(color).bits());
            let (first, second) = if color == Parity::Even { (a, b) } else { (b, a) };
            let shape = Shape { parity: color.other(), first, second };
            match (may_move, shifts) {
                (false, _) => shape,
                (true, false) => shape.canonical_in_place(size),
                (true, true) => shape.canonical(size),
            }
        });
        // As integers they sort several times faster.
        let seeds = |shape: Shape| u64::from(shape.first) << 1 | shape.parity as u64;
        let keys = shapes.map(|shape| seeds(shape) << 16 | u64::from(squeezed(shape.second)));
        let mut sorted = keys.zip(0u32..).collect_vec();
        sorted.par_sort_unstable_by_key(|&(key, _)| key);
        watch.check()?;

        let (mut sowings, mut starts, mut rows) = (vec![], vec![0], vec![0; sorted.len()]);
        let mut numbers = HashMap::new();
        for sowing in sorted.chunk_by(|one, next| one.0 >> 16 == next.0 >> 16) {
            let (first_row, mut sets) = (starts.len() - 1, vec![]);
            for shape in sowing.chunk_by(|one, next| one.0 == next.0) {
                shape.iter().for_each(|&(_, pair)| rows[pair as usize] = starts.len() as u32 - 1);
                starts.push(starts[starts.len() - 1] + shape.len() as u32);
                sets.push(shape[0].0 as u16);
            }
            let (seeds, next) = (sowing[0].0 >> 16, numbers.len());
            let (tree, uses) = numbers.entry((Parity::of(seeds as u32), sets)).or_insert((next, 0));
            *uses += view.c.len();
            let tally_rows = first_row..starts.len() - 1;
            sowings.push(Sowing { seed_rows: (seeds >> 1) as u32, tree: *tree, tally_rows });
        }

        // A shape that has moved may have changed its color, and must not meet closed squares.
        let board = if may_move { Board::free(size) } else { *view.board };
        let trees = numbers.into_iter().sorted_by_key(|(_, (number, _))| *number).collect_vec();
        let trees = trees.into_par_iter().map(|((parity, sets), (_, uses))| {
            let tallies = uses as u64 * (sets.len() * view.d.len()) as u64;
            let trials = (tallies / TALLIES_PER_TRIAL).min(MOST_TRIALS) as usize;
            watch.check().map(|()| Tree::new(backend, &board, parity, sets, trials))
        });
        let pairs = sorted.iter().map(|&(_, pair)| pair).collect();
        Ok(Self { board, sowings, trees: trees.collect::<Result<_, _>>()?, pairs, starts, rows })
    }

    pub fn tree(&self, sowing: &Sowing) -> &Tree {
        &self.trees[sowing.tree]
    }

    pub fn stars(&self) -> usize {
        self.trees.iter().map(|tree| tree.stars).sum()
    }

    /// The number of distinct shapes.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn row_of(&self, pair: u32) -> usize {
        self.rows[pair as usize] as usize
    }

    pub fn pairs_of(&self, row: usize) -> &[u32] {
        &self.pairs[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}
