//! Blocks of 8 placements, for the NEON of 64-bit ARM.
//!
//! NEON counts bits by the byte, so a block has a byte for each diagonal. One vector has the upper
//! squares of 16 arms, and another the lower ones. A counter has 16 bits for each arm.

use fearless_simd::prelude::*;
use fearless_simd::{Neon, u8x16, u8x32, u16x8, u16x16, u32x4, u32x8, u32x16};

use super::blocks::{ARMS, BlockOps, Pattern, Planes, WordMask, kept_word};
use super::portable::{byte_rows, pair_up_halves};

impl BlockOps for Neon {
    const BLOCK: usize = 8;
    const HAS_NARROW_STARS: bool = true;
    type Words = u32x8<Self>;
    /// The upper squares and the lower ones. A narrow star has both in each, either way round.
    type FreeSquares = [u8x16<Self>; 2];

    /// The indices for the two vectors of a column, and then those for a narrow star.
    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern {
        let in_pairs = byte_rows(rows);
        std::array::from_fn(|byte| match byte / 16 {
            way @ (0 | 1) => in_pairs[2 * (byte % 16) + way],
            way => in_pairs[32 * (way - 2) + byte % 16],
        })
    }

    /// A factor for each arm, and then a mask of two bytes for each arm of a narrow star.
    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern {
        std::array::from_fn(|byte| match byte {
            0..16 => chosen[byte].into(),
            _ => u8::from(chosen[byte % 16 / 2]) * 0xFF,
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
        let keep = keep.select(Self::Words::splat(self, u32::MAX), Self::Words::splat(self, 0));
        pack(self, low_halves(keep), vectors, added, to)
    }

    /// With 16 bits to a placement, one instruction tests a whole block.
    #[inline(always)]
    fn copy_free<const N: usize>(
        self,
        free: [Self::Words; N],
        bit: u32,
        masks: [[Self::Words; 2]; N],
        queen: [u32; 2],
        [sums, differences]: [&mut [u32]; 2],
    ) -> usize {
        let (mut copied, [all, none]) = (0, [u16::MAX, 0].map(|word| u16x8::splat(self, word)));
        for (free, masks) in free.into_iter().zip(masks) {
            let keep = (low_halves(free) & bit as u16).simd_ne(0).select(all, none);
            let to = [&mut sums[copied..], &mut differences[copied..]];
            copied += pack(self, keep, masks, queen, to);
        }
        copied
    }

    #[inline(always)]
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes) {
        // The differences stay set where they are taken: the AND NOT in `column` turns them over.
        (!turn::<false>(self, sums)).store_slice(&mut planes.0[0][..32]);
        turn::<true>(self, differences).store_slice(&mut planes.0[1][..32]);
    }

    #[inline(always)]
    fn column<const NARROW: bool>(
        self,
        planes: &Planes,
        number: usize,
        rows: &Pattern,
    ) -> Self::FreeSquares {
        let free = u8x16::from_slice(self, &planes.0[0][number..][..16])
            & !u8x16::from_slice(self, &planes.0[1][15 - number..][..16]);
        let picks = &rows.as_chunks::<16>().0[2 * usize::from(NARROW)..];
        [0, 1].map(|way| free.swizzle_dyn_precise(u8x16::load_array_ref(self, &picks[way])))
    }

    #[inline(always)]
    fn count<const N: usize, const NARROW: bool>(
        self,
        [left, right]: [&[Self::FreeSquares; N]; 2],
        chosen: &Pattern,
        counter: Self::Words,
    ) -> Self::Words {
        let mut ways = u8x16::splat(self, 0);
        for (left, right) in left.iter().zip(right) {
            ways += (left[0] & right[1]).count_ones();
            if !NARROW {
                ways += (left[1] & right[0]).count_ones();
            }
        }
        let chosen = u8x16::from_slice(self, &chosen[16 * usize::from(NARROW)..][..16]);
        let counter = counter.bitcast::<u16x16<Self>>();
        if NARROW {
            let (used, unused) = counter.split();
            let added = self.pairwise_widening_add_u8x16(ways & chosen);
            return self.combine_u16x8(used.saturating_add(added), unused).bitcast();
        }
        let (low, high) = self.widening_mul_u8x16(ways, chosen);
        counter.saturating_add(self.combine_u16x8(low, high)).bitcast()
    }

    #[inline(always)]
    fn pair_up<const NARROW: bool>(self, counters: [Self::Words; 2]) -> u32x16<Self> {
        pair_up_halves(self, counters)
    }
}

/// For each choice of words, the order of bytes that brings them to the front.
static PACKING: [[u8; 32]; 256] = {
    let (mut orders, mut index) = ([[0; 32]; 256], 0);
    while index < 256 * 32 {
        let (keep, byte) = (index / 32, index % 32);
        orders[keep][byte] = (4 * kept_word(keep as u8, byte / 4) + byte % 4) as u8;
        index += 1;
    }
    orders
};

/// [`BlockOps::pack`], with all bits set in `keep` for each word to keep.
#[inline(always)]
fn pack<const VECTORS: usize>(
    neon: Neon,
    keep: u16x8<Neon>,
    vectors: [u32x8<Neon>; VECTORS],
    added: [u32; VECTORS],
    to: [&mut [u32]; VECTORS],
) -> usize {
    // One sum gives the offset of the order in its table, and in the low bits the count.
    let sum = usize::from((keep & u16x8::from_fn(neon, |word| (32 << word) + 1)).reduce_sum());
    let order = u8x32::load_array_ref(neon, &PACKING[sum / 32 % 256]);
    for (vector, to) in to.into_iter().enumerate() {
        let packed = vectors[vector].bitcast::<u8x32<Neon>>().swizzle_dyn_precise(order);
        (packed.bitcast::<u32x8<Neon>>() | added[vector]).store_slice(&mut to[..8]);
    }
    sum % 32
}

#[inline(always)]
fn low_halves(words: u32x8<Neon>) -> u16x8<Neon> {
    let (first, last) = words.bitcast::<u16x16<Neon>>().split();
    first.unzip_low(last)
}

/// Turns 8 masks into a byte for each of their 32 diagonals.
///
/// Each exchange trades one bit of a placement's number for one bit of a diagonal's. It needs the
/// former to say which of two vectors a word is in, and the shuffles in between see to that.
#[inline(always)]
fn turn<const BACKWARDS: bool>(neon: Neon, masks: u32x8<Neon>) -> u8x32<Neon> {
    let (one, other) = exchange(masks.split(), 4, 0x0F0F_0F0F);
    let (one, other) = exchange(one.interleave(other), 2, 0x3333_3333);
    let (one, other) = exchange(one.interleave(other), 1, 0x5555_5555);
    let in_order = u8x32::from_fn(neon, |to| {
        let diagonal = if BACKWARDS { 31 - to } else { to };
        (diagonal % 2 * 16 + diagonal % 8 / 2 * 4 + diagonal / 8) as u8
    });
    neon.combine_u32x4(one, other).bitcast::<u8x32<Neon>>().swizzle_dyn_precise(in_order)
}

/// Cuts both vectors into runs of so many `bits`, and trades the odd runs of the first for the `even`
/// runs of the second.
#[inline(always)]
fn exchange(
    (one, other): (u32x4<Neon>, u32x4<Neon>),
    bits: u32,
    even: u32,
) -> (u32x4<Neon>, u32x4<Neon>) {
    (one & even | (other << bits) & !even, (one >> bits) & even | other & !even)
}
