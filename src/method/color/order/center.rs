//! The order `center`, for odd boards: sets as binary words, read from the center outwards.
//!
//! Neighbors in this order agree on the central lines, so a stretch of it is easy to cover with
//! stars. A set shares its position with its reverse, so that a cell holds its own mirror image.

use itertools::Itertools;

use super::{LayerLists, Positions, choice};
use crate::board::{Board, Size, Symmetry};
use crate::method::color::{Choice, Parity, Subset, THIRDS};

/// A symmetry that reverses the rows lets A be only the first of a set and its reverse, and the
/// mirror of the columns does that for C. One that swaps rows with columns lets A's key be the
/// larger of the two.
pub fn lists(board: &Board, k: u32) -> LayerLists {
    let (size, has) = (board.size(), |symmetry| board.has(symmetry));
    let swaps = [Symmetry::Transposition, Symmetry::Antitransposition, Symmetry::QuarterTurn];
    let swaps = swaps.into_iter().any(has);
    let reverses_rows = has(Symmetry::RowMirror) || has(Symmetry::HalfTurn);
    let mut a = positions(size, Parity::Even, k, reverses_rows, true);
    a.iter_mut().flatten().for_each(|a| a.factor *= THIRDS * (1 + u32::from(swaps)));
    LayerLists {
        a,
        b: positions(size, Parity::Odd, k - 1, false, false),
        c: positions(size, Parity::Even, k, has(Symmetry::ColumnMirror), swaps),
        d: positions(size, Parity::Odd, k - 1, false, false),
    }
}

/// A position for each set and its reverse. If the list `is_halved`, the first of the two stands
/// for both.
fn positions<Axis: Copy>(
    size: Size,
    parity: Parity,
    k: u32,
    is_halved: bool,
    has_keys: bool,
) -> Positions<Axis> {
    let lines = parity.lines(size).count_ones();
    let outwards = (0..lines).sorted_by_key(|line| (2 * line + 1).abs_diff(lines)).collect_vec();
    let word = |set: Subset| outwards.iter().fold(0, |word, &i| 2 * word + u32::from(set.has(i)));
    let leaders = Subset::all(lines, k).filter(|&set| word(set) <= word(set.reversed(lines)));
    let position = |(key, leader): (u32, Subset)| {
        let both = [leader, leader.reversed(lines)].into_iter().dedup().collect_vec();
        let (kept, factor) = if is_halved { (1, both.len() as u32) } else { (both.len(), 1) };
        let rank =
            |&set| Choice { key: has_keys.then_some(key), factor, ..choice(size, parity, set) };
        both[..kept].iter().map(rank).collect()
    };
    (0..).zip(leaders.sorted_by_cached_key(|&set| word(set))).map(position).collect()
}

#[test]
fn single_rows_come_from_the_edge_inwards_and_a_mirror_halves_them() {
    let listed = |blocked: &[(u32, u32)]| {
        let board = crate::board::free(13).and(|row, column| !blocked.contains(&(row, column)));
        let row = |a: &Choice<_>| (a.lines(Parity::Even).bits().ilog2(), a.factor / THIRDS);
        lists(&board, 1).a.iter().flatten().map(row).collect_vec()
    };
    assert_eq!(listed(&[(1, 3)]), [12, 0, 10, 2, 8, 4, 6].map(|row| (row, 1)));
    for image in [(11, 3), (11, 9)] {
        assert_eq!(listed(&[(1, 3), image]), [(12, 2), (10, 2), (8, 2), (6, 1)]);
    }
}
