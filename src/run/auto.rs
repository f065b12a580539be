//! The rule by which `auto` chooses a method. It looks only at the board and the back end, never
//! at a clock, so a machine always gives a board the same method.

use crate::board::Board;
use crate::method::Method;
use crate::method::backtrack::expected_nodes;
use crate::method::color::{Order, Plan};
use crate::simd::Backend;

/// The largest free board on which `bitmask` is as fast as a color method: about a millisecond.
const LARGEST_FOR_BITMASK: u32 = 12;

/// The core time of one node of `tightest-line`.
const SECONDS_PER_NODE: f64 = 1e-7;

/// The core time of the color method on a constrained board of n=20, and its growth with n.
const COLOR_SECONDS_AT_20: f64 = 16.0;
const COLOR_GROWTH: f64 = 4.7;

/// Below this core time the choice does not matter, and the method that needs no tables is taken.
const INSTANT_SECONDS: f64 = 0.005;

pub(super) fn method_for(board: &Board, backend: Backend) -> Method {
    match board.size().get() {
        _ if !board.is_free() => cheapest(board).0,
        ..=LARGEST_FOR_BITMASK => Method::Bitmask,
        n if n < smallest_for_stars(backend) => Method::ColorJoin,
        _ => Method::ColorStars,
    }
}

/// The board from which the star search is faster than the join. On smaller ones its vectors are
/// mostly empty. Layer by layer the two kernels compare as they do on the whole board, or are
/// close, so all layers of a board get the same one.
///
/// The figures for NEON and portable code are extrapolated from the other two. To set one, sweep
/// `color-join` against `color-stars`.
fn smallest_for_stars(backend: Backend) -> u32 {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512(_) => 18,
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2(_) => 20,
        #[cfg(target_arch = "aarch64")]
        Backend::Neon(_) => 22,
        Backend::Portable(_) => 24,
    }
}

/// The method for units that are given: the kernel that their order of keys was made for.
pub(super) fn method_for_plan(plan: &Plan) -> Method {
    let suits_the_join = plan.grids().all(|grid| grid.order == Order::Spread);
    if suits_the_join { Method::ColorJoin } else { Method::ColorStars }
}

/// The better method for a constrained board, and a rough figure for its core seconds.
pub(crate) fn cheapest(board: &Board) -> (Method, f64) {
    let by_lines = SECONDS_PER_NODE * expected_nodes(board);
    let by_color = COLOR_SECONDS_AT_20 * COLOR_GROWTH.powi(board.size().get() as i32 - 20);
    if by_lines <= by_color.max(INSTANT_SECONDS) {
        (Method::TightestLine, by_lines)
    } else {
        (Method::ColorStars, by_color)
    }
}
