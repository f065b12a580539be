//! A process together with those that it starts. They are all killed when the group is dropped,
//! and when this program ends in any way.
//!
//! Ctrl-C does not reach a group, so that a run which we stop is never taken for one that crashed.

use std::io;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

#[cfg(unix)]
pub struct Group {
    /// A shell that leads the group, and kills it when its input ends, as that does if we are killed.
    /// A system without a shell has no such guard.
    guard: Option<Child>,
    first: Pid,
}

#[cfg(unix)]
impl Group {
    /// The first process, and when it was started.
    pub fn start(mut command: Command) -> io::Result<(Child, Instant, Self)> {
        use std::io::Read;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "echo; read -r line; kill -s KILL 0"]).env_clear().process_group(0);
        let mut guard = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok();
        // The guard's own start must not be timed.
        let is_ready = |guard: &mut Child| guard.stdout.take()?.read_exact(&mut [0]).ok();
        let leader = guard.as_mut().and_then(|guard| is_ready(guard).map(|()| guard.id()));
        let start = Instant::now();
        let child = command.process_group(leader.unwrap_or(0) as i32).spawn()?;
        let first = Pid::from_child(&child);
        Ok((child, start, Self { guard, first }))
    }

    /// The time of the `first` process includes that of the children which it has waited for.
    pub fn cpu_time(&self, first: Duration) -> Duration {
        first
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // The first process may have begun a group of its own, as `timeout` does.
        for leader in self.guard.iter().map(Pid::from_child).chain([self.first]) {
            let _ = kill_process_group(leader, Signal::KILL);
        }
        let _ = self.guard.as_mut().map(Child::wait);
    }
}

/// Windows ends a job when its handle is closed, even if that is because we were killed.
#[cfg(windows)]
pub struct Group(win32job::Job);

#[cfg(windows)]
impl Group {
    pub fn start(mut command: Command) -> io::Result<(Child, Instant, Self)> {
        use std::os::windows::{io::AsRawHandle, process::CommandExt};

        const CREATE_SUSPENDED: u32 = 0x4;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        // The standard library cannot resume a process.
        #[expect(unsafe_code)]
        #[link(name = "ntdll", kind = "raw-dylib")]
        unsafe extern "system" {
            // SAFETY: It touches none of our memory, and refuses a handle that is not a process's.
            safe fn NtResumeProcess(process: isize) -> i32;
        }

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let start = Instant::now();
        // It is held until it is in the job, so that no child of it can begin outside.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let process = child.as_raw_handle() as isize;
        job.assign_process(process).inspect_err(|_| _ = child.kill())?;
        match NtResumeProcess(process) {
            0.. => Ok((child, start, Self(job))),
            status => Err(io::Error::other(format!("it could not be resumed ({status:#x})"))),
        }
    }

    /// The `first` process may be a mere launcher, as `py.exe` is.
    pub fn cpu_time(&self, first: Duration) -> Duration {
        let account = self.0.query_basic_and_io_accounting_info();
        account.map_or(first, |all| first.max(all.total_user_time + all.total_kernel_time))
    }
}
