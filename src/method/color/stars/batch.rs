//! A batch: as many terms as share their trees, and whose tallies for one C fit in memory.
//!
//! The work goes in *cycles*, one for each C. First one color is searched, and its tallies are
//! *kept*. Then the other is searched, and its tallies are multiplied with the kept ones as they
//! come. On an even board the kept tallies may serve C's twin as well.

use std::collections::HashMap;

use fearless_simd::Simd;
use itertools::Itertools;
use rayon::prelude::*;

use super::chart::{Chart, Sowing};
use super::search::{ColumnSets, Searcher, Sink};
use super::seeds::Seeds;
use super::stride::Stride;
use super::tallies::{self, Chunk};
use super::view::{View, Weights};
use crate::method::color::lines::{Column, Parity};
use crate::method::color::shapes::twin;
use crate::method::color::terms::Choice;
use crate::method::{Halt, Probe, Watch, timed};
use crate::simd::{prefetch, vectorized};

pub struct Batch<'a> {
    searcher: Searcher<'a>,
    view: View<'a>,
    /// By color.
    charts: [Chart; 2],
    /// By color: the choices of D, and then their twins in the same order.
    columns: [[ColumnSets; 2]; 2],
    cycles: Vec<Cycle<'a>>,
}

struct Cycle<'a> {
    kept: Parity,
    /// A choice of C, and then its twin if the two share the kept tallies.
    c: Vec<&'a Choice<Column>>,
}

/// One search within a cycle.
#[derive(Clone, Copy)]
struct Task<'a> {
    cycle: &'a Cycle<'a>,
    /// 0 for the cycle's C, and 1 for its twin.
    which: usize,
    color: Parity,
    sowing: &'a Sowing,
    /// The seeds to take.
    part: Stride,
}

impl<'a> Cycle<'a> {
    /// A term and its twin mirror both C and D. So two choices of C share a cycle only if every D
    /// has its twin in the batch, and all twins have the same keys and factors: then the weights
    /// of one C's terms are those of the other's.
    fn all(view: View<'a>) -> Vec<Self> {
        let size = view.board.size();
        let lines = |choice: &Choice<Column>| choice.lines(Parity::Even);
        let twins_in = |list: &'a [Choice<Column>]| {
            let by_lines: HashMap<u32, _> =
                list.iter().map(|choice| (lines(choice).bits(), choice)).collect();
            move |choice: &Choice<Column>| {
                let other = *by_lines.get(&twin(size, lines(choice)).bits())?;
                ((other.key, other.factor) == (choice.key, choice.factor)).then_some(other)
            }
        };
        let (twin_of_c, twin_of_d) = (twins_in(view.c), twins_in(view.d));
        let has_twins = !size.is_odd() && view.d.iter().all(|d| twin_of_d(d).is_some());
        let cycle = |c| {
            // The color that lacks column 0.
            let shared = if lines(c).bits() & 1 == 1 { Parity::Odd } else { Parity::Even };
            match twin_of_c(c).filter(|_| has_twins && view.is_open(shared)) {
                Some(other) if lines(other).bits() < lines(c).bits() => None,
                Some(other) if lines(other) != lines(c) => {
                    Some(Self { kept: shared, c: vec![c, other] })
                }
                _ => Some(Self { kept: view.heavier_color().other(), c: vec![c] }),
            }
        };
        view.c.iter().filter_map(cycle).collect()
    }

    fn keeping(&'a self, sowing: &'a Sowing, part: Stride) -> Task<'a> {
        Task { cycle: self, which: 0, color: self.kept, sowing, part }
    }

    fn multiplying(&'a self, which: usize, sowing: &'a Sowing) -> Task<'a> {
        Task { cycle: self, which, color: self.kept.other(), sowing, part: Stride::ALL }
    }
}

impl<'a> Batch<'a> {
    pub fn new(searcher: Searcher<'a>, view: View<'a>, watch: Watch) -> Result<Self, Halt> {
        let chart = |color| Chart::new(searcher.backend, view, color, watch);
        let (even, odd) = rayon::join(|| chart(Parity::Even), || chart(Parity::Odd));
        let size = view.board.size();
        let columns = [Parity::Even, Parity::Odd].map(|color| {
            let lines = view.d.iter().map(|d| d.lines(color));
            let twins = lines.clone().filter(|_| !size.is_odd()).map(|lines| twin(size, lines));
            [ColumnSets::new(searcher.bins, lines), ColumnSets::new(searcher.bins, twins)]
        });
        Ok(Self { searcher, view, charts: [even?, odd?], columns, cycles: Cycle::all(view) })
    }

