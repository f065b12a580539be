//! Each operation of [`BlockOps`] against its definition, on every back end of this CPU.

use fastrand::Rng;
use fearless_simd::prelude::*;
use itertools::{Itertools, iproduct, izip};

use super::*;

#[test]
fn each_operation_keeps_to_its_definition_on_random_words() {
    fn check<S: BlockOps>(simd: S, random: &mut Rng) {
        packing_keeps_the_chosen_words_in_order(simd, random);
        copying_keeps_the_free_placements_whether_few_or_all(simd, random);
        counting_gives_each_arm_its_ways::<S, false>(simd, random);
        counting_gives_each_arm_its_ways::<S, true>(simd, random);
        the_ones_of_each_half_of_a_byte_are_counted_apart(simd, random);
    }
    for (seed, backend) in iproduct!(0..200, Backend::available().collect_vec()) {
        vectorized!(backend, simd => check(simd, &mut Rng::with_seed(seed)));
    }
}

/// Words with about a quarter of their bits set.
fn words<S: BlockOps>(simd: S, random: &mut Rng) -> S::Words {
    let words = (0..S::BLOCK).map(|_| random.u32(..) & random.u32(..)).collect_vec();
    S::Words::from_slice(simd, &words)
}

fn packing_keeps_the_chosen_words_in_order<S: BlockOps>(simd: S, random: &mut Rng) {
    let ([free, one, other], bit) = ([(); 3].map(|()| words(simd, random)), 1 << random.u32(..32));
    let (added, mut packed) = ([0, random.u32(..)], [[0; WIDEST_BLOCK]; 2]);
    let to = packed.each_mut().map(|words| &mut words[..]);
    let count = simd.pack((free & bit).simd_eq(0), [one, other], added, to);
    for (packed, all, added) in izip!(packed, [one, other], added) {
        let chosen = free.as_slice().iter().positions(|free| free & bit == 0);
        let expected = chosen.map(|place| all.as_slice()[place] | added);
        assert_eq!(packed[..count], expected.collect_vec());
    }
}

fn copying_keeps_the_free_placements_whether_few_or_all<S: BlockOps>(simd: S, random: &mut Rng) {
    let masks = [(); 2].map(|()| [words(simd, random), words(simd, random)]);
    let (bit, chance) = (1 << random.u32(..16), random.u8(..=8));
    let is_free = (0..2 * S::BLOCK).map(|_| random.u8(..8) < chance).collect_vec();
    let free = is_free.iter().map(|&is| random.u32(..1 << 16) & !bit | (u32::from(is) * bit));
    let free = free.collect_vec();
    let free = [0, S::BLOCK].map(|start| S::Words::from_slice(simd, &free[start..][..S::BLOCK]));

    let [mut sums, mut differences] = [[0; 2 * WIDEST_BLOCK]; 2];
    let queen = [random.u32(..), random.u32(..)];
    let count = simd.copy_free(free, bit, masks, queen, [&mut sums, &mut differences]);
    let copied = sums.into_iter().zip(differences).take(count);
    let mask = |place: usize, way: usize| masks[place / S::BLOCK][way].as_slice()[place % S::BLOCK];
    let with_queen = |place| (mask(place, 0) | queen[0], mask(place, 1) | queen[1]);
    let expected = is_free.iter().positions(|&is| is).map(with_queen);
    assert_eq!(copied.sorted().collect_vec(), expected.sorted().collect_vec());
}

fn counting_gives_each_arm_its_ways<S: BlockOps, const NARROW: bool>(simd: S, random: &mut Rng) {
    let blocks = [(); 2].map(|()| [words(simd, random), words(simd, random)]);
    let columns = [random.usize(..16), random.usize(..16)];
    let rows = [(); ARMS].map(|()| [(); 2].map(|()| Some(random.u8(..18)).filter(|&i| i < 16)));
    let chosen = [(); ARMS].map(|()| random.u8(..4) > 0);

    let ways = |arm: usize, [sums, differences]: [S::Words; 2]| {
        let fits = |(place, [left, right]): &(usize, [usize; 2])| {
            let (sums, differences) = (sums.as_slice()[*place], differences.as_slice()[*place]);
            let is_free = |i: usize, j| (sums >> (i + j) | differences >> (j + 16 - i)) & 1 == 0;
            let is_free = |i: Option<u8>, j| i.is_some_and(|i| is_free(i.into(), j));
            chosen[arm] && is_free(rows[arm][0], *left) && is_free(rows[arm][1], *right)
        };
        iproduct!(0..S::BLOCK, [columns, [columns[1], columns[0]]]).filter(fits).count() as u32
    };
    let [left, right] = columns.map(|column| {
        blocks.map(|[sums, differences]| {
            let mut planes = Planes::EMPTY;
            simd.transpose(sums, differences, &mut planes);
            simd.column::<NARROW>(&planes, column, &simd.rows_of_arms(rows))
        })
    });
    let (pattern, zero) = (simd.choice_of_arms(chosen), S::Words::splat(simd, 0));
    let of_first = simd.count::<1, NARROW>([&[left[0]], &[right[0]]], &pattern, zero);
    let of_both = simd.count::<2, NARROW>([&left, &right], &pattern, zero);
    let words = simd.pair_up::<NARROW>([of_first, of_both]);
    let arms = if NARROW && S::HAS_NARROW_STARS { NARROW_ARMS } else { ARMS };
    for (arm, word) in words.as_slice()[..arms].iter().enumerate() {
        let [first, second] = blocks.map(|block| ways(arm, block));
        assert_eq!([word & 0xFFFF, word >> 16], [first, first + second], "arm {arm}");
    }
}

#[test]
fn a_counter_past_16_bits_stays_at_the_top() {
    fn check<S: BlockOps, const NARROW: bool>(simd: S) {
        let (zero, mut planes) = (S::Words::splat(simd, 0), Planes::EMPTY);
        simd.transpose(zero, zero, &mut planes);
        let free = [simd.column::<NARROW>(&planes, 0, &simd.rows_of_arms([[Some(0); 2]; ARMS]))];
        let (all, mut counter) = (simd.choice_of_arms([true; ARMS]), zero);
        for calls in 1..10_000 {
            counter = simd.count::<1, NARROW>([&free, &free], &all, counter);
            let expected = (2 * S::BLOCK as u32 * calls).min(0xFFFF);
            let arms = if NARROW { NARROW_ARMS } else { ARMS };
            let numbers = simd.pair_up::<NARROW>([counter, zero]);
            assert_eq!(numbers.as_slice()[..arms], [expected; ARMS][..arms]);
        }
    }
    for backend in Backend::available() {
        vectorized!(backend, simd => check::<_, false>(simd));
        vectorized!(backend, simd => check::<_, true>(simd));
    }
}

fn the_ones_of_each_half_of_a_byte_are_counted_apart<S: BlockOps>(simd: S, random: &mut Rng) {
    let bytes = [(); 32].map(|()| random.u8(..));
    let (low, high) = count_ones_by_half(simd, u8x32::from_slice(simd, &bytes));
    assert_eq!(low.as_slice(), bytes.map(|byte| (byte % 16).count_ones() as u8));
    assert_eq!(high.as_slice(), bytes.map(|byte| (byte / 16).count_ones() as u8));
}
