//! Backtracking over bit masks, with a node in each word of a vector.
//!
//! A scalar search spends its time on mispredicted branches. Here no branch depends on the board:
//! nodes wait on a stack, and each pass pops a bunch, tries one square of every node, and pushes
//! back those that still have a square to try.

use fearless_simd::prelude::*;

use crate::board::{Attacks, Board, Size};
use crate::method::{Tracker, WorkResult};
use crate::simd::{Backend, BlockOps, WIDEST_BLOCK, vectorized};

/// Nodes popped at once. A larger bunch hides the wait for the previous pass's stores, but runs
/// half empty for longer at the start and the end of a subtree.
const BUNCH: usize = 64;

/// Passes between polls. A lane counts at most 8 solutions a pass, so no `u32` here can wrap.
const PASSES_PER_POLL: usize = 4096;

/// The solutions that complete a board on which the queens so far make these attacks.
pub fn count(
    backend: Backend,
    board: &Board,
    attacks: Attacks,
    tracker: Tracker,
) -> WorkResult<u128> {
    let size = board.size();
    if attacks.rows == size.all_lines() {
        return Ok(1);
    }
    // The open rows of a column are the open columns of that row of the transposed board.
    let open = (!board.is_free()).then(|| board.transposed());
    let first = open.map_or(u32::MAX, |open| open.open_columns(attacks.rows.count_ones()));
    let untried = attacks.safe_rows(size, 0) & first;
    let mut stack = Stack::new(attacks, untried);
    let mut solutions = 0;
    while stack.top > BUNCH {
        tracker.check()?;
        // The search is compiled twice, so that a free board pays nothing for constraints.
        solutions += u128::from(match &open {
            None => vectorized!(backend, simd => search(simd, size, None, &mut stack)),
            Some(open) => vectorized!(backend, simd => search(simd, size, Some(open), &mut stack)),
        });
    }
    Ok(solutions)
}

/// Advances the search by some passes, and returns the solutions found.
#[inline(always)]
fn search<S: BlockOps>(simd: S, size: Size, open: Option<&Board>, stack: &mut Stack) -> u32 {
    let all = S::Words::splat(simd, size.all_lines());
    let zero = S::Words::splat(simd, 0);
    let (mut found, mut bunch) = (zero, [[0; BUNCH]; 4]);
    for _ in 0..PASSES_PER_POLL {
        if stack.top == BUNCH {
            break;
        }
        let (mut room, mut pushed) = (stack.pop(&mut bunch), 0);
        let [rows, falling, rising, untried] = &bunch;
        for first in (0..BUNCH).step_by(S::BLOCK) {
            let rows = S::Words::from_slice(simd, &rows[first..][..S::BLOCK]);
            let falling = S::Words::from_slice(simd, &falling[first..][..S::BLOCK]);
            let rising = S::Words::from_slice(simd, &rising[first..][..S::BLOCK]);
            let untried = S::Words::from_slice(simd, &untried[first..][..S::BLOCK]);
            let queen = untried & (zero - untried);
            pushed += push(simd, [rows, falling, rising, untried ^ queen], &mut room, pushed);

            let (rows, falling, rising) =
                (rows | queen, (falling | queen) << 1, (rising | queen) >> 1);
            // A blank lane has no queen, and must have no child.
            let mut safe = queen.simd_eq(zero).select(zero, all & !(rows | falling | rising));
            if let Some(open) = open {
                // A node's column is the number of its queens.
                let mut open_rows = rows;
                for word in open_rows.as_mut_slice() {
                    *word = open.open_columns(word.count_ones());
                }
                safe &= open_rows;
            }
            found = rows.simd_eq(all).select(found + 1, found);
            pushed += push(simd, [rows, falling, rising, safe], &mut room, pushed);
        }
        stack.top += pushed;
    }
    found.reduce_sum()
}

/// A vector of nodes: the three masks of [`Attacks`], and the rows still to try in the next column.
type Nodes<S> = [<S as BlockOps>::Words; 4];

/// The nodes of one pass, word by word.
type Bunch = [[u32; BUNCH]; 4];

/// Nodes, as one array for each of their four words. The bottom `BUNCH` are blank and are never
/// overwritten, so that a whole bunch can always be popped.
struct Stack {
    words: [Vec<u32>; 4],
    top: usize,
}

/// A pass pushes at most two nodes for each one popped, and always stores a whole vector.
const ROOM: usize = 2 * BUNCH + WIDEST_BLOCK;

impl Stack {
    fn new(attacks: Attacks, untried: u32) -> Self {
        let words = [attacks.rows, attacks.falling, attacks.rising, untried].map(|word| {
            let mut words = vec![0; 8 * ROOM];
            words[BUNCH] = word;
            words
        });
        Self { words, top: BUNCH + 1 }
    }

    /// Takes the top bunch, and returns the room above what is left.
    #[inline(always)]
    fn pop(&mut self, bunch: &mut Bunch) -> [&mut [u32]; 4] {
        let base = self.top - BUNCH;
        self.top = base.max(BUNCH);
        for (words, bunch) in self.words.iter_mut().zip(bunch) {
            if words.len() < self.top + ROOM {
                words.resize(2 * words.len(), 0);
            }
            bunch.copy_from_slice(&words[base..base + BUNCH]);
        }
        let ([a, b, c, d], room) = (&mut self.words, self.top..self.top + ROOM);
        [&mut a[room.clone()], &mut b[room.clone()], &mut c[room.clone()], &mut d[room]]
    }
}

/// Pushes the nodes that have a row to try `at` a place in the room, and counts them.
#[inline(always)]
fn push<S: BlockOps>(simd: S, nodes: Nodes<S>, room: &mut [&mut [u32]; 4], at: usize) -> usize {
    let [a, b, c, d] = room;
    let to = [&mut a[at..], &mut b[at..], &mut c[at..], &mut d[at..]];
    simd.pack(nodes[3].simd_ne(0), nodes, [0; 4], to)
}
