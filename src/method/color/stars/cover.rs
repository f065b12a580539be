//! Covers row sets with stars.
//!
//! A star costs about the same however many arms it has, so the fewer stars the better. It is
//! cheaper if its common rows are central ones, whose queens leave fewer placements alive.

use itertools::Itertools;

use crate::method::color::subset::Subset;
use crate::simd::ARMS;

/// What each row multiplies the cost of a search by, once it is filled.
pub type RowCosts = [f32; 16];

/// How likely a set is to stay uncovered even though it fits another star, which may be full.
const RISK_OF_NO_ROOM: f32 = 0.1;

/// Row sets that have all but two rows in common.
#[derive(Clone)]
pub struct Star {
    pub common_rows: Subset,
    /// The sets, by their index. There are at most [`ARMS`].
    pub arms: Vec<usize>,
}

/// Stars in which each of the sets is an arm exactly once. All sets have the same size, of two or
/// more.
///
/// A greedy cover comes first. Then each of the `trials` keeps the cost below that of the best
/// cover so far, and trades stars to cover a set that is left out. A set gains urgency for as long
/// as it is uncovered, which steers the search to the sets that are hard to cover.
pub fn cover(sets: &[Subset], costs: &RowCosts, trials: usize) -> Vec<Star> {
    let mut cover = Cover::new(sets, costs);
    while !cover.uncovered.is_empty() {
        let worths = cover
            .uncovered_members
            .iter()
            .zip(&cover.costs)
            .map(|(&sets, cost)| sets.min(ARMS) as f32 / cost);
        cover.open(worths.position_max_by(f32::total_cmp).expect("a set has a hub"));
    }
    let (mut best, mut best_cost) = (cover.stars.clone(), cover.cost());
    let (mut random, mut opened) = (fastrand::Rng::with_seed(0), usize::MAX);
    for _ in 0..trials {
        let mut closed = usize::MAX;
        while cover.uncovered.is_empty() || cover.cost() + cover.cheapest >= best_cost {
            if cover.uncovered.is_empty() && cover.cost() < best_cost {
                (best, best_cost) = (cover.stars.clone(), cover.cost());
            }
            let Some(hub) = cover.close_least_missed(opened) else { break };
            closed = hub;
        }
        let Some(&set) = random.choice(&cover.uncovered) else { break };
        let options = cover.options[set].iter().copied().filter(|&hub| hub != closed);
        let worths = options.map(|hub| (cover.worth(hub), hub));
        opened =
            worths.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(closed, |best| best.1);
        cover.open(opened);
        cover.uncovered.iter().for_each(|&set| cover.urgencies[set] += 1.0);
    }
    let star = |(hub, arms): (usize, Vec<usize>)| Star { common_rows: cover.hubs[hub], arms };
    best.into_iter().filter(|(_, arms)| !arms.is_empty()).map(star).collect()
}

/// Some stars, and the sets that are in none of them. A *hub* is a set of rows that could be the
/// common rows of a star.
struct Cover {
    hubs: Vec<Subset>,
    /// For each hub, what a star on it costs.
    costs: Vec<f32>,
    cheapest: f32,
    /// For each set, the hubs that it contains.
    options: Vec<Vec<usize>>,
    /// For each set, how much it matters to cover it.
    urgencies: Vec<f32>,
    /// Each with its hub and its arms.
    stars: Vec<(usize, Vec<usize>)>,
    /// For each set, how many of the stars it could be an arm of.
    fitting_stars: Vec<u32>,
    uncovered: Vec<usize>,
    /// For each hub, the sets that contain it.
    members: Vec<Vec<usize>>,
    /// For each hub, how many of those are uncovered.
    uncovered_members: Vec<usize>,
    is_uncovered: Vec<bool>,
}

impl Cover {
    fn new(sets: &[Subset], costs: &RowCosts) -> Self {
        let mut numbers =
            vec![None; 1 + usize::from(sets.iter().map(|set| set.0).max().unwrap_or(0))];
        let (mut hubs, mut members, mut options) = (vec![], vec![], vec![vec![]; sets.len()]);
        for (index, &set) in sets.iter().enumerate() {
            for [one, other] in set.iter().array_combinations() {
                let hub = set.without(one).without(other);
                let number = *numbers[usize::from(hub.0)].get_or_insert_with(|| {
                    hubs.push(hub);
                    members.push(vec![]);
                    hubs.len() as u16 - 1 // 16 rows have at most 12,870 subsets of one size.
                });
                members[usize::from(number)].push(index);
                options[index].push(usize::from(number));
            }
        }
        let cost = |hub: &Subset| hub.iter().map(|row| costs[row as usize]).product();
        let costs: Vec<f32> = hubs.iter().map(cost).collect();
        Self {
            cheapest: costs.iter().copied().fold(f32::MAX, f32::min),
            hubs,
            costs,
            options,
            urgencies: vec![1.0; sets.len()],
            stars: vec![],
            fitting_stars: vec![0; sets.len()],
            uncovered: (0..sets.len()).collect(),
            uncovered_members: members.iter().map(Vec::len).collect(),
            members,
            is_uncovered: vec![true; sets.len()],
        }
    }

