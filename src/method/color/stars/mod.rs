//! `color-stars`: counts each color by a backtracking search that many row sets share.
//!
//! `docs/algorithms.md` explains the method. From the top down: a unit's terms are turned into a
//! [`view`], and cut into [`batch`]es that fit the [`memory`]. A batch has a [`chart`] for each
//! color, with a [`tree`] made from a [`cover`] by stars. A [`search`] takes [`seeds`] down a tree,
//! from [`level`] to level. The [`kernel`] does the work, and gives rows of [`tallies`].

mod batch;
mod bins;
mod chart;
mod cover;
mod kernel;
mod level;
pub mod memory;
mod search;
mod seeds;
mod tallies;
mod tree;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

use self::batch::Batch;
use self::bins::Bins;
use self::search::Search;
use self::tallies::{Chunk, TALLY_LIMIT};
use self::view::{Turned, View};
use super::Budget;
use super::terms::Terms;
use crate::board::Size;
use crate::method::{Halt, Probe, Watch, timed};
use crate::simd::Backend;

/// The star search for one size of board.
pub struct Stars {
    backend: Backend,
    budget: Budget,
    bins: Bins,
    /// Tests lower this, to see tallies overflow on small boards.
    pub(super) tally_limit: u16,
    /// Tables of tallies that no batch is using. Fresh memory would cost a page fault for every
    /// few rows, which takes as long as counting them.
    tables: Mutex<Vec<Vec<Chunk>>>,
}

impl Stars {
    pub fn new(size: Size, backend: Backend, budget: Budget) -> Self {
        let bins = Bins::new(size.get() / 2);
        Self { backend, budget, bins, tally_limit: TALLY_LIMIT, tables: Mutex::default() }
    }

    /// The weighted sum of the terms, in thirds.
    pub fn subtotal(&self, terms: Terms, watch: Watch) -> Result<u128, Halt> {
        let turned = Turned::new(terms);
        self.sum(turned.view().groups(), watch)
    }

    fn sum(&self, views: Vec<View>, watch: Watch) -> Result<u128, Halt> {
        let all: f64 = views.iter().map(View::len).sum();
        if views.is_empty() {
            watch.finish();
        }
        let subtotal = |view: View| {
            let watch = watch.part(view.len() / all);
            match self.batch(view, watch)? {
                Ok(batch) => self.with_table(&batch, watch, |table| batch.subtotal(table, watch)),
                Err(halves) => self.sum(halves.into(), watch),
            }
        };
        views.into_iter().map(subtotal).sum()
    }

    /// Estimates the seconds of [`subtotal`](Self::subtotal) on one thread, from a part of one batch.
    pub fn sample(&self, terms: Terms, probe: &mut Probe) -> Result<f64, Halt> {
        let (turned, watch) = (Turned::new(terms), probe.watch);
        let (mut views, mut stands_for) = (turned.view().groups(), 1.0);
        while !views.is_empty() {
            let all: f64 = views.iter().map(View::len).sum();
            let mut point = probe.random.f64() * all;
            let is_hit = |view: &&View| {
                point -= view.len();
                point < 0.0
            };
            let view = *views.iter().find(is_hit).unwrap_or(&views[0]);
            stands_for *= all / view.len();
            match timed(|| self.batch(view, watch))? {
                (Ok(batch), charting) => {
                    let searching =
                        self.with_table(&batch, watch, |table| batch.sample(table, probe))?;
                    return Ok((charting + searching) * stands_for);
                }
                (Err(halves), _) => views = halves.into(),
            }
        }
        Ok(0.0)
    }

    /// The batch of these terms, or their halves if it would not fit the budget.
    fn batch<'a>(
        &'a self,
        view: View<'a>,
        watch: Watch,
    ) -> Result<Result<Batch<'a>, [View<'a>; 2]>, Halt> {
        let halves_if = |bytes| view.halves().filter(|_| bytes > self.budget.batch);
        if let Some(halves) = halves_if(memory::batch_bytes(view, memory::shapes_per_pair(view))) {
            return Ok(Err(halves));
        }
        let Self { backend, tally_limit, .. } = *self;
        let level_words = memory::level_words(self.budget, view);
        let batch = Batch::new(
            Search { backend, bins: &self.bins, level_words, tally_limit },
            view,
            watch,
        )?;
        // Only now are the numbers of shapes and stars known for sure.
        let bytes = memory::exact_bytes(view, batch.stars(), batch.table_len());
        Ok(halves_if(bytes).map_or(Ok(batch), Err))
    }

    fn with_table<T>(
        &self,
        batch: &Batch,
        watch: Watch,
        work: impl FnOnce(&mut [Chunk]) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        /// The chunks that are cleared between two looks at the watch.
        const STEP: usize = 1 << 16;
        let len = batch.table_len();
        let spare = self.spare_tables().pop().filter(|table| table.capacity() >= len);
        // Batches differ in size. Room that is not written to costs nothing.
        let most = self.budget.batch as usize / size_of::<Chunk>();
        let mut table = spare.unwrap_or_else(|| Vec::with_capacity((4 * len).min(most).max(len)));
        while table.len() < len {
            watch.check()?;
            table.resize(len.min(table.len() + STEP), Chunk::default());
        }
        let outcome = work(&mut table[..len]);
        self.spare_tables().push(table);
        outcome
    }

    fn spare_tables(&self) -> MutexGuard<'_, Vec<Vec<Chunk>>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of so many equal parts of a list: every `count`-th item, starting from `first`.
#[derive(Clone, Copy)]
struct Stride {
    first: usize,
    count: usize,
}

impl Stride {
    const ALL: Self = Self { first: 0, count: 1 };

    /// A level has far fewer blocks than this, and a half board far fewer seeds. So here one item
    /// alone must be too much, and the count fails rather than go on halving.
    const MOST: usize = 1 << 24;

    fn halves(self) -> Result<[Self; 2], Halt> {
        let (firsts, count) = ([self.first, self.first + self.count], 2 * self.count);
        (count <= Self::MOST)
            .then_some(firsts.map(|first| Self { first, count }))
            .ok_or(Halt::Overflow)
    }

    fn has(self, index: usize) -> bool {
        index & (self.count - 1) == self.first
    }
}
