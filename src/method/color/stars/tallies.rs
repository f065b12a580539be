//! Strips of tallies, one tally for each choice of D, and their sums and products.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32, u32x16};

/// A tally must stay below this, so that two of them can be added in 16 bits, and multiplied as
/// signed numbers. A search that reaches it is done again with fewer seeds at a time.
pub const TALLY_LIMIT: u16 = 1 << 15;

/// The tallies in a [`Chunk`].
pub const CHUNK: usize = 32;

/// A cache line of tallies. A strip is whole chunks, and ends in zeros.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Chunk(pub [u16; CHUNK]);

impl Chunk {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, pairs: u32x16<S>) {
        pairs.bitcast::<u16x32<S>>().store_array(&mut self.0);
    }
}

/// Adds a strip to another. Returns the largest sum.
#[inline(always)]
pub fn add<S: Simd>(simd: S, strip: &[Chunk], to: &mut [Chunk]) -> u16 {
    let mut largest = u16x32::splat(simd, 0);
    for (chunk, to) in strip.iter().zip(to) {
        let sum = chunk.load(simd) + to.load(simd);
        sum.store_array(&mut to.0);
        largest = largest.max(sum);
    }
    largest.reduce_max()
}

/// The sum of the products of two strips' tallies at these `places`.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, strips: [&[Chunk]; 2], places: Range<usize>) -> u64 {
    // Two products are below 2³¹. Their sums wrap, but the sums of their upper halves do not, and
    // neither do those of their lower halves: a strip has under 2¹⁴ tallies. So the lower halves add
    // up to exactly `wrapped` − 2¹⁶ × `upper`, modulo 2³².
    let (mut wrapped, mut upper) = (u32x16::splat(simd, 0), u32x16::splat(simd, 0));
    let chunks = places.start / CHUNK..places.end.div_ceil(CHUNK);
    let (ours, theirs) = (&strips[0][chunks.clone()], &strips[1][chunks.clone()]);
    let mut offsets = u16x32::from_fn(simd, |index| index as u16) - (places.start % CHUNK) as u16;
    let (zero, len) = (u16x32::splat(simd, 0), places.len() as u16);
    for (ours, theirs) in ours.iter().zip(theirs) {
        // An offset before the start has wrapped around, and so is past the end.
        let ours: i16x32<S> = offsets.simd_lt(len).select(ours.load(simd), zero).bitcast();
        let products: u32x16<S> =
            simd.pairwise_dot_product_i16x32(ours, theirs.load(simd).bitcast()).bitcast();
        wrapped += products;
        upper += products >> 16;
        offsets += CHUNK as u16;
    }
    let upper = upper.reduce_sum();
    (u64::from(upper) << 16) + u64::from(wrapped.reduce_sum().wrapping_sub(upper << 16))
}

#[test]
fn sums_and_dot_products_are_exact_on_the_longest_strip_of_the_largest_tallies() {
    use crate::simd::{Backend, vectorized};
    let largest = TALLY_LIMIT - 1;
    let full = vec![Chunk([largest; CHUNK]); 12_870usize.div_ceil(CHUNK)];
    let mut sparse = vec![Chunk::default(); full.len()];
    sparse[1].0[17] = largest;
    for backend in Backend::available() {
        let mut sums = full.clone();
        let shown = vectorized!(backend, simd => add(simd, &sparse, &mut sums));
        assert_eq!([shown, sums[1].0[17]], [u16::MAX - 1; 2]);
        for places in [0..12_870, 5..6, 31..65, 64..64] {
            let sum = vectorized!(backend, simd => dot(simd, [&full, &full], places.clone()));
            assert_eq!(sum, places.len() as u64 * u64::from(largest).pow(2));
        }
    }
}
