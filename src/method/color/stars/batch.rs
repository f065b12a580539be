//! A batch: as many terms as share their trees, and whose tallies for one C fit in memory.
//!
//! The work goes in *column passes*, one for each C. First one color is searched, and its tallies
//! are kept. Then the other is searched, and its tallies are multiplied with the kept ones as they
//! come. On an even board a pass may serve C's twin as well, with the same kept tallies.
//!
//! Then only the sum of the two fresh tallies is needed. On a free board one search finds it: the
//! mirror image of the twin has the same D, and the same C but for column 0, which has moved to
//! column n. So its seeds just join the others, and the bins are twice as full.

use std::collections::HashMap;

use fearless_simd::Simd;
use itertools::Itertools;
use rayon::prelude::*;

use super::search::{ColumnSets, Searcher, Sink};
use super::search_plan::{SearchPlan, SeedGroup};
use super::seeds::Seeds;
use super::stride::Stride;
use super::tallies::{self, Chunk};
use super::terms::{StarTerms, Weights};
use crate::method::color::lines::{Column, Parity};
use crate::method::color::shapes::twin;
use crate::method::color::terms::Choice;
use crate::method::{Probe, Tracker, WorkError, WorkResult, timed};
use crate::simd::{prefetch, vectorized};

/// The chunks of tallies that a sample keeps: 128 MiB, which is too much for a cache, as a real
/// batch is. Merely clearing gigabytes would take longer than the sample.
const SAMPLED_CHUNKS: usize = 1 << 21;

pub struct StarBatch<'a> {
    searcher: Searcher<'a>,
    terms: StarTerms<'a>,
    /// By color.
    plans: [SearchPlan; 2],
    /// By color: the choices of D, and then their twins in the same order.
    columns: [[ColumnSets; 2]; 2],
    passes: Vec<ColumnPass<'a>>,
}

/// The work for one C.
struct ColumnPass<'a> {
    /// The color whose tallies are kept.
    kept_color: Parity,
    /// A choice of C, and then its twin if the two share the kept tallies.
    c: Vec<&'a Choice<Column>>,
    /// Whether one search of the other color serves both.
    is_joint: bool,
}

/// One search within a pass.
#[derive(Clone, Copy)]
struct Task<'a> {
    pass: &'a ColumnPass<'a>,
    /// 0 for the pass's C, and 1 for its twin.
    which: usize,
    color: Parity,
    group: &'a SeedGroup,
    /// The seeds to take.
    part: Stride,
}

impl<'a> ColumnPass<'a> {
    /// A term's twin has the twins of both its C and its D. So two choices of C share a pass only if every D
    /// has its twin in the batch, and all twins have the same keys and factors: then the weights
    /// of one C's terms are those of the other's.
    fn all(terms: StarTerms<'a>) -> Vec<Self> {
        let size = terms.board.size();
        let lines = |choice: &Choice<Column>| choice.lines(Parity::Even);
        let twins_in = |list: &'a [Choice<Column>]| {
            let by_lines: HashMap<u32, _> =
                list.iter().map(|choice| (lines(choice).bits(), choice)).collect();
            move |choice: &Choice<Column>| {
                let other = *by_lines.get(&twin(size, lines(choice)).bits())?;
                ((other.key, other.factor) == (choice.key, choice.factor)).then_some(other)
            }
        };
        let (twin_of_c, twin_of_d) = (twins_in(terms.c), twins_in(terms.d));
        let has_twins = !size.is_odd() && terms.d.iter().all(|d| twin_of_d(d).is_some());
        let pass = |c| {
            // The color that lacks column 0.
            let shared = if lines(c).bits() & 1 == 1 { Parity::Odd } else { Parity::Even };
            match twin_of_c(c).filter(|_| has_twins && terms.is_open(shared)) {
                Some(other) if lines(other).bits() < lines(c).bits() => None,
                Some(other) if lines(other) != lines(c) => Some(Self {
                    kept_color: shared,
                    c: vec![c, other],
                    is_joint: terms.board.is_free(),
                }),
                _ => Some(Self {
                    kept_color: terms.heavier_color().other(),
                    c: vec![c],
                    is_joint: false,
                }),
            }
        };
        terms.c.iter().filter_map(pass).collect()
    }

    /// The searches that a seed group of the other color takes.
    fn searches(&self) -> usize {
        if self.is_joint { 1 } else { self.c.len() }
    }

    fn keeping(&'a self, group: &'a SeedGroup, part: Stride) -> Task<'a> {
        Task { pass: self, which: 0, color: self.kept_color, group, part }
    }

    fn multiplying(&'a self, which: usize, group: &'a SeedGroup) -> Task<'a> {
        Task { pass: self, which, color: self.kept_color.other(), group, part: Stride::ALL }
    }
}

