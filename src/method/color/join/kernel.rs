//! The kernel: one table against one stream. Most of the join's time is spent in [`meet`].
//!
//! The table follows the stream's steps. At a pivot it drops the placements that take that diagonal.
//! At a segment it is turned into tiles, the tiles into lookups, and each item of the segment adds
//! its disjoint pairs to the strip of its class.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, u8x32};

use super::{
    Key, LANES, Lookups, MAX_CLASSES, MOST_TILES, Recipe, SLOTS, SPILL_AT, Spills, Step, Stream,
    StreamItem, Strip, Table, Tallies, Tile, Tracker, WorkResult, lookups,
};
use crate::simd::{BlockOps, CACHE_LINE, aligned, count_ones_by_half, outlined, prefetch};

/// The items in a bunch. Only after a whole bunch does the kernel look for bytes that must spill.
const AT_ONCE: usize = 4;

// Before a bunch every byte is below `SPILL_AT`. An item adds at most one for each slot of each
// tile, so no byte can wrap, even if the whole bunch is of one class.
const _: () = assert!(SPILL_AT as usize + AT_ONCE * MOST_TILES * SLOTS <= 256);

/// How many bunches ahead an item's strip is prefetched. The strips of a large stream take 4 MiB,
/// so most of them are not in the L2 cache.
const PREFETCH_AHEAD: usize = 4;

/// A strip for every `u16`, so that the hot loop needs no bounds check.
type Strips = [Strip; MAX_CLASSES];

thread_local! {
    /// A thread's lookups and strips.
    static SCRATCH: RefCell<[Vec<u8>; 2]> =
        RefCell::new([lookups::BYTES, size_of::<Strips>()].map(|len| vec![0; len + CACHE_LINE]));
}

/// Counts the disjoint pairs of each lane of the table with each class of the stream that has one
/// of the `keys`, and hands the tallies to `read`. Those of other classes mean nothing.
pub fn join<S: BlockOps, T>(
    simd: S,
    table: Table,
    stream: &Stream,
    keys: RangeInclusive<Key>,
    tracker: Tracker,
    read: impl FnOnce(&Tallies) -> T,
) -> WorkResult<T> {
    SCRATCH.with_borrow_mut(|[lookups, strips]| {
        // The table at each depth of the stream's tree.
        let mut tables = vec![table];
        let strips: &mut Strips =
            aligned(strips).as_chunks_mut().0.first_chunk_mut().expect("padded");
        strips[..stream.classes].fill([0; LANES]);
        let lookups = aligned(lookups).first_chunk_mut().expect("padded");
        let (tiles, spills) = Default::default();
        let mut pass = Pass { simd, tiles, lookups, strips, spills };

        for step in &stream.steps {
            match *step {
                Step::Narrow { depth, pivot } => {
                    tables.resize_with(tables.len().max(depth + 2), Table::default);
                    let (wider, narrower) = tables.split_at_mut(depth + 1);
                    outlined!(simd, narrower[0].narrow(simd, &wider[depth], pivot));
                }
                Step::Meet { depth, ref items, ref recipes } => {
                    let items = stream.within(items.clone(), &keys);
                    pass.segment(&tables[depth], items, recipes, tracker)?;
                }
            }
        }
        let bytes = &pass.strips[..stream.classes];
        Ok(read(&Tallies { bytes: bytes.into(), spills: pass.spills }))
    })
}

/// What a pass over a segment reads and writes.
struct Pass<'a, S> {
    simd: S,
    tiles: [Tile; MOST_TILES],
    lookups: &'a mut [u8; lookups::BYTES],
    strips: &'a mut Strips,
    spills: Spills,
}

