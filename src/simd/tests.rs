//! Each operation of [`BlockOps`] against its definition, on every back end of this CPU.

use fearless_simd::prelude::*;
use itertools::{Itertools, iproduct};

use super::*;

/// Calls a function on each back end, many times over, with seeded random numbers.
macro_rules! on_every_back_end {
    ($check:ident) => {
        for (seed, backend) in iproduct!(0..200, Backend::available().collect_vec()) {
            vectorized!(backend, simd => $check(simd, &mut fastrand::Rng::with_seed(seed)));
        }
    };
}

/// Words with about a quarter of their bits set.
fn words<S: BlockOps>(simd: S, random: &mut fastrand::Rng) -> S::Words {
    let words = (0..S::BLOCK).map(|_| random.u32(..) & random.u32(..)).collect_vec();
    S::Words::from_slice(simd, &words)
}

#[test]
fn packing_keeps_the_chosen_words_in_order_and_rotating_loses_no_bit() {
    fn check<S: BlockOps>(simd: S, random: &mut fastrand::Rng) {
        let ([free, one, other], bit) = ([(); 3].map(|()| words(simd, random)), random.u32(..32));
        let (packed, count) = simd.pack(free, S::Words::splat(simd, 1 << bit), [one, other]);
        for (packed, all) in packed.iter().zip([one, other]) {
            let chosen = free.as_slice().iter().positions(|free| free >> bit & 1 == 1);
            let expected = chosen.map(|place| all.as_slice()[place]).collect_vec();
            assert_eq!(packed.as_slice()[..count as usize], expected);
        }
        let rotated = one.as_slice().iter().map(|word| word.rotate_right(bit)).collect_vec();
        assert_eq!(simd.rotate_right(one, bit).as_slice(), rotated);
    }
    on_every_back_end!(check);
}

#[test]
fn copying_two_blocks_keeps_the_free_placements_whether_they_are_few_or_all() {
    fn check<S: BlockOps>(simd: S, random: &mut fastrand::Rng) {
        let masks = [(); 2].map(|()| [words(simd, random), words(simd, random)]);
        let (bit, chance) = (1 << random.u32(..16), random.u8(..=8));
        let is_free = (0..2 * S::BLOCK).map(|_| random.u8(..8) < chance).collect_vec();
        let free = is_free.iter().map(|&is| random.u32(..1 << 16) & !bit | (u32::from(is) * bit));
        let free = free.collect_vec();
        let free =
            [0, S::BLOCK].map(|start| S::Words::from_slice(simd, &free[start..][..S::BLOCK]));

        let [mut sums, mut differences] = [[0; 2 * WIDEST_BLOCK]; 2];
        let count = simd.copy_free(free, bit, masks, [&mut sums, &mut differences]);
        let copied = sums.into_iter().zip(differences).take(count as usize);
        let expected = is_free.iter().positions(|&is| is).map(|place| {
            masks[place / S::BLOCK].map(|words| words.as_slice()[place % S::BLOCK] | bit).into()
        });
        assert_eq!(copied.sorted().collect_vec(), expected.sorted().collect_vec());
    }
    on_every_back_end!(check);
}

#[test]
fn counting_gives_each_arm_the_ways_to_place_its_two_queens() {
    fn check<S: BlockOps>(simd: S, random: &mut fastrand::Rng) {
        let blocks = [(); 2].map(|()| [words(simd, random), words(simd, random)]);
        let columns = [random.usize(..16), random.usize(..16)];
        let rows = [(); ARMS].map(|()| [(); 2].map(|()| Some(random.u8(..18)).filter(|&i| i < 16)));
        let chosen = [(); ARMS].map(|()| random.u8(..4) > 0);

        let ways = |arm: usize, [sums, differences]: [S::Words; 2]| {
            let fits = |(place, [left, right]): &(usize, [usize; 2])| {
                let (sums, differences) = (sums.as_slice()[*place], differences.as_slice()[*place]);
                let is_free =
                    |i: usize, j| (sums >> (i + j) | differences >> (j + 16 - i)) & 1 == 0;
                let is_free = |i: Option<u8>, j| i.is_some_and(|i| is_free(i.into(), j));
                chosen[arm] && is_free(rows[arm][0], *left) && is_free(rows[arm][1], *right)
            };
            iproduct!(0..S::BLOCK, [columns, [columns[1], columns[0]]]).filter(fits).count() as u32
        };
        let [left, right] = columns.map(|column| {
            blocks.map(|[sums, differences]| {
                let mut planes = Planes::EMPTY;
                simd.transpose(sums, differences, &mut planes);
                simd.column(&planes, column, &simd.rows_of_arms(rows))
            })
        });
        let (pattern, zero) = (simd.choice_of_arms(chosen), S::Words::splat(simd, 0));
        let of_first = simd.count([&[left[0]], &[right[0]]], &pattern, zero);
        let of_both = simd.count([&left, &right], &pattern, zero);
        for (arm, word) in simd.pair_up([of_first, of_both]).as_slice().iter().enumerate() {
            let [first, second] = blocks.map(|block| ways(arm, block));
            assert_eq!([word & 0xFFFF, word >> 16], [first, first + second], "arm {arm}");
        }
    }
    on_every_back_end!(check);
}

#[test]
fn a_counter_past_16_bits_stays_at_the_top() {
    fn check<S: BlockOps>(simd: S) {
        let (zero, mut planes) = (S::Words::splat(simd, 0), Planes::EMPTY);
        simd.transpose(zero, zero, &mut planes);
        let free = [simd.column(&planes, 0, &simd.rows_of_arms([[Some(0); 2]; ARMS]))];
        let (all, mut counter) = (simd.choice_of_arms([true; ARMS]), zero);
        for calls in 1..10_000 {
            counter = simd.count([&free, &free], &all, counter);
            let expected = (2 * S::BLOCK as u32 * calls).min(0xFFFF);
            assert_eq!(simd.pair_up([counter, zero]).as_slice(), [expected; ARMS]);
        }
    }
    Backend::available().for_each(|backend| vectorized!(backend, simd => check(simd)));
}

#[test]
fn the_ones_of_each_half_of_a_byte_are_counted_apart() {
    fn check<S: BlockOps>(simd: S, random: &mut fastrand::Rng) {
        let bytes = [(); 32].map(|()| random.u8(..));
        let (low, high) = count_ones_by_half(simd, u8x32::from_slice(simd, &bytes));
        assert_eq!(low.as_slice(), bytes.map(|byte| (byte % 16).count_ones() as u8));
        assert_eq!(high.as_slice(), bytes.map(|byte| (byte / 16).count_ones() as u8));
    }
    on_every_back_end!(check);
}
