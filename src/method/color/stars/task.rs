//! One search within a column pass, and what becomes of its tallies: they are kept, or multiplied
//! with the kept ones.

use fearless_simd::Simd;

use super::batch::StarBatch;
use super::{
    Chunk, ColumnPass, Parity, SearchResult, SeedGroup, Seeds, Sink, Stride, Tracker, Weights,
    WorkResult, tallies,
};
use crate::simd::{prefetch, vectorized};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub batch: &'a StarBatch<'a>,
    pub pass: &'a ColumnPass<'a>,
    pub group: &'a SeedGroup,
    pub tracker: Tracker<'a>,
}

/// What the fresh tallies of a pass are multiplied with.
pub struct Factors<'a> {
    pub kept: &'a [Chunk],
    /// For each pair of A and B, the number of its strip among the kept ones.
    pub strips: &'a [u32],
    pub weights: &'a Weights<'a>,
}

impl Task<'_> {
    /// Searches a `part` of the seeds. `which` is 0 for the pass's C, and 1 for its twin.
    fn search(self, color: Parity, which: usize, part: Stride, sink: &mut Sink) -> SearchResult {
        let Self { batch, pass, group, tracker } = self;
        tracker.check()?;
        let (plan, columns) = (batch.plan(color), pass.c[which].lines(color));
        let with_twin = pass.is_joint && color != pass.kept_color;
        let seeds = Seeds { board: &plan.board, rows: group.seed_rows, columns, with_twin, part };
        let columns = &batch.columns[color as usize][which];
        batch.searcher.search(seeds, &plan.trees[group.tree], columns, tracker, sink)
    }

    /// Writes the tallies of a `part` of the group's seeds to its `strips` among the kept tallies.
    ///
    /// Those still hold the last pass's tallies. Clearing them all first would cost a sweep through
    /// memory, so the first result for a strip overwrites it, and only those with none are cleared.
    pub fn keep(self, part: Stride, strips: &mut [Chunk]) -> SearchResult {
        let (searcher, len) = (self.batch.searcher, self.batch.chunks());
        let mut is_begun = vec![false; self.group.strips.len()];
        let mut keep = |(&set, fresh): (&usize, &[Chunk])| {
            let strip = &mut strips[set * len..][..len];
            if !std::mem::replace(&mut is_begun[set], true) {
                strip.copy_from_slice(fresh);
                return Ok(());
            }
            searcher.admit(vectorized!(searcher.backend, simd => tallies::add(simd, fresh, strip)))
        };
        self.search(self.pass.kept_color, 0, part, &mut |sets, fresh| {
            sets.iter().zip(fresh.chunks(len)).try_for_each(&mut keep)
        })?;
        let untouched = strips.chunks_mut(len).zip(is_begun).filter(|(_, is_begun)| !is_begun);
        untouched.for_each(|(strip, _)| strip.fill(Chunk::default()));
        Ok(())
    }

    /// The weighted sum of the terms in which the color that is not kept has a shape of the group.
    pub fn multiply(self, which: usize, factors: &Factors) -> WorkResult<u128> {
        Stride::ALL.sum_in_parts(&mut |part| {
            let (backend, mut sum) = (self.batch.searcher.backend, 0);
            self.search(self.pass.kept_color.other(), which, part, &mut |sets, fresh| {
                sum += vectorized!(backend, simd => self.weigh(simd, sets, fresh, factors));
                Ok(())
            })?;
            Ok(sum)
        })
    }

    /// Multiplies the `fresh` strip of each of the row `sets` with kept ones: one for each pair of A
    /// and B that gives the searched color this shape.
    #[inline(always)]
    fn weigh(self, simd: impl Simd, sets: &[usize], fresh: &[Chunk], factors: &Factors) -> u128 {
        let Factors { kept, strips, weights } = *factors;
        let plan = self.batch.plan(self.pass.kept_color.other());
        let (first, len, mut sum) = (self.group.strips.start, self.batch.chunks(), 0);
        // The kept strips are far apart in memory. Asked for together, they arrive together.
        for set in sets {
            for &pair in plan.pairs_of(first + set) {
                let strip = &kept[strips[pair as usize] as usize * len..][..len];
                strip.iter().for_each(|chunk| prefetch(chunk));
            }
        }
        for (arm, set) in sets.iter().enumerate() {
            for &pair in plan.pairs_of(first + set) {
                let strip = &kept[strips[pair as usize] as usize * len..][..len];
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
}
