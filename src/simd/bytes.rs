//! Blocks of 8 placements, a byte for each diagonal: NEON, which counts bits by the byte, and
//! portable code. AVX2 shares the layout of the arms.
//!
//! An arm has two bytes, one for each of its rows, and a counter has 16 bits for each arm.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, u8x16, u8x32, u16x16, u32x8, u32x16, u64x4};

use super::blocks::{ARMS, BlockOps, Pattern, Planes};

/// A back end that works on whole bytes.
pub trait Bytewise: Simd {}

#[cfg(target_arch = "aarch64")]
impl Bytewise for fearless_simd::Neon {}
impl Bytewise for Fallback {}

// Neither needs a target feature, so these need not be `#[inline(always)]`. That would make a
// hundred copies of the portable code, and take minutes to compile.
impl<S: Bytewise> BlockOps for S {
    const BLOCK: usize = 8;
    type Words = u32x8<S>;
    /// Each arm's upper and lower square, and the same the other way round.
    type FreeSquares = [u8x32<S>; 2];

    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
        byte_rows(rows)
    }

    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern {
        byte_choice(chosen, 0xFF)
    }

    #[inline]
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes) {
        turn(self, sums).store_slice(&mut planes.0[0][..32]);
        turn(self, differences).reverse().store_slice(&mut planes.0[1][..32]);
    }

    #[inline]
    fn column(self, planes: &Planes, number: usize, rows: &Pattern) -> Self::FreeSquares {
        let free = u8x16::from_slice(self, &planes.0[0][number..][..16])
            & u8x16::from_slice(self, &planes.0[1][15 - number..][..16]);
        let mut parts = [free; 4];
        for (part, picks) in parts.iter_mut().zip(rows.as_chunks::<16>().0) {
            *part = free.swizzle_dyn_precise(u8x16::load_array_ref(self, picks));
        }
        [self.combine_u8x16(parts[0], parts[1]), self.combine_u8x16(parts[2], parts[3])]
    }

    #[inline]
    fn count<const N: usize>(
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
        counter.bitcast::<u16x16<S>>().saturating_add(added).bitcast()
    }

    #[inline]
    fn pair_up(self, counters: [Self::Words; 2]) -> u32x16<S> {
        pair_up_halves(self, counters)
    }
}

/// 32 indices that pick the arms' rows, and 32 that pick them the other way round.
pub(super) fn byte_rows(rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
    const ZERO: u8 = 0x80;
    std::array::from_fn(|byte| rows[byte % 32 / 2][(byte + byte / 32) % 2].unwrap_or(ZERO))
}

/// The byte `yes` for both rows of each chosen arm.
pub(super) fn byte_choice(chosen: [bool; ARMS], yes: u8) -> Pattern {
    std::array::from_fn(|byte| if chosen[byte % 32 / 2] { yes } else { 0 })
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
pub(super) fn transpose_bits<S: Simd>(mut words: u64x4<S>) -> u64x4<S> {
    for (apart, corners) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0u64)]
    {
        let change = (words ^ words >> apart) & corners;
        words ^= change ^ change << apart;
    }
    words
}
