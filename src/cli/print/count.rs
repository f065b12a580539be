//! A count as text and as JSON, for every command that gives one.

use std::time::Duration;

use nq_par::{Check, Count, Error, Families, Setup, Solution};
use serde::Serialize;
use serde_json::{Value, json};

use super::{note, say};
use crate::cli::args::Style;
use crate::numbers::{counted, grouped};
use crate::timing::{Measured, Setting};

/// Prints the total and the distinct solutions, unless the style is JSON.
pub fn print_total(n: u32, count: &Count, style: Style) -> anyhow::Result<()> {
    if let Check::Disputes(published) = count.check {
        note!(
            "warning: counted {} for n={n}, but the one published count is {published}",
            count.solutions
        );
    }
    if style.is_text() {
        say!("{}", total_line(n, count.solutions, count.check == Check::Constrained))?;
        if let Some(distinct) = count.distinct {
            say!("{} distinct under rotation and reflection", grouped(distinct))?;
        }
        // Up to n=1 the only family has one member.
        if let Some(families) = count.families.filter(|_| n > 1) {
            let Families { asymmetric, half_turn, quarter_turn, .. } = families;
            let [eight, four, two] = [asymmetric, half_turn, quarter_turn].map(grouped);
            say!("Families: {eight} with 8 members, {four} with 4, {two} with 2")?;
        }
    } else if !style.json {
        say!("{}", count.distinct.unwrap_or(count.solutions))?;
    }
    Ok(())
}

pub fn total_line(n: u32, solutions: u128, is_constrained: bool) -> String {
    if is_constrained {
        format!("{} for n={n} with these constraints", counted(solutions, "solution"))
    } else {
        format!("Q({n}) = {}", grouped(solutions))
    }
}

pub fn timing(elapsed: Duration, setup: Setup) -> String {
    format!("{:.3} s ({setup})", elapsed.as_secs_f64())
}

/// A count as JSON. Counts are strings, because JSON readers round integers above 2⁵³.
#[derive(Default, Serialize)]
pub struct CountJson {
    n: u32,
    solutions: Option<String>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    families: Option<FamiliesJson>,
    first: Option<Vec<u32>>,
    #[serde(flatten)]
    run: RunJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak_memory_bytes: Option<u64>,
}

#[derive(Serialize)]
struct FamiliesJson {
    asymmetric: String,
    half_turn: String,
    quarter_turn: String,
}

impl CountJson {
    /// `None` for an error other than a stop.
    pub fn with_first(
        n: u32,
        outcome: &Result<Count, Error>,
        first: Option<&Solution>,
    ) -> Option<Self> {
        let run = RunJson::of(outcome, |count| (count.elapsed, count.setup))?;
        let Ok(count) = outcome else { return Some(Self::unfinished(n, run, first)) };
        let families = count.families.map(|families| FamiliesJson {
            asymmetric: families.asymmetric.to_string(),
            half_turn: families.half_turn.to_string(),
            quarter_turn: families.quarter_turn.to_string(),
        });
        let solutions = Some(count.solutions.to_string());
        let distinct = count.distinct.map(|distinct| distinct.to_string());
        Some(Self {
            solutions,
            complete: true,
            distinct,
            families,
            ..Self::unfinished(n, run, first)
        })
    }

    /// The count of a solver that is not ours.
    pub fn of_solver(n: u32, Setting { counter, threads }: &Setting, measured: Measured) -> Self {
        let (method, simd) = (counter.to_string(), counter.simd());
        let seconds = seconds(Duration::from_secs_f64(measured.seconds));
        let run = RunJson { method, mirror: None, simd, threads: *threads as usize, seconds };
        let solutions = Some(measured.solutions.unwrap_or_default().to_string());
        Self { n, solutions, complete: true, run, ..Self::default() }
    }

    pub fn unfinished(n: u32, run: RunJson, first: Option<&Solution>) -> Self {
        Self { n, first: first.map(|solution| solution.rows().to_vec()), run, ..Self::default() }
    }

    /// Only on Linux, where a sweep cannot find the figure out for itself.
    pub fn with_peak_memory(self) -> Self {
        let status =
            cfg!(target_os = "linux").then(|| std::fs::read_to_string("/proc/self/status"));
        let status = status.and_then(Result::ok).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        let peak_memory_bytes = peak.and_then(|peak| Some(peak.trim().parse::<u64>().ok()? << 10));
        Self { peak_memory_bytes, ..self }
    }
}

/// What a count gave that has turned out wrong, so that a sweep can tell that from other failures.
pub fn miscount_json(n: u32, outcome: &Result<Count, Error>) -> Option<Value> {
    let miscounted = match *outcome {
        Err(Error::Mismatch { counted, .. }) => counted,
        Err(Error::Indivisible { sum, divisor, .. }) => sum / u128::from(divisor),
        _ => return None,
    };
    Some(
        json!({ "n": n, "solutions": null, "complete": false, "miscounted": miscounted.to_string() }),
    )
}

/// A time as JSON gives it, in whole microseconds.
pub fn seconds(elapsed: Duration) -> f64 {
    elapsed.as_micros() as f64 / 1e6
}

/// How something was counted, and for how long.
#[derive(Default, Serialize)]
pub struct RunJson {
    method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mirror: Option<bool>,
    simd: &'static str,
    threads: usize,
    seconds: f64,
}

impl RunJson {
    pub fn new(seconds: f64, setup: Setup) -> Self {
        let Setup { method, mirror, simd, threads, .. } = setup;
        Self { method: method.to_string(), mirror, simd: simd.name(), threads, seconds }
    }

    /// `None` for an error other than a stop.
    pub fn of<T>(
        outcome: &Result<T, Error>,
        timing: impl Fn(&T) -> (Duration, Setup),
    ) -> Option<Self> {
        let (elapsed, setup) = match outcome {
            Ok(result) => timing(result),
            Err(Error::Stopped(stop)) => (stop.progress.elapsed, stop.setup),
            Err(_) => return None,
        };
        Some(Self::new(seconds(elapsed), setup))
    }
}
