//! One run of a sweep. Each is a process of its own, so that its CPU time and peak memory are
//! its own too.
//!
//! On Linux a process's peak starts from that of its parent, and a sweep's can be large. So the
//! sweep starts a small process, `account`, which starts the run, `measure`, and waits for it. Each
//! prints a line of JSON: first the run its [`Message`], and then its parent the [`Usage`].

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use nq_par::{Cancel, Count, Error, StopCause};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use super::csv::cell;
use super::row::{Counter, Outcome, Provenance, RunRow, Setting, SweepRun};
use super::solver::Solver;

/// About the time to start a run, notice its end and save its row.
pub const OVERHEAD: Duration = Duration::from_millis(20);

/// A run that is gone this long after its limit did not fail by itself, but was slow to stop.
const OVERSTAY: Duration = Duration::from_millis(1500);

const POLL: Duration = Duration::from_millis(10);

/// How a run ended.
#[derive(Serialize, Deserialize)]
pub struct Message {
    outcome: Outcome,
    solutions: Option<u128>,
    seconds: f64,
    /// Those that ran. A wrong count does not say.
    threads: Option<u32>,
}

impl Message {
    /// A wrong count and a timeout are results; other errors are passed on.
    pub fn of(count: impl FnOnce() -> Result<Count, Error>) -> Result<Self, Error> {
        let start = Instant::now();
        let (outcome, solutions, setup) = match count() {
            Ok(count) => (Outcome::Ok, Some(count.solutions), Some(count.setup)),
            Err(Error::Mismatch { counted, .. }) => (Outcome::Wrong, Some(counted), None),
            Err(Error::Indivisible { sum, divisor, .. }) => {
                (Outcome::Wrong, Some(sum / u128::from(divisor)), None)
            }
            Err(Error::Stopped(stop)) if stop.cause == StopCause::TimeLimit => {
                (Outcome::Timeout, None, Some(stop.setup))
            }
            Err(error) => return Err(error),
        };
        let threads = setup.map(|setup| setup.threads as u32);
        Ok(Self { outcome, solutions, seconds: start.elapsed().as_secs_f64(), threads })
    }
}

/// What a process took.
#[derive(Serialize, Deserialize)]
pub struct Usage {
    cpu_seconds: f64,
    peak_memory: u64,
}

impl Usage {
    /// Runs this program with the `arguments`, on the same input and output.
    pub fn of(arguments: &[OsString]) -> anyhow::Result<Self> {
        let usage = Command::new(own_file()?).args(arguments).spawn()?.wait4()?.rusage;
        let cpu_seconds = (usage.utime + usage.stime).as_secs_f64();
        Ok(Self { cpu_seconds, peak_memory: usage.maxrss })
    }
}

fn own_file() -> anyhow::Result<PathBuf> {
    std::env::current_exe().context("cannot find this program's own file")
}

/// Where the runs take place.
pub struct Machine {
    /// Looked up once: after a rebuild, Linux names the running file as a deleted one.
    program: PathBuf,
    provenance: Rc<Provenance>,
    /// That of each solver, by its name.
    solvers: HashMap<String, Rc<Provenance>>,
}

impl Machine {
    pub fn detect(solvers: &[Solver]) -> anyhow::Result<Self> {
        let cpu = Some(cell::text(&nq_par::cpu_model()));
        let of = |version| Rc::new(Provenance { cpu: cpu.clone(), version: Some(version) });
        let solvers = solvers.iter().map(|it| (it.name.clone(), of(it.version()))).collect();
        Ok(Self {
            program: own_file()?,
            provenance: of(env!("CARGO_PKG_VERSION").to_owned()),
            solvers,
        })
    }

    /// `None` for a solver that is not being timed.
    pub fn provenance(&self, counter: &Counter) -> Option<&Rc<Provenance>> {
        counter.solver().map_or(Some(&self.provenance), |name| self.solvers.get(&**name))
    }

    /// The row of a run on this machine, without its CPU time and memory.
    pub fn row(
        &self,
        run: SweepRun,
        outcome: Outcome,
        solutions: Option<u128>,
        seconds: f64,
    ) -> RunRow {
        let provenance = self.provenance(&run.setting.counter).unwrap_or(&self.provenance);
        let (cores, provenance) = (Some(nq_par::cpus() as u32), Rc::clone(provenance));
        RunRow {
            line: 0,
            run,
            outcome,
            solutions,
            seconds,
            cpu_seconds: None,
            peak_memory: None,
            cores,
            provenance,
        }
    }

    /// Runs one of our methods. `None` if the sweep was cancelled before the run ended.
    pub fn measure(
        &self,
        run: SweepRun,
        limit: Duration,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<RunRow>> {
        let (start, setting) = (Instant::now(), run.setting.clone());
        let mut child = Command::new(&self.program)
            .args(["account", "measure", &run.n.to_string()])
            .args(["--time-limit", &limit.as_secs_f64().to_string()])
            .args(["--method", &setting.counter.to_string(), "--simd", setting.counter.simd()])
            .args(["--threads", &setting.threads.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))?;
        let stdout = child.stdout.take().context("the run has no output")?;
        let reader = thread::Builder::new().spawn(|| io::read_to_string(stdout))?;
        while !reader.is_finished() && !cancel.is_triggered() {
            thread::sleep(POLL);
        }
        // This closes the run's input first, which ends it if it is still going.
        child.wait()?;
        let text = reader.join().ok().and_then(Result::ok).unwrap_or_default();
        let took = start.elapsed();
        let row = match first_in(&text) {
            Some(Message { outcome, solutions, seconds, threads }) => {
                let setting = Setting { threads: threads.unwrap_or(setting.threads), ..setting };
                self.row(SweepRun { setting, ..run }, outcome, solutions, seconds)
            }
            None if cancel.is_triggered() => return Ok(None),
            None if took.saturating_sub(limit) > OVERSTAY => {
                self.row(run, Outcome::Timeout, None, took.as_secs_f64())
            }
            None => self.row(run, Outcome::Failed, None, took.as_secs_f64()),
        };
        let usage = first_in(&text).map(|usage: Usage| (usage.cpu_seconds, usage.peak_memory));
        let (cpu_seconds, peak_memory) = usage.unzip();
        // It is 0 where the system does not say.
        let peak_memory = peak_memory.filter(|&bytes| bytes > 0);
        Ok(Some(RunRow { cpu_seconds, peak_memory, ..row }))
    }
}

/// The first line that is a `T` in JSON.
fn first_in<T: DeserializeOwned>(text: &str) -> Option<T> {
    text.lines().find_map(|line| serde_json::from_str(line).ok())
}
