//! How far a count has come, and the time left at its pace so far.

use std::time::Duration;

/// How far a count has come. Work that a checkpoint already held is included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share that is done, from 0 to 1, with units weighed by their expected time.
    pub fraction: f64,
    /// The time spent.
    pub elapsed: Duration,
    /// The time left at the pace so far. `None` until there is a pace to go by.
    pub remaining: Option<Duration>,
}

/// What is known of a run's speed. Work done by earlier runs says nothing of it, since they may
/// have had other hardware.
#[derive(Default)]
pub(super) struct Pace {
    /// The share that was done before this run.
    pub before: f64,
    /// The share done since, in so many seconds.
    pub since: f64,
    pub seconds: f64,
    /// The seconds that a cost model expects for the whole.
    pub predicted: Option<f64>,
}

impl Pace {
    pub fn progress(&self, elapsed: Duration) -> Progress {
        // A run starts by building lists and shows no progress. The prediction bridges that: it
        // counts as a short stretch of the run, which the real pace soon outweighs.
        let predicted = self.predicted.filter(|&seconds| seconds > 0.0);
        let (seconds, share) = predicted.map_or((0.0, 0.0), |whole| {
            let stretch = (whole / 100.0).min(10.0);
            (stretch, stretch / whole)
        });
        let fraction = (self.before + self.since).min(1.0);
        let remaining = (1.0 - fraction) * (self.seconds + seconds) / (self.since + share);
        Progress { fraction, elapsed, remaining: Duration::try_from_secs_f64(remaining).ok() }
    }
}

#[test]
fn the_time_left_follows_the_pace_since_a_resume_and_a_prediction_only_starts_it_off() {
    let seconds_left = |before, since, seconds, predicted| {
        let progress = Pace { before, since, seconds, predicted }.progress(Duration::ZERO);
        progress.remaining.map(|remaining| remaining.as_secs())
    };
    assert_eq!(seconds_left(0.5, 0.25, 10.0, None), Some(10));
    assert_eq!(seconds_left(0.5, 0.0, 10.0, None), None);
    assert_eq!(seconds_left(0.0, 0.0, 0.0, Some(100.0)), Some(100));
    assert_eq!(seconds_left(0.0, 0.1, 20.0, Some(100.0)), Some(171));
}
