//! Covers row sets with stars.
//!
//! A star costs about the same however many arms it has, so the fewer stars the better. It is
//! cheaper if its common rows are central ones, whose queens leave fewer placements alive.

use itertools::Itertools;

use crate::board::ones;
use crate::simd::ARMS;

/// A set of rows of one parity. Bit i is the i-th such row.
pub type RowSet = u16;

/// What each row multiplies the cost of a search by, once it is filled.
pub type RowCosts = [f32; 16];

/// Row sets that have all but two rows in common.
pub struct Star {
    pub common: RowSet,
    /// The sets, by their index. There are at most [`ARMS`].
    pub arms: Vec<usize>,
}

/// Stars in which each of the sets is an arm exactly once. All sets have the same size, of two or
/// more. `effort` is the number of attempts at an improvement, for each set.
pub fn cover(sets: &[RowSet], costs: &RowCosts, effort: usize) -> Vec<Star> {
    let mut cover = Cover::new(sets, costs);
    cover.choose_greedily();
    cover.anneal(effort * sets.len());
    let by_center = (0..sets.len()).sorted_by_key(|&set| cover.home[set]).collect_vec();
    let star =
        |arms: &[usize]| Star { common: cover.centers[cover.home[arms[0]]], arms: arms.to_vec() };
    let homes = by_center.chunk_by(|&one, &next| cover.home[one] == cover.home[next]);
    homes.flat_map(|sets| sets.chunks(ARMS)).map(star).collect()
}

/// An assignment of sets to *centers*: the subsets that could be the common rows of a star.
struct Cover {
    centers: Vec<RowSet>,
    costs: Vec<f32>,
    /// For each set, the centers that it contains. All sets have equally many.
    options: Vec<usize>,
    /// For each set, the center that it is assigned to.
    home: Vec<usize>,
}

impl Cover {
    fn new(sets: &[RowSet], costs: &RowCosts) -> Self {
        let mut numbers = vec![None; 1 + usize::from(sets.iter().copied().max().unwrap_or(0))];
        let (mut centers, mut options) = (vec![], vec![]);
        for &set in sets {
            for [one, other] in ones(set).array_combinations() {
                let center = set ^ 1 << one ^ 1 << other;
                let number = numbers[usize::from(center)].get_or_insert_with(|| {
                    centers.push(center);
                    centers.len() as u16 - 1 // 16 rows have at most 12,870 subsets of one size.
                });
                options.push(usize::from(*number));
            }
        }
        let cost = |&center: &RowSet| ones(center).map(|row| costs[row as usize]).product();
        Self {
            costs: centers.iter().map(cost).collect(),
            centers,
            options,
            home: vec![0; sets.len()],
        }
    }

    fn options_of(&self, set: usize) -> &[usize] {
        let each = self.options.len() / self.home.len();
        &self.options[set * each..][..each]
    }

    /// Takes the center with the most homeless sets for its cost, again and again.
    fn choose_greedily(&mut self) {
        let mut members = vec![vec![]; self.centers.len()];
        for set in 0..self.home.len() {
            self.options_of(set).iter().for_each(|&center| members[center].push(set));
        }
        let mut homeless = members.iter().map(Vec::len).collect_vec();
        let mut is_housed = vec![false; self.home.len()];
        let mut left = self.home.len();
        while left > 0 {
            let worth = |center: usize| homeless[center].min(ARMS) as f32 / self.costs[center];
            let worths = (0..self.centers.len()).map(worth);
            let best = worths.position_max_by(f32::total_cmp).expect("a set has a center");
            let mut arms =
                members[best].iter().copied().filter(|&set| !is_housed[set]).collect_vec();
            if arms.len() > ARMS {
                // Those with the worst other prospects go first.
                let prospects = |&set: &usize| {
                    self.options_of(set).iter().map(|&center| homeless[center]).sum::<usize>()
                };
                arms.sort_by_cached_key(prospects);
                arms.truncate(ARMS);
            }
            for set in arms {
                (self.home[set], is_housed[set], left) = (best, true, left - 1);
                self.options_of(set).iter().for_each(|&center| homeless[center] -= 1);
            }
        }
    }

    /// Moves single sets between centers, and at first accepts some moves that do harm.
    ///
    /// Were a star's price the same for any number of arms, no single move would show a gain. So
    /// here the price rises with the arms, but ever more slowly, which drains the small stars
    /// into the large ones.
    fn anneal(&mut self, moves: usize) {
        let (power, heat) = (knob("POWER", 0.5), knob("HEAT", 0.06));
        let price = |arms: usize| (arms as f32).powf(power);
        let step: [f32; ARMS] = std::array::from_fn(|arms| price(arms + 1) - price(arms));
        let mut arms = vec![0; self.centers.len()];
        self.home.iter().for_each(|&center| arms[center] += 1);
        let mut random = fastrand::Rng::with_seed(0);
        for left in (0..moves).rev() {
            let set = left % self.home.len();
            let options = self.options_of(set);
            let (from, to) = (self.home[set], options[random.usize(..options.len())]);
            if from == to || arms[to] >= ARMS || arms[from] > ARMS {
                continue;
            }
            let harm = self.costs[to] * step[arms[to]] - self.costs[from] * step[arms[from] - 1];
            let temperature = heat * self.costs[from] * left as f32 / moves as f32;
            if harm < 8.0 * temperature && harm <= -temperature * random.f32().ln() {
                (arms[from], arms[to], self.home[set]) = (arms[from] - 1, arms[to] + 1, to);
            }
        }
    }
}

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}