impl<S: Simd> Pass<'_, S> {
    /// Meets a segment with all the tiles of a table, a few at a time.
    fn segment(
        &mut self,
        table: &Table,
        items: &[StreamItem],
        recipes: &[Recipe],
        tracker: Tracker,
    ) -> WorkResult<()> {
        if items.is_empty() {
            return Ok(());
        }
        let simd = self.simd;
        let extents = outlined!(simd, table.extents());
        let tiles = extents.longest.div_ceil(SLOTS);
        for first in (0..tiles).step_by(MOST_TILES) {
            tracker.check()?;
            for (index, tile) in (first..tiles).zip(self.tiles.iter_mut()) {
                outlined!(simd, tile.transpose(simd, table, &extents, index));
            }
            // With the number of tiles as a constant, the hot loop is unrolled over them.
            match tiles - first {
                1 => self.with_tiles::<1>(items, recipes),
                2 => self.with_tiles::<2>(items, recipes),
                3 => self.with_tiles::<3>(items, recipes),
                4 => self.with_tiles::<4>(items, recipes),
                5 => self.with_tiles::<5>(items, recipes),
                _ => self.with_tiles::<MOST_TILES>(items, recipes),
            }?;
        }
        Ok(())
    }

    fn with_tiles<const TILES: usize>(
        &mut self,
        items: &[StreamItem],
        recipes: &[Recipe],
    ) -> WorkResult<()> {
        let Self { simd, tiles, lookups, strips, spills } = self;
        let simd = *simd;
        outlined!(simd, Lookups(lookups).fill::<S, TILES>(simd, tiles, recipes));
        outlined!(simd, meet::<S, TILES>(simd, Lookups(lookups), items, strips, spills))
    }
}

/// Tests each item against `TILES` × 256 table placements, and counts the survivors by lane.
#[inline(always)]
fn meet<S: Simd, const TILES: usize>(
    simd: S,
    mut lookups: Lookups,
    items: &[StreamItem],
    strips: &mut Strips,
    spills: &mut Spills,
) -> WorkResult<()> {
    let (bunches, rest) = items.as_chunks::<AT_ONCE>();
    for (index, bunch) in bunches.iter().enumerate() {
        for item in bunches.get(index + PREFETCH_AHEAD).unwrap_or(bunch) {
            prefetch(&strips[usize::from(item.class)]);
        }
        let [a, b, c, d] = bunch;
        let bits = tally::<S, TILES>(simd, &mut lookups, a, strips)
            | tally::<S, TILES>(simd, &mut lookups, b, strips)
            | tally::<S, TILES>(simd, &mut lookups, c, strips)
            | tally::<S, TILES>(simd, &mut lookups, d, strips);
        // A byte has reached `SPILL_AT` exactly when its sign bit is set.
        if bits.bitcast::<i8x32<S>>().simd_lt(0).any_true() {
            spill(bunch, strips, spills)?;
        }
    }
    for item in rest {
        tally::<S, TILES>(simd, &mut lookups, item, strips);
    }
    spill(rest, strips, spills)
}

/// Adds one item's disjoint pairs to its strip. Returns the OR of the strip's two vectors, in which
/// a sign bit shows that some byte must spill.
#[inline(always)]
fn tally<S: Simd, const TILES: usize>(
    simd: S,
    lookups: &mut Lookups,
    item: &StreamItem,
    strips: &mut Strips,
) -> u8x32<S> {
    let (low_lanes, high_lanes) = strips[usize::from(item.class)].split_at_mut(LANES / 2);
    let mut sums = (u8x32::from_slice(simd, low_lanes), u8x32::from_slice(simd, high_lanes));
    for tile in 0..TILES {
        let (low, high) = count_ones_by_half(simd, lookups.disjoint(simd, &item.fields, tile));
        sums = (sums.0 + low, sums.1 + high);
    }
    sums.0.store_slice(low_lanes);
    sums.1.store_slice(high_lanes);
    sums.0 | sums.1
}

