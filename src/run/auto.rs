//! The rule by which `auto` chooses a method. It looks only at the board and the back end, never
//! at a clock, so a machine always gives a board the same method.

use super::{Options, Setup};
use crate::board::Board;
use crate::method::color::{Order, Plan};
use crate::method::{Method, backtrack::expected_nodes};
use crate::simd::{Backend, Simd};

/// The largest free board on which `bitmask` is as fast as a color method: about a millisecond.
const LARGEST_FOR_BITMASK: u32 = 12;

/// The core time of one node of `tightest-line`.
const SECONDS_PER_NODE: f64 = 1e-7;

/// The core time of a color method on a constrained board of n=20, and its growth with n.
const COLOR_SECONDS_AT_20: f64 = 16.0;
const COLOR_GROWTH: f64 = 4.7;

/// Each fixed queen saves a color method as much as a smaller board would, up to so many queens.
const MOST_HELPFUL_QUEENS: u32 = 7;

/// On larger boards fixed queens are not allowed for. They would lead to the join, which there takes
/// more than 4 GiB a thread, for a smaller gain.
const LARGEST_WITH_HELPFUL_QUEENS: u32 = 26;

/// Below this core time the choice does not matter, and the method that needs no tables is taken.
const INSTANT_SECONDS: f64 = 0.005;

pub(super) fn method_for(board: &Board, backend: Backend) -> Method {
    let (n, [free, constrained]) = (board.size().get(), smallest_for_stars(backend));
    let color = |smallest| if n < smallest { Method::ColorJoin } else { Method::ColorStars };
    if board.is_free() {
        if n <= LARGEST_FOR_BITMASK { Method::Bitmask } else { color(free) }
    } else if seconds_by_lines(board) <= seconds_by_color(board) {
        Method::TightestLine
    } else {
        // Each fixed queen empties lanes of the star search, which delays its lead by two sizes.
        color(constrained + 2 * helpful_queens(board))
    }
}

/// The free board from which the star search is faster than the join, and the constrained one, on
/// which it loses its shared shapes. On smaller boards its vectors are mostly empty. Layer by layer the
/// two kernels compare as they do on the whole board, or are close, so all layers get the same one.
///
/// `docs/performance.md` has the figures. Those for NEON come from a model, and not from a clock.
fn smallest_for_stars(backend: Backend) -> [u32; 2] {
    match backend.simd() {
        Simd::Avx512 => [18, 20],
        Simd::Portable => [20, 22],
        _ => [18, 22],
    }
}

/// For units that are given, `auto` takes the join if their order of keys was made for that.
pub(crate) fn setup_for_plan(setup: Setup, options: &Options, plan: &Plan) -> Setup {
    let suits_the_join = plan.grids().all(|grid| grid.order == Order::Spread);
    let takes_the_join = options.method == Method::Auto && suits_the_join;
    Setup { method: if takes_the_join { Method::ColorJoin } else { setup.method }, ..setup }
}

/// A rough figure for the core seconds that `auto` takes on a constrained board.
pub(crate) fn expected_seconds(board: &Board) -> f64 {
    seconds_by_lines(board).min(seconds_by_color(board))
}

fn seconds_by_lines(board: &Board) -> f64 {
    SECONDS_PER_NODE * expected_nodes(board)
}

fn seconds_by_color(board: &Board) -> f64 {
    let like_n = board.size().get() - helpful_queens(board);
    (COLOR_SECONDS_AT_20 * COLOR_GROWTH.powi(like_n as i32 - 20)).max(INSTANT_SECONDS)
}

/// The fixed queens that the choice allows for. Each leaves her row only one open square.
fn helpful_queens(board: &Board) -> u32 {
    let n = board.size().get();
    let fixed = (0..n).filter(|&row| board.open_columns(row).is_power_of_two()).count() as u32;
    if n <= LARGEST_WITH_HELPFUL_QUEENS { fixed.min(MOST_HELPFUL_QUEENS) } else { 0 }
}
