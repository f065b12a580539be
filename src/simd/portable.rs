//! Blocks of 8 placements in plain Rust, with a byte for each diagonal.
//!
//! An arm has two bytes, one for each of its rows, and a counter has 16 bits for each arm.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, u8x16, u8x32, u16x16, u32x8, u32x16, u64x4};

use super::blocks::{ARMS, BlockOps, Pattern, Planes, WordMask};

// This needs no target feature, so the large functions need not be `#[inline(always)]`. That would make a
// hundred copies of them, and take minutes to compile.
impl BlockOps for Fallback {
    const BLOCK: usize = 8;
    type Words = u32x8<Self>;
    /// Each arm's upper and lower square, and the same the other way round.
    type FreeSquares = [u8x32<Self>; 2];

    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
        byte_rows(rows)
    }

    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern {
        std::array::from_fn(|byte| u8::from(chosen[byte % 32 / 2]) * 0xFF)
    }

    #[inline(always)]
    fn pack<const VECTORS: usize>(
        self,
        keep: WordMask<Self>,
        vectors: [Self::Words; VECTORS],
        added: [u32; VECTORS],
        mut to: [&mut [u32]; VECTORS],
    ) -> usize {
        let (keep, mut kept) =
            (keep.select(Self::Words::splat(self, 1), Self::Words::splat(self, 0)), 0);
        for word in 0..Self::BLOCK {
            for (vector, to) in to.iter_mut().enumerate() {
                to[..Self::BLOCK][kept] = vectors[vector].as_slice()[word] | added[vector];
            }
            kept += keep.as_slice()[word] as usize;
        }
        kept
    }

    #[inline]
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes) {
        turn(self, sums).store_slice(&mut planes.0[0][..32]);
        turn(self, differences).reverse().store_slice(&mut planes.0[1][..32]);
    }

    #[inline]
    fn column<const NARROW: bool>(
        self,
        planes: &Planes,
        number: usize,
        rows: &Pattern,
    ) -> Self::FreeSquares {
        let free = u8x16::from_slice(self, &planes.0[0][number..][..16])
            & u8x16::from_slice(self, &planes.0[1][15 - number..][..16]);
        let mut parts = [free; 4];
        for (part, picks) in parts.iter_mut().zip(rows.as_chunks::<16>().0) {
            *part = free.swizzle_dyn_precise(u8x16::load_array_ref(self, picks));
        }
        [self.combine_u8x16(parts[0], parts[1]), self.combine_u8x16(parts[2], parts[3])]
    }

    #[inline]
    fn count<const N: usize, const NARROW: bool>(
        self,
        [left, right]: [&[Self::FreeSquares; N]; 2],
        chosen: &Pattern,
        counter: Self::Words,
    ) -> Self::Words {
        let mut ways = u8x32::splat(self, 0);
        for block in 0..N {
            ways += (left[block][0] & right[block][1]).count_ones();
        }
        let added = self.pairwise_widening_add_u8x32(ways & u8x32::from_slice(self, &chosen[..32]));
        counter.bitcast::<u16x16<Self>>().saturating_add(added).bitcast()
    }

    #[inline]
    fn pair_up<const NARROW: bool>(self, counters: [Self::Words; 2]) -> u32x16<Self> {
        pair_up_halves(self, counters)
    }
}

/// 32 indices that pick the arms' rows, and 32 that pick them the other way round.
pub(super) fn byte_rows(rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
    const ZERO: u8 = 0x80;
    std::array::from_fn(|byte| rows[byte % 32 / 2][(byte + byte / 32) % 2].unwrap_or(ZERO))
}

/// [`BlockOps::pair_up`] for counters of 16 bits.
#[inline(always)]
pub(super) fn pair_up_halves<S: Simd>(simd: S, [low, high]: [u32x8<S>; 2]) -> u32x16<S> {
    let (first, last) = low.bitcast::<u16x16<S>>().interleave(high.bitcast::<u16x16<S>>());
    simd.combine_u32x8(first.bitcast(), last.bitcast())
}

/// Turns 8 masks into a byte for each diagonal, set where it is free.
#[inline(always)]
fn turn<S: Simd>(simd: S, masks: u32x8<S>) -> u8x32<S> {
    let by_byte = u8x32::from_fn(simd, |to| (to % 8 * 4 + to / 8) as u8);
    !transpose_bits(masks.bitcast::<u8x32<S>>().swizzle_dyn(by_byte).bitcast())
        .bitcast::<u8x32<S>>()
}

/// Transposes each word as a matrix of 8×8 bits, by swapping the corners of ever larger squares.
#[inline(always)]
fn transpose_bits<S: Simd>(mut words: u64x4<S>) -> u64x4<S> {
    for (apart, corners) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0u64)]
    {
        let change = (words ^ words >> apart) & corners;
        words ^= change ^ change << apart;
    }
    words
}
