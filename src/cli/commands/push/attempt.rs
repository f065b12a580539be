//! One board of a push, counted by us or by somebody's solver.

use std::time::{Duration, Instant};

use nq_par::{Count, Error, Options, StopCause};
use serde_json::{Value, json};

use super::PushArgs;
use crate::cli::exit::{Status, signals};
use crate::cli::print::{self, Display, note};
use crate::cli::solvers::Contender;
use crate::runner::solver::Solver;
use crate::timing::{Measured, Outcome, Setting};

/// No method takes this many times longer for the next board, odd or even. If even that would fit
/// the budget, there is no need for a forecast.
const STEEPEST_GROWTH: f64 = 15.0;

/// A forecast may take a twentieth of the budget, within these bounds.
const LEAST_FORECAST: Duration = Duration::from_secs(1);
const MOST_FORECAST: Duration = Duration::from_secs(25);

/// A forecast from a solver's growth is trusted to within this factor.
const GROWTH_ERROR: f64 = 1.5;

pub struct Counted {
    pub n: u32,
    pub setting: Setting,
    pub measured: Measured,
    /// `None` for a solver.
    pub count: Option<Count>,
    /// What was said of a solver that ended with a status other than 0.
    remark: Option<String>,
}

impl Counted {
    pub fn json(&self) -> Result<Value, Error> {
        let Self { n, setting: Setting { ref counter, threads }, measured, count, .. } = *self;
        Ok(print::joined(if let Some(count) = count {
            let json = print::count_json(n, Some(&count), nq_par::first_solution(n)?.as_ref());
            [json, print::run_json(measured.seconds, count.setup)]
        } else {
            let run = json!({
                "first": null,
                "method": counter.to_string(),
                "simd": counter.simd(),
                "threads": threads,
                "seconds": measured.seconds,
            });
            [print::total_json(n, measured.solutions), run]
        }))
    }
}

pub enum BoardOutcome {
    Counted(Box<Counted>),
    /// It does not fit, and would take about so many seconds.
    TooLong(Option<f64>),
    /// A solver gave no right count, and the push ends with this error.
    Failed(Measured, anyhow::Error),
    /// The push ends with this status, and the reason has been printed.
    Stopped(Status),
}

pub struct Attempt<'a> {
    pub args: &'a PushArgs,
    pub n: u32,
    pub earlier: &'a [Counted],
    /// When its budget began.
    pub start: Instant,
}

