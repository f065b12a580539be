//! Runs another program so that neither it nor its children outlive a stop of ours.

use std::io;
use std::process::{ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use wait4::Wait4;

const POLL: Duration = Duration::from_millis(20);

/// The time to finish with the output of a program that has ended.
const READING: Duration = Duration::from_secs(30);

pub struct Ended<T> {
    pub status: ExitStatus,
    pub elapsed: Duration,
    pub cpu_time: Duration,
    /// What was made of its standard output.
    pub output: T,
}

/// Runs the command while `read` takes its output. `None` if it is still running at the `limit`, or
/// if `keep_waiting` turns false.
pub fn run<T: Send + 'static>(
    mut command: Command,
    limit: Duration,
    read: impl FnOnce(ChildStdout) -> T + Send + 'static,
    mut keep_waiting: impl FnMut() -> bool,
) -> io::Result<Option<Ended<T>>> {
    // In a group of its own, what a wrapper script has started can be killed along with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let (processes, stdout) = (ProcessGroup(child.id()), child.stdout.take().expect("it is piped"));
    let exit = in_background(move || (child.wait4(), start.elapsed()))?;
    let output = in_background(move || read(stdout))?;
    let ended = wait(&exit, || start.elapsed() < limit && keep_waiting())?;
    // A child that is left behind would hold the output open. Windows cannot find those.
    if cfg!(windows) && ended.is_some() {
        std::mem::forget(processes)
    } else {
        drop(processes)
    }
    // It may have ended between two looks at the clock, just past the limit.
    let Some((usage, elapsed)) = ended.filter(|&(_, elapsed)| elapsed <= limit) else {
        return Ok(None);
    };
    let (status, cpu_time) = usage.map(|it| (it.status, it.rusage.utime + it.rusage.stime))?;
    let output = wait(&output, || start.elapsed() < elapsed + READING && keep_waiting())?;
    Ok(output.map(|output| Ended { status, elapsed, cpu_time, output }))
}

pub fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(work())).map(|_| receiver)
}

fn wait<T>(result: &Receiver<T>, mut keep_waiting: impl FnMut() -> bool) -> io::Result<Option<T>> {
    while keep_waiting() {
        match result.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            outcome => return outcome.map(Some).map_err(io::Error::other),
        }
    }
    Ok(None)
}

/// The process with this id and those that it has started. Dropping it kills them.
struct ProcessGroup(u32);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = rustix::process::Pid::from_raw(self.0 as i32) {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        #[cfg(windows)]
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.to_string()]).output();
    }
}
