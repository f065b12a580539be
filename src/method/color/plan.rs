//! A plan: the layers of a count, each with a grid that cuts it into units.
//!
//! A plan is plain data. It fixes every unit's subtotal, whatever the kernel, the machine or the
//! release, and resuming, sharding and auditing all stand on that. `docs/checkpoints.md` is its
//! specification.

use std::ops::Range;

use itertools::Itertools;

use super::cost;
use super::join::MAX_CLASSES;
use super::layer::{self, Layer};
use crate::board::{Board, Size};

/// The predicted seconds of a unit that is to be saved. A third of the minute that a crash may
/// cost, which leaves room for slower machines and for units above the mean.
const SAVED_UNIT_SECONDS: f64 = 20.0;

/// A saved count has at least this many cells along each side of a layer, so that a small board
/// too has records soon, and units to share out.
const FEWEST_SAVED_CELLS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub board: Board,
    pub grids: Vec<Grid>,
}

/// How one layer is cut: the cells along the positions of A, and along those of B.
///
/// For even n both are the same, and the units are the cells on or below the diagonal, since B's
/// key is at most A's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub k: u32,
    pub a_cells: usize,
    pub b_cells: usize,
}

/// Where a unit is: the index of its layer in the plan, and its cell along A and along B.
pub struct Cell {
    pub layer: usize,
    a: usize,
    b: usize,
}

impl Plan {
    /// The plan for a count in one go. Its units are as large as a stream can be, with two
    /// exceptions. Many `threads` need more units. And for even n, much of a large unit's stream
    /// has too high a key for most of its tables.
    pub fn for_speed(board: Board, threads: usize) -> Self {
        let size = board.size();
        let fewest_cells = (threads.isqrt() / 2 + 1).max(if size.is_odd() { 1 } else { 2 });
        Self::with_sides(size, fewest_cells, |layer| (MAX_CLASSES / layer.terms().d.len()).max(32))
    }

    /// The plan for a count that is saved, with at least `cells` along each side of a layer.
    pub fn for_saving(board: Board, cells: usize) -> Self {
        Self::of_format_1(board.size(), cells)
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// The plan that a count of checkpoint format 1 has.
    pub fn of_format_1(size: Size, cells: usize) -> Self {
        Self::with_sides(size, cells.max(FEWEST_SAVED_CELLS), |layer| {
            let terms = layer.terms();
            let slice_seconds = cost::join_term(terms) * (terms.c.len() * terms.d.len()) as f64;
            let slices_per_cell = (terms.b.len() / layer.positions().1) as f64;
            (SAVED_UNIT_SECONDS / slice_seconds / slices_per_cell).sqrt() as usize
        })
    }

    fn with_sides(size: Size, fewest_cells: usize, longest_side: impl Fn(&Layer) -> usize) -> Self {
        let grid = |k| {
            let layer = Layer::new(size, k);
            let ((a, b), side) = (layer.positions(), longest_side(&layer).max(1));
            let cells =
                |positions: usize| positions.div_ceil(side).max(fewest_cells).min(positions);
            Grid { k, a_cells: cells(a), b_cells: cells(b) }
        };
        Self { board: Board::free(size), grids: layer::needed(size).map(grid).collect() }
    }

    /// A plan from outside. `None` unless its units cover every term exactly once.
    pub fn checked(board: Board, grids: Vec<Grid>) -> Option<Self> {
        let size = board.size();
        let fits = |grid: &Grid| {
            let (a, b) = Layer::new(size, grid.k).positions();
            let is_square = size.is_odd() || grid.a_cells == grid.b_cells;
            is_square && (1..=a).contains(&grid.a_cells) && (1..=b).contains(&grid.b_cells)
        };
        let is_sound =
            grids.iter().map(|grid| grid.k).eq(layer::needed(size)) && grids.iter().all(fits);
        is_sound.then_some(Self { board, grids })
    }

    fn units_in(&self, grid: &Grid) -> u64 {
        let (a, b) = (grid.a_cells as u64, grid.b_cells as u64);
        if self.size().is_odd() { a * b } else { a * (a + 1) / 2 }
    }

    pub fn units(&self) -> u64 {
        self.grids.iter().map(|grid| self.units_in(grid)).sum()
    }

    /// The units of each layer.
    pub fn layer_units(&self) -> impl Iterator<Item = Range<u64>> {
        self.grids.iter().scan(0, |end, grid| {
            let start = std::mem::replace(end, *end + self.units_in(grid));
            Some(start..*end)
        })
    }

    /// Units are numbered layer by layer, and row by row within a grid.
    ///
    /// # Panics
    /// If the plan has no such unit.
    pub fn cell(&self, unit: u64) -> Cell {
        let (layer, units) = self
            .layer_units()
            .find_position(|units| unit < units.end)
            .expect("a unit of this plan");
        let rest = unit - units.start;
        let (a, first_of_row) = if self.size().is_odd() {
            let width = self.grids[layer].b_cells as u64;
            (rest / width, rest / width * width)
        } else {
            let a = ((8 * rest + 1).isqrt() - 1) / 2;
            (a, a * (a + 1) / 2)
        };
        Cell { layer, a: a as usize, b: (rest - first_of_row) as usize }
    }

    /// The positions of A and of B in a cell, out of those of its layer.
    pub fn positions(&self, cell: &Cell, (a, b): (usize, usize)) -> (Range<usize>, Range<usize>) {
        let part =
            |cell: usize, cells: usize, all: usize| cell * all / cells..(cell + 1) * all / cells;
        let grid = self.grids[cell.layer];
        (part(cell.a, grid.a_cells, a), part(cell.b, grid.b_cells, b))
    }
}
