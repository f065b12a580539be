//! The three loops in which the star search spends its time. The CPU meets hardly a branch in them
//! that depends on the board.
//!
//! [`fill`] adds a queen to every placement of a level. [`finish`] counts the ways to add the last
//! two. [`gather`] turns its counters into strips of tallies. `plain.rs` has the first two as
//! scalar code, and `simd/blocks.rs` says what each vector operation does.
//!
//! A *sum* is a diagonal on which row + column is constant, and a *difference* is one that runs the
//! other way. Here rows and columns are numbered as in a [`Subset`], and the square (i, j) lies on the
//! sum i + j and on the difference j − i + 16.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bins::{BinTable, ColumnPair, MOST_COLUMN_PAIRS, NextColumn};
use super::{CHUNK, Chunk, EncodedStar, Ends, FilledLevel, Stride, Subset, bin_of};
use crate::simd::{ARMS, BlockOps, NARROW_ARMS, Planes, WIDEST_BLOCK, align_stack, prefetch};

/// Long enough that any `u16` is the index of a counter, so the hot loop needs no bounds check.
/// Few are ever touched.
pub type Counters = [u32; WIDEST_BLOCK << 16];

/// The blocks that are transposed before any is counted. Reading [`Planes`] that have only just been
/// written would stall, since the reads straddle the writes.
pub const TRANSPOSED_AHEAD: usize = 16;

/// Filling asks for the blocks that are so many entries further down its list.
const FETCHED_AHEAD: usize = 4;

/// The row that is to get a queen.
#[derive(Clone, Copy)]
pub struct NextRow {
    pub number: u32,
    pub open: Subset,
}

/// Three bits for each square of a row: those of its column, of its sum and of its difference.
type QueenBits = [[u32; 16]; 3];

/// By row. Filling loads these, since shifts would keep the vector units busy.
static QUEEN_BITS: [QueenBits; 16] = {
    let (mut bits, mut square) = ([[[0; 16]; 3]; 16], 0);
    while square < 256 {
        let (i, j) = (square / 16, square % 16);
        bits[i][0][j] = 1 << j;
        bits[i][1][j] = 1 << (i + j);
        bits[i][2][j] = 1 << (j + 16 - i);
        square += 1;
    }
    bits
};

/// Extends each placement in every way by a queen in the next row, into the bins of the next level.
///
/// All placements of a block have the same unused columns, so each column takes one test and one
/// packed store for the whole block.
#[inline(always)]
pub fn fill<S: BlockOps>(
    simd: S,
    (from, part): (FilledLevel, Stride),
    table: &BinTable,
    row: NextRow,
    (words, room): (&mut [u32], u32),
    ends: &mut Ends,
) {
    fill_from::<S, 2>(simd, (from, part), table, row, (words, room), ends);
    let part = part.after(from.blocks::<2>().len());
    fill_from::<S, 1>(simd, (from, part), table, row, (words, room), ends);
}

/// Fills from the blocks that are read `N` at a time. Those share the work of finding the next bins.
#[inline(always)]
fn fill_from<S: BlockOps, const N: usize>(
    simd: S,
    (from, part): (FilledLevel, Stride),
    table: &BinTable,
    row: NextRow,
    (words, room): (&mut [u32], u32),
    ends: &mut Ends,
) {
    let (all_columns, unused) = (&table.next_columns[..], table.unused);
    let bits = &QUEEN_BITS[row.number as usize];
    // These shifts bring both diagonals through the row's square in column j to bit j.
    let (to_sums, to_differences) =
        (S::Words::splat(simd, row.number), S::Words::splat(simd, 16 - row.number));
    let (blocks, mut index) = (from.blocks::<N>(), part.first);
    while let Some(&block) = blocks.get(index) {
        from.prefetch::<S, N>(blocks.get(index + FETCHED_AHEAD));
        index += part.count;
        let masks = from.masks::<S, N>(simd, block);
        let mut safe = [S::Words::splat(simd, row.open.0.into()); N];
        for (safe, [sums, differences]) in safe.iter_mut().zip(masks) {
            *safe &= !(sums >> to_sums | differences >> to_differences);
        }
        let next_columns = &all_columns[bin_of(block) * unused..][..unused];
        let (fours, rest) = next_columns.as_chunks::<4>();
        for next_columns in fours {
            extend(simd, (masks, safe), bits, next_columns, (words, room), ends);
        }
        match *rest {
            [a, b, c] => extend(simd, (masks, safe), bits, &[a, b, c], (words, room), ends),
            [a, b] => extend(simd, (masks, safe), bits, &[a, b], (words, room), ends),
            [a] => extend(simd, (masks, safe), bits, &[a], (words, room), ends),
            _ => {}
        }
    }
}

