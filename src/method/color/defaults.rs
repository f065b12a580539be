//! The plans that counts get unless they bring their own.
//!
//! They are free to change, since a checkpoint stores its plan and can lend it to other shards.

use super::{Order, Parity, Plan};
use crate::board::Board;

/// A saved count has this many units in a layer if A has the positions, so that a small board too
/// has records soon, and units to share out.
const FEWEST_SAVED_UNITS: usize = 40;

/// From this board up, each position of A has units of its own. Below it that would make units
/// shorter than the time that it takes to prepare them.
const SMALLEST_WITH_SINGLE_POSITIONS: u32 = 24;

/// From this board up, a position of A is too much for one unit.
const SMALLEST_WITH_CUT_COLUMNS: u32 = 27;

/// About the sets of columns in a saved unit, for n=27, 28 and so on: in the list that the heavier
/// color searches, and in the other. The longer a list, the more arms its stars have, and that
/// matters most where the queens are most. Up to n=28 a unit then takes minutes of one core.
const LONGEST_SIDES: [[usize; 2]; 6] =
    [[3500, 450], [3500, 300], [1700, 120], [1700, 80], [600, 60], [450, 40]];

impl Plan {
    /// A plan with so many `cells` along A in each layer, and no other cut.
    pub(super) fn cut_along_a(board: Board, cells: usize) -> Self {
        Self::with_cells(board, Order::for_stars(board.size()), |_| [cells, 1, 1, 1])
    }

    /// The plan for a count that is saved, with about `cells` × `cells` units to a layer or more.
    /// That may take cutting C and D, which costs speed. With 0, they are cut only on large boards.
    pub fn for_saving(board: Board, cells: usize) -> Self {
        let size = board.size();
        let wanted = cells.saturating_pow(2).max(FEWEST_SAVED_UNITS);
        let place = size.get().checked_sub(SMALLEST_WITH_CUT_COLUMNS);
        let [long, short] = place.map_or([usize::MAX; 2], |place| LONGEST_SIDES[place as usize]);
        Self::with_cells(board, Order::for_stars(size), |layer| {
            let [a, _, c, d] = layer.positions();
            let fewest = if cells == 0 { 1 } else { wanted.div_ceil(a.max(1)).isqrt() };
            // The even color searches the unit's D, and the odd one its C.
            let is_even = layer.terms().is_some_and(|terms| terms.heavier_color() == Parity::Even);
            let c = layer.c.at(0..c).len().div_ceil(if is_even { short } else { long }).max(fewest);
            let d = layer.d.at(0..d).len().div_ceil(if is_even { long } else { short }).max(fewest);
            [if size.get() >= SMALLEST_WITH_SINGLE_POSITIONS { a } else { wanted }, 1, c, d]
        })
    }
}
