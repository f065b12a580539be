//! One search: from some seeds down a tree, for all of its row sets and all sets of columns.

use std::cell::RefCell;

use super::bins::Bins;
use super::kernel::{Counters, NextRow, TRANSPOSED_AHEAD};
use super::{
    CHUNK, Chunk, Columns, EncodedStar, Ends, FilledLevel, Level, Placement, RowNode, RowTree,
    Seeds, Stride, Subset, Tracker, WorkError, kernel,
};
use crate::simd::{
    ARMS, Backend, BlockOps, NARROW_ARMS, Planes, WIDEST_BLOCK, aligned, outlined, vectorized,
};

/// Why a search gave no tallies.
#[derive(Debug, derive_more::From)]
pub enum SearchError {
    /// The search must be done again, on half of its seeds at a time.
    TallyTooLarge,
    /// The count is over.
    Work(WorkError),
}

pub type SearchResult<T = ()> = Result<T, SearchError>;

/// The sets of odd columns whose tallies are wanted, in the order of a strip.
pub struct ColumnSets {
    sets: Vec<Subset>,
    /// The indices of their counters, padded with one that no set has.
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
pub type Sink<'a> = dyn FnMut(&[usize], &[Chunk]) -> SearchResult + 'a;

/// A thread's working memory. The large arrays are mostly never touched.
struct StarScratch {
    levels: [Level; 16],
    ends: Vec<u32>,
    counters: Vec<u32>,
    strips: Vec<Chunk>,
}

thread_local! {
    static SCRATCH: RefCell<StarScratch> = RefCell::new(StarScratch {
        levels: Default::default(),
        ends: vec![0; size_of::<Ends>() / 4],
        counters: vec![0; size_of::<Counters>() / 4 + WIDEST_BLOCK],
        strips: vec![],
    });
}

impl Searcher<'_> {
    /// Fails unless the `largest` of some tallies is below the limit.
    pub fn admit(self, largest: u16) -> SearchResult {
        if largest < self.tally_limit { Ok(()) } else { Err(SearchError::TallyTooLarge) }
    }

    /// Counts the ways to extend the seeds by each row set of the tree and each set of columns.
    pub fn search(
        self,
        seeds: Seeds,
        tree: &RowTree,
        columns: &ColumnSets,
        tracker: Tracker,
        sink: &mut Sink,
    ) -> SearchResult {
        SCRATCH.with_borrow_mut(|StarScratch { levels, ends, counters, strips }| {
            strips.resize(ARMS * columns.chunks(), Chunk::default());
            levels.iter_mut().for_each(Level::tighten);
            seeds.in_bunches(tracker, |seeds| {
                let seeds = &Vec::from_iter(seeds.iter().map(|seed| seed.for_rows_of(tree.parity)));
                vectorized!(self.backend, simd => Walk {
                    simd,
                    searcher: self,
                    tree,
                    columns,
                    tracker,
                    sink,
                    ends: ends.first_chunk_mut().expect("of that size"),
                    counters: aligned(counters).first_chunk_mut().expect("padded"),
                    planes: [Planes::EMPTY; TRANSPOSED_AHEAD],
                    strips,
                }.start(seeds, levels))
            })
        })
    }
}

/// A search on its way down the tree, depth first.
struct Walk<'a, 'b, S> {
    simd: S,
    searcher: Searcher<'a>,
    tree: &'a RowTree,
    columns: &'a ColumnSets,
    tracker: Tracker<'a>,
    sink: &'a mut Sink<'b>,
    ends: &'a mut Ends,
    counters: &'a mut Counters,
    planes: [Planes; TRANSPOSED_AHEAD],
    strips: &'a mut [Chunk],
}

impl<S: BlockOps> Walk<'_, '_, S> {
    #[inline(always)]
    fn start(&mut self, seeds: &[Placement], levels: &mut [Level; 16]) -> SearchResult {
        if self.tree.queens() < 2 {
            return self.without_stars(seeds);
        }
        // The kernel counts every set of columns, and empties only the counters that are wanted. So
        // those that an earlier search did not want still hold its numbers.
        for &counter in self.columns.counters.as_flattened() {
            kernel::take(self.simd, self.counters, counter);
        }
        let [top, deeper @ ..] = levels;
        top.start_with(self.simd, seeds, self.ends);
        self.visit(&self.tree.root, top.filled(), deeper)
    }

    /// Serves all stars at and below a node, `from` its placements.
    fn visit(&mut self, node: &RowNode, from: FilledLevel, deeper: &mut [Level]) -> SearchResult {
        if from.doubles.is_empty() && from.singles.is_empty() {
            return Ok(());
        }
        self.tracker.check()?;
        for star in &node.stars {
            if S::HAS_NARROW_STARS && star.arms.len() <= NARROW_ARMS {
                self.finish::<true>(star, from)?;
            } else {
                self.finish::<false>(star, from)?;
            }
        }
        for child in &node.children {
            self.descend(child, from, Stride::ALL, deeper)?;
        }
        Ok(())
    }

