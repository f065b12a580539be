//! The size of the tree that plain backtracking searches, depth by depth.

use std::sync::Mutex;

use super::{Prefix, cut};
use crate::board::{Attacks, Board, ones};
use crate::method::{Tracker, Work, WorkResult, lock};

/// The count of nodes. They are added up here, since a subtotal is only one number.
pub struct NodeCount {
    /// The board by columns.
    transposed: Board,
    prefixes: Vec<Prefix>,
    /// The nodes at each depth, once every unit has run.
    pub nodes: Mutex<Vec<u128>>,
}

impl NodeCount {
    /// A node and its mirror image have subtrees of the same shape, so only one is searched.
    pub fn new(board: Board, threads: usize) -> Self {
        let mut nodes = vec![0; board.size().get() as usize + 1];
        nodes[0] = 1;
        let prefixes = cut(&board, true, threads, |prefix| {
            nodes[prefix.rows.len()] += u128::from(prefix.weight);
        });
        Self { transposed: board.transposed(), prefixes, nodes: Mutex::new(nodes) }
    }

    /// Adds the descendants of a node to `nodes`, which has a counter for each empty column.
    /// One thread cannot fill a `u64` in a century.
    fn search(&self, attacks: Attacks, nodes: &mut [u64], tracker: Tracker) -> WorkResult<()> {
        let size = self.transposed.size();
        let column = size.get() - nodes.len() as u32;
        let Some((children, deeper)) = nodes.split_first_mut() else { return Ok(()) };
        tracker.check()?;
        for row in ones(attacks.safe_rows(size, 0) & self.transposed.open_columns(column)) {
            *children += 1;
            let next = attacks.after(row);
            if next.safe_rows(size, 0) != 0 {
                self.search(next, deeper, tracker)?;
            }
        }
        Ok(())
    }
}

impl Work for NodeCount {
    fn units(&self) -> u64 {
        self.prefixes.len() as u64
    }

    fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
        let prefix = &self.prefixes[unit as usize];
        let mut below = vec![0; prefix.empty_columns(self.transposed.size()) as usize];
        self.search(prefix.attacks, &mut below, tracker)?;
        for (total, count) in lock(&self.nodes)[prefix.rows.len() + 1..].iter_mut().zip(below) {
            *total += u128::from(count) * u128::from(prefix.weight);
        }
        tracker.finish();
        Ok(0)
    }
}
