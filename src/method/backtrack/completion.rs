//! The search for one solution, on many threads.
//!
//! One subtree may have plenty of solutions, while its neighbor has none and takes hours to show
//! it. So the subtrees take turns, in rounds that grow longer. The solution that is kept is that of
//! the lowest subtree in the first round that finds one, which is the same for any number of threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Break;
use std::sync::Mutex;

use super::tightest::Tightest;
use crate::board::{Board, Search, Solution};
use crate::method::{Tracker, Work, WorkResult, lock};

/// The nodes between two looks at the tracker: about a millisecond. The first round has one such step.
const NODES_PER_STEP: u64 = 2000;

/// The tree is cut as for so many threads, whatever their real number is.
const THREADS_OF_THE_CUT: usize = 2;

/// Each unit is one subtree's turn in the current round. It is done once the subtree is.
pub struct Completion {
    board: Board,
    /// `None` for a subtree that has been searched to its end in this round.
    searches: Vec<Mutex<Option<Search>>>,
    steps: u64,
    /// The solutions of this round, by their units.
    found: Mutex<BTreeMap<u64, Solution>>,
}

impl Completion {
    pub fn new(board: Board) -> Self {
        let Tightest { board, starts } = Tightest::new(board, THREADS_OF_THE_CUT);
        let searches = starts.into_iter().map(Some).map(Mutex::new).collect();
        Self { board, searches, steps: 1, found: Mutex::default() }
    }

    /// Ends a round, and gives the solution that it found. Without one, the units that are left
    /// make the next round.
    pub fn end_round(&mut self) -> Option<Solution> {
        self.searches.retain_mut(|search| search.get_mut().is_ok_and(|search| search.is_some()));
        self.steps = self.steps.saturating_mul(2);
        lock(&self.found).pop_first().map(|(_, solution)| solution)
    }
}

impl Work for Completion {
    fn units(&self) -> u64 {
        self.searches.len() as u64
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        let mut search = lock(&self.searches[unit as usize]);
        let is_lowest = |_: &u64| lock(&self.found).range(..unit).next().is_none();
        for _ in (0..self.steps).take_while(is_lowest) {
            tracker.check()?;
            let step = search.as_mut().map(|search| search.advance(&self.board, NODES_PER_STEP));
            if let Some(Break(solution)) = step {
                lock(&self.found).extend(solution.map(|solution| (unit, solution)));
                *search = None;
                tracker.finish();
                break;
            }
        }
        Ok(0)
    }
}
