//! Counting the nodes of the plain backtracking tree.

use std::time::Duration;

use super::{Job, Options, Setup, Supervisor, count::verify};
use crate::board::Symmetry;
use crate::error::Error;
use crate::method::{Method, backtrack::NodeCount, lock};
use crate::simd::Simd;

/// The tree that the textbook method searches, with no symmetry and no look ahead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tree {
    /// For each depth from 0 to n, the ways to fill so many columns with queens that do not attack
    /// each other. The first is the empty board, and the last the solutions.
    pub nodes: Vec<u128>,
    /// The time it took.
    pub elapsed: Duration,
    /// How it ran.
    pub setup: Setup,
}

impl Tree {
    /// All nodes, the empty board and the solutions included.
    pub fn total(&self) -> u128 {
        self.nodes.iter().sum()
    }
}

/// Counts the nodes at each depth of the n×n board's backtracking tree.
///
/// ```
/// let tree = nq_par::tree(4, &nq_par::Options::new())?;
/// assert_eq!((tree.total(), tree.nodes), (17, vec![1, 4, 6, 4, 2]));
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](crate::count).
pub fn tree(n: u32, options: &Options) -> Result<Tree, Error> {
    let board = options.board(n)?;
    let mirror = Some(board.has(Symmetry::RowMirror));
    let setup = Setup { mirror, simd: Simd::Portable, ..options.setup_with(Method::Bitmask)? };
    let mut supervisor = Supervisor::new(options, setup);
    let work = |threads| Box::new(NodeCount::new(board, threads));
    let job = supervisor.prepare(|setup| Job::backtracking(setup, options, work))?;
    supervisor.solutions(&job, 0.0)?;
    let nodes = lock(&job.work.nodes).clone();
    verify(&board, nodes[n as usize])?;
    Ok(Tree { nodes, elapsed: supervisor.elapsed(), setup: supervisor.setup })
}
