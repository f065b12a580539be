//! The valid solutions of a text, packed into words so that their order is lexicographic.
//!
//! They are kept whole, not hashed, so that no solution can be mistaken for another.

use std::collections::BinaryHeap;

use super::{CheckError, MOST_LISTED, Repeat};

const MOST_BYTES: usize = 1 << 30;

/// One solution. Up to n=16 it is all in `head`.
#[derive(Clone, Copy)]
pub struct Entry {
    head: u64,
    /// Its place in the text, and so among the tails. [`MOST_BYTES`] keeps it below 2^26.
    index: u32,
    line: u32,
}

pub struct Seen {
    /// The bits of one queen's row, and the rows in a word.
    bits: usize,
    per_word: usize,
    /// The words of a solution after its first.
    tail_words: usize,
    entries: Vec<Entry>,
    tails: Vec<u64>,
}

impl Seen {
    pub fn new(n: u32) -> Self {
        let bits = n.max(2).next_power_of_two().ilog2() as usize;
        let per_word = 64 / bits;
        let tail_words = (n as usize).div_ceil(per_word).saturating_sub(1);
        Self { bits, per_word, tail_words, entries: vec![], tails: vec![] }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn push(&mut self, line: u32, x: &[u32]) -> Result<(), CheckError> {
        let most = MOST_BYTES / (size_of::<Entry>() + 8 * self.tail_words);
        if self.entries.len() == most {
            return Err(CheckError::TooManySolutions { most });
        }
        let pack = |rows: &[u32]| {
            (1..)
                .zip(rows)
                .map(|(place, &row)| u64::from(row) << (64 - place * self.bits))
                .sum::<u64>()
        };
        let mut words = x.chunks(self.per_word).map(pack);
        let (head, index) = (words.next().unwrap_or(0), self.entries.len() as u32);
        self.entries.push(Entry { head, index, line });
        self.tails.extend(words);
        Ok(())
    }

    /// The row of a solution's queen in this column.
    pub fn row(&self, entry: &Entry, column: usize) -> u32 {
        let word = match (column / self.per_word).checked_sub(1) {
            None => entry.head,
            Some(word) => self.tails[entry.index as usize * self.tail_words + word],
        };
        (word << (column % self.per_word * self.bits) >> (64 - self.bits)) as u32
    }

    /// Leaves each solution once, in order, and returns the first repeats of the text.
    pub fn sort_and_drop_repeats(&mut self) -> Vec<Repeat> {
        let tail = |entry: &Entry| {
            &self.tails[entry.index as usize * self.tail_words..][..self.tail_words]
        };
        let order = |a: &Entry, b: &Entry| a.head.cmp(&b.head).then_with(|| tail(a).cmp(tail(b)));
        self.entries.sort_unstable_by(|a, b| order(a, b).then(a.index.cmp(&b.index)));
        let mut repeats = BinaryHeap::new();
        self.entries.dedup_by(|later, first| {
            let is_repeat = order(later, first).is_eq();
            if is_repeat {
                repeats.push(Repeat { line: later.line, first_line: first.line });
            }
            if repeats.len() > MOST_LISTED {
                repeats.pop();
            }
            is_repeat
        });
        repeats.into_sorted_vec()
    }
}