impl<'a> StarBatch<'a> {
    pub fn new(searcher: Searcher<'a>, terms: StarTerms<'a>, tracker: Tracker) -> WorkResult<Self> {
        let plan = |color| SearchPlan::new(searcher.backend, terms, color, tracker);
        let (even, odd) = rayon::join(|| plan(Parity::Even), || plan(Parity::Odd));
        let size = terms.board.size();
        let columns = [Parity::Even, Parity::Odd].map(|color| {
            let lines = terms.d.iter().map(|d| d.lines(color));
            let twins = lines.clone().filter(|_| !size.is_odd()).map(|lines| twin(size, lines));
            [ColumnSets::new(searcher.bins, lines), ColumnSets::new(searcher.bins, twins)]
        });
        Ok(Self { searcher, terms, plans: [even?, odd?], columns, passes: ColumnPass::all(terms) })
    }

    /// The chunks of tallies that it keeps at a time.
    pub fn kept_chunks(&self) -> usize {
        let strips = self.passes.iter().map(|pass| self.plan(pass.kept_color).len()).max();
        strips.unwrap_or(0) * self.chunks()
    }

    pub fn stars(&self) -> usize {
        self.plans.iter().map(SearchPlan::stars).sum()
    }

    fn plan(&self, color: Parity) -> &SearchPlan {
        &self.plans[color as usize]
    }

    /// The chunks in a strip.
    fn chunks(&self) -> usize {
        self.columns[0][0].chunks()
    }

    /// The weighted sum of the terms, in thirds. Idle threads share the work.
    pub fn subtotal(&self, kept: &mut [Chunk], tracker: Tracker) -> WorkResult<u128> {
        let tracker = tracker.one_of(self.terms.c.len());
        let subtotal = |pass: &ColumnPass| {
            self.sum_of_pass(pass, Stride::ALL, kept, tracker.part(pass.c.len() as f64))
        };
        self.passes.iter().map(subtotal).sum()
    }

    /// A pass's sum, with only a `part` of the kept color's seeds.
    ///
    /// A tally is a sum over its seeds, and so is its product with another. So if a tally grows too
    /// large, the pass is done twice with half of the seeds, and the two sums add up to the same.
    fn sum_of_pass(
        &self,
        pass: &ColumnPass,
        part: Stride,
        kept: &mut [Chunk],
        tracker: Tracker,
    ) -> WorkResult<u128> {
        let groups = &self.plan(pass.kept_color).groups;
        let mut rest = &mut *kept;
        let share = |group: &SeedGroup| rest.split_off_mut(..group.strips.len() * self.chunks());
        let shares = groups.iter().filter_map(share).collect_vec();
        let keep = |(group, strips)| self.keep(pass.keeping(group, part), strips, tracker);
        match groups.par_iter().zip_eq(shares).with_max_len(1).try_for_each(keep) {
            Err(WorkError::Overflow) => {
                let half = |part| self.sum_of_pass(pass, part, kept, tracker.one_of(2));
                return part.halves()?.into_iter().map(half).sum();
            }
            outcome => outcome?,
        }

        let (plan, weights) = (self.plan(pass.kept_color.other()), self.terms.weights(pass.c[0]));
        let tracker = tracker.one_of(pass.searches() * plan.len());
        let tasks = (0..pass.searches()).cartesian_product(&plan.groups).collect_vec();
        let sums = tasks.into_par_iter().with_max_len(1).map(|(which, group)| {
            let sum = self.multiply(pass.multiplying(which, group), kept, &weights, tracker)?;
            tracker.part(group.strips.len() as f64).finish();
            Ok(sum)
        });
        sums.sum()
    }

    fn search(&self, task: Task, tracker: Tracker, sink: &mut Sink) -> WorkResult<()> {
        tracker.check()?;
        let Task { pass, which, color, group, part } = task;
        let (plan, columns) = (self.plan(color), pass.c[which].lines(color));
        let with_twin = pass.is_joint && color != pass.kept_color;
        let seeds = Seeds { board: &plan.board, rows: group.seed_rows, columns, with_twin, part };
        let columns = &self.columns[color as usize][which];
        self.searcher.search(seeds, plan.tree(group), columns, tracker, sink)
    }

    /// Writes the tallies of one seed group to its `strips` among the kept tallies.
    ///
    /// Those still hold the last pass's tallies. Clearing them all first would cost a sweep through
    /// memory, so the first result for a strip overwrites it, and only those with none are cleared.
    fn keep(&self, task: Task, strips: &mut [Chunk], tracker: Tracker) -> WorkResult<()> {
        let (backend, tally_limit) = (self.searcher.backend, self.searcher.tally_limit);
        let mut is_begun = vec![false; task.group.strips.len()];
        let mut keep = |(&set, fresh): (&usize, &[Chunk])| {
            let strip = &mut strips[set * fresh.len()..][..fresh.len()];
            if !std::mem::replace(&mut is_begun[set], true) {
                strip.copy_from_slice(fresh);
                return Ok(());
            }
            vectorized!(backend, simd => tallies::add(simd, fresh, strip, tally_limit))
        };
        self.search(task, tracker, &mut |sets, fresh| {
            sets.iter().zip(fresh.chunks(self.chunks())).try_for_each(&mut keep)
        })?;
        for (strip, is_begun) in strips.chunks_mut(self.chunks()).zip(is_begun) {
            if !is_begun {
                strip.fill(Chunk::default());
            }
        }
        Ok(())
    }

