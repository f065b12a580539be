//! The samples of an estimate, and how far their mean can be trusted.

use std::time::Duration;

/// Samples that happen to agree say little while they are few. So the spread is worked out as if
/// there were two more, which each differ from the mean by this share of it.
const ASSUMED_DEVIATION: f64 = 0.5;

/// The core seconds for one unit of cost, as samples show them.
#[derive(Default)]
pub struct Rate {
    /// The samples that ran to their end, and the longest time that one of them took.
    pub finished: usize,
    longest: Duration,
    count: usize,
    sum: f64,
    squares: f64,
    largest: f64,
}

impl Rate {
    pub fn add(&mut self, rate: f64, took: Duration) {
        self.finished += 1;
        (self.longest, self.largest) = (self.longest.max(took), self.largest.max(rate));
        self.include(rate);
    }

    /// Adds a sample that the time limit cut off. That happens to the slow ones, so without it the
    /// mean would be too low. It counts as the slowest that finished, or as more by as much as it
    /// had run longer than any of them.
    pub fn add_cut_off(&mut self, took: Duration) {
        self.include(self.largest * took.div_duration_f64(self.longest).max(1.0));
    }

    fn include(&mut self, rate: f64) {
        self.count += 1;
        self.sum += rate;
        self.squares += rate * rate;
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// With 95% confidence the true mean is within a factor of one plus this. The interval is taken
    /// on a logarithmic scale, because times have a long tail of slow ones.
    pub fn margin(&self) -> f64 {
        let count = self.count.max(1) as f64;
        // Where every sample is 0 this is no number, and `max` then gives the 0.
        let deviations = (self.squares / self.mean().powi(2) - count).max(0.0);
        // With the two assumed samples, the usual divisor would be count + 1. A smaller one widens
        // the interval, because a few samples tend to miss the slow ones.
        let variance = (deviations + 2.0 * ASSUMED_DEVIATION.powi(2)) / count;
        // So many standard errors hold 95% of Student's t distribution, or a little more.
        let errors = 1.96 + 2.5 / count;
        (errors * (variance / count).sqrt()).exp_m1()
    }
}

#[test]
fn the_range_holds_the_true_mean_of_skewed_samples_however_few_they_are() {
    let mut random = fastrand::Rng::with_seed(19);
    for count in [1, 2, 3, 5, 8, 12, 24, 100] {
        let holds = |_: &u32| {
            let mut rate = Rate::default();
            // The mean of two exponential draws, which is 1 and has a long tail of slow ones.
            let mut draw = || -(random.f64() * random.f64()).ln() / 2.0;
            (0..count).for_each(|_| rate.add(draw(), Duration::ZERO));
            let factor = 1.0 + rate.margin();
            (rate.mean() / factor..rate.mean() * factor).contains(&1.0)
        };
        let hits = (0..2000).filter(holds).count();
        assert!(hits >= 1870, "{count} samples: {hits} of 2000");
    }
}

#[test]
fn a_sample_that_was_cut_off_counts_as_a_slow_one() {
    let (mut rate, second) = (Rate::default(), Duration::from_secs(1));
    rate.add(1.0, second);
    rate.add(4.0, 2 * second);
    rate.add_cut_off(second);
    assert_eq!(rate.mean(), (1.0 + 4.0 + 4.0) / 3.0);
    rate.add_cut_off(6 * second);
    assert_eq!((rate.mean(), rate.finished), ((1.0 + 4.0 + 4.0 + 12.0) / 4.0, 2));
}
