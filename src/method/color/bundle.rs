//! Units that a kernel counts together.
//!
//! A plan for the star search has few choices of A to a unit, and that suits the join badly. One
//! color's stream, of every B and D, would be built for a table or two. The other's, of every A and
//! D, would be too short to have pivots. So units that differ only in A are counted as one *bundle*,
//! and each choice of A says to whose subtotal its terms go.

use itertools::Itertools;

use super::{Choice, Kernel, Plan, Terms};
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

/// Lends `work` the terms of all units of one of the [`bundles`]. `None` if they have none.
pub fn lend<T>(plan: &Plan, units: &[u64], work: impl FnOnce(Terms) -> T) -> Option<T> {
    let terms = units.iter().map(|&unit| plan.terms(unit)).collect_vec();
    let choices = terms.iter().zip(0..).flat_map(|(terms, owner)| {
        terms.iter().flat_map(|terms| terms.a).map(move |&a| Choice { owner, ..a })
    });
    // The last unit has the largest key. So it admits every B, C and D that the others do, and
    // those that an earlier one does not admit have no weight with it.
    terms.iter().flatten().last().map(|&last| work(Terms { a: &choices.collect_vec(), ..last }))
}
