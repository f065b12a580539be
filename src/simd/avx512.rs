//! Blocks of 16 placements, for the AVX-512 of Ice Lake, Zen 4 and later.
//!
//! An arm has a 32-bit lane: a bit for each placement in its first row, and one for each in its
//! second. So one population count adds up both ways round.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, kernel, u8x32, u8x64, u16x32, u32x16};

use super::blocks::{ARMS, BlockOps, Pattern, Planes, WordMask};

/// A byte past the 32 of a column, where the vector holds zeros.
const NOWHERE: u8 = 32;

impl BlockOps for Avx512 {
    const BLOCK: usize = 16;
    type Words = u32x16<Self>;
    /// Each arm's upper and lower square, and the same the other way round. One column's first
    /// ANDed with another's second gives both ways to place the two queens.
    type FreeSquares = [__m512i; 2];

    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
        let pick = |byte: usize| rows[byte / 4][byte / 2 % 2].map(|row| 2 * row + byte as u8 % 2);
        std::array::from_fn(|byte| pick(byte).unwrap_or(NOWHERE))
    }

    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern {
        std::array::from_fn(|byte| if chosen[byte / 4] { 0xFF } else { 0 })
    }

    #[inline(always)]
    fn pack<const VECTORS: usize>(
        self,
        keep: WordMask<Self>,
        vectors: [Self::Words; VECTORS],
        added: [u32; VECTORS],
        to: [&mut [u32]; VECTORS],
    ) -> usize {
        for (vector, to) in to.into_iter().enumerate() {
            // Merging, since Zen 4 and 5 wait for the old content of the register when zeroing.
            let packed = vectors[vector].compress_merge(keep, vectors[vector]);
            (packed | added[vector]).store_slice(&mut to[..16]);
        }
        keep.to_bitmask().count_ones() as usize
    }

    /// Few placements of two blocks leave a square free, so one vector nearly always holds them all.
    #[inline(always)]
    fn copy_free<const N: usize>(
        self,
        free: [Self::Words; N],
        bit: u32,
        masks: [[Self::Words; 2]; N],
        queen: [u32; 2],
        [sums, differences]: [&mut [u32]; 2],
    ) -> usize {
        kernel!(
            #[inline(always)]
            fn pick(avx512: Avx512, words: [__m512i; 2], places: __m256i) -> u32x16<Avx512> {
                let places = _mm512_cvtepu16_epi32(places);
                _mm512_permutex2var_epi32(words[0], places, words[1]).simd_into(avx512)
            }
        );
        if N == 1 {
            return self.pack((free[0] & bit).simd_ne(0), masks[0], queen, [sums, differences]);
        }
        let free: u16x32<Self> = (free[0] | free[N - 1] << 16).bitcast();
        let keep = (free & bit as u16).simd_ne(0);
        let places = u16x32::from_fn(self, |lane| (lane / 2 + lane % 2 * 16) as u16);
        let (first, rest) = places.compress_merge(keep, places).split();
        let count = keep.to_bitmask().count_ones() as usize;
        let words = |way: usize| [masks[0][way].into(), masks[N - 1][way].into()];
        (pick(self, words(0), first.into()) | queen[0]).store_slice(&mut sums[..16]);
        (pick(self, words(1), first.into()) | queen[1]).store_slice(&mut differences[..16]);
        if count > 16 {
            (pick(self, words(0), rest.into()) | queen[0]).store_slice(&mut sums[16..32]);
            (pick(self, words(1), rest.into()) | queen[1]).store_slice(&mut differences[16..32]);
        }
        count
    }

    #[inline(always)]
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes) {
        turn::<false>(self, sums.into()).store_array(&mut planes.0[0]);
        turn::<true>(self, differences.into()).store_array(&mut planes.0[1]);
    }

    #[inline(always)]
    fn column<const NARROW: bool>(
        self,
        planes: &Planes,
        number: usize,
        rows: &Pattern,
    ) -> Self::FreeSquares {
        kernel!(
            #[inline(always)]
            fn pick(_avx512: Avx512, free: __m256i, rows: __m512i) -> [__m512i; 2] {
                let picked = _mm512_permutexvar_epi8(rows, _mm512_zextsi256_si512(free));
                [picked, _mm512_rol_epi32::<16>(picked)]
            }
        );
        let sums = u8x32::from_slice(self, &planes.0[0][2 * number..][..32]);
        let differences = u8x32::from_slice(self, &planes.0[1][2 * (15 - number)..][..32]);
        pick(self, (sums & differences).into(), u8x64::load_array_ref(self, rows).into())
    }

    #[inline(always)]
    fn count<const N: usize, const NARROW: bool>(
        self,
        [left, right]: [&[Self::FreeSquares; N]; 2],
        chosen: &Pattern,
        mut counter: Self::Words,
    ) -> Self::Words {
        let chosen: Self::Words = u8x64::load_array_ref(self, chosen).bitcast();
        for block in 0..N {
            let ours: Self::Words = left[block][0].simd_into(self);
            let theirs: Self::Words = right[block][1].simd_into(self);
            counter += (ours & theirs & chosen).count_ones();
        }
        counter
    }

    #[inline(always)]
    fn pair_up<const NARROW: bool>(self, [low, high]: [Self::Words; 2]) -> u32x16<Self> {
        low.min(0xFFFF) | high.min(0xFFFF) << 16
    }
}

kernel!(
    /// Turns 16 masks into 16 bits for each of their 32 diagonals, set where it is free.
    ///
    /// The first permutation gathers eight matrices of 8×8 bits, a byte from each of eight masks.
    /// An affine map transposes all of those at once, and the second permutation puts the two
    /// bytes of each diagonal side by side.
    #[inline(always)]
    fn turn<const BACKWARDS: bool>(avx512: Avx512, masks: __m512i) -> u8x64<Avx512> {
        let gather = u8x64::from_fn(avx512, |to| (to % 8 * 4 + to / 8 % 4 + to / 32 * 32) as u8);
        let spread = u8x64::from_fn(avx512, |to| {
            let diagonal = if BACKWARDS { 31 - to / 2 } else { to / 2 };
            (diagonal + to % 2 * 32) as u8
        });
        let each_bit = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        let matrices = _mm512_permutexvar_epi8(gather.into(), masks);
        let free = _mm512_gf2p8affine_epi64_epi8::<0xFF>(each_bit, matrices);
        _mm512_permutexvar_epi8(spread.into(), free).simd_into(avx512)
    }
);
