//! Runs another program so that neither it nor its children outlive a stop of ours.

use std::io::{self, PipeReader, PipeWriter, Read, Take};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use wait4::Wait4;

use super::group::Group;

const POLL: Duration = Duration::from_millis(20);

/// So many bytes at the end of standard error are kept.
const LAST_ERRORS: usize = 1 << 13;

pub struct Ended<T> {
    pub status: ExitStatus,
    pub elapsed: Duration,
    pub cpu_time: Duration,
    /// In bytes. `None` on Linux, where the figure would start from the peak of the parent.
    pub peak_memory: Option<u64>,
    /// What was made of its standard output.
    pub output: T,
    /// The end of its standard error, if that was kept and not passed on.
    pub errors: String,
}

/// Runs the command while `read` takes its output. `None` if it is still running at the `limit`, or
/// if `keep_waiting` turns false.
pub fn run<T: Send + 'static>(
    mut command: Command,
    limit: Duration,
    read: impl FnOnce(Pipe) -> T + Send + 'static,
    keeps_errors: bool,
    mut keep_waiting: impl FnMut() -> bool,
) -> io::Result<Option<Ended<T>>> {
    let (ending, running) = io::pipe()?;
    let output = Pipe::new(&ending, |writer| _ = command.stdout(writer))?;
    let errors = Pipe::new(&ending, |writer| _ = keeps_errors.then(|| command.stderr(writer)))?;
    let (mut child, start, group) = Group::start(command)?;
    let exit = in_background(move || (child.wait4(), start.elapsed()))?;
    let (output, errors) = (in_background(move || read(output))?, in_background(|| tail(errors))?);
    let ended = wait(&exit, || start.elapsed() < limit && keep_waiting())?;
    // It may have ended between two looks at the clock, just past the limit.
    let Some((usage, elapsed)) = ended.filter(|&(_, elapsed)| elapsed <= limit) else {
        return Ok(None);
    };
    let wait4::ResUse { status, rusage } = usage?;
    let cpu_time = group.cpu_time(rusage.utime + rusage.stime);
    let peak_memory = Some(rusage.maxrss).filter(|&bytes| bytes > 0 && !cfg!(target_os = "linux"));
    drop((group, running));
    let Some(output) = wait(&output, &mut keep_waiting)? else { return Ok(None) };
    let errors = wait(&errors, keep_waiting)?;
    Ok(errors.map(|errors| Ended { status, elapsed, cpu_time, peak_memory, output, errors }))
}

/// What a program writes, up to its own end. On Unix a child of it may leave the group, and hold the
/// pipe open for ever.
pub struct Pipe {
    bytes: Take<PipeReader>,
    /// The other end of this is closed when the program ends.
    #[cfg_attr(windows, expect(dead_code))]
    ending: Option<PipeReader>,
}

impl Pipe {
    fn new(ending: &PipeReader, connect: impl FnOnce(PipeWriter)) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        connect(writer);
        Ok(Self { bytes: reader.take(u64::MAX), ending: Some(ending.try_clone()?) })
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        if let Some(ending) = &self.ending {
            use rustix::event::{PollFd, PollFlags, poll};

            let mut both =
                [ending, self.bytes.get_ref()].map(|end| PollFd::new(end, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut both, None))?;
            if !both[0].revents().is_empty() {
                // All that the program wrote is in the pipe by now.
                self.bytes.set_limit(rustix::io::ioctl_fionread(self.bytes.get_ref())?);
                self.ending = None;
            }
        }
        self.bytes.read(buffer)
    }
}

fn tail(mut errors: Pipe) -> String {
    let mut tail = vec![];
    while errors.by_ref().take(LAST_ERRORS as u64).read_to_end(&mut tail).is_ok_and(|read| read > 0)
    {
        tail.drain(..tail.len().saturating_sub(LAST_ERRORS));
    }
    anstream::adapter::strip_str(&String::from_utf8_lossy(&tail)).to_string()
}

fn in_background<T: Send + 'static>(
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
