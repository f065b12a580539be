//! The three methods that split the board by the color of its squares.
//!
//! A diagonal holds squares of one color only. So once it is fixed which rows and columns hold the
//! queens on even squares, the two colors are independent, and their counts multiply. The idea
//! was published by SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens.
//!
//! `reference.rs` is the whole idea in a page, and [`terms`] adds the symmetries. A [`Plan`] cuts
//! the terms into units. Each of [`search`], [`join`] and [`stars`] is a [`Kernel`], which can give the
//! subtotal of any unit.

mod bundle;
mod cost;
mod defaults;
mod join;
mod kernel;
mod layer;
mod lines;
mod order;
mod plan;
#[cfg(test)]
mod reference;
mod search;
mod shapes;
mod stars;
mod subset;
mod terms;
#[cfg(test)]
mod tests;
mod unit_grid;

pub use self::kernel::{Budget, Kernel, MIB, Means};
pub use self::{join::Join, search::Search, stars::Stars};
pub use self::{order::Order, plan::Plan, terms::THIRDS, unit_grid::UnitGrid};

use self::lines::{Column, Columns, Lines, Parity, Row, Rows};
use self::subset::Subset;
use self::terms::{Choice, Key, Terms, admitted, weight};
use self::unit_grid::CutLayer;
use super::{Probe, Tracker, Work, WorkResult};

impl Plan {
    /// The memory that a kernel takes for it `within` a budget, or needs at the least without one.
    pub fn memory(&self, kernel: &dyn Kernel, within: Option<Budget>) -> Budget {
        // Sixteen units from all over each layer stand for the rest.
        let typical = self.layers.iter().flat_map(|CutLayer { units, .. }| {
            let stride = (units.end - units.start).div_ceil(16).max(1) as usize;
            units.clone().rev().step_by(stride)
        });
        let needs = typical.filter_map(|unit| {
            // As large as the largest bundle that this unit could be the last of.
            let largest = vec![unit; kernel.most_units(self.terms(unit)?.a.len())];
            bundle::lend(self, &largest, |terms| kernel.memory(terms, within))
        });
        needs.fold(Budget::default(), |most, need| Budget {
            batch: most.batch.max(need.batch),
            thread: most.thread.max(need.thread),
        })
    }
}

/// The units of a plan, and a kernel to count them with. Subtotals are in thirds.
pub struct ColorSplit {
    plan: Plan,
    kernel: Box<dyn Kernel>,
    means: Means,
    /// For each layer, the seconds of one of the kernel's steps.
    rates: Vec<f64>,
}

impl ColorSplit {
    pub fn new(plan: Plan, kernel: Box<dyn Kernel>, means: Means) -> Self {
        let rate = |layer: Option<Terms>| layer.map_or(0.0, |layer| kernel.seconds_per_step(layer));
        Self { rates: plan.layer_terms().map(rate).collect(), plan, kernel, means }
    }

    /// The seconds for some terms of the layer with this index.
    fn cost_of(&self, terms: Option<Terms>, layer: usize) -> f64 {
        let both = terms.zip(self.plan.layers[layer].layer.terms());
        both.map_or(0.0, |(terms, whole)| self.rates[layer] * self.kernel.steps(terms, whole))
    }
}

impl Work for ColorSplit {
    fn units(&self) -> u64 {
        self.plan.units()
    }

    fn cost(&self, unit: u64) -> f64 {
        self.cost_of(self.plan.terms(unit), self.plan.layer_of(unit))
    }

    fn total_cost(&self) -> f64 {
        self.plan.layer_terms().enumerate().map(|(layer, terms)| self.cost_of(terms, layer)).sum()
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        Ok(self.subtotals(&[unit], tracker)?[0])
    }

    fn bundles(&self, units: Vec<u64>) -> Vec<Vec<u64>> {
        bundle::bundles(&self.plan, &*self.kernel, units)
    }

    fn subtotals(&self, units: &[u64], tracker: Tracker) -> WorkResult<Vec<u128>> {
        let count = |terms: Terms| self.kernel.subtotals(terms, self.means, tracker);
        let sums = bundle::lend(&self.plan, units, count).unwrap_or(Ok(vec![0; units.len()]))?;
        Ok(sums[..units.len()].to_vec())
    }

    fn sample(&self, units: &[u64], probe: &mut Probe) -> WorkResult<f64> {
        let sample = |terms: Terms| self.kernel.sample(terms, self.means, probe);
        bundle::lend(&self.plan, units, sample).unwrap_or(Ok(0.0))
    }
}