    /// The weighted sum of the terms in which the task's color has a shape of its seed group.
    fn multiply(
        &self,
        task: Task,
        kept: &[Chunk],
        weights: &Weights,
        tracker: Tracker,
    ) -> WorkResult<u128> {
        let (backend, mut sum) = (self.searcher.backend, 0);
        let mut sink = |sets: &[usize], fresh: &[Chunk]| {
            sum += vectorized!(backend, simd => self.weigh(simd, task, sets, fresh, kept, weights));
            Ok(())
        };
        match self.search(task, tracker, &mut sink) {
            Err(WorkError::Overflow) => {
                let half = |part| self.multiply(Task { part, ..task }, kept, weights, tracker);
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
        kept: &[Chunk],
        weights: &Weights,
    ) -> u128 {
        let (ours, theirs) = (self.plan(task.color), self.plan(task.pass.kept_color));
        let (first, len, mut sum) = (task.group.strips.start, self.chunks(), 0);
        // The kept strips are far apart in memory. Asked for together, they arrive together.
        for set in sets {
            for &pair in ours.pairs_of(first + set) {
                kept[theirs.strip_of(pair) * len..][..len].iter().for_each(|it| prefetch(it));
            }
        }
        for (arm, set) in sets.iter().enumerate() {
            for &pair in ours.pairs_of(first + set) {
                let strip = &kept[theirs.strip_of(pair) * len..][..len];
                for (places, weight) in weights.along_d(pair) {
                    if weight != 0 {
                        let dot = tallies::dot(simd, [&fresh[arm * len..][..len], strip], places);
                        sum += u128::from(dot) * u128::from(weight);
                    }
                }
            }
        }
        sum
    }

    /// Makes it fit only for a [`sample`](Self::sample), and returns the chunks that one keeps.
    pub fn fold(&mut self) -> usize {
        let (strips, chunks) = (SAMPLED_CHUNKS.div_ceil(self.chunks()), self.chunks());
        self.plans.iter_mut().map(|plan| plan.fold(strips) * chunks).max().unwrap_or(0)
    }

    /// Estimates the seconds of [`subtotal`](Self::subtotal) on one thread, from a few searches.
    /// They use the `kept` tallies as a real pass does. What those are is of no account, since the sums are
    /// thrown away.
    pub fn sample(&self, kept: &mut [Chunk], probe: &mut Probe) -> WorkResult<f64> {
        // On large boards one search takes long, and more batches tell more than more searches.
        let searches = match self.terms.board.size().get() {
            ..=22 => 8,
            23 | 24 => 4,
            _ => 1,
        };
        let (passes, tracker) = (&self.passes, probe.tracker.part(0.0));
        let (offset, mut seconds) = (probe.random.f64(), 0.0);
        for draw in 0..searches {
            let pass = &passes[probe.random.usize(..passes.len())];
            let weights = self.terms.weights(pass.c[0]);
            // The draws are spread evenly over a color's shapes, since its groups differ much in size.
            let drawn = |color| {
                let plan = self.plan(color);
                let place = (draw as f64 + offset) / searches as f64 * plan.len() as f64;
                let strip = (place as usize).min(plan.len() - 1);
                let group =
                    &plan.groups[plan.groups.partition_point(|group| group.strips.end <= strip)];
                (group, plan.len() as f64 / group.strips.len() as f64)
            };

            let (group, stands_for) = drawn(pass.kept_color);
            let (task, len) = (pass.keeping(group, Stride::ALL), self.chunks());
            let first = group.strips.start % (kept.len() / len - group.strips.len() + 1);
            let strips = &mut kept[first * len..][..group.strips.len() * len];
            // A tally that is too large spoils no time. Only a stop ends the sample.
            let keep = || self.keep(task, strips, tracker).or_else(|_| tracker.check());
            seconds += timed(keep)?.1 * stands_for;

            let (group, stands_for) = drawn(pass.kept_color.other());
            for task in (0..pass.searches()).map(|which| pass.multiplying(which, group)) {
                seconds += timed(|| self.multiply(task, kept, &weights, tracker))?.1 * stands_for;
            }
        }
        Ok(seconds * passes.len() as f64 / searches as f64)
    }
}
