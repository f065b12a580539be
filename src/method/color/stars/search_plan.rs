//! Which searches one color needs. Each pair of A and B gives it some rows, and rows that are shifts
//! or mirror images of each other have the same *shape* and the same tallies.
//!
//! The even color has its seeds on A × C and searches B × D. The odd one has them on B′ × C′ and
//! searches A′ × D′. Each distinct shape gets one strip of tallies, however many terms have it.

use std::collections::HashMap;
use std::ops::Range;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::{Board, Parity, RowTree, Rows, Shape, StarTerms, Subset, Tracker, WorkResult};
use crate::simd::Backend;

/// The bytes that the plans of both colors take for a pair of A and B, while they are built.
pub const BYTES_PER_PAIR: u64 = 40;

/// The first rounds of improving a cover by stars always pay.
const FEWEST_ROUNDS: usize = 3;

/// Further rounds gain under 1%.
const MOST_ROUNDS: usize = 300;

/// A cover gets one round for every this many tallies that each of its sets serves, which keeps the
/// cost of the rounds well below what they save.
const TALLIES_PER_ROUND: usize = 3000;

/// The shapes that share their seeds, and so one search.
pub struct SeedGroup {
    pub seed_rows: Rows,
    /// Its index among the plan's trees.
    pub tree: usize,
    /// The numbers of their strips, in the order of the tree's sets.
    pub strips: Range<usize>,
}

pub struct SearchPlan {
    /// The board on which its shapes stand.
    pub board: Board,
    pub groups: Vec<SeedGroup>,
    pub trees: Vec<RowTree>,
    /// The pairs of an A and a B, numbered a × |B| + b, in the order of their strips.
    pairs: Vec<u32>,
    /// For each strip, where its pairs start, and at last where they end.
    starts: Vec<u32>,
    /// The number of the strip of each pair.
    pub strips: Vec<u32>,
}

/// A shape as one integer, which sorts several times faster than the struct. Shapes with the same
/// seeds have the same upper bits, and so end up side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ShapeCode(u64);

impl ShapeCode {
    fn of(shape: Shape) -> Self {
        let second = Subset::packed(shape.second.bits());
        let seeds = u64::from(shape.first.bits()) << 1 | shape.parity as u64;
        Self(seeds << 16 | u64::from(second.0))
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
fn shapes(terms: StarTerms, color: Parity) -> (impl Iterator<Item = Shape>, Board) {
    // Terms that were not transposed seldom hold the images of a shape, so moving it saves nothing.
    let may_move = terms.is_transposed && terms.is_open(color);
    let size = terms.board.size();
    let shapes = iproduct!(terms.a, terms.b).map(move |(a, b)| {
        let (a, b) = (a.lines(color), b.lines(color));
        let (first, second) = if color == Parity::Even { (a, b) } else { (b, a) };
        let shape = Shape { parity: color.other(), first, second };
        if may_move { shape.canonical(size) } else { shape }
    });
    // A shape that has moved may now stand on the other color, whose closed squares are not its own.
    (shapes, if may_move { Board::free(size) } else { *terms.board })
}

impl SearchPlan {
    /// The terms must have fewer than 2³² pairs of A and B, as all up to n=32 do.
    pub fn new(
        backend: Backend,
        terms: StarTerms,
        color: Parity,
        tracker: Tracker,
    ) -> WorkResult<Self> {
        let (shapes, board) = shapes(terms, color);
        let mut sorted = shapes.map(ShapeCode::of).zip(0u32..).collect_vec();
        sorted.par_sort_unstable_by_key(|&(code, _)| code);
        tracker.check()?;

        let (mut groups, mut starts, mut strips) = (vec![], vec![0], vec![0; sorted.len()]);
        // Seed groups that search the same row sets share a tree: its number, and their seed rows.
        let mut trees = HashMap::new();
        for group in sorted.chunk_by(|(one, _), (next, _)| one.seeds() == next.seeds()) {
            let (first, mut sets) = (starts.len() - 1, vec![]);
            for shape in group.chunk_by(|(one, _), (next, _)| one == next) {
                let strip = starts.len() - 1;
                shape.iter().for_each(|&(_, pair)| strips[pair as usize] = strip as u32);
                starts.push(starts[strip] + shape.len() as u32);
                sets.push(shape[0].0.searched());
            }
            let ((seed_rows, parity), next) = (group[0].0.seeds(), trees.len());
            let (tree, all_seed_rows) = trees.entry((parity, sets)).or_insert((next, vec![]));
            all_seed_rows.push(seed_rows);
            groups.push(SeedGroup { seed_rows, tree: *tree, strips: first..starts.len() - 1 });
        }

        let trees = trees.into_iter().sorted_by_key(|(_, (number, _))| *number).collect_vec();
        let trees = trees.into_par_iter().map(|((parity, sets), (_, seed_rows))| {
            let tallies = seed_rows.len() * terms.c.len() * terms.d.len();
            let rounds = (tallies / TALLIES_PER_ROUND).clamp(FEWEST_ROUNDS, MOST_ROUNDS);
            tracker.check()?;
            Ok(RowTree::new(backend, &board, (parity, sets), &seed_rows, rounds))
        });
        let pairs = sorted.iter().map(|&(_, pair)| pair).collect();
        Ok(Self { board, groups, trees: trees.collect::<WorkResult<_>>()?, pairs, starts, strips })
    }

    /// The number of distinct shapes.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn pairs_of(&self, strip: usize) -> &[u32] {
        &self.pairs[self.starts[strip] as usize..self.starts[strip + 1] as usize]
    }
}

#[test]
fn each_pair_gets_the_strip_of_a_shape_with_its_tallies_and_shifts_spare_some() {
    use crate::board::free;
    use crate::method::color::{Kernel, Stars, reference};
    let strips_per_pair = |terms: StarTerms| {
        let (n, color) = (terms.board.size().get(), Parity::Odd);
        let plan = SearchPlan::new(Backend::fastest(), terms, color, Tracker::idle()).unwrap();
        let shapes = Vec::from_iter(plan.groups.iter().flat_map(|group| {
            let (RowTree { sets, parity, .. }, seeds) = (&plan.trees[group.tree], group.seed_rows);
            sets.iter().map(move |set| (parity.other(), seeds.bits() | set.unpacked(*parity)))
        }));
        for (pair, (a, b)) in iproduct!(terms.a, terms.b).enumerate() {
            let (strip, rows) = (plan.strips[pair] as usize, a.lines(color) | b.lines(color));
            assert!(plan.pairs_of(strip).contains(&(pair as u32)));
            let columns = terms.c[0].lines(color) | terms.d[pair % terms.d.len()].lines(color);
            let tally = |(color, rows)| reference::tally(&free(32), color, rows, columns.bits());
            assert_eq!(tally(shapes[strip]), tally((color, rows.bits())), "n={n} pair {pair}");
        }
        plan.len() as f64 / (terms.a.len() * terms.b.len()) as f64
    };
    for (n, most) in [(13, 0.9), (14, 0.7)] {
        let whole = Stars::default().plan(free(n), 1);
        let share = StarTerms::lend(whole.layer_terms().nth(1).flatten().unwrap(), strips_per_pair);
        assert!(share < most, "n={n} {share}");
    }
}
