//! `nq-par push`: the largest board that this machine counts within a budget.

use std::time::{Duration, Instant};

use nq_par::{Check, Count, Error, MAX_N, Options, StopCause};
use serde::Serialize;

use super::args::{Engine, Style};
use super::output::{self, note, say};
use super::progress::Display;
use super::text::{grouped, rough_time};
use super::{Status, parse, result};

/// No method takes this many times longer for the next board, odd or even. If even that would fit
/// the budget, there is no need for a forecast.
const STEEPEST_GROWTH: u32 = 15;

/// A forecast may take a twentieth of the budget, within these bounds.
const FORECAST_TIME: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(25));

#[derive(clap::Args)]
pub struct Args {
    /// The time for each board: 300, 90s, 5m, 1h30m
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse::duration, allow_hyphen_values = true)]
    budget: Duration,
    /// Let all boards share the budget
    #[arg(long)]
    total: bool,
    /// The first board
    #[arg(long, value_name = "N", default_value = "8", value_parser = parse::size, allow_negative_numbers = true)]
    from: u32,
    /// Also count the solutions that differ under rotation and reflection
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    engine: Engine,
}

#[derive(Default, Serialize)]
struct Answer {
    largest: Option<u32>,
    /// What the board after the largest would take.
    next_seconds: Option<f64>,
    runs: Vec<result::Json>,
}

enum Attempt {
    Counted(Count),
    /// It does not fit, and would take about so many seconds.
    TooLong(Option<f64>),
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let options = args.engine.options()?.distinct(args.distinct);
    options.setup(args.from)?;
    if args.style.is_text() {
        let distinct = if args.distinct { "  distinct" } else { "" };
        say!(" n {:>21} {:>9} {:>6}  published{distinct}", "solutions", "seconds", "growth")?;
    }
    let (start, mut answer, mut last, mut status) =
        (Instant::now(), Answer::default(), None, Status::Done);
    for n in args.from..=MAX_N {
        let begun = Instant::now();
        match attempt(n, &options, || args.time_left(start, begun), last, args.style.quiet) {
            Ok(Attempt::Counted(count)) => {
                if args.style.is_text() {
                    say!("{}", row(n, &count, last))?;
                }
                answer.runs.extend(result::Json::of(n, &Ok(count))?);
                (answer.largest, last) = (Some(n), Some(count.elapsed));
                continue;
            }
            Ok(Attempt::TooLong(seconds)) => answer.next_seconds = seconds,
            Err(Error::Stopped(stop)) => {
                note!("stopped: n={n} {stop}");
                status = Status::of_stop(&stop);
            }
            Err(error @ Error::OutOfMemory { .. }) if last.is_some() => note!("n={n}: {error}"),
            Err(error) => return Err(error.into()),
        }
        break;
    }

    if args.style.json {
        output::json(&answer)?;
    } else if args.style.quiet {
        answer.largest.iter().try_for_each(|largest| say!("{largest}"))?;
    } else {
        say!("\n{}", conclusion(args, &answer, status))?;
    }
    Ok(status)
}

impl Args {
    /// The time left for a board that was `begun` after the `start` of them all. Its forecast
    /// counts against it, except for the shortest one, which would eat up a small budget.
    fn time_left(&self, start: Instant, begun: Instant) -> Duration {
        let own = self.budget.saturating_sub(begun.elapsed().saturating_sub(FORECAST_TIME.0));
        let shared =
            self.total.then_some(self.budget).into_iter().chain(self.engine.limits.time_limit);
        shared.map(|limit| limit.saturating_sub(start.elapsed())).fold(own, Duration::min)
    }
}

/// Counts a board, unless a sample of its work shows that it clearly cannot finish.
fn attempt(
    n: u32,
    options: &Options,
    time_left: impl Fn() -> Duration,
    last: Option<Duration>,
    quiet: bool,
) -> Result<Attempt, Error> {
    let is_timeout = |stop: &nq_par::Stop| stop.cause == StopCause::TimeLimit;
    let mut forecast = None;
    if last.is_none_or(|last| last * STEEPEST_GROWTH > time_left()) {
        let limit = (time_left() / 20).clamp(FORECAST_TIME.0, FORECAST_TIME.1);
        // Nor should it take much longer than the last board did.
        let limit = last.map_or(limit, |last| limit.min(FORECAST_TIME.0 + last));
        match nq_par::estimate(n, &options.clone().time_limit(limit)) {
            Ok(estimate) if *estimate.seconds_range.start() > time_left().as_secs_f64() => {
                return Ok(Attempt::TooLong(Some(estimate.seconds)));
            }
            Ok(estimate) => forecast = Some(estimate.seconds),
            Err(Error::Stopped(stop)) if is_timeout(&stop) => {}
            Err(error) => return Err(error),
        }
    }
    let options = options.clone().time_limit(time_left());
    match Display::new(format!("n={n}"), quiet)
        .during(&options, |options| nq_par::count(n, options))
    {
        Ok(count) => Ok(Attempt::Counted(count)),
        Err(Error::Stopped(stop)) if is_timeout(&stop) => {
            let at_its_pace =
                stop.progress.remaining.map(|left| left.saturating_add(stop.progress.elapsed));
            Ok(Attempt::TooLong(at_its_pace.map(|time| time.as_secs_f64()).or(forecast)))
        }
        Err(error) => Err(error),
    }
}

fn row(n: u32, count: &Count, last: Option<Duration>) -> String {
    let growth =
        last.map_or(String::new(), |last| format!("{:.1}x", count.elapsed.div_duration_f64(last)));
    let check = match count.check {
        Check::Matches => "matches",
        Check::Disputes(_) => "DIFFERS",
        _ => "none",
    };
    let distinct =
        count.distinct.map_or(String::new(), |distinct| format!("    {}", grouped(distinct)));
    format!(
        "{n:2} {:>21} {:9.3} {growth:>6}  {check}{distinct}",
        grouped(count.solutions),
        count.elapsed.as_secs_f64()
    )
}

fn conclusion(args: &Args, answer: &Answer, status: Status) -> String {
    let budget = humantime::format_duration(args.budget);
    let within = match (status, args.engine.limits.time_limit) {
        (Status::Done, Some(limit)) => {
            format!("within {budget} and a limit of {}", humantime::format_duration(limit))
        }
        (Status::Done, _) if args.total => format!("within {budget} in total"),
        (Status::Done, _) => format!("within {budget}"),
        _ => "before the interruption".to_owned(),
    };
    let (verdict, next) = match answer.largest {
        Some(largest) => {
            (format!("The largest board counted {within} is n={largest}."), largest + 1)
        }
        None => (format!("No board was counted {within}."), args.from),
    };
    let outlook = answer
        .next_seconds
        .map(|seconds| format!("\nn={next} would take about {}.", rough_time(seconds)));
    verdict + &outlook.unwrap_or_default()
}