/// Appends to the bin of each column those placements for which that column is `safe`.
///
/// The ends of several bins are read before anything is stored. A load may have to wait until the
/// addresses of all earlier stores are known, and those come from the loads before.
#[inline(always)]
fn extend<S: BlockOps, const N: usize, const COLUMNS: usize>(
    simd: S,
    (masks, safe): ([[S::Words; 2]; N], [S::Words; N]),
    bits: &QueenBits,
    next_columns: &[NextColumn; COLUMNS],
    (words, room): (&mut [u32], u32),
    ends: &mut Ends,
) {
    let (room, mut places) = (room as usize, [0; COLUMNS]);
    for (place, next) in places.iter_mut().zip(next_columns) {
        *place = ends[usize::from(next.bin)] as usize;
        // Checking the bounds now keeps branches out of what follows.
        let _ = words[*place..*place + room + N * S::BLOCK];
    }
    for (&at, next) in places.iter().zip(next_columns) {
        let (sums, differences) = words[at..at + room + N * S::BLOCK].split_at_mut(room);
        let sums = &mut sums[..N * S::BLOCK];
        // Stores that miss the cache are served one after the other, and prefetches side by side.
        // These reach past the stores below, to the line that the bin needs next.
        prefetch(sums.as_ptr().wrapping_add(2 * S::BLOCK - 1));
        prefetch(differences.as_ptr().wrapping_add(2 * S::BLOCK - 1));
        let column = usize::from(next.column) % 16;
        let queen = [bits[1][column], bits[2][column]];
        let added = simd.copy_free(safe, bits[0][column], masks, queen, [sums, differences]);
        ends[usize::from(next.bin)] = (at + added) as u32;
    }
}

