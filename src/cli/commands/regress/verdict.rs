//! The same count on an old and a new program, timed in pairs: the verdict and the table.

use serde::Serialize;

use crate::numbers::fixed;
use crate::timing::{Interval, Page, Verdict, median, sorted};

/// How one count fared.
#[derive(Serialize)]
pub struct Timing {
    pub count: String,
    pairs: usize,
    pub old_seconds: Option<f64>,
    pub new_seconds: Option<f64>,
    ratio: Option<f64>,
    /// `None` with too few pairs.
    pub interval: Option<Interval>,
    pub verdict: Verdict,
}

impl Timing {
    /// From pairs of old and new seconds, and the slowdown that is allowed, in percent.
    pub fn of(count: &str, pairs: &[(f64, f64)], threshold: f64) -> Self {
        let ratios = sorted(pairs.iter().map(|(old, new)| new / old));
        let (interval, allowed) = (Interval::of_pairs(&ratios), 1.0 + threshold / 100.0);
        Self {
            count: count.to_owned(),
            pairs: pairs.len(),
            old_seconds: median(&sorted(pairs.iter().map(|&(old, _)| old))),
            new_seconds: median(&sorted(pairs.iter().map(|&(_, new)| new))),
            ratio: median(&ratios),
            interval,
            verdict: match interval {
                Some(interval) if interval.low > allowed => Verdict::Slower,
                Some(interval) if interval.high <= allowed => Verdict::Ok,
                _ => Verdict::Unclear,
            },
        }
    }
}

pub fn write(page: &mut Page, base: &str, threshold: f64, timings: &[Timing]) {
    page.paragraph(&format!(
        "Timing against {base}. A ratio above 1 is a slowdown, and the threshold is {threshold}%. \
         Seconds are medians of the runs, and a ratio is the median of the pairs' ratios. \
         A count is ok if its whole interval is within the threshold, slower if it is wholly beyond \
         it, and unclear otherwise. It is skipped if the base cannot run it."
    ));
    let cells = |timing: &Timing| {
        let interval = |Interval { low, high, .. }| format!("{low:.2} to {high:.2}");
        [
            page.cell(&timing.count),
            timing.pairs.to_string(),
            fixed(timing.old_seconds, 3),
            fixed(timing.new_seconds, 3),
            fixed(timing.ratio, 2),
            timing.interval.map(interval).unwrap_or_default(),
            timing.verdict.to_string(),
        ]
    };
    let rows = Vec::from_iter(timings.iter().map(cells));
    page.table(&["count", "pairs", "old s", "new s", "ratio", "99% interval", "verdict"], rows);
}
