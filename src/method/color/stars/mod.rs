//! `color-stars`: counts each color by a backtracking search that many row sets share.
//!
//! `docs/algorithms.md` explains the method. From the top down: a unit's terms are transposed into a
//! [`view`], and cut into [`batch`]es that fit the [`memory`]. A batch has a [`chart`] for each
//! color, with [`tree`]s of rows that are made from a [`cover`] by stars. A [`search`] takes [`seeds`]
//! down a tree, from [`level`] to level, sorted into [`bins`]. The [`kernel`] does the work, and gives
//! strips of [`tallies`] that the batch multiplies. What is too large is halved, by a [`stride`].

mod batch;
mod bins;
mod chart;
mod cover;
mod kernel;
mod level;
pub mod memory;
mod search;
mod seeds;
mod stride;
mod tallies;
mod tree;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

use self::batch::Batch;
use self::bins::Bins;
use self::search::Searcher;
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
    /// Room for the tallies that a batch keeps, left over from earlier batches. Fresh memory would
    /// cost a page fault for every few strips, which takes as long as counting them.
    stores: Mutex<Vec<Vec<Chunk>>>,
}

/// Whether some terms make one batch.
enum Fit<'a> {
    Batch(Box<Batch<'a>>),
    TooLarge { halves: [View<'a>; 2] },
}

impl Stars {
    pub fn new(size: Size, backend: Backend, budget: Budget) -> Self {
        let bins = Bins::new(size.get() / 2);
        Self { backend, budget, bins, tally_limit: TALLY_LIMIT, stores: Mutex::default() }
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
                Fit::Batch(batch) => {
                    self.with_store(&batch, watch, |store| batch.subtotal(store, watch))
                }
                Fit::TooLarge { halves } => self.sum(halves.into(), watch),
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
                (Fit::Batch(batch), charting) => {
                    let searching =
                        self.with_store(&batch, watch, |store| batch.sample(store, probe))?;
                    return Ok((charting + searching) * stands_for);
                }
                (Fit::TooLarge { halves }, _) => views = halves.into(),
            }
        }
        Ok(0.0)
    }

    /// The batch of these terms, or their halves if it would not fit the budget.
    fn batch<'a>(&'a self, view: View<'a>, watch: Watch) -> Result<Fit<'a>, Halt> {
        let too_large = |bytes| {
            let halves = view.halves().filter(|_| bytes > self.budget.batch)?;
            Some(Fit::TooLarge { halves })
        };
        if let Some(fit) = too_large(memory::batch_bytes(view, memory::shapes_per_pair(view))) {
            return Ok(fit);
        }
        let Self { backend, tally_limit, .. } = *self;
        let level_words = memory::level_words(self.budget, view);
        let batch = Batch::new(
            Searcher { backend, bins: &self.bins, level_words, tally_limit },
            view,
            watch,
        )?;
        // Only now are the numbers of shapes and stars known for sure.
        let bytes = memory::exact_bytes(view, batch.stars(), batch.store_len());
        Ok(too_large(bytes).unwrap_or(Fit::Batch(Box::new(batch))))
    }

    /// Lends `work` the room for the tallies that a batch keeps.
    fn with_store<T>(
        &self,
        batch: &Batch,
        watch: Watch,
        work: impl FnOnce(&mut [Chunk]) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        /// The chunks that are cleared between two looks at the watch.
        const AT_ONCE: usize = 1 << 16;
        let len = batch.store_len();
        let spare = self.spare_stores().pop().filter(|store| store.capacity() >= len);
        // Later batches may be larger, and capacity that is not written to costs nothing.
        let most = self.budget.batch as usize / size_of::<Chunk>();
        let mut store = spare.unwrap_or_else(|| Vec::with_capacity((4 * len).min(most).max(len)));
        while store.len() < len {
            watch.check()?;
            store.resize(len.min(store.len() + AT_ONCE), Chunk::default());
        }
        let outcome = work(&mut store[..len]);
        self.spare_stores().push(store);
        outcome
    }

    fn spare_stores(&self) -> MutexGuard<'_, Vec<Vec<Chunk>>> {
        self.stores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