/// Repeats `$body` with `$index` as each constant from 0 to 15. A loop would do the same, but the
/// compiler unrolls it too late to keep arrays of vectors in registers.
macro_rules! for_16 {
    ($index:ident, $body:block) => {
        for_16!($index, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident, $body:block, $($value:literal)+) => {
        $({
            const $index: usize = $value;
            $body
        })+
    };
}

/// Counts the ways to add the last two queens, for all arms of a star, without placing them.
///
/// It does so for the blocks that are read `N` at a time. Those share the work of finding and
/// updating the counters.
#[inline(always)]
pub fn finish<S: BlockOps, const N: usize, const NARROW: bool>(
    simd: S,
    from: FilledLevel,
    table: &BinTable,
    star: &EncodedStar,
    planes: &mut [Planes; TRANSPOSED_AHEAD],
    counters: &mut Counters,
) {
    align_stack();
    let (columns, pairs, unused) =
        (&table.next_columns[..], &table.column_pairs[..], table.unused.clamp(2, 16));
    let pairs_in_bin = unused * (unused - 1) / 2;
    let (blocks, planes) = (from.blocks::<N>(), planes.as_chunks_mut::<N>().0);
    let mut later = blocks[planes.len().min(blocks.len())..].iter();
    for blocks in blocks.chunks(planes.len()) {
        for (&block, planes) in blocks.iter().zip(planes.iter_mut()) {
            let masks = from.masks::<S, N>(simd, block);
            for ([sums, differences], planes) in masks.into_iter().zip(planes) {
                simd.transpose(sums, differences, planes);
            }
        }
        for (&block, planes) in blocks.iter().zip(planes.iter()) {
            from.prefetch::<S, N>(later.next());
            let columns = columns[bin_of(block) * unused..].first_chunk().expect("padded");
            let pairs = pairs[bin_of(block) * pairs_in_bin..].first_chunk().expect("padded");
            finish_bin::<S, N, NARROW>(simd, planes, (columns, pairs, unused), star, counters);
        }
    }
}

/// For one column, a vector tells which placements of a block leave each arm's squares free. For
/// two columns, the AND of their vectors has a bit for each way to finish.
#[inline(always)]
#[allow(unused_assignments, reason = "the last of the sixteen columns has none to its right")]
#[expect(clippy::absurd_extreme_comparisons, reason = "and the first has none to its left")]
fn finish_bin<S: BlockOps, const N: usize, const NARROW: bool>(
    simd: S,
    planes: &[Planes; N],
    (columns, pairs, unused): (&[NextColumn; 16], &[ColumnPair; MOST_COLUMN_PAIRS], usize),
    star: &EncodedStar,
    counters: &mut Counters,
) {
    let mut earlier = [None; 16];
    for_16!(RIGHT, {
        if RIGHT == unused {
            return;
        }
        let number = usize::from(columns[RIGHT].column) % 16;
        let mut right =
            [simd.column::<NARROW>(&planes[0], number, &star.squares_by_column[number]); N];
        if N == 2 {
            right[N - 1] =
                simd.column::<NARROW>(&planes[N - 1], number, &star.squares_by_column[number]);
        }
        for_16!(LEFT, {
            if const { LEFT < RIGHT }
                && let Some(left) = &earlier[LEFT]
            {
                // The place of this pair of columns in the bin's list. The % only keeps the index
                // in bounds in the copies with LEFT ≥ RIGHT, which never run.
                let pair = pairs[const { (RIGHT * RIGHT - RIGHT) / 2 + LEFT } % MOST_COLUMN_PAIRS];
                count::<S, N, NARROW>(simd, [left, &right], pair, star, counters);
            }
        });
        earlier[RIGHT] = Some(right);
    });
}

#[inline(always)]
fn count<S: BlockOps, const N: usize, const NARROW: bool>(
    simd: S,
    columns: [&[S::FreeSquares; N]; 2],
    pair: ColumnPair,
    star: &EncodedStar,
    counters: &mut Counters,
) {
    let counter = &mut counters[usize::from(pair.counter_index) * S::BLOCK..][..S::BLOCK];
    let non_attacking =
        star.non_attacking[8 * usize::from(pair.pattern_offset)..].first_chunk().expect("padded");
    simd.count::<N, NARROW>(columns, non_attacking, S::Words::from_slice(simd, counter))
        .store_slice(counter);
}

/// Empties the `wanted` counters into a strip of tallies for each arm, one after the other.
///
/// A narrow star leaves the strips of the arms that it cannot have as they are.
///
/// A counter has a number for each arm, so this is a transposition. It returns the OR of all the
/// tallies, which is below a power of two exactly if each of them is.
#[inline(always)]
pub fn gather<S: BlockOps, const NARROW: bool>(
    simd: S,
    counters: &mut Counters,
    wanted: &[[u16; CHUNK]],
    strips: &mut [Chunk],
) -> u16 {
    let mut bits = u32x16::splat(simd, 0);
    for (chunk, wanted_here) in wanted.iter().enumerate() {
        let mut matrix = [bits; ARMS];
        for (pair, words) in matrix.iter_mut().enumerate() {
            let first = take(simd, counters, wanted_here[2 * pair]);
            *words =
                simd.pair_up::<NARROW>([first, take(simd, counters, wanted_here[2 * pair + 1])]);
            bits |= *words;
        }
        // Four perfect shuffles transpose a matrix of 16×16 words.
        let mut other = matrix;
        shuffle(&matrix, &mut other);
        shuffle(&other, &mut matrix);
        shuffle(&matrix, &mut other);
        shuffle(&other, &mut matrix);
        for (arm, words) in matrix[..if NARROW { NARROW_ARMS } else { ARMS }].iter().enumerate() {
            strips[arm * wanted.len() + chunk].store(*words);
        }
    }
    let bits = bits.as_slice().iter().fold(0, |bits, word| bits | word);
    (bits | bits >> 16) as u16
}

/// Reads a counter and clears it.
#[inline(always)]
pub fn take<S: BlockOps>(simd: S, counters: &mut Counters, number: u16) -> S::Words {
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

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::super::{Bins, Level, MOST_WORDS, Placement};
    use super::*;
    use crate::simd::{Backend, vectorized};

    #[test]
    fn filling_puts_each_safe_queen_into_the_bin_of_her_column() {
        fn check<S: BlockOps>(simd: S, offset: u32, random: &mut fastrand::Rng) {
            let mut mask = || random.u32(..) & random.u32(..);
            let seeds = [(); 30].map(|()| Placement { sums: mask(), differences: mask() });
            let row = NextRow { number: offset, open: Subset(0xFFEF) };
            let (ends, [mut from, mut to]) = (&mut [0; _], <[Level; 2]>::default());
            from.start_with(simd, &seeds, ends);
            let room = to.open(16, 0, MOST_WORDS, ends);
            fill(simd, (from.filled(), Stride::ALL), Bins::new(16).table(0), row, room, ends);
            assert!(to.close(simd, ends));

            let (level, mut found) = (to.filled(), vec![]);
            let doubles = level.doubles.iter().flat_map(|&block| [block, block + 1]);
            for block in doubles.chain(level.singles.iter().copied()) {
                let [[sums, differences]] = level.masks(simd, block);
                let masks = sums.as_slice().iter().zip(differences.as_slice());
                found.extend(masks.map(|(&sums, &differences)| (bin_of(block), sums, differences)));
            }
            found.retain(|&(_, sums, _)| sums != u32::MAX);
            let expected = iproduct!(row.open.iter(), seeds).filter_map(|(column, seed)| {
                let (sum, difference) = (1 << (column + offset), 1 << (column + 16 - offset));
                let is_safe = seed.sums & sum | seed.differences & difference == 0;
                is_safe.then_some((column as usize, seed.sums | sum, seed.differences | difference))
            });
            found.sort_unstable();
            assert_eq!(found, expected.sorted().collect_vec());
        }
        let random = &mut fastrand::Rng::with_seed(8);
        for (offset, backend) in iproduct!(0..16, Backend::available().collect_vec()) {
            vectorized!(backend, simd => check(simd, offset, random));
        }
    }

    #[test]
    fn gathering_empties_the_wanted_counters_into_a_strip_for_each_arm() {
        fn check<S: BlockOps>(simd: S) {
            let mut words = (0..9973).cycle().take(size_of::<Counters>() / 4).collect_vec();
            let counters: &mut Counters = words.first_chunk_mut().unwrap();
            let wanted = [1, 2].map(|chunk| std::array::from_fn(|d| (500 * chunk - 3 * d) as u16));
            let by_arm = |&number: &u16| {
                let counter = &counters[usize::from(number) * S::BLOCK..][..S::BLOCK];
                let words = simd.pair_up::<false>([S::Words::from_slice(simd, counter); 2]);
                words.as_slice().iter().map(|&word| word as u16).collect_vec()
            };
            let by_d = wanted.as_flattened().iter().map(by_arm).collect_vec();
            let expected = iproduct!(0..ARMS, &by_d).map(|(arm, arms)| arms[arm]).collect_vec();
            let mut strips = [Chunk::default(); 2 * ARMS];
            let bits = gather::<S, false>(simd, counters, &wanted, &mut strips);
            assert_eq!(strips.iter().flat_map(|chunk| chunk.0).collect_vec(), expected);
            assert_eq!(bits, expected.iter().fold(0, |bits, tally| bits | tally));
            assert_eq!(gather::<S, false>(simd, counters, &wanted, &mut strips), 0);
        }
        Backend::available().for_each(|backend| vectorized!(backend, simd => check(simd)));
    }
}
