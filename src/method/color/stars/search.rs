//! One search: from some seeds down a tree, for all of its row sets and all sets of columns.

use std::cell::RefCell;

use super::Stride;
use super::bins::Bins;
use super::kernel::{self, Counters, NextRow, TRANSPOSED_AHEAD};
use super::level::{Ends, Filled, Level};
use super::seeds::{Placement, Seeds};
use super::tallies::{CHUNK, Chunk};
use super::tree::{EncodedStar, Node, Tree, squeezed};
use crate::board::ones;
use crate::method::{Halt, Watch};
use crate::simd::{ARMS, Backend, Blocks, Planes, WIDEST_BLOCK, aligned, apart, vectorized};

/// The sets of odd columns whose tallies are wanted, in the order of a row.
pub struct ColumnSets {
    sets: Vec<u16>,
    /// Their counters, padded with one that no set has.
    counters: Vec<[u16; CHUNK]>,
}

impl ColumnSets {
    pub fn new(bins: &Bins, lines: impl Iterator<Item = u32>) -> Self {
        let sets: Vec<u16> = lines.map(squeezed).collect();
        let mut counters = vec![[u16::MAX; CHUNK]; sets.len().div_ceil(CHUNK)];
        for (counter, &set) in counters.as_flattened_mut().iter_mut().zip(&sets) {
            *counter = bins.number(set.into());
        }
        Self { sets, counters }
    }

    /// The chunks in a row of tallies.
    pub fn chunks(&self) -> usize {
        self.counters.len()
    }
}

/// What all searches of a count have in common.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub backend: Backend,
    pub bins: &'a Bins,
    /// The most words in a level.
    pub level_words: usize,
    /// Every tally stays below this power of two.
    pub tally_limit: u16,
}

/// Takes the indices of some row sets, and a row of tallies for each. A set may get any number of rows,
/// none included, and its tallies are their sum.
pub type Sink<'a> = dyn FnMut(&[usize], &[Chunk]) -> Result<(), Halt> + 'a;

/// A thread's working memory. The large arrays are mostly never touched.
struct Scratch {
    levels: [Level; 16],
    ends: Vec<u32>,
    counters: Vec<u32>,
    rows: Vec<Chunk>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
        levels: Default::default(),
        ends: vec![0; size_of::<Ends>() / 4],
        counters: vec![0; size_of::<Counters>() / 4 + WIDEST_BLOCK],
        rows: vec![],
    });
}

impl Search<'_> {
    /// Counts the ways to extend the seeds by each row set of the tree and each set of columns.
    ///
    /// # Errors
    /// [`Halt::Overflow`] if a tally reaches the limit. Fewer seeds may do.
    pub fn run(
        self,
        seeds: Seeds,
        tree: &Tree,
        columns: &ColumnSets,
        watch: Watch,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        SCRATCH.with_borrow_mut(|Scratch { levels, ends, counters, rows }| {
            rows.resize(ARMS * columns.chunks(), Chunk::default());
            let mut walk = Walk {
                search: self,
                tree,
                columns,
                watch,
                sink,
                ends: ends.first_chunk_mut().expect("of that size"),
                counters: aligned(counters).first_chunk_mut().expect("padded"),
                planes: [Planes::EMPTY; TRANSPOSED_AHEAD],
                rows,
            };
            levels.iter_mut().for_each(Level::tighten);
            seeds.in_bunches(watch, |seeds| match tree.queens() {
                0 | 1 => walk.without_stars(seeds),
                _ => vectorized!(self.backend, simd => walk.start(simd, seeds, levels)),
            })
        })
    }
}

struct Walk<'a, 'b> {
    search: Search<'a>,
    tree: &'a Tree,
    columns: &'a ColumnSets,
    watch: Watch<'a>,
    sink: &'a mut Sink<'b>,
    ends: &'a mut Ends,
    counters: &'a mut Counters,
    planes: [Planes; TRANSPOSED_AHEAD],
    rows: &'a mut [Chunk],
}

impl Walk<'_, '_> {
    #[inline(always)]
    fn start<S: Blocks>(
        &mut self,
        simd: S,
        seeds: &[Placement],
        levels: &mut [Level; 16],
    ) -> Result<(), Halt> {
        // Counters that the last search did not want are not empty.
        for &counter in self.columns.counters.as_flattened() {
            kernel::take(simd, self.counters, counter);
        }
        let [top, deeper @ ..] = levels;
        if self.tree.root.stars.is_empty() {
            top.sow::<S, 1>(simd, seeds, self.ends);
        } else {
            top.sow::<S, 2>(simd, seeds, self.ends);
        }
        self.visit(simd, &self.tree.root, (top.filled([0; 2]), 0), deeper)
    }

