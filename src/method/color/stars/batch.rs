//! A batch: as many terms as share their trees, and whose tallies for one C fit in memory.
//!
//! For each C, one color is searched and its tallies are *kept*. Then the other is searched, and
//! its tallies are multiplied with the kept ones as they come. On an even board the kept color
//! serves C's twin as well.

use std::collections::HashMap;

use fearless_simd::Simd;
use itertools::Itertools;
use rayon::prelude::*;

use super::Stride;
use super::chart::{Chart, Sowing};
use super::search::{ColumnSets, Search, Sink};
use super::seeds::Seeds;
use super::tallies::{self, Chunk};
use super::view::{View, Weights};
use crate::method::color::lines::{Column, Parity};
use crate::method::color::shapes::twin;
use crate::method::color::terms::Choice;
use crate::method::{Halt, Probe, Watch, timed};
use crate::simd::{prefetch, vectorized};

pub struct Batch<'a> {
    search: Search<'a>,
    view: View<'a>,
    /// By color.
    charts: [Chart; 2],
    /// By color: the choices of D, and then their twins.
    columns: [[ColumnSets; 2]; 2],
    rounds: Vec<Round<'a>>,
}

/// The work for one choice of C, and for its twin if that is in the batch.
struct Round<'a> {
    kept: Parity,
    c: Vec<&'a Choice<Column>>,
}

impl<'a> Batch<'a> {
    pub fn new(search: Search<'a>, view: View<'a>, watch: Watch) -> Result<Self, Halt> {
        let chart = |color| Chart::new(search.backend, view, color, watch);
        let (even, odd) = rayon::join(|| chart(Parity::Even), || chart(Parity::Odd));
        let columns = [Parity::Even, Parity::Odd].map(|color| {
            let lines = view.d.iter().map(|d| d.lines(color));
            let twins = lines
                .clone()
                .filter(|_| !view.board.size().is_odd())
                .map(|lines| twin(view.board.size(), lines).bits());
            [
                ColumnSets::new(search.bins, lines.map(|lines| lines.bits())),
                ColumnSets::new(search.bins, twins),
            ]
        });
        Ok(Self { search, view, charts: [even?, odd?], columns, rounds: Self::rounds(view) })
    }

    /// The chunks of tallies that it keeps at a time.
    pub fn table_len(&self) -> usize {
        let rows = self.rounds.iter().map(|round| self.charts[round.kept as usize].len()).max();
        rows.unwrap_or(0) * self.chunks()
    }

    pub fn stars(&self) -> usize {
        self.charts.iter().map(Chart::stars).sum()
    }

    fn chunks(&self) -> usize {
        self.columns[0][0].chunks()
    }

