//! The one way to time a count in a process of its own, for our methods and for solvers alike.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Context;
use nq_par::check::{Checker, Total, TotalPattern};
use serde_json::Value;

use super::{Answer, Shortfall};
use crate::runner::child::{self, Ended};
use crate::runner::program;
use crate::runner::solver::{Printed, Solver, Trial};
use crate::timing::{Measured, Outcome, csv::cell};

/// A program, with the count that it is to do.
///
/// A build of nq-par has arguments such as `18 --threads 1`. It is asked for nothing more than
/// `--json --quiet`, which every release understands.
pub enum Contender<'a> {
    Build(&'a Path, String),
    Solver { solver: &'a Solver, n: u32, threads: u32, total: Option<&'a TotalPattern> },
}

pub struct Timed {
    pub measured: Measured,
    /// Those that ran, if the program says.
    pub threads: Option<u32>,
    pub shortfall: Option<Shortfall>,
    /// What went wrong, or what was odd about a run that is right.
    pub remark: Option<String>,
}

impl Timed {
    pub fn timeout(elapsed: Duration) -> Self {
        let measured = Measured::new(Outcome::Timeout, elapsed, None);
        Self { measured, threads: None, shortfall: None, remark: None }
    }

    /// The error that ends a command, if the run gave no right count.
    pub fn error(&self) -> Option<anyhow::Error> {
        Some(self.shortfall?.error(self.remark.clone()?))
    }
}

impl Contender<'_> {
    /// `None` if the `limit` or `keep_waiting` ends the run first. A program that cannot be started is
    /// an error. That a solver `was_right` before shows that it gets the size.
    pub fn time(
        &self,
        limit: Duration,
        was_right: bool,
        keep_waiting: impl FnMut() -> bool,
    ) -> anyhow::Result<Option<Timed>> {
        match *self {
            Self::Build(file, ref count) => {
                let failure = || format!("cannot start {}", file.display());
                let mut command = program::command(file).with_context(failure)?;
                command.args(count.split_whitespace()).args(["--json", "--quiet"]);
                command.stdin(Stdio::null());
                let run = child::run(command, limit, io::read_to_string, true, keep_waiting);
                let name = format!("{} {count}", file.display());
                Ok(run.with_context(failure)?.map(|run| of_build(&name, &run)))
            }
            Self::Solver { solver, n, threads, total } => {
                let total = &total.cloned().map_or(Total::Anywhere, Total::Named);
                let (checker, is_complete) = (Checker::new(n), false);
                let trial =
                    Trial { solver, n, threads, checker, total, is_complete, is_timed: true };
                let run = trial.run(limit, keep_waiting)?;
                Ok(run.map(|run| of_solver(&solver.name, &run, trial.judge(&run, was_right))))
            }
        }
    }
}

fn measure<T>(run: &Ended<T>, shortfall: Option<Shortfall>, solutions: Option<u128>) -> Measured {
    let outcome = match shortfall {
        None => Outcome::Ok,
        Some(Shortfall::Wrong) => Outcome::Wrong,
        Some(_) => Outcome::Failed,
    };
    Measured { solutions, ..Measured::new(outcome, run.elapsed, Some(run.cpu_time)) }
}

fn of_solver(name: &str, run: &Ended<Printed>, answer: Answer) -> Timed {
    let Answer { n, shortfall, why, report, .. } = answer;
    let remark = why.map(|why| match shortfall {
        None => format!("{name} at n={n}: {why}"),
        Some(Shortfall::Unclear) => format!("{name} gets no verdict at n={n}. {why}"),
        Some(Shortfall::Wrong) => format!("{name} is wrong at n={n}. {why}"),
        Some(kind) => format!("{name} {kind} at n={n}. {why}"),
    });
    let measured = measure(run, shortfall, report.and_then(|report| report.total));
    Timed { measured, threads: None, shortfall, remark }
}

/// A build times itself, which leaves out the start of its process.
fn of_build(command: &str, run: &Ended<io::Result<String>>) -> Timed {
    let json = run.output.as_deref().unwrap_or("");
    let printed: Value = serde_json::from_str(json).unwrap_or_default();
    let number = |field: &str| printed[field].as_str()?.parse::<u128>().ok();
    let (seconds, miscounted) = (printed["seconds"].as_f64(), number("miscounted"));
    let solutions = number("solutions").filter(|_| run.status.success() && seconds.is_some());
    let kind = if miscounted.is_some() { Shortfall::Wrong } else { Shortfall::Failed };
    let shortfall = solutions.is_none().then_some(kind);
    let said = cell::text(run.errors.lines().next().unwrap_or("it printed no count and time"));
    let remark = shortfall.map(|_| format!("{command} failed ({}): {said}", run.status));
    let mut measured = measure(run, shortfall, solutions.or(miscounted));
    // JSON has whole microseconds, and a ratio needs a time above zero.
    measured.seconds = seconds.map_or(measured.seconds, |seconds| seconds.max(1e-6));
    measured.peak_memory = printed["peak_memory_bytes"].as_u64().or(run.peak_memory);
    let threads = printed["threads"].as_u64().map(|threads| threads as u32);
    Timed { measured, threads, shortfall, remark }
}