    /// Serves all stars at and below a node, from its placements and their number of queens.
    fn visit<S: Blocks>(
        &mut self,
        simd: S,
        node: &Node,
        (placements, queens): (Filled, usize),
        deeper: &mut [Level],
    ) -> Result<(), Halt> {
        if placements.blocks.is_empty() && placements.left_over.is_empty() {
            return Ok(());
        }
        self.watch.check()?;
        for star in &node.stars {
            self.finish(simd, star, (placements, queens))?;
        }
        for child in &node.children {
            self.descend(simd, child, (placements, queens), Stride::ALL, deeper)?;
        }
        Ok(())
    }

    /// Fills a child's level from a part of the blocks, and visits it. Tallies add up, so a level
    /// that outgrows its memory is simply done in halves.
    fn descend<S: Blocks>(
        &mut self,
        simd: S,
        child: &(u32, Node),
        (from, queens): (Filled, usize),
        part: Stride,
        levels: &mut [Level],
    ) -> Result<(), Halt> {
        let (row, node) = child;
        let row =
            NextRow { offset: row + self.tree.parity as u32, open: self.tree.open[*row as usize] };
        let Search { bins, level_words: most_words, .. } = self.search;
        let (tier, next_bins) = (bins.tier(queens), bins.tier(queens + 1).bins);
        // A bin is filled from one bin for each of its columns.
        let excess = (queens + 1) * from.room as usize;
        loop {
            let (level, deeper) = levels.split_first_mut().expect("a level for each row");
            let ends = &mut *self.ends;
            let to = apart!(simd, level.open(next_bins, excess, most_words, ends));
            apart!(simd, kernel::fill(simd, (from, part), tier, row, to, ends));
            let fits = if node.stars.is_empty() {
                apart!(simd, level.close::<S, 1>(simd, ends))
            } else {
                apart!(simd, level.close::<S, 2>(simd, ends))
            };
            if fits {
                return self.visit(simd, node, (level.filled(row.rotations()), queens + 1), deeper);
            }
            if level.wants_more_than(most_words) {
                let [one, other] = part.halves()?;
                self.descend(simd, child, (from, queens), one, levels)?;
                return self.descend(simd, child, (from, queens), other, levels);
            }
        }
    }

    fn finish<S: Blocks>(
        &mut self,
        simd: S,
        star: &EncodedStar,
        (from, queens): (Filled, usize),
    ) -> Result<(), Halt> {
        let tier = self.search.bins.tier(queens);
        let Self { counters, planes, rows, columns, .. } = self;
        // A level has at most 2¹⁸ blocks, and each adds to a counter once. So by the promise of
        // `Blocks::count`, a tally is exact or seen to be too large.
        apart!(
            simd,
            kernel::finish::<S, 2>(simd, (from, from.blocks), tier, star, planes, counters)
        );
        apart!(
            simd,
            kernel::finish::<S, 1>(simd, (from, from.left_over), tier, star, planes, counters)
        );
        if apart!(simd, kernel::gather(simd, counters, &columns.counters, rows))
            >= self.search.tally_limit
        {
            return Err(Halt::Overflow);
        }
        (self.sink)(&star.arms, self.rows)
    }

    /// Row sets of one row or none make no star. Each has one square or none to test.
    fn without_stars(&mut self, seeds: &[Placement]) -> Result<(), Halt> {
        let (tree, row) = (self.tree, &mut self.rows[..self.columns.chunks()]);
        for (index, &rows) in tree.sets.iter().enumerate() {
            row.fill(Chunk::default());
            for (place, &columns) in self.columns.sets.iter().enumerate() {
                let fits = |seed: &&Placement| {
                    ones(rows).zip(ones(columns)).all(|(row, column)| {
                        let offset = row + tree.parity as u32;
                        let attacked = seed.sums >> offset | seed.differences >> (16 - offset);
                        (u32::from(tree.open[row as usize]) & !attacked) >> column & 1 == 1
                    })
                };
                // There are at most `MOST_SEEDS`, far fewer than 2¹⁵.
                row[place / CHUNK].0[place % CHUNK] = seeds.iter().filter(fits).count() as u16;
            }
            (self.sink)(&[index], row)?;
        }
        Ok(())
    }
}