    /// The chunks of tallies that it keeps at a time.
    pub fn store_len(&self) -> usize {
        let strips = self.cycles.iter().map(|cycle| self.chart(cycle.kept).len()).max();
        strips.unwrap_or(0) * self.chunks()
    }

    pub fn stars(&self) -> usize {
        self.charts.iter().map(Chart::stars).sum()
    }

    fn chart(&self, color: Parity) -> &Chart {
        &self.charts[color as usize]
    }

    /// The chunks in a strip.
    fn chunks(&self) -> usize {
        self.columns[0][0].chunks()
    }

    /// The weighted sum of the terms, in thirds. Idle threads share the work.
    pub fn subtotal(&self, store: &mut [Chunk], watch: Watch) -> Result<u128, Halt> {
        let watch = watch.one_of(self.view.c.len());
        let subtotal =
            |cycle: &Cycle| self.cycle(cycle, Stride::ALL, store, watch.part(cycle.c.len() as f64));
        self.cycles.iter().map(subtotal).sum()
    }

    /// A cycle's sum, with only a `part` of the kept color's seeds.
    ///
    /// A tally is a sum over its seeds, and so is its product with another. So if a tally grows too
    /// large, the cycle is done twice with half of the seeds, and the two sums add up to the same.
    fn cycle(
        &self,
        cycle: &Cycle,
        part: Stride,
        store: &mut [Chunk],
        watch: Watch,
    ) -> Result<u128, Halt> {
        let sowings = &self.chart(cycle.kept).sowings;
        let mut rest = &mut *store;
        let share = |sowing: &Sowing| rest.split_off_mut(..sowing.strips.len() * self.chunks());
        let shares = sowings.iter().filter_map(share).collect_vec();
        let keep = |(sowing, strips)| self.keep(cycle.keeping(sowing, part), strips, watch);
        match sowings.par_iter().zip_eq(shares).with_max_len(1).try_for_each(keep) {
            Err(Halt::Overflow) => {
                let half = |part| self.cycle(cycle, part, store, watch.one_of(2));
                return part.halves()?.into_iter().map(half).sum();
            }
            outcome => outcome?,
        }

        let (chart, weights) = (self.chart(cycle.kept.other()), self.view.weights(cycle.c[0]));
        let watch = watch.one_of(cycle.c.len() * chart.len());
        let tasks = (0..cycle.c.len()).cartesian_product(&chart.sowings).collect_vec();
        let sums = tasks.into_par_iter().with_max_len(1).map(|(which, sowing)| {
            let sum = self.multiply(cycle.multiplying(which, sowing), store, &weights, watch)?;
            watch.part(sowing.strips.len() as f64).finish();
            Ok(sum)
        });
        sums.sum()
    }

    fn search(&self, task: Task, watch: Watch, sink: &mut Sink) -> Result<(), Halt> {
        watch.check()?;
        let Task { cycle, which, color, sowing, part } = task;
        let (chart, columns) = (self.chart(color), cycle.c[which].lines(color));
        let seeds = Seeds { board: &chart.board, rows: sowing.seed_rows, columns, part };
        let columns = &self.columns[color as usize][which];
        self.searcher.search(seeds, chart.tree(sowing), columns, watch, sink)
    }

    /// Writes the tallies of one sowing to its `strips` in the store.
    ///
    /// Those still hold the last cycle's tallies. Clearing them all first would cost a pass over
    /// memory, so the first result for a strip overwrites it, and only those with none are cleared.
    fn keep(&self, task: Task, strips: &mut [Chunk], watch: Watch) -> Result<(), Halt> {
        let Searcher { backend, tally_limit, .. } = self.searcher;
        let mut is_begun = vec![false; task.sowing.strips.len()];
        let mut keep = |(&set, fresh): (&usize, &[Chunk])| {
            let strip = &mut strips[set * fresh.len()..][..fresh.len()];
            if !std::mem::replace(&mut is_begun[set], true) {
                strip.copy_from_slice(fresh);
                return Ok(());
            }
            vectorized!(backend, simd => tallies::add(simd, fresh, strip, tally_limit))
        };
        self.search(task, watch, &mut |sets, fresh| {
            sets.iter().zip(fresh.chunks(self.chunks())).try_for_each(&mut keep)
        })?;
        for (strip, is_begun) in strips.chunks_mut(self.chunks()).zip(is_begun) {
            if !is_begun {
                strip.fill(Chunk::default());
            }
        }
        Ok(())
    }

