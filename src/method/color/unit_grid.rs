//! How a grid cuts one layer into numbered units. `docs/units.md` is the specification.

use std::ops::Range;

use super::Order;
use super::layer::Layer;

/// A layer's order of keys, and its cells along the positions of A, B, C and D.
///
/// The order `spread` cuts A and B, as the join likes it. The others cut A, C and D, as the star
/// search does. A list that is not cut has one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnitGrid {
    pub k: u32,
    pub order: Order,
    pub cells: [usize; 4],
}

impl UnitGrid {
    /// The lists that an order cuts, where A is 0 and D is 3.
    pub fn cut_lists(order: Order) -> &'static [usize] {
        if order == Order::Spread { &[0, 1] } else { &[0, 2, 3] }
    }

    /// Whether its units cover each term of the layer exactly once.
    pub(super) fn fits(&self, layer: &Layer) -> bool {
        let most = |list| {
            let is_cut = Self::cut_lists(self.order).contains(&list);
            if is_cut { layer.positions()[list].max(1) } else { 1 }
        };
        let needs_square = self.order == Order::Spread && !layer.board.size().is_odd();
        (0..4).all(|list| (1..=most(list)).contains(&self.cells[list]))
            && (!needs_square || self.cells[0] == self.cells[1])
    }
}

/// A layer, with the grid that cuts it into units. They follow those of the layer before.
pub struct CutLayer {
    pub grid: UnitGrid,
    pub layer: Layer,
    pub units: Range<u64>,
    /// The first unit of each cell of A.
    starts: Vec<u64>,
}

impl CutLayer {
    /// Its units are numbered from `first` on.
    pub fn new(grid: UnitGrid, layer: Layer, first: u64) -> Self {
        let mut cut = Self { grid, layer, units: first..first, starts: vec![] };
        for cell in 0..grid.cells[0] {
            let [_, b, c, d] = cut.cuts(cell).map(|cut| cut.used as u64);
            cut.starts.push(cut.units.end);
            cut.units.end += b * c * d;
        }
        cut
    }

    /// A unit's positions of A, B, C and D.
    pub fn positions(&self, unit: u64) -> [Range<usize>; 4] {
        let cell = self.starts.partition_point(|&start| start <= unit) - 1;
        let ([a, b, c, d], index) = (self.cuts(cell), (unit - self.starts[cell]) as usize);
        let above_d = index / d.used;
        [a.cell(cell), b.cell(above_d / c.used), c.cell(above_d % c.used), d.cell(index % d.used)]
    }

    /// How A, B, C and D are cut for one cell of A. No unit is spent on keys that are too large.
    fn cuts(&self, cell: usize) -> [Cut; 4] {
        let Self { grid, layer, .. } = self;
        let whole = |list: usize| Cut::whole(layer.positions()[list], grid.cells[list]);
        let [a, b, c, d] = std::array::from_fn(whole);
        if grid.order == Order::Spread {
            let used = if layer.board.size().is_odd() { b.cells } else { cell + 1 };
            return [a, Cut { used, ..b }, c, d];
        }
        let largest = layer.a.at(a.cell(cell)).last();
        let admitted = largest.map_or([0; 2], |a| [layer.c.admitted_by(a), layer.d.admitted_by(a)]);
        [a, b, c.shortened(admitted[0]), d.shortened(admitted[1])]
    }
}

/// Some positions, cut into cells as even as can be. The first `used` cells have units.
#[derive(Clone, Copy)]
struct Cut {
    positions: usize,
    cells: usize,
    used: usize,
}

impl Cut {
    fn whole(positions: usize, cells: usize) -> Self {
        Self { positions, cells, used: cells }
    }

    /// Only the first `positions`, in as few cells as are no longer than before.
    fn shortened(self, positions: usize) -> Self {
        Self::whole(positions, (positions * self.cells).div_ceil(self.positions.max(1)))
    }

    fn cell(self, index: usize) -> Range<usize> {
        index * self.positions / self.cells..(index + 1) * self.positions / self.cells
    }
}
