//! A level: the placements with so many rows filled, sorted into bins by their columns.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::seeds::Placement;
use crate::simd::{Blocks, WIDEST_BLOCK, aligned};

/// The least room in a bin. One block adds at most a block to a bin, and a block of padding
/// follows. So whatever does not fit can be cut up until it does.
pub const LEAST_ROOM: usize = 3 * WIDEST_BLOCK;

/// The most words in a level, so that a [`Block`] can number its blocks on any back end.
pub const MOST_WORDS: usize = 1 << 21;

/// Where each bin's placements end while a level is filled, for any `u16`.
pub type Ends = [u32; 1 << 16];

/// A vector's worth of placements from one bin: 14 bits for the bin, and 18 for the place.
#[derive(Clone, Copy)]
pub struct Block(u32);

impl Block {
    const PLACE_BITS: u32 = 18;

    #[inline(always)]
    pub fn bin(self) -> usize {
        (self.0 >> Self::PLACE_BITS) as usize
    }
}

/// Each bin has `room` words for the sums of its placements, and then as many for the differences.
///
/// The room is a guess, and filling does not look at it. A bin that runs over spoils the next
/// one, which [`close`](Self::close) notices, and the level is filled again with more room.
#[derive(Default)]
pub struct Level {
    words: Vec<u32>,
    room: usize,
    bins: usize,
    blocks: Vec<u32>,
    used: usize,
}

/// A level that has been closed.
#[derive(Clone, Copy)]
pub struct Filled<'a> {
    words: &'a [u32],
    pub room: usize,
    blocks: &'a [u32],
}

impl<'a> Filled<'a> {
    pub fn len(self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    pub fn block(self, index: usize) -> Block {
        Block(self.blocks[index])
    }

    /// A block's sums and differences.
    #[inline(always)]
    pub fn masks<S: Blocks>(self, simd: S, block: Block) -> [S::Words; 2] {
        let at = (block.0 % (1 << Block::PLACE_BITS)) as usize * S::BLOCK;
        let words = &self.words[at..at + self.room + S::BLOCK];
        [
            S::Words::from_slice(simd, &words[..S::BLOCK]),
            S::Words::from_slice(simd, &words[self.room..]),
        ]
    }
}

/// An odd number of cache lines, which spreads the bins over all sets of the cache.
fn room_within(words: usize) -> usize {
    ((words / WIDEST_BLOCK).saturating_sub(1) | 1) * WIDEST_BLOCK
}

impl Level {
    /// Becomes a level of one bin, with these placements.
    #[inline(always)]
    pub fn sow<S: Blocks>(&mut self, simd: S, seeds: &[Placement], ends: &mut Ends) {
        self.room = seeds.len() + LEAST_ROOM;
        let (words, room) = self.open(1, 0, MOST_WORDS, ends);
        for (index, seed) in seeds.iter().enumerate() {
            (words[index], words[room + index]) = (seed.sums, seed.differences);
        }
        ends[0] = seeds.len() as u32;
        assert!(self.close(simd, ends), "the seeds were given room");
    }

    /// Makes so many empty bins in at most `most_words`, and returns their words and their room.
    /// The last bin may run over by `excess`.
    #[inline(always)]
    pub fn open(
        &mut self,
        bins: usize,
        excess: usize,
        most_words: usize,
        ends: &mut Ends,
    ) -> (&mut [u32], usize) {
        self.room = room_within(self.room.min(most_words / (2 * bins))).max(LEAST_ROOM);
        self.bins = bins;
        let words = 2 * self.room * bins + excess + 2 * WIDEST_BLOCK;
        if self.words.len() < words {
            // Fresh zeros cost no memory until they are written to, and most never are.
            self.words = vec![];
            self.words = vec![0; words];
        }
        for (bin, end) in (0..).zip(&mut ends[..bins]) {
            *end = bin * 2 * self.room as u32;
        }
        (aligned(&mut self.words), self.room)
    }

    /// Pads each bin with placements that leave no square free, and lists the blocks. Fails if a
    /// bin has run over, and then asks for more room the next time.
    #[inline(always)]
    pub fn close<S: Blocks>(&mut self, simd: S, ends: &Ends) -> bool {
        let (ends, stride) = (&ends[..self.bins], 2 * self.room as u32);
        let (mut fullest, mut all) = (0, 0);
        for (bin, &end) in ends.iter().enumerate() {
            let len = end - bin as u32 * stride;
            (fullest, all) = (len.max(fullest), all + len);
        }
        if fullest as usize + S::BLOCK > self.room {
            self.room = (fullest + fullest / 4) as usize + LEAST_ROOM;
            return false;
        }
        let most_blocks = all as usize / S::BLOCK + self.bins + 8;
        self.blocks.resize(self.blocks.len().max(most_blocks), 0);

        // Eight blocks are written for each bin, and the list advances by as many as it has.
        let (words, blocks) = (aligned(&mut self.words), &mut self.blocks[..]);
        let mut first_eight = u32x8::from_fn(simd, |block| block as u32);
        let (mut start, mut used) = (0, 0);
        for &end in ends {
            S::Words::splat(simd, u32::MAX).store_slice(&mut words[end as usize..][..S::BLOCK]);
            let count = ((end - start) as usize).div_ceil(S::BLOCK);
            first_eight.store_slice(&mut blocks[used..][..8]);
            let mut written = 8;
            while written < count {
                (first_eight + written as u32).store_slice(&mut blocks[used + written..][..8]);
                written += 8;
            }
            first_eight += (1 << Block::PLACE_BITS) + stride / S::BLOCK as u32;
            (start, used) = (start + stride, used + count);
        }
        self.used = used;
        true
    }

    /// Whether [`close`](Self::close) has asked for more room than `most_words` give.
    pub fn wants_more_than(&self, most_words: usize) -> bool {
        self.room > (most_words / (2 * self.bins)).max(LEAST_ROOM)
    }

    /// Gives up a little room, so that one crowded search does not spread out all later ones.
    pub fn tighten(&mut self) {
        self.room -= self.room / 64;
    }

    pub fn filled(&mut self) -> Filled<'_> {
        Filled {
            words: aligned(&mut self.words),
            room: self.room,
            blocks: &self.blocks[..self.used],
        }
    }
}
