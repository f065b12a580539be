//! The order `spread`: sets by the variance of their members, then by mask.

use itertools::Itertools;

use super::{LayerLists, Positions, choice};
use crate::board::{Size, ones};
use crate::method::color::{Choice, Parity, Subset, THIRDS};

/// How far apart the members of a set are: their variance, times the square of their number.
/// Queens on lines far apart clash less, so the spread predicts the size of a class.
pub fn spread(set: u32) -> u32 {
    let squares: u32 = ones(set).map(|i| i * i).sum();
    set.count_ones() * squares - ones(set).sum::<u32>().pow(2)
}

fn sorted(lines: u32, k: u32) -> impl Iterator<Item = Subset> {
    Subset::all(lines, k).sorted_by_cached_key(|set| spread(set.0.into()))
}

/// Every choice of `k` lines of one parity, with no keys.
pub fn unranked<Axis: Copy>(size: Size, parity: Parity, k: u32) -> Positions<Axis> {
    sorted(parity.lines(size).count_ones(), k).map(|set| vec![choice(size, parity, set)]).collect()
}

/// The symmetries permute the keys of A, reversed B, C and reversed D, so A's may be the largest.
/// The middle layer is its own mirror image, with every set complemented. There a set shares its
/// key with its complement, and A is the smaller mask of the two.
pub fn of_even_board(size: Size, k: u32) -> LayerLists {
    fn ranked<Axis: Copy>(size: Size, parity: Parity, k: u32) -> Positions<Axis> {
        let lines = size.get() / 2;
        let complement = |set: Subset| if 2 * k == lines { set.complement(lines) } else { set };
        let orient = |set: Subset| if parity == Parity::Odd { set.reversed(lines) } else { set };
        let position = |(key, leader)| {
            let rank = |set| Choice { key: Some(key), ..choice(size, parity, orient(set)) };
            [leader, complement(leader)].into_iter().dedup().map(rank).collect()
        };
        (0..).zip(sorted(lines, k).filter(|&set| set <= complement(set))).map(position).collect()
    }
    // The symmetries of the empty board all coincide, and its four keys tie.
    let factor = if size.get() == 0 { 4 * THIRDS } else { 8 * THIRDS };
    let leader = |position: Vec<Choice<_>>| vec![Choice { factor, ..position[0] }];
    LayerLists {
        a: ranked(size, Parity::Even, k).into_iter().map(leader).collect(),
        b: ranked(size, Parity::Odd, k),
        c: ranked(size, Parity::Even, k),
        d: ranked(size, Parity::Odd, k),
    }
}

/// One mirror reverses A and the other C, so each may be no larger than its reverse. The
/// transposition swaps them, so A's key may be the larger. B and D stay free.
pub fn of_odd_board(size: Size, k: u32) -> LayerLists {
    fn ranked<Axis: Copy>(size: Size, k: u32, factor: u32) -> Positions<Axis> {
        let lines = size.get().div_ceil(2);
        let leaders = sorted(lines, k).filter(|&set| set <= set.reversed(lines));
        let position = |(key, set): (u32, Subset)| {
            let factor = if set == set.reversed(lines) { factor } else { 2 * factor };
            vec![Choice { key: Some(key), factor, ..choice(size, Parity::Even, set) }]
        };
        (0..).zip(leaders).map(position).collect()
    }
    LayerLists {
        a: ranked(size, k, 2 * THIRDS),
        b: unranked(size, Parity::Odd, k - 1),
        c: ranked(size, k, 1),
        d: unranked(size, Parity::Odd, k - 1),
    }
}
