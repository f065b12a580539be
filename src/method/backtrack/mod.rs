//! The methods that place one queen after another.
//!
//! `array` and `bitmask` go column by column, and cut the search tree at its first columns. Each
//! subtree below the cut is a unit. `tightest` chooses its own order.

mod array;
mod bitmask;
mod completion;
mod tightest;
mod tree;

pub use completion::Completion;
pub use tightest::{Tightest, expected_nodes};
pub use tree::NodeCount;

use super::{Probe, Tracker, Work, WorkResult, timed};
use crate::board::{Attacks, Board, Size, Symmetry, ones};
use crate::simd::Backend;

/// The cut goes deeper until each thread has this many units. More of them even out the end of
/// the run and smooth the progress; fewer keep the vectors full.
const UNITS_PER_THREAD: usize = 256;

/// The cut goes no deeper once there are this many units, which bounds their memory.
const ENOUGH_UNITS: usize = 1 << 15;

/// A subtree with so few columns takes microseconds, and is not worth cutting.
const FEWEST_COLUMNS: u32 = 9;

/// A sample searches a subtree with this many columns: milliseconds of work.
const SAMPLE_COLUMNS: u32 = 13;

/// The queens of the first columns: the root of a subtree.
#[derive(Clone, Debug)]
struct Prefix {
    rows: Vec<u8>,
    attacks: Attacks,
    /// 2 if it also stands for its mirror image, else 1.
    weight: u8,
}

impl Prefix {
    fn empty() -> Self {
        Self { rows: vec![], attacks: Attacks::default(), weight: 1 }
    }

    fn empty_columns(&self, size: Size) -> u32 {
        size.get() - self.rows.len() as u32
    }

    /// The prefixes that are one queen longer.
    ///
    /// The mirror swaps top and bottom. A prefix of weight 1 is its own image, being empty or one
    /// queen on the middle row. So its children in the lower half are the images of those in the
    /// upper half, which count for both.
    fn children(&self, board: &Board, mirror: bool) -> impl Iterator<Item = Self> {
        let (size, halve) = (board.size(), mirror && self.weight == 1);
        let is_open = |&row: &u32| board.is_open(row, self.rows.len() as u32);
        ones(self.attacks.safe_rows(size, 0)).filter(is_open).filter_map(move |row| {
            let image = size.get() - 1 - row;
            (!halve || row <= image).then(|| Self {
                rows: [&self.rows[..], &[row as u8]].concat(),
                attacks: self.attacks.after(row),
                weight: if halve && row < image { 2 } else { self.weight },
            })
        })
    }

    /// Knuth's estimate: a random path down to so many empty `columns`, and the number of branches
    /// that its end stands for. That is 0 if it comes to a dead end first.
    fn descend(mut self, board: &Board, columns: u32, random: &mut fastrand::Rng) -> (Self, f64) {
        let mut branches = 1.0;
        while self.empty_columns(board.size()) > columns {
            let children: Vec<_> = self.children(board, false).collect();
            branches *= children.len() as f64;
            let Some(child) = random.choice(children) else { break };
            self = child;
        }
        (self, branches)
    }
}

/// The prefixes at the cut. `visit` sees them and all shorter ones but the empty one. The mirror
/// is used only if the board has it.
fn cut(board: &Board, mirror: bool, threads: usize, mut visit: impl FnMut(&Prefix)) -> Vec<Prefix> {
    let (n, mirror) = (board.size().get(), mirror && board.has(Symmetry::RowMirror));
    let wanted = (threads * UNITS_PER_THREAD).min(ENOUGH_UNITS);
    let mut prefixes = vec![Prefix::empty()];
    for column in 0..n {
        if column >= 2 && (prefixes.len() >= wanted || n - column <= FEWEST_COLUMNS) {
            break;
        }
        prefixes = prefixes.iter().flat_map(|prefix| prefix.children(board, mirror)).collect();
        prefixes.iter().for_each(&mut visit);
    }
    prefixes
}

/// A whole count, column by column. Subtotals are numbers of solutions.
pub struct Backtrack {
    board: Board,
    /// That of `bitmask`. Without one, the method is `array`.
    backend: Option<Backend>,
    prefixes: Vec<Prefix>,
}

impl Backtrack {
    pub fn new(board: Board, backend: Option<Backend>, mirror: bool, threads: usize) -> Self {
        Self { board, backend, prefixes: cut(&board, mirror, threads, |_| {}) }
    }

    /// The solutions that begin with `prefix`.
    fn search(&self, prefix: &Prefix, tracker: Tracker) -> WorkResult<u128> {
        let (board, n) = (&self.board, self.board.size().get() as usize);
        let is_open = |row, column| board.is_open(row as u32, column as u32);
        match self.backend {
            Some(backend) => bitmask::count(backend, board, prefix.attacks, tracker),
            None if board.is_free() => array::count(n, |_, _| true, &prefix.rows, tracker),
            None => array::count(n, is_open, &prefix.rows, tracker),
        }
    }
}

impl Work for Backtrack {
    fn units(&self) -> u64 {
        self.prefixes.len() as u64
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        let prefix = &self.prefixes[unit as usize];
        let solutions = self.search(prefix, tracker).inspect(|_| tracker.finish())?;
        Ok(solutions * u128::from(prefix.weight))
    }

    fn sample(&self, bundle: &[u64], probe: &mut Probe) -> WorkResult<f64> {
        let root = self.prefixes[bundle[0] as usize].clone();
        let (prefix, branches) = root.descend(&self.board, SAMPLE_COLUMNS, &mut probe.random);
        Ok(timed(|| self.search(&prefix, probe.tracker))?.1 * branches)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{free, random_board};

    #[test]
    fn the_mirror_halves_the_units_and_more_threads_get_a_deeper_cut() {
        let units = |n, mirror, threads| cut(&free(n), mirror, threads, |_| {}).len();
        assert_eq!([8, 9].map(|n| [units(n, false, 1), units(n, true, 1)]), [[42, 21], [56, 28]]);
        let [few, many] = [1, 64].map(|threads| units(18, true, threads));
        assert!(many >= 64 * UNITS_PER_THREAD && few < many);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(200))]

        #[test]
        fn the_vector_kernel_agrees_with_the_array_below_any_prefix(n in 1..=32u32, seed: u64, closed in 0..3u8) {
            let random = &mut fastrand::Rng::with_seed(seed);
            let board = random_board(n, f64::from(closed) / 12.0, random);
            let (prefix, _) = Prefix::empty().descend(&board, 8 + n / 6, random);
            let search = |backend| Backtrack { board, backend, prefixes: vec![] }.search(&prefix, Tracker::idle());
            for backend in Backend::available() {
                prop_assert_eq!(search(Some(backend)), search(None));
            }
        }
    }
}
