//! A count as text and as JSON, for every command that gives one.

use std::time::Duration;

use nq_par::checkpoint::Resumed;
use nq_par::{Check, Count, Error, Families, Setup, Solution};
use serde::Serialize;
use serde_json::{Value, json};

use super::{note, say};
use crate::cli::args::Style;
use crate::numbers::{counted, grouped, rough_time};
use crate::timing::{Measured, Setting};

/// Prints the total and the distinct solutions, unless the style is JSON.
pub fn print_total(n: u32, count: &Count, style: Style) -> anyhow::Result<()> {
    if let Check::Disputes(published) = count.check {
        let counted = count.solutions;
        note!("warning: counted {counted} for n={n}, but the one published count is {published}");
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

/// What a count or an audit says when it finds that its checkpoint has been begun.
pub fn resuming(has_redo: bool, has_grid: bool) -> impl Fn(&Resumed) {
    let mended = if has_redo { "Dropped the records to redo" } else { "Repaired" };
    let remark = if has_grid { " The file keeps its own grid." } else { "" };
    move |Resumed { units, elapsed, damaged_copy, is_migrated, .. }| {
        if let Some(copy) = damaged_copy {
            note!("{mended}. The file as it was is kept as {}.", copy.display());
        }
        if *is_migrated {
            note!("The file is now in format 2, which nq-par 0.1 cannot read.");
        }
        let (units, time) = (counted(*units, "unit"), rough_time(elapsed.as_secs_f64()));
        note!("Resuming with {units} saved. Times include the {time} spent so far.{remark}");
    }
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
    families: Option<Value>,
    first: Option<Vec<u32>>,
    #[serde(flatten)]
    run: RunJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak_memory_bytes: Option<u64>,
}

impl CountJson {
    /// `None` for an error other than a stop.
    pub fn with_first(
        n: u32,
        outcome: &Result<Count, Error>,
        first: Option<&Solution>,
    ) -> Option<Self> {
        let run = RunJson::of(outcome, |count| (count.elapsed, count.setup))?;
        let unfinished = Self::unfinished(n, run, first);
        let Ok(count) = outcome else { return Some(unfinished) };
        let families = count.families.map(|families| {
            json!({
                "asymmetric": families.asymmetric.to_string(),
                "half_turn": families.half_turn.to_string(),
                "quarter_turn": families.quarter_turn.to_string(),
            })
        });
        let solutions = Some(count.solutions.to_string());
        let distinct = count.distinct.map(|distinct| distinct.to_string());
        Some(Self { solutions, complete: true, distinct, families, ..unfinished })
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
        let status = std::fs::read_to_string("/proc/self/status");
        let status = status.ok().filter(|_| cfg!(target_os = "linux")).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        let peak_memory_bytes = peak.and_then(|peak| Some(peak.trim().parse::<u64>().ok()? << 10));
        Self { peak_memory_bytes, ..self }
    }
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
