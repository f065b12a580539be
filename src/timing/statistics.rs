//! Medians, and intervals for the ratio of two times.
//!
//! The intervals rest on the order of the times alone. They assume no bell curve, and a few
//! disturbed runs among many cannot move them.

use std::f64::consts::LN_2;

use itertools::Itertools;
use serde::Serialize;

/// An interval is the narrowest with this confidence, or the widest if the runs are too few.
const CONFIDENCE: f64 = 0.99;

/// Below this there is no interval. Four runs against four reach it, and so do three against five.
const LEAST_CONFIDENCE: f64 = 0.95;

/// The fewest pairs of runs that give an interval.
pub const FEWEST_PAIRS: usize = 11;

/// Amdahl's law goes through any two times, so it takes a third to bear it out.
pub const FEWEST_TIMES_FOR_A_FIT: usize = 3;

/// The law must come within this share of each time, or it does not describe the runs.
const LOOSEST_FIT: f64 = 0.1;

/// `None` if there are no values.
pub fn median(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    Some(upper.midpoint(sorted[(sorted.len() - 1) / 2]))
}

pub fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.sorted_by(f64::total_cmp).collect()
}

/// The times of some runs, as two sorted lists: the least and the most that each can have taken.
/// They differ for a run that timed out, which would have taken anything from its limit up.
#[derive(Default)]
pub struct Times {
    pub least: Vec<f64>,
    pub most: Vec<f64>,
}

impl Times {
    pub fn new(finished: &[f64], timeouts: &[f64]) -> Self {
        let with = |timeouts: &[f64]| sorted(finished.iter().chain(timeouts).copied());
        Self { least: with(timeouts), most: with(&vec![f64::INFINITY; timeouts.len()]) }
    }

    /// A timeout ranks last. `None` if there are no runs, or if half of them timed out.
    pub fn median(&self) -> Option<f64> {
        median(&self.most).filter(|median| median.is_finite())
    }

    pub fn spread(&self) -> Option<f64> {
        let [fastest, .., slowest] = self.most[..] else { return None };
        Some((slowest - fastest) / self.median()?).filter(|spread| spread.is_finite())
    }
}

/// What an interval says of the new program.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Faster,
    /// It is no slower than a threshold allows.
    Ok,
    Unclear,
    Slower,
    /// The old program cannot do the count.
    Skipped,
}

/// Where the true ratio of new time to old lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    pub confidence: f64,
}

impl Interval {
    /// For the median of the sorted ratios of runs that were made in pairs. With its confidence, it
    /// holds after every pair at once, so the timing may stop as soon as it is clear.
    ///
    /// Each ratio falls below the true median as a fair coin falls heads. Bet on that coin, with every
    /// bias taken as equally likely. After `count` throws with `cut` heads, the stake has grown by
    /// 2^count / ((count + 1) × C(count, cut)). A fair bet ever reaches 100 times its stake with a
    /// chance of at most 1%, which is Ville's inequality.
    pub fn of_pairs(ratios: &[f64]) -> Option<Self> {
        let (count, choose) = (ratios.len(), log_choose(ratios.len()));
        let log_growth = |cut| count as f64 * LN_2 - (count as f64).ln_1p() - choose(count, cut);
        let cut =
            (0..count / 2).take_while(|&cut| log_growth(cut) >= -(1.0 - CONFIDENCE).ln()).last()?;
        Some(Self { low: ratios[cut], high: ratios[count - 1 - cut], confidence: CONFIDENCE })
    }

    /// For the ratio of the medians of two samples. It runs from a fast new time over a
    /// slow old one to a slow new time over a fast old one.
    pub fn of_samples(old: &Times, new: &Times) -> Option<Self> {
        let (olds, news) = (old.most.len(), new.most.len());
        (olds > 0 && news > 0).then_some(())?;
        let choose = log_choose(olds + news);
        // The place of a sample's median varies by half the root of its size, so both samples are
        // cut at the same multiple of that from their middles, from 0 up to 8.
        let cut = |size: usize, step: u32| {
            let from_middle = f64::from(step) / 20.0 * (size as f64).sqrt() / 2.0;
            ((size - 1) / 2).saturating_sub(from_middle as usize)
        };
        let cuts = (0..=160).map(|step| (cut(olds, step), cut(news, step))).dedup();
        let ever_wider = cuts.map(|(old_cut, new_cut)| {
            // Divide the new times by the true ratio, and every order of all the times is equally
            // likely. The interval lies above that ratio if at most `new_cut` of the fastest
            // `drawn` are new, which is a tail of the hypergeometric distribution.
            let drawn = olds - old_cut + new_cut;
            let chance =
                |k| (choose(news, k) + choose(olds, drawn - k) - choose(olds + news, drawn)).exp();
            let miss: f64 = (drawn.saturating_sub(olds)..=new_cut).map(chance).sum();
            Self {
                low: new.least[new_cut] / old.most[olds - 1 - old_cut],
                high: new.most[news - 1 - new_cut] / old.least[old_cut],
                confidence: 1.0 - 2.0 * miss,
            }
        });
        let found = ever_wider.find_or_last(|interval| interval.confidence >= CONFIDENCE);
        found.filter(|interval| interval.confidence >= LEAST_CONFIDENCE)
    }
}

/// The logarithm of a binomial coefficient, from a table of those of the factorials up to `most`.
fn log_choose(most: usize) -> impl Fn(usize, usize) -> f64 {
    let mut table = vec![0.0];
    (1..=most).for_each(|factor| table.push(table[factor - 1] + (factor as f64).ln()));
    move |all, chosen| table[all] - table[chosen] - table[all - chosen]
}

