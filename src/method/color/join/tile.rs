//! A tile: four placements of each of a table's 64 lanes, turned on their side.
//!
//! A table has a mask of diagonals for each placement. A tile has, for each diagonal, a vector with
//! a bit for each of its 256 placements. Lane i has the low half of byte i, and lane 32 + i the high
//! half. Counting the bits of each half byte then counts placements class by class.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x4, u32x8};

use super::{Extents, LANES, Table};

/// Placements to a lane: the bits of half a byte.
pub const SLOTS: usize = 4;

/// The bytes of a vector.
const BYTES: usize = LANES / 2;

/// Eight 32×32 matrices of bits, one in each word of 32 vectors.
type Matrices = [[u32; 8]; 32];

#[derive(Clone, Default)]
#[repr(align(32))]
pub struct Tile {
    /// For each diagonal of the low and of the high half of a mask, the placements that take it.
    takers: [Matrices; 2],
    /// The placements that exist. The other bits of `takers` mean nothing.
    present: [u8; BYTES],
}

impl Tile {
    #[inline(always)]
    pub fn present<S: Simd>(&self, simd: S) -> u8x32<S> {
        u8x32::load_array_ref(simd, &self.present)
    }

    #[inline(always)]
    pub fn takers<S: Simd>(&self, simd: S, diagonal: u8) -> u8x32<S> {
        u32x8::load_array_ref(simd, &self.takers.as_flattened()[usize::from(diagonal) % 64])
            .bitcast()
    }

    /// Becomes the `index`-th four placements of each lane of the table.
    ///
    /// Each 32-bit word of a vector serves eight lanes, and so 32 placements. Write half of the mask
    /// of each as a row, and they make a matrix of 32×32 bits. Transposed, it has a row for each
    /// diagonal. That takes five rounds of [`swap_corners`], and the eight words of a vector do
    /// their eight matrices at once.
    #[inline(always)]
    pub fn transpose<S: Simd>(&mut self, simd: S, table: &Table, extents: &Extents, index: usize) {
        let (mut starts, mut present) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let end = extents.bounds[lane + 1];
            starts[lane] = end.min(extents.bounds[lane].saturating_add((index * SLOTS) as u32));
            present[lane] = (1u32 << (end - starts[lane]).min(SLOTS as u32)) - 1;
        }
        for (byte, bits) in self.present.iter_mut().enumerate() {
            *bits = (present[byte] | present[byte + BYTES] << SLOTS) as u8;
        }
        for (matrices, halves) in self.takers.iter_mut().zip(table.halves()) {
            for (byte, rows) in matrices.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let lane = if cfg!(target_endian = "little") { byte } else { 3 - byte };
                let [a, b, c, d] = by_slot(simd, halves, &starts, lane);
                let [e, f, g, h] = by_slot(simd, halves, &starts, lane + BYTES);
                // Three rounds mix only these eight rows, which stay in registers meanwhile.
                let mut slots = [a, b, c, d, e, f, g, h];
                swap_corners::<S, 8, 1>(&mut slots, 1, 0x5555_5555);
                swap_corners::<S, 8, 2>(&mut slots, 2, 0x3333_3333);
                swap_corners::<S, 8, 4>(&mut slots, 4, 0x0F0F_0F0F);
                for (row, slot) in rows.iter_mut().zip(&slots) {
                    slot.store_array(row);
                }
            }
            // The other two mix rows that are 8 and 16 apart.
            for bit in 0..8 {
                let mut bytes = [u32x8::splat(simd, 0); 4];
                for (byte, row) in bytes.iter_mut().enumerate() {
                    *row = u32x8::load_array_ref(simd, &matrices[byte * 8 + bit]);
                }
                swap_corners::<S, 4, 1>(&mut bytes, 8, 0x00FF_00FF);
                swap_corners::<S, 4, 2>(&mut bytes, 16, 0x0000_FFFF);
                for (byte, row) in bytes.iter().enumerate() {
                    row.store_array(&mut matrices[byte * 8 + bit]);
                }
            }
        }
    }
}

/// Loads four placements of each of the eight lanes `first`, `first + 4` and so on. Returns a vector
/// of the first placements of those lanes, one of the second, and so on.
///
/// It works on half vectors side by side, because AVX2 is slow to move words between the halves.
#[inline(always)]
fn by_slot<S: Simd>(
    simd: S,
    words: &[u32],
    starts: &[u32; LANES],
    first: usize,
) -> [u32x8<S>; SLOTS] {
    #[inline(always)]
    fn zip<S: Simd>(simd: S, x: u32x8<S>, y: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
        let (x, y) = (simd.split_u32x8(x), simd.split_u32x8(y));
        let low = simd.combine_u32x4(x.0.zip_low(y.0), x.1.zip_low(y.1));
        (low, simd.combine_u32x4(x.0.zip_high(y.0), x.1.zip_high(y.1)))
    }
    let mut pairs = [u32x8::splat(simd, 0); 4];
    for (word, pair) in pairs.iter_mut().enumerate() {
        let (low, high) =
            (starts[first + 4 * word] as usize, starts[first + 4 * word + 16] as usize);
        let (low, high) = (&words[low..low + SLOTS], &words[high..high + SLOTS]);
        *pair = simd.combine_u32x4(u32x4::from_slice(simd, low), u32x4::from_slice(simd, high));
    }
    let (even, odd) = (zip(simd, pairs[0], pairs[2]), zip(simd, pairs[1], pairs[3]));
    let (first_two, last_two) = (zip(simd, even.0, odd.0), zip(simd, even.1, odd.1));
    [first_two.0, first_two.1, last_two.0, last_two.1]
}

/// One round of a transposition. Of every two rows `APART`, the first trades the upper `bits` of
/// each group for the second's lower ones, which `lower` marks.
#[inline(always)]
fn swap_corners<S: Simd, const ROWS: usize, const APART: usize>(
    rows: &mut [u32x8<S>; ROWS],
    bits: u32,
    lower: u32,
) {
    for pair in 0..ROWS / 2 {
        let first = pair / APART * 2 * APART + pair % APART;
        let change = ((rows[first] >> bits) ^ rows[first + APART]) & lower;
        rows[first] ^= change << bits;
        rows[first + APART] ^= change;
    }
}