/// Spills those strips of the items that need it.
#[cold]
#[inline(never)]
fn spill(items: &[StreamItem], strips: &mut Strips, spills: &mut Spills) -> WorkResult<()> {
    for item in items {
        let strip = &mut strips[usize::from(item.class)];
        if strip.iter().fold(0, |largest, &byte| byte.max(largest)) >= SPILL_AT {
            spills.take(item.class.into(), strip)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use proptest::prelude::*;

    use super::super::{Class, Columns, Geometry, Lister, Parity, Rows, WorkError};
    use super::*;
    use crate::board::{free, random_lines};
    use crate::simd::{Backend, vectorized};

    /// Joins random classes on every back end and pair by pair, with so many `copies` of each
    /// stream placement. Returns the largest tally.
    fn check(n: u32, queens: [usize; 2], [lanes, classes, copies]: [usize; 3], seed: u64) -> u64 {
        let (mut random, tracker) = (fastrand::Rng::with_seed(seed), Tracker::idle());
        let color = Parity::of(random.u32(0..2));

        let (geometry, size) = (Geometry::new(&free(n), color), free(n).size());
        let mut lines = |of: Parity, queens| random_lines(of.lines(size), queens, &mut random);
        let table_rows = Rows::from_bits(lines(color, queens[0]));
        let rows = Rows::from_bits(lines(color.other(), queens[1]));
        let mut columns = |parity, queens| Columns::from_bits(lines(parity, queens));
        let lane = |lane| (lane % 7 != 3).then(|| columns(Parity::Even, queens[0]));
        let lanes = (0..lanes).map(lane).collect_vec();
        let columns = (0..classes).map(|_| columns(Parity::Odd, queens[1])).collect_vec();
        let wanted = Some(random.u32(0..2))..=Some(random.u32(7..11));
        let key = |class| Some(class as u32 * 7 % 10);

        let mut lister = Lister::new(&geometry);
        let mut masks = |rows, columns| lister.list(rows, columns, tracker).unwrap().collect_vec();
        let table = lanes.iter().map(|lane| lane.map_or(vec![], |lane| masks(table_rows, lane)));
        let table = table.collect_vec();
        let pair_by_pair = |class: usize| {
            let (mut tallies, stream) = ([0; LANES], masks(rows, columns[class]));
            for (tally, lane) in tallies.iter_mut().zip(&table) {
                let disjoint = iproduct!(&stream, lane).filter(|(one, other)| one.0 & other.0 == 0);
                *tally = (disjoint.count() * copies) as u64;
            }
            tallies
        };
        let compared = || (0..classes).filter(|&class| wanted.contains(&key(class)));
        let naive = compared().map(pair_by_pair).collect_vec();

        let class = |number| Class { number, key: key(number), rows, columns: columns[number] };
        let all = (0..classes).cycle().take(classes * copies).map(class).collect();
        let stream = Stream::new(&geometry, all, classes, tracker).unwrap();
        let read = |tallies: &Tallies| compared().map(|class| tallies.exact(class)).collect_vec();
        for backend in Backend::available() {
            let table = Table::new(&geometry, table_rows, lanes.iter().copied(), tracker).unwrap();
            let joined = vectorized!(backend, simd => join(simd, table, &stream, wanted.clone(), tracker, read));
            assert_eq!(joined.unwrap(), naive, "{backend:?}");
        }
        naive.into_iter().flatten().max().unwrap_or(0)
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(60))]

        #[test]
        fn the_join_counts_what_testing_every_pair_does(
            n in 12..=32u32, queens in [0..=5usize, 0..=5usize], lanes in 1..=LANES, classes in 1..300usize, seed: u64,
        ) {
            check(n, queens, [lanes, classes, 1], seed);
        }
    }

    #[test]
    fn tallies_past_16_bits_stay_exact_and_so_does_a_stream_that_threads_share() {
        assert!(check(32, [6, 5], [3, 8, 200], 1) > 1 << 16);
        assert!(check(32, [3, 6], [9, 900, 1], 2) > 1 << 8);
    }

    #[test]
    fn a_class_number_past_16_bits_fails_instead_of_wrapping() {
        let geometry = Geometry::new(&free(8), Parity::Even);
        let stream = Stream::new(&geometry, vec![], MAX_CLASSES + 1, Tracker::idle());
        assert_eq!(stream.err(), Some(WorkError::Overflow));
    }
}