    fn cost(&self) -> f32 {
        self.stars.iter().map(|&(hub, _)| self.costs[hub]).sum()
    }

    /// The urgency that a star on this hub would cover, for its cost.
    fn worth(&self, hub: usize) -> f32 {
        let uncovered = self.members[hub].iter().filter(|&&set| self.is_uncovered[set]);
        uncovered.take(ARMS).map(|&set| self.urgencies[set]).sum::<f32>() / self.costs[hub]
    }

    /// Adds a star on this hub.
    fn open(&mut self, hub: usize) {
        self.stars.push((hub, vec![]));
        self.members[hub].iter().for_each(|&set| self.fitting_stars[set] += 1);
        self.assign_all();
    }

    /// Removes the star whose arms have the least urgency that no other could take, for its cost.
    fn close_least_missed(&mut self, spared: usize) -> Option<usize> {
        let loss = |(hub, arms): &(usize, Vec<usize>)| {
            let risk =
                |set: usize| if self.fitting_stars[set] == 1 { 1.0 } else { RISK_OF_NO_ROOM };
            let urgency: f32 = arms.iter().map(|&set| risk(set) * self.urgencies[set]).sum();
            if *hub == spared { f32::MAX } else { urgency / self.costs[*hub] }
        };
        let (hub, arms) =
            self.stars.remove(self.stars.iter().map(loss).position_min_by(f32::total_cmp)?);
        self.members[hub].iter().for_each(|&set| self.fitting_stars[set] -= 1);
        for &set in &arms {
            self.is_uncovered[set] = true;
            self.options[set].iter().for_each(|&hub| self.uncovered_members[hub] += 1);
        }
        self.uncovered.extend(arms);
        self.assign_all();
        Some(hub)
    }

    fn assign_all(&mut self) {
        let mut star_at = vec![usize::MAX; self.hubs.len()];
        self.stars.iter().enumerate().for_each(|(star, &(hub, _))| star_at[hub] = star);
        // A full star that could pass on none of its arms will not be able to later.
        let mut is_tried = vec![false; self.stars.len()];
        for set in std::mem::take(&mut self.uncovered) {
            if self.fitting_stars[set] > 0 && self.assign(set, &star_at, &mut is_tried) {
                self.is_uncovered[set] = false;
                self.options[set].iter().for_each(|&hub| self.uncovered_members[hub] -= 1);
            } else {
                self.uncovered.push(set);
            }
        }
    }

    /// Makes a set an arm of a star that has room, or that can pass one of its own arms on.
    fn assign(&mut self, set: usize, star_at: &[usize], is_tried: &mut [bool]) -> bool {
        let stars = self.options[set].iter().map(|&hub| star_at[hub]);
        if let Some(star) =
            stars.filter(|&star| star != usize::MAX).find(|&star| self.stars[star].1.len() < ARMS)
        {
            self.stars[star].1.push(set);
            return true;
        }
        for option in 0..self.options[set].len() {
            let star = star_at[self.options[set][option]];
            if star == usize::MAX || std::mem::replace(&mut is_tried[star], true) {
                continue;
            }
            for arm in 0..ARMS {
                let other = self.stars[star].1[arm];
                if self.fitting_stars[other] > 1 && self.assign(other, star_at, is_tried) {
                    (self.stars[star].1[arm], is_tried[star]) = (set, false);
                    return true;
                }
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn every_set_is_an_arm_exactly_once(rows in 6..=11u32, size in 2..=6u32, trials in 0..200usize, seed: u64) {
            let mut random = fastrand::Rng::with_seed(seed);
            let sets = Subset::all(rows, size).filter(|_| random.u8(..4) > 0).collect_vec();
            let stars = cover(&sets, &std::array::from_fn(|_| 1.0 + random.f32()), trials);
            prop_assert!(stars.iter().flat_map(|star| &star.arms).copied().sorted().eq(0..sets.len()));
            for Star { common_rows: hub, arms } in stars {
                prop_assert!(arms.len() <= ARMS && hub.len() == size - 2);
                prop_assert!(arms.iter().all(|&arm| hub.iter().all(|row| sets[arm].has(row))));
            }
        }
    }
}