    /// Fills a child's level from a part of the blocks, and visits it. Tallies add up, so a level
    /// that outgrows its memory is simply done in halves.
    fn descend(
        &mut self,
        child @ (row, node): &(u32, RowNode),
        from: FilledLevel,
        part: Stride,
        levels: &mut [Level],
    ) -> SearchResult {
        let (simd, queens) = (self.simd, node.rows.len() as usize - 1);
        let row = NextRow { number: *row, open: self.tree.open[*row as usize] };
        let Searcher { bins, level_words: most_words, .. } = self.searcher;
        let (table, next_bins) = (bins.table(queens), bins.table(queens + 1).bins);
        // A bin gets placements from one bin for each of its columns, and at most all of each.
        let excess = (queens + 1) * from.room as usize;
        loop {
            let (level, deeper) = levels.split_first_mut().expect("a level for each row");
            let ends = &mut *self.ends;
            let to = outlined!(simd, level.open(next_bins, excess, most_words, ends));
            outlined!(simd, kernel::fill(simd, (from, part), table, row, to, ends));
            if outlined!(simd, level.close(simd, ends)) {
                return self.visit(node, level.filled(), deeper);
            }
            if level.wants_more_than(most_words) {
                let [one, other] = part.halves()?;
                self.descend(child, from, one, levels)?;
                return self.descend(child, from, other, levels);
            }
        }
    }

    fn finish<const NARROW: bool>(
        &mut self,
        star: &EncodedStar,
        from: FilledLevel,
    ) -> SearchResult {
        let (simd, table) = (self.simd, self.searcher.bins.table(self.tree.queens() as usize - 2));
        let Self { counters, planes, strips, columns, .. } = self;
        // A level has at most 2¹⁸ blocks, and each adds to a counter once. So by the promise of
        // `BlockOps::count`, a tally is exact or seen to be too large.
        outlined!(simd, kernel::finish::<S, 2, NARROW>(simd, from, table, star, planes, counters));
        outlined!(simd, kernel::finish::<S, 1, NARROW>(simd, from, table, star, planes, counters));
        let bits =
            outlined!(simd, kernel::gather::<S, NARROW>(simd, counters, &columns.counters, strips));
        self.searcher.admit(bits)?;
        (self.sink)(&star.arms, self.strips)
    }

    /// Row sets of one row or none make no star. Each has one square or none to test.
    fn without_stars(&mut self, seeds: &[Placement]) -> SearchResult {
        let (tree, strip) = (self.tree, &mut self.strips[..self.columns.chunks()]);
        for (index, &rows) in tree.sets.iter().enumerate() {
            strip.fill(Chunk::default());
            for (place, &columns) in self.columns.sets.iter().enumerate() {
                let fits = |seed: &&Placement| {
                    rows.iter().zip(columns.iter()).all(|(row, column)| {
                        let attacked = seed.sums >> row | seed.differences >> (16 - row);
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

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use proptest::prelude::*;

    use super::*;
    use crate::board::{free, random_board, random_lines};
    use crate::method::color::stars::{level, plain, tallies};
    use crate::method::color::{Parity, Rows, reference};

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(60))]

        /// Levels of no words have the least room, and so are filled in halves. On a free board the
        /// searched rows come from a whole window, which the reference sees as a larger board.
        #[test]
        fn the_kernel_and_the_plain_search_give_the_tallies_of_the_reference(
            n in 10..=32u32, queens in [0..=4usize, 2..=4usize], closed in 0..2u8, is_tight: bool, seed: u64,
        ) {
            let random = &mut fastrand::Rng::with_seed(seed);
            let board = random_board(n, f64::from(closed) / 10.0, random);
            let (size, window) = (board.size(), if board.is_free() { free(32) } else { board });
            let mut lines = |parity: Parity, size, count| random_lines(parity.lines(size), count, random);
            let [a, c] = [(); 2].map(|()| lines(Parity::Even, size, queens[0]));
            let [all_b, all_d] = [window.size(), size].map(|size| (0..40).map(|_| lines(Parity::Odd, size, queens[1])).unique().collect_vec());

            let plain = plain::tallies(&window, a, &[c], &all_b);
            let terms = || iproduct!(all_b.iter().copied(), all_d.iter().copied());
            let expected = terms().map(|(b, d)| plain.get(&(a | b, d)).copied().unwrap_or(0)).collect_vec();
            let by_reference = |(b, d)| reference::tally(&window, Parity::Even, a | b, c | d) as u32;
            prop_assert_eq!(terms().map(by_reference).collect_vec(), &expected[..]);

            let bins = &Bins::new(n / 2);
            let columns = ColumnSets::new(bins, all_d.iter().map(|&d| Columns::from_bits(d)));
            let seeds = Seeds { board: &board, rows: Rows::from_bits(a), columns: Columns::from_bits(c), with_twin: false, part: Stride::ALL };
            for backend in Backend::available() {
                let sets = all_b.iter().map(|&b| Subset::packed(b)).collect();
                let tree = RowTree::new(backend, &board, (Parity::Odd, sets), &[seeds.rows], 3);
                let mut found = vec![0; expected.len()];
                let mut add = |sets: &[usize], strips: &[Chunk]| {
                    for ((set, strip), d) in iproduct!(sets.iter().zip(strips.chunks(columns.chunks())), 0..all_d.len()) {
                        found[set * all_d.len() + d] += u32::from(strip[d / CHUNK].0[d % CHUNK]);
                    }
                    Ok(())
                };
                let level_words = if is_tight { 0 } else { level::MOST_WORDS };
                let searcher = Searcher { backend, bins, level_words, tally_limit: tallies::TALLY_LIMIT };
                searcher.search(seeds, &tree, &columns, Tracker::idle(), &mut add).unwrap();
                prop_assert_eq!(&found, &expected, "{:?}", backend);
            }
        }
    }
}
