//! What the star search's memory goes to. A batch has its search plans, and the tallies that it keeps.
//! A thread's share is mostly its levels.

use super::bins::{ColumnPair, NextColumn};
use super::{BYTES_PER_PAIR, Budget, CHUNK, Chunk, EncodedStar, LEAST_ROOM, MOST_WORDS, StarTerms};

/// The bytes of a level for each word of its bins, with its list of blocks and the room
/// for its last bin to run over.
const BYTES_PER_WORD: u64 = 5;

/// What a batch needs beside its pairs, its stars and its tallies.
const SUNDRIES: u64 = 1 << 19;

/// What the terms take `within` a budget. Without one, what they need at the least: one pair of A and B
/// at a time, and the smallest levels.
pub fn needs(terms: StarTerms, within: Option<Budget>) -> Budget {
    let one_pair = StarTerms { a: &terms.a[..1], b: &terms.b[..1], ..terms };
    let budget = within.unwrap_or_else(|| Budget { batch: batch_bytes(one_pair), thread: 0 });
    let thread = thread_bytes(terms, level_words(budget, terms));
    Budget { batch: batch_bytes(terms).min(budget.batch), thread }
}

/// About the distinct shapes for each pair of A and B.
///
/// Of all sets of q rows a share of q/n begin in row 0, and on an even board every other set is a shift
/// of one of those. A little is added for the shapes that are their own mirror images. On an odd board
/// the share is up to 0.95, and is taken as 1.
fn shapes_per_pair(terms: StarTerms) -> f64 {
    let size = terms.board.size();
    if !terms.is_transposed || size.is_odd() || !terms.board.is_free() {
        return 1.0;
    }
    ((f64::from(2 * terms.a[0].lines(terms.heavier).len()) + 0.25) / f64::from(size.get())).min(1.0)
}

/// The expected bytes of a batch. Up to n=28, its trees have two or three stars for each set of rows.
pub fn batch_bytes(terms: StarTerms) -> u64 {
    let strips = ((terms.a.len() * terms.b.len()) as f64 * shapes_per_pair(terms)).ceil() as usize;
    let stars = 3 * (terms.a.len() + terms.b.len());
    exact_bytes(terms, stars, strips * terms.d.len().div_ceil(CHUNK))
}

/// The bytes of a batch with so many stars and chunks of tallies.
pub fn exact_bytes(terms: StarTerms, stars: usize, chunks: usize) -> u64 {
    // Each set of columns is a bin, on average with half of them unused.
    let columns = terms.board.size().get() as usize / 2;
    let bin =
        columns / 2 * size_of::<NextColumn>() + columns * columns / 8 * size_of::<ColumnPair>();
    let lists = (bin << columns) + stars * size_of::<EncodedStar>() + chunks * size_of::<Chunk>();
    SUNDRIES + (terms.a.len() * terms.b.len()) as u64 * BYTES_PER_PAIR + lists as u64
}

/// The most words that a level may take.
pub fn level_words(budget: Budget, terms: StarTerms) -> usize {
    let n = terms.board.size().get() as usize;
    let affordable =
        budget.thread.saturating_sub(thread_bytes(terms, 0)) / BYTES_PER_WORD / levels(terms);
    // So many words are seldom outgrown. Larger boards have more placements to a bin.
    let roomy = (if n <= 22 { 128 } else { 256 } << (n / 2)).min(MOST_WORDS);
    // Even in the level with the most bins, each must have the least room.
    let most_bins = (0..n / 4).fold(1, |bins, k| bins * (n / 2 - k) / (k + 1));
    (affordable.min(roomy as u64) as usize).max(2 * LEAST_ROOM * most_bins)
}

/// A thread keeps its levels from layer to layer, so this allows for the deepest search there can be.
fn levels(terms: StarTerms) -> u64 {
    (terms.board.size().get() / 2).saturating_sub(2).max(1).into()
}

fn thread_bytes(terms: StarTerms, level_words: usize) -> u64 {
    let counters_and_strips = 128 << (terms.board.size().get() / 2);
    (1 << 19) + counters_and_strips + levels(terms) * level_words as u64 * BYTES_PER_WORD
}
