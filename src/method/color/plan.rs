//! A plan: a board and its layers, each with a grid that cuts it into units.
//!
//! A plan is plain data. It fixes every unit's subtotal, whatever the kernel, the machine or the
//! release, and resuming, sharding and auditing all stand on that. `docs/units.md` is its
//! specification.

use std::sync::Arc;

use itertools::Itertools;

use super::layer::{self, Layer};
use super::{CutLayer, Order, Rows, Terms, UnitGrid};
use crate::board::{Board, Size};

/// Clones share the lists of the layers.
#[derive(Clone, derive_more::Debug)]
#[debug("n={} {:?}", self.size().get(), self.grids().collect_vec())]
pub struct Plan {
    pub board: Board,
    pub(super) layers: Arc<[CutLayer]>,
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.board == other.board && self.grids().eq(other.grids())
    }
}

impl Plan {
    fn of_layers(board: Board, layers: impl IntoIterator<Item = (UnitGrid, Layer)>) -> Self {
        let mut first = 0;
        let cut = |(grid, layer)| {
            let cut = CutLayer::new(grid, layer, first);
            first = cut.units.end;
            cut
        };
        Self { board, layers: layers.into_iter().map(cut).collect() }
    }

    /// The plan with so many cells in each layer, or as many as the layer has room for.
    pub fn with_cells(board: Board, order: Order, cells: impl Fn(&Layer) -> [usize; 4]) -> Self {
        let cut = |k| {
            let layer = Layer::new(&board, order, k);
            let (wanted, most) = (cells(&layer), layer.positions());
            let cells = std::array::from_fn(|list| wanted[list].min(most[list]).max(1));
            (UnitGrid { k, order, cells }, layer)
        };
        Self::of_layers(board, layer::needed(&board).map(cut))
    }

    /// A plan from outside. `None` unless its units cover every term exactly once.
    pub fn checked(board: Board, grids: &[UnitGrid]) -> Option<Self> {
        if !grids.iter().map(|grid| grid.k).eq(layer::needed(&board)) {
            return None;
        }
        let with_layer = |&grid: &UnitGrid| {
            let is_defined = grid.order.is_defined_on(&board);
            let layer = is_defined.then(|| Layer::new(&board, grid.order, grid.k))?;
            grid.fits(&layer).then_some((grid, layer))
        };
        Some(Self::of_layers(board, grids.iter().map(with_layer).collect::<Option<Vec<_>>>()?))
    }

    /// The slice whose even squares hold the queens of the rows in this mask: one unit, or none if
    /// no solution has those rows.
    pub fn slice(size: Size, rows: u32) -> Self {
        let k = (rows & 0x5555_5555).count_ones();
        let grid = UnitGrid { k, order: Order::Spread, cells: [1; 4] };
        let layer = Layer::slice(size, Rows::from_bits(rows));
        Self::of_layers(Board::free(size), layer.map(|layer| (grid, layer)))
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    pub fn grids(&self) -> impl Iterator<Item = UnitGrid> {
        self.layers.iter().map(|cut| cut.grid)
    }

    pub fn units(&self) -> u64 {
        self.layers.last().map_or(0, |cut| cut.units.end)
    }

    /// The terms of each layer, if it has any.
    pub(super) fn layer_terms(&self) -> impl Iterator<Item = Option<Terms<'_>>> {
        self.layers.iter().map(|cut| cut.layer.terms())
    }

    /// The index of a unit's layer among those of the plan.
    pub(super) fn layer_of(&self, unit: u64) -> usize {
        self.layers.partition_point(|cut| cut.units.end <= unit)
    }

    /// A unit's terms. `None` if closed squares leave it none.
    ///
    /// # Panics
    /// If the plan has no such unit.
    pub(super) fn terms(&self, unit: u64) -> Option<Terms<'_>> {
        let cut = &self.layers[self.layer_of(unit)];
        cut.layer.terms_at(cut.positions(unit))
    }
}
