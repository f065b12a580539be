//! Times the same counts on two builds of the program, in alternating pairs.
//!
//! A build is asked only for `ARGUMENTS --json --quiet`, which every release understands.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::page::{Page, fixed};
use super::statistics::{Interval, median, sorted};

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

/// A count gets more pairs, a batch at a time, while its interval still holds the threshold.
const BATCH: usize = 20;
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
        }
    }
}

/// What a build prints for a count.
#[derive(Deserialize)]
struct Answer {
    solutions: String,
    seconds: f64,
}

/// The outer error is a program that does not start, and the inner one a count that fails.
fn run(program: &Path, count: &str) -> anyhow::Result<anyhow::Result<Answer>> {
    let mut command = Command::new(program);
    command.args(count.split_whitespace()).args(["--json", "--quiet"]).stdin(Stdio::null());
    let output = command.output().with_context(|| format!("cannot start {}", program.display()))?;
    let answer = serde_json::from_slice(&output.stdout).ok().filter(|_| output.status.success());
    Ok(answer.filter(|answer: &Answer| answer.seconds > 0.0).with_context(|| {
        let message = String::from_utf8_lossy(&output.stderr);
        let message = message.lines().next().unwrap_or("it printed no count and time");
        format!(
            "{} {count} failed ({}): {}",
            program.display(),
            output.status,
            message.escape_debug()
        )
    }))
}

pub struct Builds<'a> {
    pub old: &'a Path,
    pub new: &'a Path,
    /// The slowdown that is allowed, in percent.
    pub threshold: f64,
}

impl Builds<'_> {
    /// Times each count, with an equal share of what is left of the `budget`.
    pub fn time_all(&self, counts: &[String], budget: Duration) -> anyhow::Result<Vec<Timing>> {
        let start = Instant::now();
        let time = |(index, count): (usize, &String)| {
            self.time(count, budget.saturating_sub(start.elapsed()) / (counts.len() - index) as u32)
        };
        counts.iter().enumerate().map(time).collect()
    }

    fn time(&self, count: &str, share: Duration) -> anyhow::Result<Timing> {
        let (start, mut pairs) = (Instant::now(), vec![]);
        // This first pair also brings both files into memory, so its times are not used.
        run(self.new, count)??;
        if run(self.old, count)?.is_err() {
            return Ok(Timing::of(count, &[], self.threshold));
        }
        loop {
            // Each goes first in turn, since the second of a pair finds the machine warmer.
            let (old, new) = if pairs.len() % 2 == 0 {
                (run(self.old, count)??, run(self.new, count)??)
            } else {
                let new = run(self.new, count)??;
                (run(self.old, count)??, new)
            };
            ensure!(
                old.solutions == new.solutions,
                "nq-par {count} gave {:?}, but the base gave {:?}",
                new.solutions,
                old.solutions
            );
            pairs.push((old.seconds, new.seconds));
            let timing = Timing::of(count, &pairs, self.threshold);
            let is_decided = pairs.len() % BATCH == 0 && timing.verdict != Verdict::Unclear;
            let is_late = pairs.len() >= LEAST_PAIRS && start.elapsed() >= share;
            if is_decided || is_late || pairs.len() == MOST_PAIRS {
                return Ok(timing);
            }
        }
    }
}

pub fn write(page: &mut Page, base: &str, threshold: f64, timings: &[Timing]) {
    page.paragraph(&format!(
        "Timing against {base}. A ratio above 1 is a slowdown, and the threshold is {threshold}%. \
         Seconds are medians of the runs, and a ratio is the median of the pairs' ratios."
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
            timing.count.clone(),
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
