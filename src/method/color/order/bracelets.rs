//! The order `bracelets`, for even boards: sets that differ by a rotation or a reversal share a key.
//!
//! Shifting or mirroring a color's lines then never leads out of a cell, so a unit holds all the
//! terms that can share a tally. See [`shapes`](crate::method::color::shapes).

use itertools::Itertools;

use super::{LayerLists, Positions, choice};
use crate::board::{Board, Size, Symmetry};
use crate::method::color::{Choice, Parity, Subset, THIRDS};

/// The half turn swaps the keys of A and B, the transposition those of A and C, and the
/// antitransposition those of A and D. So A's key may be the largest of those that it can swap with.
///
/// The other four symmetries swap the colors, and layer k with layer n/2 − k. Within the middle
/// layer, the mirror of the columns complements A and keeps its key: so there A may hold row 0.
pub fn lists(board: &Board, k: u32) -> LayerLists {
    let (size, lines) = (board.size(), board.size().get() / 2);
    let is_middle = 2 * k == lines;
    let groups = groups(lines, k, is_middle);

    let has = |symmetry| board.has(symmetry);
    let is_doubled = if is_middle { has(Symmetry::ColumnMirror) } else { board.can_swap_colors() };
    let swaps = [Symmetry::HalfTurn, Symmetry::Transposition, Symmetry::Antitransposition].map(has);
    let images = 1 + swaps.into_iter().map(u32::from).sum::<u32>();
    let factor = THIRDS * images * (1 + u32::from(is_doubled));

    // A and its twin have one position. A unit then holds both, and they can share a search.
    let twin = |set: Subset| set.reversed(lines).rotated(1, lines);
    let is_kept = |set: Subset| !(is_middle && is_doubled) || set.has(0);
    let leaders = (0..).zip(&groups).flat_map(|(key, group)| group.iter().map(move |&a| (key, a)));
    let position = |(key, leader)| {
        let rank = |set| Choice { key: Some(key), factor, ..choice(size, Parity::Even, set) };
        [leader, twin(leader)].into_iter().dedup().map(rank).collect()
    };
    LayerLists {
        a: leaders.filter(|&(_, a)| is_kept(a) && a <= twin(a)).map(position).collect(),
        b: positions(size, Parity::Odd, &groups, has(Symmetry::HalfTurn)),
        c: positions(size, Parity::Even, &groups, has(Symmetry::Transposition)),
        d: positions(size, Parity::Odd, &groups, has(Symmetry::Antitransposition)),
    }
}

/// The smallest mask among a set's rotations and their reverses.
fn bracelet(set: Subset, lines: u32) -> Subset {
    let both = [set, set.reversed(lines)];
    (0..lines).flat_map(|places| both.map(|set| set.rotated(places, lines))).fold(set, Subset::min)
}

/// The sets of `k` lines, with those of one key together, by ascending key.
fn groups(lines: u32, k: u32, is_middle: bool) -> Vec<Vec<Subset>> {
    let name = |set: Subset| {
        let other = if is_middle { set.complement(lines) } else { set };
        bracelet(set, lines).min(bracelet(other, lines))
    };
    let named = Subset::all(lines, k).into_group_map_by(|&set| name(set));
    named.into_iter().sorted().map(|(_, sets)| sets).collect()
}

fn positions<Axis: Copy>(
    size: Size,
    parity: Parity,
    groups: &[Vec<Subset>],
    has_keys: bool,
) -> Positions<Axis> {
    let position = |(key, group): (u32, &Vec<Subset>)| {
        let key = has_keys.then_some(key);
        group.iter().map(|&set| Choice { key, ..choice(size, parity, set) }).collect()
    };
    (0..).zip(groups).map(position).collect()
}
