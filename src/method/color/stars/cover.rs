//! Covers row sets with stars.
//!
//! A *hub* is the set of rows that the arms of a star have in common. Each set picks one of the hubs that it
//! contains. A hub that is in use has to be filled, and a star costs about the same however many arms
//! it has, so sets should crowd on few hubs. Those are cheaper if they leave few placements alive.

use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Subset;
use crate::simd::{ARMS, NARROW_ARMS};

/// What it costs to fill the rows of a hub, if finishing one star on it costs 1.
const FILLING: f32 = 0.6;

/// What it costs to finish a narrow star, where the back end has them. It was measured with AVX2.
const NARROW_STAR: f32 = 0.75;

/// The most that chance adds to a price or takes off it, as a share of the price of a full star.
const MOST_CHANCE: f32 = 0.06;

/// The pairs of 16 rows. No set contains more hubs, and no hub is in more sets.
const PAIRS: usize = 120;

/// The sets that have picked one hub. They make one star, or several.
pub struct Hub {
    pub rows: Subset,
    /// By their index.
    pub sets: Vec<usize>,
}

/// The placements that are alive once some rows are filled, on any scale.
pub type Alive<'a> = &'a dyn Fn(Subset) -> f32;

/// Hubs among which each of the sets is found exactly once. All sets have the same size, of two or
/// more. More `rounds` give a cheaper cover: ten save about 8%, and hundreds another 3%.
pub fn cover(sets: &[Subset], alive: Alive, has_narrow_stars: bool, rounds: usize) -> Vec<Hub> {
    // Hubs and sets go by their index from here on. A set's options are the hubs that it contains.
    let largest = sets.iter().map(|set| usize::from(set.0)).max().unwrap_or(0);
    let (mut numbers, mut hubs, mut options) = (vec![None; largest + 1], vec![], vec![]);
    for set in sets {
        for [one, other] in set.pairs() {
            let hub = set.without(one).without(other);
            options.push(*numbers[usize::from(hub.0)].get_or_insert_with(|| {
                hubs.push(hub);
                hubs.len() as u16 - 1 // 16 rows have at most 12,870 subsets of one size.
            }));
        }
    }
    let options = options.chunks(options.len() / sets.len()).collect_vec();
    let placements = hubs.iter().copied().map(alive).collect_vec();
    let narrow_star = if has_narrow_stars { NARROW_STAR } else { 1.0 };
    let picks = anneal(&options, &placements, narrow_star, rounds);
    let by_hub = (0..sets.len()).sorted_by_key(|&set| picks[set]).collect_vec();
    let hub = |sets: &[usize]| Hub { rows: hubs[picks[sets[0]]], sets: sets.to_vec() };
    by_hub.chunk_by(|&one, &next| picks[one] == picks[next]).map(hub).collect()
}

/// Again and again, the hub that has the most sets left for its placements takes them all.
fn pick_greedily(options: &[&[u16]], placements: &[f32]) -> Vec<usize> {
    let mut picks = vec![usize::MAX; options.len()];
    let mut members = vec![vec![]; placements.len()];
    for (set, hubs) in options.iter().enumerate() {
        hubs.iter().for_each(|&hub| members[usize::from(hub)].push(set));
    }
    let mut left = members.iter().map(Vec::len).collect_vec();
    // Positive floats are in the order of their bits. A worth only falls, so it is enough to bring
    // it up to date when it comes to the front.
    let worth = |hub: usize, left: usize| ((left as f32 / placements[hub]).to_bits(), hub);
    let mut queue: BinaryHeap<_> = (0..left.len()).map(|hub| worth(hub, left[hub])).collect();
    while let Some(best @ (_, hub)) = queue.pop() {
        if best != worth(hub, left[hub]) {
            queue.extend((left[hub] > 0).then(|| worth(hub, left[hub])));
            continue;
        }
        for &set in &members[hub] {
            if picks[set] == usize::MAX {
                picks[set] = hub;
                options[set].iter().for_each(|&hub| left[usize::from(hub)] -= 1);
            }
        }
    }
    picks
}

/// The hub that each set picks. They begin with the greedy choice, and in each round every set moves
/// to the hub whose price it raises least, give or take some chance.
///
/// The true price rises in steps, so it gives a set no reason to leave a hub that might be given
/// up. The rounds therefore begin with a smooth price, and end with the true one and no chance.
fn anneal(options: &[&[u16]], placements: &[f32], narrow_star: f32, rounds: usize) -> Vec<usize> {
    let (mut picks, mut crowds) = (pick_greedily(options, placements), vec![0; placements.len()]);
    picks.iter().for_each(|&hub| crowds[hub] += 1);
    let true_price = |sets: usize| {
        let last = match sets % ARMS {
            0 => 0.0,
            1..=NARROW_ARMS => narrow_star,
            _ => 1.0,
        };
        let stars = (sets / ARMS) as f32 + last;
        if sets == 0 { 0.0 } else { (FILLING + stars) / (FILLING + 1.0) }
    };
    let smooth_price = |sets: usize| (sets as f32 / ARMS as f32).sqrt();
    let mut random = fastrand::Rng::with_seed(0);
    // Each set reads a random stretch of these, which is faster than drawing its own.
    let chances = [(); 4 * PAIRS].map(|()| MOST_CHANCE * (random.f32() - random.f32()));
    for round in 1..=rounds {
        let heat = 1.0 - round as f32 / rounds as f32;
        let price = |sets| heat * smooth_price(sets) + (1.0 - heat) * true_price(sets);
        let rises: [f32; PAIRS] = std::array::from_fn(|sets| price(sets + 1) - price(sets));
        for (pick, hubs) in picks.iter_mut().zip(options) {
            crowds[*pick] -= 1;
            let scale = heat * placements[*pick];
            let mut lowest = f32::MAX;
            for (&hub, chance) in hubs.iter().zip(&chances[random.usize(..3 * PAIRS)..]) {
                let hub = usize::from(hub);
                let rise = placements[hub] * rises[crowds[hub]] + scale * chance;
                if rise < lowest {
                    (lowest, *pick) = (rise, hub);
                }
            }
            crowds[*pick] += 1;
        }
    }
    picks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn every_set_has_exactly_one_hub(rows in 6..=16u32, size in 2..=4u32, rounds in 0..9usize, has_narrow_stars: bool, seed: u64) {
            let mut random = fastrand::Rng::with_seed(seed);
            let sets = Subset::all(rows, size).filter(|_| random.u8(..4) > 0).collect_vec();
            let hubs = cover(&sets, &|hub| 1.0 + f32::from(hub.0 % 7), has_narrow_stars, rounds);
            prop_assert!(hubs.iter().flat_map(|hub| &hub.sets).copied().sorted().eq(0..sets.len()));
            prop_assert!(hubs.iter().map(|hub| hub.rows).all_unique());
            for hub in hubs {
                prop_assert_eq!(hub.rows.len(), size - 2);
                prop_assert!(hub.sets.iter().all(|&set| hub.rows.0 & !sets[set].0 == 0));
            }
        }
    }

    #[test]
    fn annealing_spares_stars() {
        let sets = Subset::all(12, 6).collect_vec();
        let stars = |hub: &Hub| hub.sets.len().div_ceil(ARMS);
        let after = |rounds| cover(&sets, &|_| 1.0, false, rounds).iter().map(stars).sum::<usize>();
        assert!(10 * after(100) < 9 * after(0), "{} and {}", after(100), after(0));
    }
}
