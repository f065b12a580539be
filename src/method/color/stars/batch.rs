//! A batch: as many terms as share their trees, and whose tallies for one C fit in memory. It runs
//! one column pass after another, and shares the tasks of each among the threads.

use itertools::Itertools;
use rayon::prelude::*;

use super::task::{Factors, Task};
use super::{
    Chunk, ColumnPass, ColumnSets, Parity, SearchPlan, Searcher, SeedGroup, StarTerms, Stride,
    Tracker, WorkResult, twin,
};

pub struct StarBatch<'a> {
    pub searcher: Searcher<'a>,
    pub terms: StarTerms<'a>,
    /// By color.
    pub plans: [SearchPlan; 2],
    /// By color: the choices of D, and then their twins in the same order.
    pub columns: [[ColumnSets; 2]; 2],
    pub passes: Vec<ColumnPass<'a>>,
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

    pub fn plan(&self, color: Parity) -> &SearchPlan {
        &self.plans[color as usize]
    }

    /// The chunks in a strip.
    pub fn chunks(&self) -> usize {
        self.columns[0][0].chunks()
    }

    /// The weighted sum of the terms, in thirds. Idle threads share the work.
    pub fn subtotal(&self, kept: &mut [Chunk], tracker: Tracker) -> WorkResult<u128> {
        let tracker = tracker.one_of(self.terms.c.len());
        let subtotal = |pass: &ColumnPass| self.run(pass, kept, tracker.part(pass.c.len() as f64));
        self.passes.iter().map(subtotal).sum()
    }

    /// A pass's sum. If a kept tally grows too large, a part of the kept color's seeds is taken at a time.
    fn run(&self, pass: &ColumnPass, kept: &mut [Chunk], tracker: Tracker) -> WorkResult<u128> {
        let (first, second) = (self.plan(pass.kept_color), self.plan(pass.kept_color.other()));
        let task = |group| Task { batch: self, pass, group, tracker };
        let tasks = (0..pass.searches()).cartesian_product(&second.groups).collect_vec();
        let (len, weights) = (self.chunks(), &self.terms.weights(pass.c[0]));
        Stride::ALL.sum_in_parts(&mut |part| {
            let mut rest = &mut *kept;
            let share = |group: &SeedGroup| rest.split_off_mut(..group.strips.len() * len);
            let shares = first.groups.iter().filter_map(share).collect_vec();
            let groups = first.groups.par_iter().zip_eq(shares).with_max_len(1);
            groups.try_for_each(|(group, strips)| task(group).keep(part, strips))?;

            let factors = Factors { kept, strips: &first.strips, weights };
            let for_a_shape = tracker.one_of(part.count).one_of(pass.searches() * second.len());
            let sums = tasks.par_iter().with_max_len(1).map(|&(which, group)| {
                let sum = task(group).multiply(which, &factors)?;
                for_a_shape.part(group.strips.len() as f64).finish();
                Ok(sum)
            });
            sums.sum()
        })
    }
}