/// The share of one thread's time that more threads do not shorten, from pairs of threads and
/// seconds. Amdahl's law, seconds = serial + parallel / threads, is fitted by least squares.
///
/// `None` if the times are too few, lie far from the fit, rise, or fall faster than the threads grow.
pub fn serial_fraction(times: &[(u32, f64)]) -> Option<f64> {
    let points = || times.iter().map(|&(threads, seconds)| (1.0 / f64::from(threads), seconds));
    let mean = |of: &dyn Fn((f64, f64)) -> f64| points().map(of).sum::<f64>() / times.len() as f64;
    let (mean_x, mean_y) = (mean(&|(x, _)| x), mean(&|(_, y)| y));
    let slope = mean(&|(x, y)| (x - mean_x) * (y - mean_y)) / mean(&|(x, _)| (x - mean_x).powi(2));
    let serial = mean_y - slope * mean_x;
    let fits = points().all(|(x, y)| (serial + slope * x - y).abs() <= LOOSEST_FIT * y);
    // Rounded, so that times which scale perfectly give 0, and not a hair less. The 0.0 that is
    // added turns -0.0 into 0.0.
    let share = (serial / (serial + slope) * 1e9).round() / 1e9 + 0.0;
    (times.len() >= FEWEST_TIMES_FOR_A_FIT && fits && (0.0..=1.0).contains(&share)).then_some(share)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp(count: u32) -> Vec<f64> {
        (1..=count).map(f64::from).collect()
    }

    fn of_finished(old: &[f64], new: &[f64]) -> Option<Interval> {
        Interval::of_samples(&Times::new(old, &[]), &Times::new(new, &[]))
    }

    #[test]
    fn an_interval_of_pairs_that_is_looked_at_after_each_misses_less_than_once_in_a_hundred() {
        // The chance of each number of ratios below the truth, with no miss so far.
        let mut chances = vec![1.0_f64];
        for count in 1..=1000 {
            let padded = [&[0.0], &chances[..], &[0.0]].concat();
            chances = padded.windows(2).map(|two| two[0].midpoint(two[1])).collect();
            let interval = Interval::of_pairs(&ramp(count));
            assert_eq!(interval.is_some(), count as usize >= FEWEST_PAIRS);
            if let Some(Interval { low, high, .. }) = interval {
                chances[..low as usize].fill(0.0);
                chances[high as usize..].fill(0.0);
            }
        }
        assert!((0.99..0.997).contains(&chances.iter().sum::<f64>()));
    }

    #[test]
    fn the_confidence_is_the_share_of_all_orders_in_which_the_interval_holds_the_truth() {
        for (olds, news) in [(4, 4), (3, 5), (5, 5), (9, 6), (4, 12)] {
            let all = ramp(olds + news);
            let intervals = all.iter().copied().combinations(olds as usize).map(|old| {
                let new = all.iter().copied().filter(|time| !old.contains(time)).collect_vec();
                of_finished(&old, &new).unwrap()
            });
            let intervals = intervals.collect_vec();
            let hits = intervals.iter().filter(|found| (found.low..=found.high).contains(&1.0));
            let share = hits.count() as f64 / intervals.len() as f64;
            assert!((share - intervals[0].confidence).abs() < 1e-9, "{olds} and {news}: {share}");
        }
    }

    #[test]
    fn few_runs_give_no_interval_and_many_give_a_narrow_one() {
        assert_eq!(of_finished(&ramp(3), &ramp(4)), None);
        let interval = of_finished(&ramp(1000), &ramp(1000)).unwrap();
        assert!((0.99..0.993).contains(&interval.confidence), "{interval:?}");
        assert!(interval.low > 0.88 && interval.high < 1.13, "{interval:?}");
    }

    #[test]
    fn a_timeout_ranks_last_and_leaves_its_end_of_the_interval_open() {
        let (old, new) = (Times::new(&[10.0; 6], &[]), Times::new(&[9.0; 5], &[900.0]));
        let ends = |old, new| Interval::of_samples(old, new).map(|found| (found.low, found.high));
        assert_eq!(ends(&old, &new), Some((0.9, f64::INFINITY)));
        assert_eq!(ends(&new, &old), Some((0.0, 10.0 / 9.0)));
        let medians =
            [1, 2, 3].map(|count| Times::new(&[1.0, 2.0, 3.0], &vec![0.5; count]).median());
        assert_eq!(medians, [Some(2.5), Some(3.0), None]);
    }

    #[test]
    fn the_serial_fraction_is_recovered_or_left_out() {
        let times = [1, 2, 4, 8].map(|threads| (threads, 2.0 + 8.0 / f64::from(threads)));
        assert_eq!([&times[..], &times[1..]].map(serial_fraction), [Some(0.2); 2]);
        assert_eq!(serial_fraction(&[(1, 0.9), (2, 0.45), (3, 0.3)]), Some(0.0));
        for unsupported in [
            &times[..1],
            &times[..2],
            &[(1, 1.0), (2, 0.45), (4, 0.2)],
            &[(1, 1.0), (2, 1.1), (4, 1.2)],
            &[(1, 1.0), (2, 0.3), (4, 0.7)],
        ] {
            assert_eq!(serial_fraction(unsupported), None, "{unsupported:?}");
        }
    }
}
