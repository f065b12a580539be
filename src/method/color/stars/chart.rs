//! A chart of one color's work: the distinct shapes of its rows, and the searches that tally them.
//!
//! The even color has its seeds on A × C and searches B × D. The odd one has them on B′ × C′ and
//! searches A′ × D′. Each distinct shape gets one strip of tallies, however many terms have it.

use std::collections::HashMap;
use std::ops::Range;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::tree::RowTree;
use super::view::View;
use crate::board::Board;
use crate::method::color::lines::{Parity, Rows};
use crate::method::color::shapes::Shape;
use crate::method::color::subset::Subset;
use crate::method::{Halt, Watch};
use crate::simd::Backend;

/// The bytes that the charts of both colors take for a pair of A and B, while they are built.
pub const BYTES_PER_PAIR: u64 = 40;

/// The most trials at improving a cover by stars. A better cover saves about 3% of the time, and
/// nearly all of that is found within so many.
const MOST_TRIALS: u64 = 1000;

/// A cover gets one trial for so many tallies that it will serve, which keeps the cost of the trials
/// well below what they save.
const TALLIES_PER_TRIAL: u64 = 500_000;

/// The smallest odd board on which shifts pay. The unit tests cannot afford to count it, so in them
/// every odd board shifts.
const SMALLEST_ODD_WITH_SHIFTS: u32 = if cfg!(test) { 1 } else { 23 };

/// The shapes that share their seeds.
pub struct Sowing {
    pub seed_rows: Rows,
    tree: usize,
    /// Their strips, in the order of the tree's sets.
    pub strips: Range<usize>,
}

pub struct Chart {
    /// The board on which its shapes stand.
    pub board: Board,
    pub sowings: Vec<Sowing>,
    trees: Vec<RowTree>,
    /// The pairs, numbered a × |B| + b, in the order of their strips.
    pairs: Vec<u32>,
    /// For each strip, where its pairs start, and at last where they end.
    starts: Vec<u32>,
    /// The strip of each pair.
    strips: Vec<u32>,
}

/// A shape as one integer, which sorts several times faster than the struct. Shapes with the same
/// seeds have the same upper bits, and so end up side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Code(u64);

impl Code {
    fn of(shape: Shape) -> Self {
        let second = Subset::packed(shape.second.bits());
        Self(
            u64::from(shape.first.bits()) << 17 | (shape.parity as u64) << 16 | u64::from(second.0),
        )
    }

    /// The rows of the seeds, and the parity of the rows that are searched.
    fn seeds(self) -> (Rows, Parity) {
        (Rows::from_bits((self.0 >> 17) as u32), Parity::of((self.0 >> 16) as u32))
    }

    fn searched(self) -> Subset {
        Subset(self.0 as u16)
    }
}

/// The shape that each pair of A and B gives to a color, and the board on which those shapes stand.
fn shapes(view: View, color: Parity) -> (impl Iterator<Item = Shape>, Board) {
    // The order `spread` parts a shape from its images, so moving shapes would save nothing there.
    let may_move = view.is_transposed && view.is_open(color);
    // On an odd board shifts spare only a fifth of the shapes, and need dozens of trees. That pays
    // only if the board is large, and if B is whole, so that the shifted sets are in the batch.
    let size = view.board.size();
    let is_whole = view.b.len() == view.d.len();
    let shifts = !size.is_odd() || is_whole && size.get() >= SMALLEST_ODD_WITH_SHIFTS;
    let shapes = iproduct!(view.a, view.b).map(move |(a, b)| {
        let (a, b) = (a.lines(color), b.lines(color));
        let (first, second) = if color == Parity::Even { (a, b) } else { (b, a) };
        let shape = Shape { parity: color.other(), first, second };
        match (may_move, shifts) {
            (false, _) => shape,
            (true, false) => shape.canonical_in_place(size),
            (true, true) => shape.canonical(size),
        }
    });
    // A shape that has moved may now stand on the other color, whose closed squares are not its own.
    (shapes, if may_move { Board::free(size) } else { *view.board })
}

impl Chart {
    /// The view must have fewer than 2³² pairs of A and B, as all up to n=32 do.
    pub fn new(backend: Backend, view: View, color: Parity, watch: Watch) -> Result<Self, Halt> {
        let (shapes, board) = shapes(view, color);
        let mut sorted = shapes.map(Code::of).zip(0u32..).collect_vec();
        sorted.par_sort_unstable_by_key(|&(code, _)| code);
        watch.check()?;

        let (mut sowings, mut starts, mut strips) = (vec![], vec![0], vec![0; sorted.len()]);
        // Sowings that search the same row sets share a tree: its number, and how often it is used.
        let mut trees = HashMap::new();
        for sowing in sorted.chunk_by(|one, next| one.0.seeds() == next.0.seeds()) {
            let (first, mut sets) = (starts.len() - 1, vec![]);
            for shape in sowing.chunk_by(|one, next| one.0 == next.0) {
                let strip = starts.len() - 1;
                shape.iter().for_each(|&(_, pair)| strips[pair as usize] = strip as u32);
                starts.push(starts[strip] + shape.len() as u32);
                sets.push(shape[0].0.searched());
            }
            let ((seed_rows, parity), next) = (sowing[0].0.seeds(), trees.len());
            let (tree, uses) = trees.entry((parity, sets)).or_insert((next, 0));
            *uses += view.c.len();
            sowings.push(Sowing { seed_rows, tree: *tree, strips: first..starts.len() - 1 });
        }

        let trees = trees.into_iter().sorted_by_key(|(_, (number, _))| *number).collect_vec();
        let trees = trees.into_par_iter().map(|((parity, sets), (_, uses))| {
            let tallies = uses as u64 * (sets.len() * view.d.len()) as u64;
            let trials = (tallies / TALLIES_PER_TRIAL).min(MOST_TRIALS) as usize;
            watch.check().map(|()| RowTree::new(backend, &board, parity, sets, trials))
        });
        let pairs = sorted.iter().map(|&(_, pair)| pair).collect();
        Ok(Self { board, sowings, trees: trees.collect::<Result<_, _>>()?, pairs, starts, strips })
    }

    pub fn tree(&self, sowing: &Sowing) -> &RowTree {
        &self.trees[sowing.tree]
    }

    pub fn stars(&self) -> usize {
        self.trees.iter().map(|tree| tree.stars).sum()
    }

    /// The number of distinct shapes.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn strip_of(&self, pair: u32) -> usize {
        self.strips[pair as usize] as usize
    }

    pub fn pairs_of(&self, strip: usize) -> &[u32] {
        &self.pairs[self.starts[strip] as usize..self.starts[strip + 1] as usize]
    }
}
