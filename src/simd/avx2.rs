//! Blocks of 8 placements, for AVX2.
//!
//! AVX2 cannot count bits, but it can look up half a byte in a table. So a block is kept as two
//! halves of four placements, each in the low half of a byte. An arm has two bytes, one for each
//! of its rows, and a counter has 16 bits for each arm.
//!
//! A narrow star takes half a vector, so one vector serves both halves of the block. Its counter
//! has a number for each arm and each half.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, kernel, u8x16, u8x32, u16x16, u32x8, u32x16};

use super::blocks::{ARMS, BlockOps, NARROW_ARMS, Pattern, Planes, WordMask, kept_word};
use super::portable::{byte_rows, pair_up_halves};

impl BlockOps for Avx2 {
    const BLOCK: usize = 8;
    const HAS_NARROW_STARS: bool = true;
    type Words = u32x8<Self>;
    /// For each half of the block: each arm's upper and lower square, and the other way round.
    /// A narrow star uses only the first.
    type FreeSquares = [[u8x32<Self>; 2]; 2];

    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
        byte_rows(rows)
    }

    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern {
        // The second 32 bytes are for a narrow star.
        std::array::from_fn(|byte| {
            chosen[byte / 2 % if byte < 32 { ARMS } else { NARROW_ARMS }].into()
        })
    }

    #[inline(always)]
    fn pack<const VECTORS: usize>(
        self,
        keep: WordMask<Self>,
        vectors: [Self::Words; VECTORS],
        added: [u32; VECTORS],
        to: [&mut [u32]; VECTORS],
    ) -> usize {
        kernel!(
            #[inline(always)]
            fn permute(avx2: Avx2, words: __m256i, order: __m256i) -> u32x8<Avx2> {
                _mm256_permutevar8x32_epi32(words, order).simd_into(avx2)
            }
        );
        let keep = keep.to_bitmask() as u8;
        // The permutation looks only at the lowest three bits of each word.
        let order = u32x8::splat(self, PACKING[usize::from(keep)])
            >> u32x8::from_fn(self, |place| 4 * place as u32);
        for (vector, to) in to.into_iter().enumerate() {
            (permute(self, vectors[vector].into(), order.into()) | added[vector])
                .store_slice(&mut to[..8]);
        }
        keep.count_ones() as usize
    }

    #[inline(always)]
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes) {
        turn(self, sums.into(), differences.into(), planes);
    }

    #[inline(always)]
    fn column<const NARROW: bool>(
        self,
        planes: &Planes,
        number: usize,
        rows: &Pattern,
    ) -> Self::FreeSquares {
        let (sums, differences) = (&planes.0[0][number..], &planes.0[1][15 - number..]);
        let mut column = [[u8x32::splat(self, 0); 2]; 2];
        for (half, ways) in column.iter_mut().enumerate() {
            let starts = if NARROW { [0, 32] } else { [32 * half; 2] };
            let free = join(self, sums, starts) & !join(self, differences, starts);
            for (way, picked) in ways.iter_mut().enumerate() {
                let picks = join(self, &rows[32 * way..], [0, if NARROW { 0 } else { 16 }]);
                *picked = shuffle(self, free.into(), picks.into());
            }
        }
        column
    }

    #[inline(always)]
    fn count<const N: usize, const NARROW: bool>(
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
            for half in 0..if NARROW { 1 } else { 2 } {
                ways += shuffle(self, ones, (left[block][half][0] & right[block][half][1]).into());
            }
        }
        let chosen = u8x32::from_slice(self, &chosen[32 * usize::from(NARROW)..][..32]);
        let added = add_both_ways(self, ways.into(), chosen.into());
        counter.bitcast::<u16x16<Self>>().saturating_add(added).bitcast()
    }

    #[inline(always)]
    fn pair_up<const NARROW: bool>(self, mut counters: [Self::Words; 2]) -> u32x16<Self> {
        if NARROW {
            for counter in &mut counters {
                let (one, other) = counter.bitcast::<u16x16<Self>>().split();
                *counter = u16x16::block_splat(one.saturating_add(other)).bitcast();
            }
        }
        pair_up_halves(self, counters)
    }
}

