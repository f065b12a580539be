//! Units that a kernel counts together.
//!
//! A plan for the star search has few choices of A to a unit, and that suits the join badly. One
//! color's stream, of every B and D, would be built for a table or two. The other's, of every A and
//! D, would be too short to have pivots. So units that differ only in A are counted as one *bundle*,
//! and each choice of A says to whose subtotal its terms go.

use itertools::Itertools;

use super::{Choice, Kernel, Plan, Row, Terms};
use crate::method::{one_by_one, scatter};

/// Sorts units into bundles, each in ascending order. Cheap and dear bundles come mixed.
pub fn bundles(plan: &Plan, kernel: &dyn Kernel, mut units: Vec<u64>) -> Vec<Vec<u64>> {
    if kernel.most_units(1) == 1 {
        return one_by_one(units);
    }
    // A unit's layer, and where its cells of B, C and D start and end. A list that is not cut has
    // no such cell. Units that agree in this differ only in A.
    let beside_a = |unit| {
        let layer = plan.layer_of(unit);
        let positions = plan.layers[layer].positions(unit);
        let is_cut = |list: usize| plan.layers[layer].grid.cells[list] > 1;
        let cut = |list| is_cut(list).then(|| (positions[list].start, positions[list].end));
        (layer, [1, 2, 3].map(cut))
    };
    units.sort_by_cached_key(|&unit| (beside_a(unit), unit));
    let mut bundles = vec![];
    for alike in units.chunk_by(|&one, &next| beside_a(one) == beside_a(next)) {
        let choices = alike.iter().filter_map(|&unit| plan.terms(unit)).map(|terms| terms.a.len());
        let most = kernel.most_units(choices.max().unwrap_or(1));
        bundles.extend(alike.chunks(alike.len().div_ceil(alike.len().div_ceil(most))));
    }
    scatter(bundles.len() as u64).map(|index| bundles[index as usize].to_vec()).collect()
}

/// The terms of all units of a bundle.
pub struct Bundle<'a> {
    a: Vec<Choice<Row>>,
    /// The last unit has the largest key. So it admits every B, C and D that the others do, and
    /// those that an earlier one does not admit have no weight with it.
    last: Option<Terms<'a>>,
}

impl<'a> Bundle<'a> {
    /// The units must be one of the [`bundles`].
    pub fn new(plan: &'a Plan, units: &[u64]) -> Self {
        let terms = units.iter().map(|&unit| plan.terms(unit)).collect_vec();
        let choices = terms.iter().zip(0..).flat_map(|(terms, owner)| {
            terms.iter().flat_map(|terms| terms.a).map(move |&a| Choice { owner, ..a })
        });
        Self { a: choices.collect(), last: terms.into_iter().flatten().last() }
    }

    /// As large as the largest bundle that this unit could be the last of. It serves to size memory.
    pub fn like(plan: &'a Plan, kernel: &dyn Kernel, unit: u64) -> Self {
        let choices = plan.terms(unit).map_or(1, |terms| terms.a.len());
        Self::new(plan, &vec![unit; kernel.most_units(choices)])
    }

    pub fn terms(&self) -> Option<Terms<'_>> {
        self.last.map(|last| Terms { a: &self.a, ..last })
    }
}
