//! One board of a push, counted by us or by somebody's solver.

use std::time::Duration;

use nq_par::check::Total;
use nq_par::{Check, Error, Options, StopCause};

use crate::cli::exit::{Status, signals};
use crate::cli::print::{CountJson, Display, note};
use crate::cli::solvers::{Contender, watch};
use crate::runner::solver::Solver;
use crate::timing::row::{Measured, Outcome, Setting};

/// No method takes this many times longer for the next board, odd or even. If even that would fit
/// the budget, there is no need for a forecast.
const STEEPEST_GROWTH: u32 = 15;

/// A forecast may take a twentieth of the budget, within these bounds.
pub const FORECAST_TIME: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(25));

/// A forecast from a solver's growth is trusted to within this factor.
const GROWTH_ERROR: f64 = 1.5;

pub struct Counted {
    pub n: u32,
    pub solutions: u128,
    pub distinct: Option<u128>,
    pub check: Check,
    pub elapsed: Duration,
    pub cpu_seconds: Option<f64>,
    pub setting: Setting,
    pub json: Option<CountJson>,
    /// Whether it is a solver that ended with a status other than 0.
    pub has_remark: bool,
}

impl Counted {
    pub fn measured(&self) -> Measured {
        let (solutions, cpu_seconds) = (Some(self.solutions), self.cpu_seconds);
        Measured { solutions, cpu_seconds, ..Measured::new(Outcome::Ok, self.elapsed) }
    }
}

pub enum BoardOutcome {
    Counted(Box<Counted>),
    /// It does not fit, and would take about so many seconds.
    TooLong(Option<f64>),
    /// A solver gave no right count, and the push ends with this error.
    Failed(Setting, Measured, anyhow::Error),
    /// The push ends with this status, and the reason has been printed.
    Stopped(Status),
}

/// Counts a board, unless a sample of its work shows that it clearly cannot finish.
pub fn ours(
    n: u32,
    options: &Options,
    time_left: impl Fn() -> Duration,
    earlier: &[Counted],
    quiet: bool,
) -> anyhow::Result<BoardOutcome> {
    let is_timeout = |stop: &nq_par::Stop| stop.cause == StopCause::TimeLimit;
    let ending = |error| match error {
        Error::Stopped(stop) => {
            note!("stopped: n={n} {stop}");
            Ok(BoardOutcome::Stopped(Status::of_stop(&stop)))
        }
        Error::OutOfMemory { .. } if !earlier.is_empty() => {
            note!("n={n}: {error}");
            Ok(BoardOutcome::Stopped(Status::Done))
        }
        _ => Err(error.into()),
    };
    let (last, mut forecast) = (earlier.last().map(|it| it.elapsed), None);
    if last.is_none_or(|last| last * STEEPEST_GROWTH > time_left()) {
        let limit = (time_left() / 20).clamp(FORECAST_TIME.0, FORECAST_TIME.1);
        // Nor should it take much longer than the last board did.
        let limit = last.map_or(limit, |last| limit.min(FORECAST_TIME.0 + last));
        let limit = signals::time_left().into_iter().fold(limit, Duration::min);
        match nq_par::estimate(n, &options.clone().time_limit(limit)) {
            Ok(estimate) if *estimate.seconds_range.start() > time_left().as_secs_f64() => {
                return Ok(BoardOutcome::TooLong(Some(estimate.seconds)));
            }
            Ok(estimate) => forecast = Some(estimate.seconds),
            Err(Error::Stopped(stop)) if is_timeout(&stop) => {}
            Err(error) => return ending(error),
        }
    }
    let (limit, display) = (time_left(), Display::new(format!("n={n}"), quiet));
    let cpu_start = cpu_time::ProcessTime::try_now();
    match display.during(&options.clone().time_limit(limit), |options| nq_par::count(n, options)) {
        Ok(count) if count.elapsed > limit => {
            Ok(BoardOutcome::TooLong(Some(count.elapsed.as_secs_f64())))
        }
        Ok(count) => {
            let nq_par::Count { solutions, distinct, check, elapsed, .. } = count;
            let (setting, json) = (Setting::new(count.setup), CountJson::of(n, &Ok(count))?);
            let cpu_time = cpu_start.and_then(|start| start.try_elapsed()).ok();
            Ok(BoardOutcome::Counted(Box::new(Counted {
                n,
                solutions,
                distinct,
                check,
                elapsed,
                cpu_seconds: cpu_time.map(|time| time.as_secs_f64()),
                setting,
                json,
                has_remark: false,
            })))
        }
        Err(Error::Stopped(stop)) if is_timeout(&stop) => {
            let at_its_pace =
                stop.progress.remaining.map(|left| left.saturating_add(stop.progress.elapsed));
            Ok(BoardOutcome::TooLong(at_its_pace.map(|time| time.as_secs_f64()).or(forecast)))
        }
        Err(error) => ending(error),
    }
}

