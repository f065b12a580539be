//! The one way to time a count in a process of its own, for our methods and for solvers alike.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Context;
use nq_par::check::Total;
use serde::Deserialize;

use super::{Demand, Shortfall, remark};
use crate::runner::child::{self, Ended};
use crate::runner::program;
use crate::runner::solver::{Assignment, Solver};
use crate::timing::row::{Measured, Outcome};

/// A program, with the count that it is to do.
pub enum Contender<'a> {
    /// A build of nq-par, with arguments such as `18 --threads 1`. It is asked for nothing more
    /// than `--json --quiet`, which every release understands.
    Build(&'a Path, String),
    Solver {
        solver: &'a Solver,
        n: u32,
        threads: u32,
        total: &'a Total,
    },
}

pub struct Timed {
    pub measured: Measured,
    /// Those that ran, if the program says.
    pub threads: Option<u32>,
    pub shortfall: Option<Shortfall>,
    /// What went wrong, or what was odd about a run that is right.
    pub remark: Option<String>,
}

/// What a build prints for a count.
#[derive(Default, Deserialize)]
struct PrintedCount {
    solutions: Option<String>,
    miscounted: Option<String>,
    seconds: Option<f64>,
    threads: Option<u32>,
    peak_memory_bytes: Option<u64>,
}

impl Timed {
    fn new<T>(run: &Ended<T>, answer: Result<Option<u128>, (Shortfall, String)>) -> Self {
        let (solutions, (shortfall, remark)) =
            (answer.clone().ok().flatten(), answer.err().unzip());
        let outcome = match shortfall {
            None => Outcome::Ok,
            Some(Shortfall::Wrong) => Outcome::Wrong,
            Some(_) => Outcome::Failed,
        };
        let cpu_seconds = Some(run.cpu_time.as_secs_f64());
        let measured = Measured { solutions, cpu_seconds, ..Measured::new(outcome, run.elapsed) };
        Self { measured, threads: None, shortfall, remark }
    }

    pub fn timeout(elapsed: Duration) -> Self {
        let measured = Measured::new(Outcome::Timeout, elapsed);
        Self { measured, threads: None, shortfall: None, remark: None }
    }

    /// The error that ends a command, if the run gave no right count.
    pub fn error(&self) -> Option<anyhow::Error> {
        Some(self.shortfall?.error(self.remark.clone()?))
    }
}

impl Contender<'_> {
    /// `None` if the `limit` or `keep_waiting` ends the run first. A program that cannot be started is
    /// an error. That a solver `has_been_right` before shows that it gets the size.
    pub fn time(
        &self,
        limit: Duration,
        has_been_right: bool,
        keep_waiting: impl FnMut() -> bool,
    ) -> anyhow::Result<Option<Timed>> {
        match *self {
            Self::Build(file, ref count) => {
                let start = |mut command: Command| {
                    command.args(count.split_whitespace()).args(["--json", "--quiet"]);
                    command.stdin(Stdio::null());
                    child::run(command, limit, io::read_to_string, true, keep_waiting)
                };
                let run = program::command(file).and_then(start);
                let run = run.with_context(|| format!("cannot start {}", file.display()))?;
                Ok(run.map(|run| of_build(&format!("{} {count}", file.display()), &run)))
            }
            Self::Solver { solver, n, threads, total } => {
                let run = solver.run(Assignment::new(n, threads, total), limit, keep_waiting)?;
                Ok(run.map(|run| {
                    let (name, demand) = (&solver.name, Demand::count(total.clone()));
                    match demand.judge(solver, &run, has_been_right) {
                        Ok(report) => Timed {
                            remark: remark(&run).map(|text| format!("{name} at n={n}: {text}")),
                            ..Timed::new(&run, Ok(report.total))
                        },
                        Err(failure) => {
                            Timed::new(&run, Err((failure.kind, failure.told(name, n))))
                        }
                    }
                }))
            }
        }
    }
}

/// A build times itself, which leaves out the start of its process.
fn of_build(command: &str, run: &Ended<io::Result<String>>) -> Timed {
    let printed = run.output.as_ref().ok().and_then(|json| serde_json::from_str(json).ok());
    let printed: PrintedCount = printed.unwrap_or_default();
    let number = |digits: Option<String>| digits?.parse::<u128>().ok();
    let (solutions, miscounted) = (number(printed.solutions), number(printed.miscounted));
    let mut timed = if run.status.success() && solutions.is_some() && printed.seconds.is_some() {
        Timed::new(run, Ok(solutions))
    } else {
        let kind = if miscounted.is_some() { Shortfall::Wrong } else { Shortfall::Failed };
        let said = run.errors.lines().next().unwrap_or("it printed no count and time");
        Timed::new(
            run,
            Err((kind, format!("{command} failed ({}): {}", run.status, said.escape_debug()))),
        )
    };
    let measured = &mut timed.measured;
    measured.solutions = measured.solutions.or(miscounted);
    // JSON has whole microseconds, and a ratio needs a time above zero.
    measured.seconds = printed.seconds.map_or(measured.seconds, |seconds| seconds.max(1e-6));
    measured.peak_memory = printed.peak_memory_bytes.or(run.peak_memory);
    Timed { threads: printed.threads, ..timed }
}
