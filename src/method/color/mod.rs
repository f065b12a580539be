//! The three methods that split the board by the color of its squares.
//!
//! A diagonal holds squares of one color only. So once it is fixed which rows and columns hold the
//! queens on even squares, the two colors are independent, and their counts multiply. The idea
//! was published by SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens.
//!
//! `reference.rs` is the whole idea in a page, and [`terms`] adds the symmetries. A [`Plan`] cuts
//! the terms into units. Each of [`search`], [`join`] and [`stars`] is a *kernel*, which can give the
//! subtotal of any unit.

mod bundle;
mod cost;
mod defaults;
mod join;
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
mod unit_grid;

pub use order::Order;
pub use plan::Plan;
pub use terms::THIRDS;
pub use unit_grid::UnitGrid;

use self::bundle::Bundle;
use self::join::Join;
use self::stars::Stars;
use self::terms::Terms;
use super::{Method, Probe, Sample, Tracker, Work, WorkResult};
use crate::simd::Backend;

/// What gives a unit's subtotal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Search,
    Join,
    Stars,
}

/// The memory that a kernel may use, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// For each unit in progress, whatever the number of threads that work on it.
    pub batch: u64,
    /// For each thread.
    pub thread: u64,
}

impl Kernel {
    /// The kernel of a color method. The others have none.
    pub fn of(method: Method) -> Option<Self> {
        match method {
            Method::ColorSearch => Some(Self::Search),
            Method::ColorJoin => Some(Self::Join),
            Method::ColorStars => Some(Self::Stars),
            Method::Auto | Method::Array | Method::Bitmask | Method::TightestLine => None,
        }
    }

    /// The memory that it takes for a plan `within` a budget, or needs at the least without one.
    pub fn memory(self, plan: &Plan, within: Option<Budget>) -> Budget {
        let need = |terms: Terms| match (self, within) {
            (Self::Search, _) => Budget { batch: 0, thread: search::bytes(terms) },
            (Self::Join, None) => join::memory::least(terms),
            (Self::Join, Some(budget)) => join::memory::used(budget, terms),
            (Self::Stars, None) => stars::memory::least(terms),
            (Self::Stars, Some(budget)) => stars::memory::used(budget, terms),
        };
        // Sixteen units from all over each layer stand for the rest.
        let typical = plan.layer_units().flat_map(|units| {
            let stride = (units.end - units.start).div_ceil(16).max(1) as usize;
            units.rev().step_by(stride).map(|unit| match self {
                Self::Join => Bundle::like(plan, unit),
                Self::Search | Self::Stars => Bundle::new(plan, &[unit]),
            })
        });
        let needs = typical.filter_map(|bundle| bundle.terms().map(need));
        needs.fold(Budget::default(), |most, need| Budget {
            batch: most.batch.max(need.batch),
            thread: most.thread.max(need.thread),
        })
    }
}

/// A kernel, with what it keeps from one unit to the next.
enum Ready {
    Search,
    Join(Join),
    Stars(Box<Stars>),
}

/// The units of a plan, and a kernel to count them with. Subtotals are in thirds.
pub struct ColorSplit {
    plan: Plan,
    kernel: Ready,
    /// For each layer, the seconds of a term or of a slice, whichever the kernel's time follows.
    rates: Vec<f64>,
}

impl ColorSplit {
    pub fn new(plan: Plan, kernel: Kernel, backend: Backend, budget: Budget) -> Self {
        let stars = || Box::new(Stars::new(plan.size(), backend, budget));
        let (kernel, rate): (_, fn(Terms) -> f64) = match kernel {
            Kernel::Search => (Ready::Search, cost::search_slice),
            Kernel::Join => (Ready::Join(Join { backend, budget }), cost::join_term),
            Kernel::Stars => (Ready::Stars(stars()), cost::stars_term),
        };
        let rates = plan.layer_terms().map(|terms| terms.map_or(0.0, rate)).collect();
        Self { plan, kernel, rates }
    }

    /// The seconds for some terms of the layer with this index.
    fn cost_of(&self, terms: Option<Terms>, layer: usize) -> f64 {
        let amount = |terms: Terms| match self.kernel {
            Ready::Search => Some(terms.slices_within(self.plan.layer_terms().nth(layer)??)),
            Ready::Join(_) | Ready::Stars(_) => Some(terms.count() as f64),
        };
        self.rates[layer] * terms.and_then(amount).unwrap_or(0.0)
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

    fn costs_seconds(&self) -> bool {
        true
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        Ok(self.subtotals(&[unit], tracker)?[0])
    }

    fn bundles(&self, units: Vec<u64>) -> Vec<Vec<u64>> {
        match self.kernel {
            Ready::Join(_) => bundle::bundles(&self.plan, units),
            Ready::Search | Ready::Stars(_) => super::one_by_one(units),
        }
    }

    fn subtotals(&self, units: &[u64], tracker: Tracker) -> WorkResult<Vec<u128>> {
        let bundle = Bundle::new(&self.plan, units);
        let Some(terms) = bundle.terms() else { return Ok(vec![0; units.len()]) };
        Ok(match &self.kernel {
            Ready::Search => vec![search::subtotal(terms, tracker)?],
            Ready::Join(join) => join.subtotals(terms, tracker)?.0[..units.len()].to_vec(),
            Ready::Stars(stars) => vec![stars.subtotal(terms, tracker)?],
        })
    }
}

impl Sample for ColorSplit {
    fn sample(&self, units: &[u64], probe: &mut Probe) -> WorkResult<f64> {
        let bundle = Bundle::new(&self.plan, units);
        let Some(terms) = bundle.terms() else { return Ok(0.0) };
        match &self.kernel {
            Ready::Search => search::sample(terms, probe),
            Ready::Join(join) => join.sample(terms, probe),
            Ready::Stars(stars) => stars.sample(terms, probe),
        }
    }
}

#[cfg(test)]
mod tests;