impl Attempt<'_> {
    /// A forecast counts against the budget, except for the shortest one, which would eat up a small
    /// budget for one board.
    fn budget_left(&self) -> Duration {
        let free = if self.args.is_one_budget() { Duration::ZERO } else { LEAST_FORECAST };
        self.args.budget.saturating_sub(self.start.elapsed().saturating_sub(free))
    }

    fn time_left(&self) -> Duration {
        signals::time_left().into_iter().fold(self.budget_left(), Duration::min)
    }

    /// Whether it is `--time-limit`, and not the budget, that leaves no time for so many seconds.
    pub fn is_ended_by_the_limit(&self, seconds: Option<f64>) -> bool {
        let budget_left = self.budget_left();
        let may_fit = seconds.is_none_or(|seconds| seconds < budget_left.as_secs_f64());
        signals::time_left().is_some_and(|left| left.is_zero() || left < budget_left && may_fit)
    }

    /// Counts the board, unless a sample of its work shows that it clearly cannot finish.
    pub fn ours(&self, options: &Options) -> anyhow::Result<BoardOutcome> {
        let (n, mut forecast) = (self.n, None);
        let is_timeout = |stop: &nq_par::Stop| stop.cause == StopCause::TimeLimit;
        let last = self.earlier.last().and_then(|last| last.count).map(|count| count.elapsed);
        if last.is_none_or(|last| last.mul_f64(STEEPEST_GROWTH) > self.time_left()) {
            let limit = (self.time_left() / 20).clamp(LEAST_FORECAST, MOST_FORECAST);
            // Nor should it take much longer than the last board did.
            let limit = last.map_or(limit, |last| limit.min(LEAST_FORECAST + last));
            let limit = signals::time_left().into_iter().fold(limit, Duration::min);
            match nq_par::estimate(n, &options.clone().time_limit(limit)) {
                Ok(guess) if *guess.seconds_range.start() > self.time_left().as_secs_f64() => {
                    return Ok(BoardOutcome::TooLong(Some(guess.seconds)));
                }
                Ok(guess) => forecast = Some(guess.seconds),
                Err(Error::Stopped(stop)) if is_timeout(&stop) => {}
                Err(error) => return self.ending(error),
            }
        }
        let (limit, cpu_start) = (self.time_left(), cpu_time::ProcessTime::try_now());
        let display = Display::new(format!("n={n}"), self.args.style.quiet);
        let options = options.clone().time_limit(limit);
        let needed = match display.during(&options, |options| nq_par::count(n, options)) {
            Ok(count) if count.elapsed <= limit => {
                let cpu_time = cpu_start.and_then(|start| start.try_elapsed()).ok();
                let mut measured = Measured::new(Outcome::Ok, count.elapsed, cpu_time);
                measured.solutions = Some(count.solutions);
                let setting = Setting::new(count.setup);
                let counted = Counted { n, setting, measured, count: Some(count), remark: None };
                return Ok(BoardOutcome::Counted(Box::new(counted)));
            }
            Ok(count) => Some(count.elapsed),
            Err(Error::Stopped(stop)) if is_timeout(&stop) => {
                stop.progress.remaining.map(|left| left.saturating_add(stop.progress.elapsed))
            }
            Err(error) => return self.ending(error),
        };
        Ok(BoardOutcome::TooLong(needed.map(|time| time.as_secs_f64()).or(forecast)))
    }

    fn ending(&self, error: Error) -> anyhow::Result<BoardOutcome> {
        match error {
            Error::Stopped(stop) => {
                note!("stopped: n={} {stop}", self.n);
                Ok(BoardOutcome::Stopped(Status::of_stop(&stop)))
            }
            Error::OutOfMemory { .. } if !self.earlier.is_empty() => {
                note!("n={}: {error}", self.n);
                Ok(BoardOutcome::Stopped(Status::Done))
            }
            _ => Err(error.into()),
        }
    }

    /// Runs a solver on the board, unless its growth shows that it clearly cannot finish.
    pub fn theirs(&self, solver: &Solver, threads: u32) -> anyhow::Result<BoardOutcome> {
        let Self { n, earlier, .. } = *self;
        let (limit, quiet, name) = (self.time_left(), self.args.style.quiet, &solver.name);
        let times = Vec::from_iter(earlier.iter().map(|counted| counted.measured.seconds));
        let ((likely, least), allowed) = (forecast(&times).unzip(), limit.as_secs_f64());
        if least.is_some_and(|seconds| seconds > GROWTH_ERROR * allowed) {
            return Ok(BoardOutcome::TooLong(likely));
        }
        let mut shown = Display::new(format!("n={n}, budget"), quiet);
        let contender = Contender::Solver { solver, n, threads, total: self.args.pattern() };
        let timed = contender.time(limit, !earlier.is_empty(), move || shown.watch(limit))?;
        let Some(timed) = timed else {
            if let Some(status) = signals::received() {
                note!("stopped: n={n} was interrupted");
                return Ok(BoardOutcome::Stopped(status));
            } else if !quiet {
                note!("{name} was still running at n={n} when its time was up, and was ended.");
            }
            // A forecast far below the time that it has already taken is worth nothing.
            let likely = likely.filter(|seconds| GROWTH_ERROR * seconds > allowed);
            return Ok(BoardOutcome::TooLong(likely.map(|seconds| seconds.max(allowed))));
        };
        let (measured, setting) = (timed.measured, solver.setting(threads));
        if let Some(error) = timed.error() {
            return Ok(BoardOutcome::Failed(measured, error));
        }
        let is_news = !quiet && earlier.iter().all(|counted| counted.remark.is_none());
        timed.remark.iter().filter(|_| is_news).for_each(|remark| note!("{remark}"));
        let counted = Counted { n, setting, measured, count: None, remark: timed.remark };
        Ok(BoardOutcome::Counted(Box::new(counted)))
    }
}

/// The seconds of the next board if it grows as the last did, and if as the slower of the last two.
fn forecast(times: &[f64]) -> Option<(f64, f64)> {
    let mut growths = times.windows(2).rev().map(|pair| pair[1] / pair[0]);
    let last = growths.next()?;
    let after = |growth: f64| times[times.len() - 1] * growth.clamp(1.0, STEEPEST_GROWTH);
    Some((after(last), after(growths.next().map_or(last, |before| before.min(last)))))
}

#[test]
fn one_slow_run_does_not_rule_out_the_next_board() {
    assert_eq!([forecast(&[1.0]), forecast(&[4.0, 2.0])], [None, Some((2.0, 2.0))]);
    assert_eq!(forecast(&[1.0, 5.0, 30.0]), Some((180.0, 150.0)));
    assert_eq!(forecast(&[1.0, 1.0, 100.0]), Some((1500.0, 100.0)));
}
