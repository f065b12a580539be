//! The one way to time a count in a process of its own, for our methods and for solvers alike.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Context;
use nq_par::check::{Total, TotalPattern};
use serde_json::Value;

use super::{Demand, Shortfall, remark};
use crate::runner::child::{self, Ended};
use crate::runner::program;
use crate::runner::solver::{Assignment, Solver};
use crate::timing::{Measured, Outcome};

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
    fn new<T>(run: &Ended<T>, shortfall: Option<Shortfall>, remark: Option<String>) -> Self {
        let outcome = match shortfall {
            None => Outcome::Ok,
            Some(Shortfall::Wrong) => Outcome::Wrong,
            Some(_) => Outcome::Failed,
        };
        let cpu_seconds = Some(run.cpu_time.as_secs_f64());
        let measured = Measured { cpu_seconds, ..Measured::new(outcome, run.elapsed) };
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
                let failure = || format!("cannot start {}", file.display());
                let mut command = program::command(file).with_context(failure)?;
                command.args(count.split_whitespace()).args(["--json", "--quiet"]);
                command.stdin(Stdio::null());
                let run = child::run(command, limit, io::read_to_string, true, keep_waiting);
                let name = format!("{} {count}", file.display());
                Ok(run.with_context(failure)?.map(|run| of_build(&name, &run)))
            }
            Self::Solver { solver, n, threads, total } => {
                let total = Total::from(total.cloned());
                let run = solver.run(Assignment::new(n, threads, &total), limit, keep_waiting)?;
                let (Some(run), name) = (run, &solver.name) else { return Ok(None) };
                let verdict = Demand::count(total).judge(solver, &run, has_been_right);
                let remark = match &verdict {
                    Ok(_) => remark(&run).map(|text| format!("{name} at n={n}: {text}")),
                    Err(failure) => Some(failure.told(name, n)),
                };
                let shortfall = verdict.as_ref().err().map(|failure| failure.kind);
                let mut timed = Timed::new(&run, shortfall, remark);
                timed.measured.solutions = verdict.ok().and_then(|report| report.total);
                Ok(Some(timed))
            }
        }
    }
}

/// A build times itself, which leaves out the start of its process.
fn of_build(command: &str, run: &Ended<io::Result<String>>) -> Timed {
    let printed = run.output.as_ref().ok().and_then(|json| serde_json::from_str(json).ok());
    let printed: Value = printed.unwrap_or_default();
    let number = |field: &str| printed[field].as_str()?.parse::<u128>().ok();
    let (seconds, miscounted) = (printed["seconds"].as_f64(), number("miscounted"));
    let solutions = number("solutions").filter(|_| run.status.success() && seconds.is_some());
    let mut timed = Timed::new(run, None, None);
    if solutions.is_none() {
        let kind = if miscounted.is_some() { Shortfall::Wrong } else { Shortfall::Failed };
        let said = run.errors.lines().next().unwrap_or("it printed no count and time");
        let remark = format!("{command} failed ({}): {}", run.status, said.escape_debug());
        timed = Timed::new(run, Some(kind), Some(remark));
    }
    let measured = &mut timed.measured;
    measured.solutions = solutions.or(miscounted);
    // JSON has whole microseconds, and a ratio needs a time above zero.
    measured.seconds = seconds.map_or(measured.seconds, |seconds| seconds.max(1e-6));
    measured.peak_memory = printed["peak_memory_bytes"].as_u64().or(run.peak_memory);
    Timed { threads: printed["threads"].as_u64().map(|threads| threads as u32), ..timed }
}
