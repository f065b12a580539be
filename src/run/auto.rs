//! The rule by which `auto` chooses a method. It looks only at the board, never at a clock, so a
//! board always gets the same method.

use crate::board::Board;
use crate::method::Method;
use crate::method::backtrack::expected_nodes;

/// The largest free board on which `bitmask` is as fast as a color method: about a millisecond.
const LARGEST_FOR_BITMASK: u32 = 12;

/// The fastest color method.
pub(super) const COLOR_METHOD: Method = Method::ColorStars;

/// The core time of one node of `tightest-line`.
const SECONDS_PER_NODE: f64 = 1e-7;

/// The core time of the color method on a constrained board of n=20, and its growth with n.
const COLOR_SECONDS_AT_20: f64 = 16.0;
const COLOR_GROWTH: f64 = 4.7;

/// Below this core time the choice does not matter, and the method that needs no tables is taken.
const INSTANT_SECONDS: f64 = 0.005;

pub(super) fn method_for(board: &Board) -> Method {
    if !board.is_free() {
        cheapest(board).0
    } else if board.size().get() <= LARGEST_FOR_BITMASK {
        Method::Bitmask
    } else {
        COLOR_METHOD
    }
}

/// The better method for a constrained board, and a rough figure for its core seconds.
pub(crate) fn cheapest(board: &Board) -> (Method, f64) {
    let by_lines = SECONDS_PER_NODE * expected_nodes(board);
    let by_color = COLOR_SECONDS_AT_20 * COLOR_GROWTH.powi(board.size().get() as i32 - 20);
    if by_lines <= by_color.max(INSTANT_SECONDS) {
        (Method::TightestLine, by_lines)
    } else {
        (COLOR_METHOD, by_color)
    }
}