    /// The weighted sum of the terms in which the task's color has a shape of its sowing.
    fn multiply(
        &self,
        task: Task,
        store: &[Chunk],
        weights: &Weights,
        watch: Watch,
    ) -> Result<u128, Halt> {
        let (backend, mut sum) = (self.searcher.backend, 0);
        let mut sink = |sets: &[usize], fresh: &[Chunk]| {
            sum +=
                vectorized!(backend, simd => self.weigh(simd, task, sets, fresh, store, weights));
            Ok(())
        };
        match self.search(task, watch, &mut sink) {
            Err(Halt::Overflow) => {
                let half = |part| self.multiply(Task { part, ..task }, store, weights, watch);
                task.part.halves()?.into_iter().map(half).sum()
            }
            outcome => outcome.map(|()| sum),
        }
    }

    /// Multiplies the `fresh` strip of each of the row `sets` with kept ones: one for each pair of A
    /// and B that gives the task's color this shape.
    #[inline(always)]
    fn weigh(
        &self,
        simd: impl Simd,
        task: Task,
        sets: &[usize],
        fresh: &[Chunk],
        store: &[Chunk],
        weights: &Weights,
    ) -> u128 {
        let (ours, theirs) = (self.chart(task.color), self.chart(task.cycle.kept));
        let (first, len, mut sum) = (task.sowing.strips.start, self.chunks(), 0);
        // The kept strips are far apart in memory. Asked for together, they arrive together.
        for set in sets {
            for &pair in ours.pairs_of(first + set) {
                store[theirs.strip_of(pair) * len..][..len].iter().for_each(prefetch);
            }
        }
        for (arm, set) in sets.iter().enumerate() {
            for &pair in ours.pairs_of(first + set) {
                let kept = &store[theirs.strip_of(pair) * len..][..len];
                for (places, weight) in weights.along_d(pair) {
                    if weight != 0 {
                        let dot = tallies::dot(simd, [&fresh[arm * len..][..len], kept], places);
                        sum += u128::from(dot) * u128::from(weight);
                    }
                }
            }
        }
        sum
    }

    /// Estimates the seconds of [`subtotal`](Self::subtotal) on one thread, from a few searches.
    /// They use the `store` as a real cycle does. What it holds is of no account, since the sums are
    /// thrown away.
    pub fn sample(&self, store: &mut [Chunk], probe: &mut Probe) -> Result<f64, Halt> {
        // On large boards one search takes long, and more batches tell more than more searches.
        let searches = if self.view.board.size().get() <= 24 { 12 } else { 3 };
        let (cycles, watch) = (&self.cycles, probe.watch.part(0.0));
        let (offset, mut seconds) = (probe.random.f64(), 0.0);
        for draw in 0..searches {
            let cycle = &cycles[probe.random.usize(..cycles.len())];
            let weights = self.view.weights(cycle.c[0]);
            // The draws are spread evenly over a color's sowings, and each stands for them all.
            let drawn = |color| {
                let sowings = &self.chart(color).sowings;
                let place = (draw as f64 + offset) / searches as f64 * sowings.len() as f64;
                (&sowings[(place as usize).min(sowings.len() - 1)], sowings.len() as f64)
            };

            let (sowing, stands_for) = drawn(cycle.kept);
            let (task, len) = (cycle.keeping(sowing, Stride::ALL), self.chunks());
            let strips = &mut store[sowing.strips.start * len..sowing.strips.end * len];
            // A tally that is too large spoils no time. Only a stop ends the sample.
            let keep = || self.keep(task, strips, watch).or_else(|_| watch.check());
            seconds += timed(keep)?.1 * stands_for;

            let (sowing, stands_for) = drawn(cycle.kept.other());
            for task in (0..cycle.c.len()).map(|which| cycle.multiplying(which, sowing)) {
                seconds += timed(|| self.multiply(task, store, &weights, watch))?.1 * stands_for;
            }
        }
        Ok(seconds * cycles.len() as f64 / searches as f64)
    }
}
