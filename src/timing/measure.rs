//! One run of a sweep. Each is a process of its own, so that its CPU time and peak memory are
//! its own too.

use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use nq_par::{Cancel, Count, Error, StopCause};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use super::csv::cell;
use super::row::{Origin, Outcome, Row, Run};

/// About the time to start a run, notice its end and save its row.
pub const OVERHEAD: Duration = Duration::from_millis(20);

const POLL: Duration = Duration::from_millis(10);

/// What the child tells the sweep.
#[derive(Serialize, Deserialize)]
pub struct Message {
    outcome: Outcome,
    solutions: Option<u128>,
    seconds: f64,
    peak_memory: Option<u64>,
}

impl Message {
    /// The child's side. A wrong count and a timeout are results; other errors are passed on.
    pub fn of(count: impl FnOnce() -> Result<Count, Error>) -> Result<Self, Error> {
        let start = Instant::now();
        let (outcome, solutions) = match count() {
            Ok(count) => (Outcome::Ok, Some(count.solutions)),
            Err(Error::Mismatch { counted, .. }) => (Outcome::Wrong, Some(counted)),
            Err(Error::Indivisible { sum, divisor, .. }) => {
                (Outcome::Wrong, Some(sum / u128::from(divisor)))
            }
            Err(Error::Stopped(stop)) if stop.cause == StopCause::TimeLimit => {
                (Outcome::Timeout, None)
            }
            Err(error) => return Err(error),
        };
        let seconds = start.elapsed().as_secs_f64();
        Ok(Self { outcome, solutions, seconds, peak_memory: own_peak_memory() })
    }
}

/// On Linux, what `wait4` reports starts from the peak of the parent, so the child looks itself.
fn own_peak_memory() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return Some(1024 * procfs::process::Process::myself().ok()?.status().ok()?.vmhwm?);
    #[cfg(not(target_os = "linux"))]
    None
}

/// Where the runs take place.
pub struct Machine {
    /// Looked up once: after a rebuild, Linux names the running file as a deleted one.
    program: PathBuf,
    pub origin: Rc<Origin>,
}

impl Machine {
    pub fn detect() -> anyhow::Result<Self> {
        let program = std::env::current_exe().context("cannot find this program's own file")?;
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let origin = Rc::new(Origin { cpu: Some(cell::text(&nq_par::cpu_model())), version });
        Ok(Self { program, origin })
    }

    /// The row of a run on this machine, without its CPU time and memory.
    pub fn row(&self, run: Run, outcome: Outcome, solutions: Option<u128>, seconds: f64) -> Row {
        let (cores, origin) = (Some(num_cpus::get() as u32), Rc::clone(&self.origin));
        Row {
            line: 0,
            run,
            outcome,
            solutions,
            seconds,
            cpu_seconds: None,
            peak_memory: None,
            cores,
            origin,
        }
    }

    /// `None` if the sweep was cancelled before the run ended.
    pub fn measure(
        &self,
        run: Run,
        limit: Duration,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<Row>> {
        let (start, setting) = (Instant::now(), run.setting);
        let mut child = Command::new(&self.program)
            .args(["measure", &run.n.to_string(), "--time-limit", &limit.as_secs_f64().to_string()])
            .args(["--method", &setting.variant.to_string(), "--simd", setting.simd.name()])
            .args(["--threads", &setting.threads.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))?;
        let stdout = child.stdout.take().context("the run has no output")?;
        let reader = thread::Builder::new().spawn(|| io::read_to_string(stdout))?;
        while !reader.is_finished() {
            if cancel.is_triggered() {
                child.kill()?;
                break;
            }
            thread::sleep(POLL);
        }
        let usage = child.wait4()?.rusage;
        let text = reader.join().ok().and_then(Result::ok).unwrap_or_default();
        let row = match serde_json::from_str(&text) {
            Ok(Message { outcome, solutions, seconds, peak_memory }) => Row {
                peak_memory: peak_memory.or(Some(usage.maxrss)),
                ..self.row(run, outcome, solutions, seconds)
            },
            Err(_) if cancel.is_triggered() => return Ok(None),
            Err(_) => self.row(run, Outcome::Failed, None, start.elapsed().as_secs_f64()),
        };
        Ok(Some(Row { cpu_seconds: Some((usage.utime + usage.stime).as_secs_f64()), ..row }))
    }
}
