//! One run of a sweep. Each is a process of its own, so that its CPU time and peak memory are
//! its own too.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use nq_par::{Cancel, Error, StopCause};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use super::cell;
use super::row::{Outcome, Row, Run};
use crate::cli::args::{Board, Engine};
use crate::cli::progress::Display;
use crate::cli::{Status, output, signals};

/// About the time to start a run, notice its end and save its row.
pub const OVERHEAD: Duration = Duration::from_millis(20);

const POLL: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    engine: Engine,
}

/// What the child tells the sweep.
#[derive(Serialize, Deserialize)]
struct Message {
    outcome: Outcome,
    solutions: Option<u128>,
    seconds: f64,
    peak_memory: Option<u64>,
}

/// The child's side. It stops when its standard input closes, so it never outlives the sweep.
pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (n, options, cancel) = (args.board.n(), args.engine.options()?, signals::cancel()?);
    let options = options.cancel(cancel.clone());
    std::thread::Builder::new().spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        cancel.trigger();
    })?;
    let start = Instant::now();
    let display = Display::new(format!("n={n}"), !io::IsTerminal::is_terminal(&io::stderr()));
    let (outcome, solutions) = match display.during(&options, |options| nq_par::count(n, options)) {
        Ok(count) => (Outcome::Ok, Some(count.solutions)),
        Err(Error::Mismatch { counted, .. }) => (Outcome::Wrong, Some(counted)),
        Err(Error::Indivisible { sum, divisor, .. }) => {
            (Outcome::Wrong, Some(sum / u128::from(divisor)))
        }
        Err(Error::Stopped(stop)) if stop.cause == StopCause::TimeLimit => (Outcome::Timeout, None),
        Err(Error::Stopped(stop)) => return Ok(Status::of_stop(&stop)),
        Err(error) => return Err(error.into()),
    };
    let seconds = start.elapsed().as_secs_f64();
    output::json(&Message { outcome, solutions, seconds, peak_memory: own_peak_memory() })?;
    Ok(Status::Done)
}

/// On Linux. What `wait4` reports there starts from the peak of the parent.
fn own_peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.trim().strip_suffix(" kB")?.parse::<u64>().ok()?)
}

/// Where the runs take place.
pub struct Machine {
    program: PathBuf,
    pub cpu: String,
}

impl Machine {
    pub fn detect() -> anyhow::Result<Self> {
        Ok(Self {
            program: std::env::current_exe().context("cannot find this program's own file")?,
            cpu: cell::text(&nq_par::cpu_model()),
        })
    }

    /// `None` if the sweep was cancelled before the run ended.
    pub fn measure(
        &self,
        run: Run,
        limit: Duration,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<Row>> {
        let start = Instant::now();
        let mut child = Command::new(&self.program)
            .args(["measure", &run.n.to_string(), "--time-limit", &limit.as_secs_f64().to_string()])
            .args(["--method", run.setting.method.name(), "--simd", run.setting.simd.name()])
            .args(["--threads", &run.setting.threads.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))?;
        let usage = loop {
            if cancel.is_triggered() {
                child.stdin = None;
            }
            match child.try_wait4()? {
                Some(ended) => break ended.rusage,
                None => std::thread::sleep(POLL),
            }
        };
        let mut text = String::new();
        child.stdout.take().map(|mut stdout| stdout.read_to_string(&mut text)).transpose()?;
        let Message { outcome, solutions, seconds, peak_memory } = match serde_json::from_str(&text)
        {
            Ok(message) => message,
            Err(_) if cancel.is_triggered() => return Ok(None),
            Err(_) => Message {
                outcome: Outcome::Failed,
                solutions: None,
                seconds: start.elapsed().as_secs_f64(),
                peak_memory: None,
            },
        };
        Ok(Some(Row {
            line: 0,
            run,
            outcome,
            solutions,
            seconds,
            cpu_seconds: Some((usage.utime + usage.stime).as_secs_f64()),
            peak_memory: peak_memory.or(Some(usage.maxrss)),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            cores: Some(num_cpus::get() as u32),
            cpu: Some(self.cpu.clone()),
        }))
    }
}
