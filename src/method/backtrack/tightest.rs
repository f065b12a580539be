//! Backtracking that fills the row or column with the fewest safe squares first.
//!
//! A node costs many times one of `bitmask`, but on a board with many closed squares there are far
//! fewer of them. [`PartialBoard`] chooses the line. This file cuts its tree into units.

use super::{ENOUGH_UNITS, UNITS_PER_THREAD};
use crate::board::{Board, Moves, PartialBoard, Search};
use crate::method::{Probe, Tracker, Work, WorkResult, timed};

/// A subtree with so few empty rows takes microseconds, and is not worth cutting.
const FEWEST_ROWS: u32 = 8;

/// A sample searches a subtree with this many empty rows: at most milliseconds of work.
const SAMPLE_ROWS: u32 = 13;

/// The random paths behind [`expected_nodes`]. They take about a millisecond.
const PATHS: u32 = 400;

/// A whole count. Subtotals are numbers of solutions.
pub struct Tightest {
    pub(super) board: Board,
    /// The root of each subtree, as a search that has not begun.
    pub(super) starts: Vec<Search>,
}

impl Tightest {
    pub fn new(board: Board, threads: usize) -> Self {
        let board = board.without_useless_squares();
        let wanted = (threads * UNITS_PER_THREAD).min(ENOUGH_UNITS);
        let children = |Search { queens, partial, .. }| {
            let child = move |(queen, next)| Search::new([&queens[..], &[queen]].concat(), next);
            partial.moves(&board).map(child)
        };
        let mut starts = vec![Search::new(vec![], PartialBoard::empty(board.size()))];
        for _ in FEWEST_ROWS..board.size().get() {
            if starts.len() < wanted {
                starts = starts.into_iter().flat_map(children).collect();
            }
        }
        Self { board, starts }
    }

    fn count(&self, partial: &PartialBoard, tracker: Tracker) -> WorkResult<u128> {
        if partial.is_solved() {
            return Ok(1);
        }
        tracker.check()?;
        partial.moves(&self.board).map(|(_, next)| self.count(&next, tracker)).sum()
    }
}

impl Work for Tightest {
    fn units(&self) -> u64 {
        self.starts.len() as u64
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        self.count(&self.starts[unit as usize].partial, tracker).inspect(|_| tracker.finish())
    }

    fn sample(&self, bundle: &[u64], probe: &mut Probe) -> WorkResult<f64> {
        let mut partial = self.starts[bundle[0] as usize].partial;
        let (mut branches, mut seconds) = (1.0, 0.0);
        while partial.rows.count_ones() > SAMPLE_ROWS {
            // On a tight board most branches end up here, so these nodes are timed too.
            let (drawn, took) = timed(|| Ok(draw(partial.moves(&self.board), &mut probe.random)))?;
            seconds += took * branches;
            let Some((child, children)) = drawn else { return Ok(seconds) };
            (partial, branches) = (child, branches * children);
        }
        Ok(seconds + timed(|| self.count(&partial, probe.tracker))?.1 * branches)
    }
}

/// One move of Knuth's estimate: a random child, and the number of children that it stands for.
fn draw(mut moves: Moves, random: &mut fastrand::Rng) -> Option<(PartialBoard, f64)> {
    let count = moves.count() as u32;
    let (_, child) = moves.nth(random.u32(..count.max(1)) as usize)?;
    Some((child, count.into()))
}

/// About how many nodes a count visits. The paths are seeded, so a board always gets one answer.
pub fn expected_nodes(board: &Board) -> f64 {
    let board = &board.without_useless_squares();
    let (mut random, mut nodes) = (fastrand::Rng::with_seed(0), 0.0);
    for _ in 0..PATHS {
        let (mut partial, mut branches) = (PartialBoard::empty(board.size()), 1.0);
        while let Some((child, children)) = draw(partial.moves(board), &mut random) {
            (partial, branches) = (child, branches * children);
            nodes += branches;
        }
    }
    nodes / f64::from(PATHS)
}
