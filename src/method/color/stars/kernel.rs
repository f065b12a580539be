//! The three loops in which the star search spends its time. No branch in them depends on the board.
//!
//! Rows and columns are counted within their parity here, from 0 to 15. The columns are the odd
//! ones. With p the parity of the rows, the square (i, j) lies on the sum i + j + p, and on the
//! difference j − i + 16 − p.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Part;
use super::bins::{Bin, COLUMN_OFFSETS};
use super::level::{Ends, Filled};
use super::tallies::{CHUNK, Chunk};
use super::tree::Star;
use crate::simd::{ARMS, Blocks, Planes, WIDEST_BLOCK, Window};

/// A counter for any `u16`, so that the hot loop needs no bounds check. Few are ever touched.
pub type Counters = [u32; WIDEST_BLOCK << 16];

/// The blocks that are transposed before any is counted. Reading planes that have only just been
/// written would stall, since the reads straddle the writes.
pub const TRANSPOSED_AHEAD: usize = 16;

/// The row that is to get a queen.
#[derive(Clone, Copy)]
pub struct NextRow {
    /// Its number plus its parity: the sum of its square in column 0.
    pub offset: u32,
    pub open: u16,
}

/// Extends each placement in every way by a queen in the next row, into the bins of the next level.
///
/// All placements of a block have the same `free` columns, so each column takes one test and one
/// packed store for the whole block.
#[inline(always)]
pub fn fill<S: Blocks>(
    simd: S,
    (from, part): (Filled, Part),
    (bins, free): (&[Bin], usize),
    row: NextRow,
    (words, room): (&mut [u32], usize),
    ends: &mut Ends,
) {
    let shifts = [row.offset, 16 - row.offset];
    let mut bits = [[0; 4]; 256];
    for (column, bits) in bits[..16].iter_mut().enumerate() {
        *bits = [1 << column, 1 << column << shifts[0], 1 << column << shifts[1], 0];
    }
    for index in part.below(from.len()) {
        let block = from.block(index);
        let (bin, [sums, differences]) = (&bins[block.bin()], from.masks(simd, block));
        let safe = !(sums >> shifts[0] | differences >> shifts[1]) & u32::from(row.open);
        for choice in 0..free {
            let [bit, sum, difference, _] = bits[usize::from(bin.free[choice])];
            let end = &mut ends[usize::from(bin.next[choice])];
            let at = *end as usize;
            let (to_sums, rest) = words[at..at + room + S::BLOCK].split_at_mut(room);
            let to = [&mut to_sums[..S::BLOCK], rest];
            *end += simd.pack(safe, bit, [sums | sum, differences | difference], to) as u32;
        }
    }
}

/// Counts the ways to add the last two queens, for all arms of a star, without placing them.
///
/// For one column, a vector tells which placements of a block leave each arm's squares free. For
/// two columns, the AND of their vectors has a bit for each way to finish.
#[inline(always)]
pub fn finish<S: Blocks>(
    simd: S,
    from: Filled,
    (bins, free): (&[Bin], usize),
    (star, parity): (&Star, usize),
    planes: &mut [Planes; TRANSPOSED_AHEAD],
    counters: &mut Counters,
) {
    for first in (0..from.len()).step_by(TRANSPOSED_AHEAD) {
        let indices = first..from.len().min(first + TRANSPOSED_AHEAD);
        for (index, planes) in indices.clone().zip(planes.iter_mut()) {
            let [sums, differences] = from.masks(simd, from.block(index));
            simd.transpose(sums, differences, planes);
        }
        for (index, planes) in indices.zip(planes.iter()) {
            let bin = &bins[from.block(index).bin()];
            // The remainders change nothing, but show the compiler that no index is out of bounds.
            let (mut numbers, mut offsets) = ([0; 16], [0; 16]);
            let mut columns =
                [simd.column(planes, Window { sums: 0, differences: 0 }, &star.rows[0]); 16];
            for choice in 0..free {
                let number = usize::from(bin.free[choice]) % 16;
                let window =
                    Window { sums: number + parity % 2, differences: 15 + parity % 2 - number };
                columns[choice] = simd.column(planes, window, &star.rows[number]);
                numbers[choice] = number;
                offsets[choice] = usize::from(COLUMN_OFFSETS[number]) % (1 << 14) * S::BLOCK;
            }
            let own = usize::from(bin.counter) % (1 << 15) * S::BLOCK;
            for left in 0..free {
                for right in 0..free {
                    if left < right {
                        let counter =
                            &mut counters[own + offsets[left] + offsets[right]..][..S::BLOCK];
                        let peaceful =
                            &star.peaceful[numbers[right].wrapping_sub(numbers[left]) % 16];
                        let before = S::Words::from_slice(simd, counter);
                        simd.count([&columns[left], &columns[right]], peaceful, before)
                            .store_slice(counter);
                    }
                }
            }
        }
    }
}

/// Empties the `wanted` counters into a row of tallies for each arm, one row after the other.
/// Returns a bound on the tallies: all their bits.
#[inline(always)]
pub fn gather<S: Blocks>(
    simd: S,
    counters: &mut Counters,
    wanted: &[[u16; CHUNK]],
    rows: &mut [Chunk],
) -> u16 {
    let mut bits = u32x16::splat(simd, 0);
    for (chunk, wanted_here) in wanted.iter().enumerate() {
        let mut matrix = [bits; ARMS];
        for (pair, words) in matrix.iter_mut().enumerate() {
            let first = take(simd, counters, wanted_here[2 * pair]);
            *words = simd.pair_up([first, take(simd, counters, wanted_here[2 * pair + 1])]);
            bits |= *words;
        }
        // Four perfect shuffles transpose a matrix of 16×16 words.
        let mut other = matrix;
        shuffle(&matrix, &mut other);
        shuffle(&other, &mut matrix);
        shuffle(&matrix, &mut other);
        shuffle(&other, &mut matrix);
        for (arm, words) in matrix.iter().enumerate() {
            rows[arm * wanted.len() + chunk].store(*words);
        }
    }
    let bits = bits.as_slice().iter().fold(0, |bits, word| bits | word);
    (bits | bits >> 16) as u16
}

/// Reads a counter and clears it.
#[inline(always)]
pub fn take<S: Blocks>(simd: S, counters: &mut Counters, number: u16) -> S::Words {
    let counter = &mut counters[usize::from(number) * S::BLOCK..][..S::BLOCK];
    let numbers = S::Words::from_slice(simd, counter);
    counter.fill(0);
    numbers
}

#[inline(always)]
fn shuffle<S: Simd>(from: &[u32x16<S>; ARMS], to: &mut [u32x16<S>; ARMS]) {
    for row in 0..ARMS / 2 {
        (to[2 * row], to[2 * row + 1]) = from[row].interleave(from[row + ARMS / 2]);
    }
}