/// The seconds of the next board if it grows as the last did, and if as the slower of the last two.
fn forecast(times: &[f64]) -> Option<(f64, f64)> {
    let mut growths = times.windows(2).rev().map(|pair| pair[1] / pair[0]);
    let last = growths.next()?;
    let after = |growth: f64| times[times.len() - 1] * growth.clamp(1.0, STEEPEST_GROWTH.into());
    Some((after(last), after(growths.next().map_or(last, |before| before.min(last)))))
}

/// Runs a solver on a board, unless its growth shows that it clearly cannot finish.
pub fn theirs(
    solver: &Solver,
    (n, threads): (u32, u32),
    total: &Total,
    limit: Duration,
    earlier: &[Counted],
    quiet: bool,
) -> anyhow::Result<BoardOutcome> {
    let times = Vec::from_iter(earlier.iter().map(|it| it.elapsed.as_secs_f64()));
    let ((likely, least), allowed) = (forecast(&times).unzip(), limit.as_secs_f64());
    if least.is_some_and(|seconds| seconds > GROWTH_ERROR * allowed) {
        return Ok(BoardOutcome::TooLong(likely));
    }
    let keep_waiting = watch(format!("n={n}, budget"), limit, quiet)?;
    let contender = Contender::Solver { solver, n, threads, total };
    let Some(timed) = contender.time(limit, !earlier.is_empty(), keep_waiting)? else {
        if let Some(status) = signals::received() {
            note!("stopped: n={n} was interrupted");
            return Ok(BoardOutcome::Stopped(status));
        } else if !quiet {
            note!(
                "{} was still running at n={n} when its time was up, and was ended.",
                solver.name
            );
        }
        // A forecast far below the time that it has already taken is worth nothing.
        let likely = likely.filter(|seconds| GROWTH_ERROR * seconds > allowed);
        return Ok(BoardOutcome::TooLong(likely.map(|seconds| seconds.max(allowed))));
    };
    let (measured, setting) = (timed.measured, solver.setting(threads));
    if let Some(error) = timed.error() {
        return Ok(BoardOutcome::Failed(setting, measured, error));
    }
    let is_news = !quiet && earlier.iter().all(|count| !count.has_remark);
    timed.remark.iter().filter(|_| is_news).for_each(|remark| note!("{remark}"));
    let (solutions, elapsed) =
        (measured.solutions.unwrap_or_default(), Duration::from_secs_f64(measured.seconds));
    let json = Some(CountJson::of_solver(n, solutions, elapsed, &setting));
    Ok(BoardOutcome::Counted(Box::new(Counted {
        n,
        solutions,
        distinct: None,
        check: Check::Matches,
        elapsed,
        cpu_seconds: measured.cpu_seconds,
        setting,
        json,
        has_remark: timed.remark.is_some(),
    })))
}

#[cfg(test)]
mod tests {
    use super::forecast;

    #[test]
    fn one_slow_run_does_not_rule_out_the_next_board() {
        assert_eq!([forecast(&[1.0]), forecast(&[4.0, 2.0])], [None, Some((2.0, 2.0))]);
        assert_eq!(forecast(&[1.0, 5.0, 30.0]), Some((180.0, 150.0)));
        assert_eq!(forecast(&[1.0, 1.0, 100.0]), Some((1500.0, 100.0)));
    }
}
