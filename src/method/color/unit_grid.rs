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
    pub(super) fn fits(&self, layer: &Layer, is_odd: bool) -> bool {
        let most = |list| {
            let is_cut = Self::cut_lists(self.order).contains(&list);
            if is_cut { layer.positions()[list].max(1) } else { 1 }
        };
        let needs_square = self.order == Order::Spread && !is_odd;
        (0..4).all(|list| (1..=most(list)).contains(&self.cells[list]))
            && (!needs_square || self.cells[0] == self.cells[1])
    }

    /// For each cell of A, the units up to and including its own.
    pub(super) fn ends(&self, layer: &Layer, is_odd: bool) -> Vec<u64> {
        let units = |cell| {
            self.cuts(layer, is_odd, cell).map(|cut| cut.used as u64).iter().product::<u64>()
        };
        let running = |end: &mut u64, cell| {
            *end += units(cell);
            Some(*end)
        };
        (0..self.cells[0]).scan(0, running).collect()
    }

    /// The positions of A, B, C and D in the `index`-th unit of a cell of A.
    pub(super) fn positions(
        &self,
        layer: &Layer,
        is_odd: bool,
        (cell, index): (usize, usize),
    ) -> [Range<usize>; 4] {
        let [b, c, d] = self.cuts(layer, is_odd, cell);
        [
            self.along_a(layer).cell(cell),
            b.cell(index / d.used / c.used),
            c.cell(index / d.used % c.used),
            d.cell(index % d.used),
        ]
    }

    fn along_a(&self, layer: &Layer) -> Cut {
        Cut::whole(layer.a.positions(), self.cells[0])
    }

    /// How B, C and D are cut for one cell of A. No unit is spent on keys that are too large.
    fn cuts(&self, layer: &Layer, is_odd: bool, cell: usize) -> [Cut; 3] {
        let [b, c, d] = [1, 2, 3].map(|list| Cut::whole(layer.positions()[list], self.cells[list]));
        if self.order == Order::Spread {
            return [if is_odd { b } else { Cut { used: cell + 1, ..b } }, c, d];
        }
        let largest = layer.a.at(self.along_a(layer).cell(cell)).last();
        let admitted = largest.map_or([0; 2], |a| [layer.c.admitted_by(a), layer.d.admitted_by(a)]);
        [b, c.shortened(admitted[0]), d.shortened(admitted[1])]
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
