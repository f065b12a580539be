//! One search: from some seeds down a tree, for all of its row sets and all sets of columns.

use std::cell::RefCell;

use super::bins::Bins;
use super::kernel::{self, Counters, NextRow, TRANSPOSED_AHEAD};
use super::level::{Ends, Filled, Level};
use super::seeds::{Placement, Seeds};
use super::stride::Stride;
use super::tallies::{CHUNK, Chunk};
use super::tree::{EncodedStar, Node, RowTree};
use crate::method::color::lines::Columns;
use crate::method::color::subset::Subset;
use crate::method::{Halt, Watch};
use crate::simd::{ARMS, Backend, Blocks, Planes, WIDEST_BLOCK, aligned, apart, vectorized};

/// The sets of odd columns whose tallies are wanted, in the order of a strip.
pub struct ColumnSets {
    sets: Vec<Subset>,
    /// Their counters, padded with one that no set has.
    counters: Vec<[u16; CHUNK]>,
}

impl ColumnSets {
    pub fn new(bins: &Bins, lines: impl Iterator<Item = Columns>) -> Self {
        let sets: Vec<_> = lines.map(|lines| Subset::packed(lines.bits())).collect();
        let mut counters = vec![[u16::MAX; CHUNK]; sets.len().div_ceil(CHUNK)];
        for (counter, &set) in counters.as_flattened_mut().iter_mut().zip(&sets) {
            *counter = bins.number(set);
        }
        Self { sets, counters }
    }

    /// The chunks in a strip.
    pub fn chunks(&self) -> usize {
        self.counters.len()
    }
}

/// What all searches of a count have in common.
#[derive(Clone, Copy)]
pub struct Searcher<'a> {
    pub backend: Backend,
    pub bins: &'a Bins,
    /// The most words in a level.
    pub level_words: usize,
    /// Every tally stays below this power of two.
    pub tally_limit: u16,
}

/// Takes the indices of some row sets, and a strip of tallies for each. A set may come any number of
/// times, or never, and its tallies are the sum of its strips.
pub type Sink<'a> = dyn FnMut(&[usize], &[Chunk]) -> Result<(), Halt> + 'a;

/// A thread's working memory. The large arrays are mostly never touched.
struct Scratch {
    levels: [Level; 16],
    ends: Vec<u32>,
    counters: Vec<u32>,
    strips: Vec<Chunk>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
        levels: Default::default(),
        ends: vec![0; size_of::<Ends>() / 4],
        counters: vec![0; size_of::<Counters>() / 4 + WIDEST_BLOCK],
        strips: vec![],
    });
}

impl Searcher<'_> {
    /// Counts the ways to extend the seeds by each row set of the tree and each set of columns.
    ///
    /// # Errors
    /// [`Halt::Overflow`] if a tally reaches the limit. Fewer seeds may do.
    pub fn search(
        self,
        seeds: Seeds,
        tree: &RowTree,
        columns: &ColumnSets,
        watch: Watch,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        SCRATCH.with_borrow_mut(|Scratch { levels, ends, counters, strips }| {
            strips.resize(ARMS * columns.chunks(), Chunk::default());
            let mut walk = Walk {
                searcher: self,
                tree,
                columns,
                watch,
                sink,
                ends: ends.first_chunk_mut().expect("of that size"),
                counters: aligned(counters).first_chunk_mut().expect("padded"),
                planes: [Planes::EMPTY; TRANSPOSED_AHEAD],
                strips,
            };
            levels.iter_mut().for_each(Level::tighten);
            seeds.in_bunches(watch, |seeds| match tree.queens() {
                0 | 1 => walk.without_stars(seeds),
                _ => vectorized!(self.backend, simd => walk.start(simd, seeds, levels)),
            })
        })
    }
}

/// A search on its way down the tree, depth first.
struct Walk<'a, 'b> {
    searcher: Searcher<'a>,
    tree: &'a RowTree,
    columns: &'a ColumnSets,
    watch: Watch<'a>,
    sink: &'a mut Sink<'b>,
    ends: &'a mut Ends,
    counters: &'a mut Counters,
    planes: [Planes; TRANSPOSED_AHEAD],
    strips: &'a mut [Chunk],
}

impl Walk<'_, '_> {
    #[inline(always)]
    fn start<S: Blocks>(
        &mut self,
        simd: S,
        seeds: &[Placement],
        levels: &mut [Level; 16],
    ) -> Result<(), Halt> {
        // The kernel counts every set of columns, and empties only the counters that are wanted. So
        // those that an earlier search did not want still hold its numbers.
        for &counter in self.columns.counters.as_flattened() {
            kernel::take(simd, self.counters, counter);
        }
        let [top, deeper @ ..] = levels;
        // Filling reads one block at a time, and finishing reads two.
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
        let Searcher { bins, level_words: most_words, .. } = self.searcher;
        let (tier, next_bins) = (bins.tier(queens), bins.tier(queens + 1).bins);
        // A bin gets placements from one bin for each of its columns, and at most all of each.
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
        let tier = self.searcher.bins.tier(queens);
        let Self { counters, planes, strips, columns, .. } = self;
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
        if apart!(simd, kernel::gather(simd, counters, &columns.counters, strips))
            >= self.searcher.tally_limit
        {
            return Err(Halt::Overflow);
        }
        (self.sink)(&star.arms, self.strips)
    }

    /// Row sets of one row or none make no star. Each has one square or none to test.
    fn without_stars(&mut self, seeds: &[Placement]) -> Result<(), Halt> {
        let (tree, strip) = (self.tree, &mut self.strips[..self.columns.chunks()]);
        for (index, &rows) in tree.sets.iter().enumerate() {
            strip.fill(Chunk::default());
            for (place, &columns) in self.columns.sets.iter().enumerate() {
                let fits = |seed: &&Placement| {
                    rows.iter().zip(columns.iter()).all(|(row, column)| {
                        let offset = row + tree.parity as u32;
                        let attacked = seed.sums >> offset | seed.differences >> (16 - offset);
                        tree.open[row as usize].has(column) && attacked >> column & 1 == 0
                    })
                };
                // There are at most `MOST_SEEDS`, far fewer than 2¹⁵.
                strip[place / CHUNK].0[place % CHUNK] = seeds.iter().filter(fits).count() as u16;
            }
            (self.sink)(&[index], strip)?;
        }
        Ok(())
    }
}
