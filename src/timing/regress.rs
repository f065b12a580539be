//! Times the same counts on two builds of the program, in alternating pairs.
//!
//! A build is asked only for `ARGUMENTS --json --quiet`, which every release understands.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::page::{Page, escaped, fixed};
use super::statistics::{Interval, median, sorted};
use super::{child, program};

/// Short runs, since the machine's speed drifts less between the two of a pair. The last is the
/// default method on a board where its kernels, not their preparation, take the time. It stands
/// last so that it gets the time which the others leave.
pub const COUNTS: [&str; 6] = [
    "11 --method array --threads 1",
    "14 --method bitmask --threads 1",
    "14 --method color-search --threads 1",
    "16 --method color-join --threads 1",
    "16 --method color-stars --threads 1",
    "20 --threads 2",
];

/// The fewest pairs that give a 99% interval. A count gets them whatever time they take.
const LEAST_PAIRS: usize = 8;

const MOST_PAIRS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The whole interval is at or below the threshold.
    Ok,
    Unclear,
    /// The whole interval is above the threshold.
    Slower,
    /// The old build cannot run it, as when it lacks the method.
    Skipped,
}

/// How one count fared.
#[derive(Serialize)]
pub struct Timing {
    count: String,
    pairs: usize,
    old_seconds: Option<f64>,
    new_seconds: Option<f64>,
    ratio: Option<f64>,
    interval: Option<Interval>,
    pub verdict: Verdict,
    /// Why the old build cannot run it.
    #[serde(skip)]
    pub refusal: Option<anyhow::Error>,
}

impl Timing {
    /// From pairs of old and new seconds.
    fn of(count: &str, pairs: &[(f64, f64)], threshold: f64) -> Self {
        let ratios = sorted(pairs.iter().map(|(old, new)| new / old));
        let interval = Interval::of_pairs(&ratios);
        Self {
            count: count.to_owned(),
            pairs: pairs.len(),
            old_seconds: median(&sorted(pairs.iter().map(|pair| pair.0))),
            new_seconds: median(&sorted(pairs.iter().map(|pair| pair.1))),
            ratio: median(&ratios),
            interval,
            verdict: match interval {
                None => Verdict::Skipped,
                Some(interval) if interval.is_above(threshold) => Verdict::Slower,
                Some(interval) if interval.high <= 1.0 + threshold / 100.0 => Verdict::Ok,
                Some(_) => Verdict::Unclear,
            },
            refusal: None,
        }
    }
}

/// What a build prints for a count.
#[derive(Deserialize)]
struct PrintedCount {
    solutions: String,
    seconds: f64,
}

/// The outer error is a program that does not start or is stopped, and the inner one a count that
/// fails.
fn run(
    program: &Path,
    count: &str,
    keep_waiting: impl FnMut() -> bool,
) -> anyhow::Result<anyhow::Result<PrintedCount>> {
    let start = |mut command: Command| {
        command.args(count.split_whitespace()).args(["--json", "--quiet"]).stdin(Stdio::null());
        child::run(command, Duration::MAX, io::read_to_string, true, keep_waiting)?
            .ok_or(io::ErrorKind::Interrupted.into())
    };
    let output = program::command(program)
        .and_then(start)
        .with_context(|| format!("cannot start {}", program.display()))?;
    let answer = serde_json::from_str(&output.output.unwrap_or_default()).ok();
    let answer = answer.filter(|_| output.status.success());
    Ok(answer.filter(|answer: &PrintedCount| answer.seconds > 0.0).with_context(|| {
        let message = output.errors.lines().next().unwrap_or("it printed no count and time");
        format!(
            "{} {count} failed ({}): {}",
            program.display(),
            output.status,
            message.escape_debug()
        )
    }))
}

/// How far a count has come, from 0 to 1. It has had so many `runs`, counting the two that warm up,
/// and has `spent` this share of its time.
///
/// The ratios have no say in that. To stop as soon as the interval looks clear would give it many
/// chances to be wrong, and it would then hold the truth less often than it claims.
fn share_done(runs: usize, spent: f64) -> f64 {
    let of = |pairs: usize| runs as f64 / (2 + 2 * pairs) as f64;
    of(MOST_PAIRS).max(of(LEAST_PAIRS).min(spent))
}

