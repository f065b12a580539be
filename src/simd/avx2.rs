//! Blocks of 8 placements, for AVX2.
//!
//! AVX2 cannot count bits, but it can look up half a byte in a table. So a block is kept as two
//! halves of four placements, each in the low half of a byte. An arm has two bytes, one for each
//! of its rows, and a counter has 16 bits for each arm.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, kernel, u8x16, u8x32, u16x16, u32x8, u32x16, u64x4};

use super::blocks::{ARMS, BlockOps, Pattern, Planes};
use super::bytes::{byte_choice, byte_rows, pair_up_halves};

impl BlockOps for Avx2 {
    const BLOCK: usize = 8;
    type Words = u32x8<Self>;
    /// For each half of the block: each arm's upper and lower square, and the other way round.
    type FreeSquares = [[u8x32<Self>; 2]; 2];

    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
        byte_rows(rows)
    }

    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern {
        byte_choice(chosen, 1)
    }

    #[inline(always)]
    fn pack(
        self,
        free: Self::Words,
        bit: Self::Words,
        masks: [Self::Words; 2],
    ) -> ([Self::Words; 2], u32) {
        kernel!(
            #[inline(always)]
            fn permute(avx2: Avx2, words: __m256i, order: __m256i) -> u32x8<Avx2> {
                _mm256_permutevar8x32_epi32(words, order).simd_into(avx2)
            }
        );
        let keep = (free & bit).simd_eq(bit).to_bitmask() as u8;
        let order = u32x8::load_array_ref(self, &PACKING.0[usize::from(keep)]).into();
        (
            [permute(self, masks[0].into(), order), permute(self, masks[1].into(), order)],
            keep.count_ones(),
        )
    }

    #[inline(always)]
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes) {
        turn::<false>(self, sums, &mut planes.0[0]);
        turn::<true>(self, differences, &mut planes.0[1]);
    }

    #[inline(always)]
    fn column(self, planes: &Planes, number: usize, rows: &Pattern) -> Self::FreeSquares {
        let mut column = [[u8x32::splat(self, 0); 2]; 2];
        for (half, ways) in column.iter_mut().enumerate() {
            let sums = u8x16::from_slice(self, &planes.0[0][32 * half + number..][..16]);
            let differences =
                u8x16::from_slice(self, &planes.0[1][32 * half + 15 - number..][..16]);
            let free = u8x32::block_splat(sums) & u8x32::block_splat(differences);
            for (way, picked) in ways.iter_mut().enumerate() {
                let picks = u8x32::from_slice(self, &rows[32 * way..][..32]);
                *picked = shuffle(self, free.into(), picks.into());
            }
        }
        column
    }

    #[inline(always)]
    fn count<const N: usize>(
        self,
        [left, right]: [&[Self::FreeSquares; N]; 2],
        chosen: &Pattern,
        counter: Self::Words,
    ) -> Self::Words {
        kernel!(
            #[inline(always)]
            fn add_both_ways(avx2: Avx2, ways: __m256i, chosen: __m256i) -> u16x16<Avx2> {
                _mm256_maddubs_epi16(ways, chosen).simd_into(avx2)
            }
        );
        let ones = u8x32::from_fn(self, |index| (index % 16).count_ones() as u8).into();
        let mut ways = u8x32::splat(self, 0);
        for block in 0..N {
            for half in 0..2 {
                ways += shuffle(self, ones, (left[block][half][0] & right[block][half][1]).into());
            }
        }
        let chosen = u8x32::from_slice(self, &chosen[..32]);
        let added = add_both_ways(self, ways.into(), chosen.into());
        counter.bitcast::<u16x16<Self>>().saturating_add(added).bitcast()
    }

    #[inline(always)]
    fn pair_up(self, counters: [Self::Words; 2]) -> u32x16<Self> {
        pair_up_halves(self, counters)
    }
}

#[repr(align(32))]
struct Orders([[u32; 8]; 256]);

/// For each choice of words, the order that brings them to the front.
static PACKING: Orders = {
    let (mut orders, mut index) = ([[0; 8]; 256], 0usize);
    while index < 256 * 8 {
        let (keep, word) = (index / 8, index % 8);
        if keep >> word & 1 == 1 {
            orders[keep][(keep & ((1 << word) - 1)).count_ones() as usize] = word as u32;
        }
        index += 1;
    }
    Orders(orders)
};

kernel!(
    /// Picks bytes within each half of the vector. An index of 128 or more gives zero.
    #[inline(always)]
    fn shuffle(avx2: Avx2, bytes: __m256i, indices: __m256i) -> u8x32<Avx2> {
        _mm256_shuffle_epi8(bytes, indices).simd_into(avx2)
    }
);

/// Turns 8 masks into a byte for each diagonal and each half of the block, set where it is free.
#[inline(always)]
fn turn<const BACKWARDS: bool>(avx2: Avx2, masks: u32x8<Avx2>, plane: &mut [u8; 64]) {
    kernel!(
        /// The i-th byte of all eight masks, in the i-th 64 bits, or in the i-th from the end.
        #[inline(always)]
        fn matrices<const BACKWARDS: bool>(avx2: Avx2, masks: __m256i) -> u64x4<Avx2> {
            let by_byte = u8x32::from_fn(avx2, |to| (to % 4 * 4 + to % 16 / 4) as u8);
            let byte = |to: usize| if BACKWARDS { 3 - to / 2 } else { to / 2 };
            let halves = u32x8::from_fn(avx2, |to| (byte(to) + to % 2 * 4) as u32);
            let gathered = _mm256_shuffle_epi8(masks, by_byte.into());
            _mm256_permutevar8x32_epi32(gathered, halves.into()).simd_into(avx2)
        }
    );
    let turned = super::bytes::transpose_bits(matrices::<BACKWARDS>(avx2, masks.into()));
    let free: u8x32<Avx2> =
        !if BACKWARDS { turned.swap_bytes() } else { turned }.bitcast::<u8x32<_>>();
    (free & 0x0F).store_slice(&mut plane[..32]);
    (free >> 4).store_slice(&mut plane[32..]);
}