/// A vector of the 16 bytes from each of two starts.
#[inline(always)]
fn join(avx2: Avx2, bytes: &[u8], [low, high]: [usize; 2]) -> u8x32<Avx2> {
    avx2.combine_u8x16(
        u8x16::from_slice(avx2, &bytes[low..][..16]),
        u8x16::from_slice(avx2, &bytes[high..][..16]),
    )
}

/// For each choice of words, the order that brings them to the front, in half a byte for each place.
/// A table of whole vectors would take a quarter of the first cache.
static PACKING: [u32; 256] = {
    let (mut orders, mut index) = ([0; 256], 0);
    while index < 256 * 8 {
        let (keep, place) = (index / 8, index % 8);
        orders[keep] |= (kept_word(keep as u8, place) as u32) << (4 * place);
        index += 1;
    }
    orders
};

kernel!(
    /// Picks bytes within each half of the vector. An index of 128 or more gives zero.
    #[inline(always)]
    fn shuffle(avx2: Avx2, bytes: __m256i, indices: __m256i) -> u8x32<Avx2> {
        _mm256_shuffle_epi8(bytes, indices).simd_into(avx2)
    }
);

kernel!(
    /// Turns 8 masks of each direction into a byte for each diagonal and each half of the block.
    ///
    /// Four masks are eight matrices of 4×4 bits, side by side. Two exchanges transpose them all, and
    /// each matrix then has half a byte for each of its diagonals.
    #[inline(always)]
    fn turn(avx2: Avx2, sums: __m256i, differences: __m256i, planes: &mut Planes) {
        let pair = exchange::<1>(avx2, unzip(avx2, [sums, differences]));
        let [sums, differences] = unzip(avx2, exchange::<2>(avx2, unzip(avx2, pair)));
        let in_order = u8x32::from_fn(avx2, |to| (to % 4 * 4 + to % 16 / 4) as u8);
        let sums = _mm256_shuffle_epi8(sums, in_order.into());
        let differences = _mm256_shuffle_epi8(differences, (in_order ^ 15).into());
        // The sums get a bit where they are free, and lose the other half of their bytes. The
        // differences stay set where they are taken: the AND NOT in `column` does both for them.
        let free = |taken| _mm256_andnot_si256(taken, _mm256_set1_epi8(0x0F));
        let fours = [
            [free(sums), free(_mm256_srli_epi16::<4>(sums))],
            [_mm256_srli_epi16::<4>(differences), differences],
        ];
        for ([first, second], plane) in fours.into_iter().zip(&mut planes.0) {
            let (low, high) =
                (_mm256_unpacklo_epi32(first, second), _mm256_unpackhi_epi32(first, second));
            let halves: [u8x32<Avx2>; 2] = [
                _mm256_permute2x128_si256::<0x20>(low, high).simd_into(avx2),
                _mm256_permute2x128_si256::<0x31>(low, high).simd_into(avx2),
            ];
            halves[0].store_slice(&mut plane[..32]);
            halves[1].store_slice(&mut plane[32..]);
        }
    }
);

kernel!(
    /// Within each half of the vectors: the even words of both, and the odd words of both.
    #[inline(always)]
    fn unzip(_avx2: Avx2, pair: [__m256i; 2]) -> [__m256i; 2] {
        let (one, other) = (_mm256_castsi256_ps(pair[0]), _mm256_castsi256_ps(pair[1]));
        let (even, odd) =
            (_mm256_shuffle_ps::<0x88>(one, other), _mm256_shuffle_ps::<0xDD>(one, other));
        [_mm256_castps_si256(even), _mm256_castps_si256(odd)]
    }
);

/// Cuts both vectors into runs of `BITS`, one or two, and trades the odd runs of the first for the
/// even runs of the second.
#[inline(always)]
fn exchange<const BITS: u32>(avx2: Avx2, pair: [__m256i; 2]) -> [__m256i; 2] {
    let [one, other]: [u32x8<Avx2>; 2] = [pair[0].simd_into(avx2), pair[1].simd_into(avx2)];
    let change = (one >> BITS ^ other) & if BITS == 1 { 0x5555_5555 } else { 0x3333_3333 };
    [(one ^ change << BITS).into(), (other ^ change).into()]
}