/// The old and new seconds of as many pairs as the time allows. `time_pair` is given the number of
/// the pair, and `spent` tells the share of the time that has passed.
fn time_pairs(
    time_pair: impl FnMut(usize) -> anyhow::Result<(f64, f64)>,
    spent: impl Fn() -> f64,
) -> anyhow::Result<Vec<(f64, f64)>> {
    (0..).take_while(|&pair| share_done(2 + 2 * pair, spent()) < 1.0).map(time_pair).collect()
}

pub struct Builds<'a> {
    pub old: &'a Path,
    pub new: &'a Path,
    /// The slowdown that is allowed, in percent.
    pub threshold: f64,
}

impl Builds<'_> {
    /// Times a count for about as long as the `budget`. `keep_going` is told the share that is done
    /// many times a second, and stops the timing by returning false.
    pub fn time(
        &self,
        count: &str,
        budget: Duration,
        mut keep_going: impl FnMut(f64) -> bool,
    ) -> anyhow::Result<Timing> {
        let start = Instant::now();
        let spent = || start.elapsed().div_duration_f64(budget);
        let mut runs = 0;
        let mut run = |program| {
            run(program, count, || keep_going(share_done(runs, spent()))).inspect(|_| runs += 1)
        };
        // This first pair also brings both files into memory, so its times are not used.
        run(self.new)??;
        if let Err(refusal) = run(self.old)? {
            return Ok(Timing { refusal: Some(refusal), ..Timing::of(count, &[], self.threshold) });
        }
        let time_pair = |pair| {
            // Each goes first in turn, since the second of a pair finds the machine warmer.
            let (old, new) = if pair % 2 == 0 {
                (run(self.old)??, run(self.new)??)
            } else {
                let new = run(self.new)??;
                (run(self.old)??, new)
            };
            ensure!(
                old.solutions == new.solutions,
                "nq-par {count} gave {:?}, but the base gave {:?}",
                new.solutions,
                old.solutions
            );
            Ok((old.seconds, new.seconds))
        };
        Ok(Timing::of(count, &time_pairs(time_pair, spent)?, self.threshold))
    }
}

pub fn write(page: &mut Page, base: &str, threshold: f64, timings: &[Timing]) {
    page.paragraph(&format!(
        "Timing against {base}. A ratio above 1 is a slowdown, and the threshold is {threshold}%. \
         Seconds are medians of the runs, and a ratio is the median of the pairs' ratios. \
         A count is ok if its whole interval is within the threshold, and unclear if the interval \
         reaches across it. Only one that is wholly beyond it fails."
    ));
    let cells = |timing: &Timing| {
        let interval = timing.interval.map(|it| format!("{:.2} to {:.2}", it.low, it.high));
        let verdict = match timing.verdict {
            Verdict::Ok => "ok",
            Verdict::Unclear => "unclear",
            Verdict::Slower => "SLOWER",
            Verdict::Skipped => "the base cannot run it",
        };
        [
            escaped(&timing.count),
            timing.pairs.to_string(),
            fixed(timing.old_seconds, 3),
            fixed(timing.new_seconds, 3),
            fixed(timing.ratio, 2),
            interval.unwrap_or_default(),
            verdict.to_owned(),
        ]
    };
    let header = ["count", "pairs", "old s", "new s", "ratio", "99% interval", "verdict"];
    page.table(header, timings.iter().map(cells));
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// The new build is slower by exactly the threshold, so any verdict but `Unclear` is an error.
    #[test]
    fn a_simulated_interval_misses_the_truth_less_than_once_in_a_hundred() {
        let mut random = fastrand::Rng::with_seed(19);
        for (budget, allowed_pairs) in [(1.0, 8..=8), (120.0, 20..=60), (1e9, 100..=100)] {
            let misses = |_: &u32| {
                let clock = Cell::new(0.0);
                let mut noise = || 1.0 - random.f64().ln() / 4.0;
                let time_pair = |_| {
                    let (old, new) = (noise(), 1.1 * noise());
                    clock.set(clock.get() + old + new);
                    Ok((old, new))
                };
                let pairs = time_pairs(time_pair, || clock.get() / budget).unwrap();
                assert!(allowed_pairs.contains(&pairs.len()), "{}", pairs.len());
                Timing::of("", &pairs, 10.0).verdict != Verdict::Unclear
            };
            let missed = (0..10_000).filter(misses).count();
            assert!((1..=100).contains(&missed), "{missed} of 10,000 with {allowed_pairs:?} pairs");
        }
    }
}
