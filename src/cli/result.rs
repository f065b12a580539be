//! A count as text and as JSON, for every command that gives one.

use std::time::Duration;

use nq_par::{Check, Count, Error, Setup, first_solution};
use serde::Serialize;

use super::args::Style;
use super::output::{note, say};
use super::text::grouped;

/// Prints Q(n) and the distinct solutions, unless the style is JSON.
pub fn print_total(n: u32, count: &Count, style: Style) -> anyhow::Result<()> {
    if let Check::Disputes(published) = count.check {
        note!(
            "warning: counted {} for n={n}, but the one published count is {published}",
            count.solutions
        );
    }
    if style.is_text() {
        say!("Q({n}) = {}", grouped(count.solutions))?;
        if let Some(distinct) = count.distinct {
            say!("{} distinct under rotation and reflection", grouped(distinct))?;
        }
    } else if !style.json {
        say!("{}", count.distinct.unwrap_or(count.solutions))?;
    }
    Ok(())
}

pub fn timing(elapsed: Duration, setup: Setup) -> String {
    format!("{:.3} s ({setup})", elapsed.as_secs_f64())
}

/// A count as JSON. Counts are strings, because JSON readers round integers above 2⁵³.
#[derive(Serialize)]
pub struct Json {
    n: u32,
    solutions: Option<String>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
    first: Option<Vec<u32>>,
    #[serde(flatten)]
    run: RunJson,
}

impl Json {
    /// `None` for an error other than a stop.
    pub fn of(n: u32, outcome: &Result<Count, Error>) -> Result<Option<Self>, Error> {
        let Some(run) = RunJson::of(outcome, |count| (count.elapsed, count.setup)) else {
            return Ok(None);
        };
        let count = outcome.as_ref().ok();
        Ok(Some(Self {
            solutions: count.map(|count| count.solutions.to_string()),
            complete: count.is_some(),
            distinct: count.and_then(|count| Some(count.distinct?.to_string())),
            ..Self::unfinished(n, run)?
        }))
    }

    pub fn unfinished(n: u32, run: RunJson) -> Result<Self, Error> {
        let first = first_solution(n)?.map(|solution| solution.rows().to_vec());
        Ok(Self { n, solutions: None, complete: false, distinct: None, first, run })
    }
}

/// How something was counted, and for how long.
#[derive(Serialize)]
pub struct RunJson {
    method: &'static str,
    simd: &'static str,
    threads: usize,
    seconds: f64,
}

impl RunJson {
    pub fn new(seconds: f64, setup: Setup) -> Self {
        Self {
            method: setup.method.name(),
            simd: setup.simd.name(),
            threads: setup.threads,
            seconds,
        }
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
        Some(Self::new(elapsed.as_micros() as f64 / 1e6, setup))
    }
}