    /// Twins must weigh alike, D by D. They do if both C and D have twins with the same keys.
    fn rounds(view: View<'a>) -> Vec<Round<'a>> {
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
        let round = |c| {
            let shared = Parity::of(lines(c).bits());
            match twin_of_c(c).filter(|_| has_twins && view.is_open(shared)) {
                Some(other) if lines(other).bits() < lines(c).bits() => None,
                Some(other) if lines(other) != lines(c) => {
                    Some(Round { kept: shared, c: vec![c, other] })
                }
                _ => Some(Round { kept: view.lighter_color(), c: vec![c] }),
            }
        };
        view.c.iter().filter_map(round).collect()
    }

    /// The weighted sum of the terms, in thirds. Idle threads share the work.
    pub fn subtotal(&self, table: &mut [Chunk], watch: Watch) -> Result<u128, Halt> {
        let watch = watch.one_of(self.view.c.len());
        let subtotal =
            |round: &Round| self.round(round, Stride::ALL, table, watch.part(round.c.len() as f64));
        self.rounds.iter().map(subtotal).sum()
    }

    /// A round's sum, with only a part of the kept color's seeds. It is linear in those, so if a
    /// tally grows too large, two halves give the same sum.
    fn round(
        &self,
        round: &Round,
        part: Stride,
        table: &mut [Chunk],
        watch: Watch,
    ) -> Result<u128, Halt> {
        let kept = &self.charts[round.kept as usize];
        let mut rest = &mut *table;
        let rows_for =
            |sowing: &Sowing| rest.split_off_mut(..sowing.tally_rows.len() * self.chunks());
        let shares = kept.sowings.iter().filter_map(rows_for).collect_vec();
        let jobs = kept.sowings.par_iter().zip_eq(shares).with_max_len(1);
        match jobs.try_for_each(|(sowing, rows)| self.keep(round, sowing, part, rows, watch)) {
            Err(Halt::Overflow) => {
                let half = |part| self.round(round, part, table, watch.one_of(2));
                return part.halves()?.into_iter().map(half).sum();
            }
            outcome => outcome?,
        }

        let (chart, table) = (&self.charts[round.kept.other() as usize], &*table);
        let weights = self.view.weights(round.c[0]);
        let watch = watch.one_of(round.c.len() * chart.len());
        let jobs = (0..round.c.len()).cartesian_product(&chart.sowings).collect_vec();
        let sums = jobs.into_par_iter().with_max_len(1).map(|job| {
            let sum = self.multiply(round, job, Stride::ALL, (table, &weights), watch)?;
            watch.part(job.1.tally_rows.len() as f64).finish();
            Ok(sum)
        });
        sums.sum()
    }

    /// Runs one search, for the `which`-th C of the round.
    fn search(
        &self,
        (round, which, color): (&Round, usize, Parity),
        (sowing, part): (&Sowing, Stride),
        watch: Watch,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        watch.check()?;
        let (chart, columns) = (&self.charts[color as usize], round.c[which].lines(color).bits());
        let seeds = Seeds { board: &chart.board, rows: sowing.seed_rows, columns, part };
        let columns = &self.columns[color as usize][which];
        self.search.run(seeds, chart.tree(sowing), columns, watch, sink)
    }

    /// Writes the kept color's tallies of one sowing to its `rows`.
    fn keep(
        &self,
        round: &Round,
        sowing: &Sowing,
        part: Stride,
        rows: &mut [Chunk],
        watch: Watch,
    ) -> Result<(), Halt> {
        let mut is_begun = vec![false; sowing.tally_rows.len()];
        let mut keep = |(&set, tallies): (&usize, &[Chunk])| {
            let row = &mut rows[set * tallies.len()..][..tallies.len()];
            if !std::mem::replace(&mut is_begun[set], true) {
                row.copy_from_slice(tallies);
                return Ok(());
            }
            let largest =
                vectorized!(self.search.backend, simd => tallies::add(simd, tallies, row));
            if largest < self.search.tally_limit { Ok(()) } else { Err(Halt::Overflow) }
        };
        self.search((round, 0, round.kept), (sowing, part), watch, &mut |sets, tallies| {
            sets.iter().zip(tallies.chunks(self.chunks())).try_for_each(&mut keep)
        })?;
        for (row, _) in
            rows.chunks_mut(self.chunks()).zip(is_begun).filter(|(_, is_begun)| !is_begun)
        {
            row.fill(Chunk::default());
        }
        Ok(())
    }

    /// The weighted sum of the terms whose other color has a shape of this sowing.
    fn multiply(
        &self,
        round: &Round,
        job @ (which, sowing): (usize, &Sowing),
        part: Stride,
        kept: (&[Chunk], &Weights),
        watch: Watch,
    ) -> Result<u128, Halt> {
        let mut sum = 0;
        let mut sink = |sets: &[usize], tallies: &[Chunk]| {
            sum += vectorized!(self.search.backend, simd => self.weigh(simd, round.kept, (sowing, sets), tallies, kept));
            Ok(())
        };
        match self.search((round, which, round.kept.other()), (sowing, part), watch, &mut sink) {
            Err(Halt::Overflow) => {
                let half = |part| self.multiply(round, job, part, kept, watch);
                part.halves()?.into_iter().map(half).sum()
            }
            outcome => outcome.map(|()| sum),
        }
    }

    /// Multiplies each fresh row of tallies with the kept row of each term that has its shape.
    #[inline(always)]
    fn weigh(
        &self,
        simd: impl Simd,
        color: Parity,
        (sowing, sets): (&Sowing, &[usize]),
        tallies: &[Chunk],
        (table, weights): (&[Chunk], &Weights),
    ) -> u128 {
        let (kept, fresh) = (&self.charts[color as usize], &self.charts[color.other() as usize]);
        let (len, mut sum) = (self.chunks(), 0);
        // The kept rows are far apart in memory. Asked for together, they arrive together.
        for set in sets {
            for &pair in fresh.pairs_of(sowing.tally_rows.start + set) {
                for chunk in &table[kept.row_of(pair) * len..][..len] {
                    prefetch(chunk);
                }
            }
        }
        for (arm, set) in sets.iter().enumerate() {
            for &pair in fresh.pairs_of(sowing.tally_rows.start + set) {
                let rows = [&tallies[arm * len..][..len], &table[kept.row_of(pair) * len..][..len]];
                for (places, weight) in weights.along_d(pair) {
                    if weight != 0 {
                        sum += u128::from(tallies::dot(simd, rows, places)) * u128::from(weight);
                    }
                }
            }
        }
        sum
    }

    /// Estimates the seconds of [`subtotal`](Self::subtotal) on one thread, from a few searches.
    /// They use the `table` as a real round does, whatever it holds.
    pub fn sample(&self, table: &mut [Chunk], probe: &mut Probe) -> Result<f64, Halt> {
        // On large boards one search takes long, and more batches tell more than more searches.
        let searches = if self.view.board.size().get() <= 24 { 12 } else { 3 };
        let (rounds, watch) = (&self.rounds, probe.watch.part(0.0));
        let (offset, mut seconds) = (probe.random.f64(), 0.0);
        for draw in 0..searches {
            let round = &rounds[probe.random.usize(..rounds.len())];
            let weights = self.view.weights(round.c[0]);
            for color in [round.kept, round.kept.other()] {
                let sowings = &self.charts[color as usize].sowings;
                let place = (draw as f64 + offset) / searches as f64 * sowings.len() as f64;
                let sowing = &sowings[(place as usize).min(sowings.len() - 1)];
                let ((), took) = timed(|| {
                    if color == round.kept {
                        let rows = sowing.tally_rows.start * self.chunks()
                            ..sowing.tally_rows.end * self.chunks();
                        let outcome =
                            self.keep(round, sowing, Stride::ALL, &mut table[rows], watch);
                        return outcome.or_else(|_| watch.check());
                    }
                    let mut jobs = (0..round.c.len()).map(|which| (which, sowing));
                    jobs.try_for_each(|job| {
                        self.multiply(round, job, Stride::ALL, (table, &weights), watch).map(drop)
                    })
                })?;
                seconds += took * sowings.len() as f64;
            }
        }
        Ok(seconds * rounds.len() as f64 / searches as f64)
    }
}
