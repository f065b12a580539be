//! The two methods that split the board by the color of its squares.
//!
//! A diagonal holds squares of one color only. So once it is fixed which rows and columns hold the
//! queens on even squares, the two colors are independent, and their counts multiply. The idea
//! was published by SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens.

mod cost;
mod join;
mod layer;
mod lines;
mod plan;
mod search;
mod terms;

pub use join::Budget;
pub use layer::ORDER;
pub use plan::{Grid, Plan};
pub use terms::THIRDS;

use self::layer::Layer;
use self::lines::Rows;
use self::terms::Terms;
use super::{Halt, Probe, Sample, Watch, Work};
use crate::board::{Board, Size};
use crate::simd::Backend;

/// The kernel that gives a unit's subtotal.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Search,
    Join(Backend, Budget),
}

/// The units of a plan, with the lists that their terms come from.
pub struct Units {
    plan: Plan,
    layers: Vec<Layer>,
}

impl Units {
    pub fn new(plan: Plan) -> Self {
        let layers = plan.grids.iter().map(|grid| Layer::new(plan.size(), grid.k)).collect();
        Self { plan, layers }
    }

    /// The slice whose even squares hold the queens of the rows in this mask: one unit, or none if
    /// no solution has those rows.
    pub fn slice(size: Size, rows: u32) -> Self {
        let layers = Vec::from_iter(Layer::slice(size, Rows::from_bits(rows)));
        let grid = |layer: &Layer| Grid { k: layer.k(), a_cells: 1, b_cells: 1 };
        Self {
            plan: Plan { board: Board::free(size), grids: layers.iter().map(grid).collect() },
            layers,
        }
    }

    pub fn size(&self) -> Size {
        self.plan.size()
    }

    pub fn len(&self) -> u64 {
        self.plan.units()
    }

    /// A unit's terms, and the index of its layer.
    fn terms(&self, unit: u64) -> (Terms<'_>, usize) {
        let cell = self.plan.cell(unit);
        let layer = &self.layers[cell.layer];
        let (a, b) = self.plan.positions(&cell, layer.positions());
        let terms = layer.rectangle(a, b).trimmed();
        (terms.expect("no cell lies above the diagonal, and key 0 is always admitted"), cell.layer)
    }

    /// Units from all over every layer, to size memory by.
    fn typical(&self) -> impl Iterator<Item = Terms<'_>> {
        self.plan.layer_units().flat_map(|units| {
            let stride = (units.end - units.start).div_ceil(16) as usize;
            units.rev().step_by(stride).map(|unit| self.terms(unit).0)
        })
    }

    /// The memory that `color-join` takes `within` a budget, or needs at the least without one.
    pub fn join_memory(&self, within: Option<Budget>) -> Budget {
        let needs = self
            .typical()
            .map(|terms| within.map_or_else(|| Budget::least(terms), |budget| budget.used(terms)));
        needs.fold(Budget { block: 0, thread: 0 }, |most, need| Budget {
            block: most.block.max(need.block),
            thread: most.thread.max(need.thread),
        })
    }

    /// The bytes that `color-search` needs for each thread.
    pub fn search_memory(&self) -> u64 {
        self.layers.iter().map(|layer| search::bytes(layer.terms())).max().unwrap_or(0)
    }
}

/// Some units, and a kernel to count them with. Subtotals are in thirds.
pub struct ColorSplit {
    units: Units,
    kernel: Kernel,
    /// For each layer, the seconds of a term or of a slice, whichever the kernel's time follows.
    rates: Vec<f64>,
}

impl ColorSplit {
    pub fn new(units: Units, kernel: Kernel) -> Self {
        let rate = match kernel {
            Kernel::Search => cost::search_slice,
            Kernel::Join(..) => cost::join_term,
        };
        let rates = units.layers.iter().map(|layer| rate(layer.terms())).collect();
        Self { units, kernel, rates }
    }

    #[cfg(feature = "profile")]
    pub fn terms_in(&self, unit: u64) -> u64 {
        self.units.terms(unit).0.count()
    }

    fn cost_of(&self, terms: Terms, layer: usize) -> f64 {
        let amount =
            if matches!(self.kernel, Kernel::Search) { terms.slices() } else { terms.count() };
        self.rates[layer] * amount as f64
    }
}

impl Work for ColorSplit {
    fn units(&self) -> u64 {
        self.units.len()
    }

    fn cost(&self, unit: u64) -> f64 {
        let (terms, layer) = self.units.terms(unit);
        self.cost_of(terms, layer)
    }

    fn total_cost(&self) -> f64 {
        self.units
            .layers
            .iter()
            .enumerate()
            .map(|(index, layer)| self.cost_of(layer.terms(), index))
            .sum()
    }

    fn method_of(&self, _unit: u64) -> Option<super::Method> {
        Some(match self.kernel {
            Kernel::Search => super::Method::ColorSearch,
            Kernel::Join(..) => super::Method::ColorJoin,
        })
    }

    fn costs_seconds(&self) -> bool {
        true
    }

    fn subtotal(&self, unit: u64, watch: Watch) -> Result<u128, Halt> {
        let terms = self.units.terms(unit).0;
        match self.kernel {
            Kernel::Search => search::subtotal(terms, watch),
            Kernel::Join(backend, budget) => join::subtotal(backend, budget, terms, watch),
        }
    }
}

impl Sample for ColorSplit {
    fn sample(&self, unit: u64, probe: &mut Probe) -> Result<f64, Halt> {
        let terms = self.units.terms(unit).0;
        match self.kernel {
            Kernel::Search => search::sample(terms, probe),
            Kernel::Join(backend, budget) => join::sample(backend, budget, terms, probe),
        }
    }
}

#[cfg(test)]
mod tests;
