//! A level: the placements once some rows are filled, sorted into bins by their columns. A bin is
//! read in *blocks*, of as many placements as a vector has words.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::Placement;
use crate::simd::{BlockOps, WIDEST_BLOCK, aligned, prefetch};

/// The least room in a bin. Two blocks add at most two blocks to a bin, and a block of padding
/// follows. So whatever does not fit can be cut up until it does.
pub const LEAST_ROOM: usize = 3 * WIDEST_BLOCK;

/// The most words in a level, so that a [`BlockAddress`] can number its blocks on any back end.
pub const MOST_WORDS: usize = 1 << 21;

/// Where each bin's placements end while a level is filled. Any `u16` is an index into it.
pub type Ends = [u32; 1 << 16];

/// Where a vector's worth of placements is: its bin in the upper 14 bits, and its place in the level,
/// counted in blocks, in the lower 18.
pub type BlockAddress = u32;

const PLACE_BITS: u32 = 18;

// A block has at least 8 words, and a level at most C(16, 8) bins.
const _: () = assert!(MOST_WORDS / 8 <= 1 << PLACE_BITS && 12_870 <= 1 << (32 - PLACE_BITS));

#[inline(always)]
pub fn bin_of(block: BlockAddress) -> usize {
    (block >> PLACE_BITS) as usize
}

#[inline(always)]
fn place_of(block: BlockAddress) -> usize {
    (block % (1 << PLACE_BITS)) as usize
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
    /// The kernels read two blocks of a bin at a time where they can. This lists the first of each two.
    doubles: Vec<BlockAddress>,
    /// The last block of each bin that has an odd number of them.
    singles: Vec<BlockAddress>,
    /// How much of those two lists is in use.
    used: [usize; 2],
}

/// A level that has been closed.
#[derive(Clone, Copy)]
pub struct FilledLevel<'a> {
    words: &'a [u32],
    pub room: u32,
    pub doubles: &'a [BlockAddress],
    pub singles: &'a [BlockAddress],
}

impl<'a> FilledLevel<'a> {
    /// The first of each `N` blocks of one bin that are read together: the doubles, or the singles.
    #[inline(always)]
    pub fn blocks<const N: usize>(self) -> &'a [BlockAddress] {
        if N == 2 { self.doubles } else { self.singles }
    }

    /// The sums and differences of `N` blocks in a row.
    #[inline(always)]
    pub fn masks<S: BlockOps, const N: usize>(
        self,
        simd: S,
        block: BlockAddress,
    ) -> [[S::Words; 2]; N] {
        let (at, room) = (place_of(block) * S::BLOCK, self.room as usize);
        let (sums, differences) = self.words[at..at + room + N * S::BLOCK].split_at(room);
        let mut masks = [[S::Words::splat(simd, 0); 2]; N];
        for (way, words) in [&sums[..N * S::BLOCK], differences].into_iter().enumerate() {
            for (masks, words) in masks.iter_mut().zip(words.chunks_exact(S::BLOCK)) {
                masks[way] = S::Words::from_slice(simd, words);
            }
        }
        masks
    }

    /// Asks for `N` blocks in a row. The bins are too far apart for the CPU to foresee the next one.
    #[inline(always)]
    pub fn prefetch<S: BlockOps, const N: usize>(self, block: Option<&BlockAddress>) {
        let Some(&block) = block else { return };
        for place in place_of(block)..place_of(block) + N {
            let sums = self.words.as_ptr().wrapping_add(place * S::BLOCK);
            prefetch(sums);
            prefetch(sums.wrapping_add(self.room as usize));
        }
    }
}

/// The room of a bin, given at most these `words`. It is an odd number of cache lines, so that the
/// ends of the bins fall into all sets of the cache, and not into a few.
fn room_within(words: usize) -> usize {
    ((words / WIDEST_BLOCK).saturating_sub(1) | 1) * WIDEST_BLOCK
}

impl Level {
    /// Becomes a level of one bin, with these placements.
    #[inline(always)]
    pub fn start_with<S: BlockOps>(&mut self, simd: S, seeds: &[Placement], ends: &mut Ends) {
        self.room = seeds.len() + LEAST_ROOM;
        let (words, room) = self.open(1, 0, MOST_WORDS, ends);
        for (index, seed) in seeds.iter().enumerate() {
            (words[index], words[room as usize + index]) = (seed.sums, seed.differences);
        }
        ends[0] = seeds.len() as u32;
        assert!(self.close(simd, ends), "the seeds were given room");
    }

    /// Makes this many empty `bins` in at most `most_words`, and returns their words and their room.
    /// The last bin may run over by `excess`.
    #[inline(always)]
    pub fn open(
        &mut self,
        bins: usize,
        excess: usize,
        most_words: usize,
        ends: &mut Ends,
    ) -> (&mut [u32], u32) {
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
        (aligned(&mut self.words), self.room as u32)
    }

    /// Pads each bin with placements that leave no square free, and lists the blocks.
    ///
    /// Fails if a bin has run over, and then asks for more room the next time.
    #[inline(always)]
    pub fn close<S: BlockOps>(&mut self, simd: S, ends: &Ends) -> bool {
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
        let most_doubles = all as usize / (2 * S::BLOCK) + self.bins + 8;
        self.doubles.resize(self.doubles.len().max(most_doubles), 0);
        self.singles.resize(self.singles.len().max(self.bins), 0);

        // Eight doubles are written for each bin, and the list advances by as many as it really has.
        // Few bins have more, so the branch on their number is easy to predict.
        let (words, doubles) = (aligned(&mut self.words), &mut self.doubles[..]);
        let (singles, eight) = (&mut self.singles[..], u32x8::from_fn(simd, |at| 2 * at as u32));
        let (mut start, mut first, mut used) = (0, 0, [0; 2]);
        for &end in ends {
            S::Words::splat(simd, u32::MAX).store_slice(&mut words[end as usize..][..S::BLOCK]);
            let blocks = (end - start).div_ceil(S::BLOCK as u32);
            let entries = blocks as usize / 2;
            (eight + first).store_slice(&mut doubles[used[0]..][..8]);
            let mut written = 8;
            while written < entries {
                (eight + first + 2 * written as u32)
                    .store_slice(&mut doubles[used[0] + written..][..8]);
                written += 8;
            }
            singles[used[1]] = first + (blocks & !1);
            used = [used[0] + entries, used[1] + blocks as usize % 2];
            (start, first) = (start + stride, first + (1 << PLACE_BITS) + stride / S::BLOCK as u32);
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

    pub fn filled(&mut self) -> FilledLevel<'_> {
        FilledLevel {
            words: aligned(&mut self.words),
            room: self.room as u32,
            doubles: &self.doubles[..self.used[0]],
            singles: &self.singles[..self.used[1]],
        }
    }
}

#[test]
fn a_bin_that_runs_over_is_noticed_and_gets_more_room_if_there_is_any() {
    let (simd, mut level, ends) = (fearless_simd::Fallback::new(), Level::default(), &mut [0; _]);
    let cases = [(LEAST_ROOM - 8, true), (LEAST_ROOM - 7, false), (LEAST_ROOM, true)];
    for (placements, fits) in cases {
        level.open(3, 0, MOST_WORDS, ends);
        ends[1] += placements as u32;
        assert_eq!(level.close(simd, ends), fits, "{placements}");
    }
    assert!(level.filled().doubles.iter().map(|&block| bin_of(block)).eq([1; 3]));
    assert!(level.wants_more_than(6 * LEAST_ROOM) && !level.wants_more_than(MOST_WORDS));
}
