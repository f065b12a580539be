//! The plans that counts get unless they bring their own.
//!
//! The plans of saved counts follow from the tables here, and from no cost model. Shards that are
//! begun by different releases only merge while these tables stay as they are.

use super::Kernel;
use super::join::MAX_CLASSES;
use super::layer::Layer;
use super::order::Order;
use super::plan::Plan;
use crate::board::{Board, Size};

/// A saved count has this many units in a layer if A has the positions, so that a small board too
/// has records soon, and units to share out. More would slow the join, which audits them: each unit
/// costs it a stream of its own.
const FEWEST_SAVED_UNITS: usize = 40;

/// From this board up, each position of A has units of its own. Below it that would make units
/// shorter than the time that it takes to prepare them.
const SMALLEST_WITH_SINGLE_POSITIONS: u32 = 24;

/// About the sets of C, and of D, in a saved unit, for n=24, 25 and so on. A unit then takes about
/// a minute of one core at the most, up to n=28.
const LONGEST_SIDES: [usize; 9] = [1000, 1000, 600, 450, 200, 200, 120, 120, 60];

/// The fewest cells along A and B in checkpoint format 1.
const FORMAT_1_FEWEST_CELLS: usize = 8;

/// The cells along A and B in checkpoint format 1, for n=24, 25 and so on, and by ascending k.
#[rustfmt::skip]
const FORMAT_1_CELLS: [&[(usize, usize)]; 9] = [
    &[(9, 9), (24, 24), (35, 35), (26, 26)],
    &[(21, 13), (41, 31), (46, 42), (40, 42), (39, 47), (23, 31), (8, 10)],
    &[(36, 36), (120, 120), (215, 215), (246, 246)],
    &[(103, 58), (251, 179), (304, 258), (286, 286), (304, 344), (334, 429), (128, 179), (31, 48)],
    &[(182, 182), (1001, 1001), (2002, 2002), (3003, 3003), (1716, 1716)],
    &[(693, 364), (1512, 1001), (2520, 2002), (3235, 3003), (3235, 3432), (2520, 3003),
      (1512, 2002), (693, 1001), (231, 364)],
    &[(1365, 1365), (3003, 3003), (5005, 5005), (6435, 6435)],
    &[(924, 455), (2184, 1365), (4032, 3003), (5720, 5005), (6470, 6435), (5720, 6435),
      (4032, 5005), (2184, 3003), (924, 1365)],
    &[(1820, 1820), (4368, 4368), (8008, 8008), (11440, 11440), (6435, 6435)],
];

/// A board's entry in one of the tables above. Smaller boards have none.
fn entry<T>(table: &[T; 9], size: Size) -> Option<&T> {
    table.get(size.get().checked_sub(24)? as usize)
}

impl Plan {
    /// The plan for a count in one go. Its units are as large as the kernel can use.
    pub fn for_speed(board: Board, threads: usize, kernel: Kernel) -> Self {
        let (size, is_for_stars) = (board.size(), kernel == Kernel::Stars);
        if board.is_free() && !is_for_stars {
            let cells = |_, layer: &Layer| cells_for_the_join(size, layer, threads);
            return Self::with_cells(board, Order::Spread, cells);
        }
        let cells = [if is_for_stars { 4 * threads } else { threads }, 1, 1, 1];
        Self::with_cells(board, Order::for_stars(size), |_, _| cells)
    }

    /// The plan for a count that is saved, with about `cells` × `cells` units to a layer or more.
    /// That may take cutting C and D, which costs speed. With 0, they are cut only on large boards.
    pub fn for_saving(board: Board, cells: usize) -> Self {
        let size = board.size();
        let wanted = cells.saturating_pow(2).max(FEWEST_SAVED_UNITS);
        let side = entry(&LONGEST_SIDES, size).copied().unwrap_or(usize::MAX);
        Self::with_cells(board, Order::for_stars(size), |_, layer| {
            let [a, _, c, d] = layer.positions();
            let is_single = size.get() >= SMALLEST_WITH_SINGLE_POSITIONS;
            let fewest = if cells == 0 { 1 } else { wanted.div_ceil(a.max(1)).isqrt() };
            let sets = [layer.c.at(0..c).len(), layer.d.at(0..d).len()];
            let [c, d] = sets.map(|sets| sets.div_ceil(side).max(fewest));
            [if is_single { a } else { wanted }, 1, c, d]
        })
    }

    /// The plan of checkpoint format 1, with at least `cells` along A and along B.
    pub fn of_format_1(size: Size, cells: usize) -> Self {
        let (board, fewest) = (Board::free(size), cells.max(FORMAT_1_FEWEST_CELLS));
        let first_layer = super::layer::needed(&board).next().unwrap_or(0);
        Self::with_cells(board, Order::Spread, |k, _| {
            let layers = entry(&FORMAT_1_CELLS, size);
            let (a, b) = layers.map_or((0, 0), |layers| layers[(k - first_layer) as usize]);
            [a.max(fewest), b.max(fewest), 1, 1]
        })
    }
}

/// Units as large as a stream can be, with two exceptions. Many `threads` need more units. And for
/// even n, much of a large unit's stream has too high a key for most of its tables.
fn cells_for_the_join(size: Size, layer: &Layer, threads: usize) -> [usize; 4] {
    let fewest = (threads.isqrt() / 2 + 1).max(if size.is_odd() { 1 } else { 2 });
    let [a, b, _, d] = layer.positions();
    let side = (MAX_CLASSES / layer.d.at(0..d).len().max(1)).max(32);
    [a.div_ceil(side).max(fewest), b.div_ceil(side).max(fewest), 1, 1]
}
