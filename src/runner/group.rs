//! A process together with those that it starts. They are all killed when the group is dropped,
//! and when this program ends in any way.
//!
//! Ctrl-C does not reach a group, so that a run which we stop is never taken for one that crashed.

use std::io;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

#[cfg(unix)]
pub struct Group(rustix::process::Pid);

/// Tells a shell which group is running, or that none is. The shell kills that group when its input
/// ends, as it does if we are killed. Without a shell there is no such guard, and nothing else is lost.
#[cfg(unix)]
fn tell_guard(group: &str) {
    use std::io::Write;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    const SCRIPT: &str =
        r#"while read -r line; do group=$line; done; ${group:+kill -s KILL -- -$group}"#;
    static GUARD: std::sync::LazyLock<io::Result<Child>> = std::sync::LazyLock::new(|| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    });
    if let Ok(Child { stdin: Some(input), .. }) = &*GUARD {
        let _ = (&*input).write_all(format!("{group}\n").as_bytes());
    }
}

#[cfg(unix)]
impl Group {
    /// The first process, and when it was started.
    pub fn start(mut command: Command) -> io::Result<(Child, Instant, Self)> {
        // The guard's own start must not be timed.
        tell_guard("");
        let start = Instant::now();
        let child = std::os::unix::process::CommandExt::process_group(&mut command, 0).spawn()?;
        tell_guard(&child.id().to_string());
        let group = Self(rustix::process::Pid::from_child(&child));
        Ok((child, start, group))
    }

    /// The time of the `first` process includes that of the children which it has waited for.
    pub fn cpu_time(&self, first: Duration) -> Duration {
        first
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process_group(self.0, rustix::process::Signal::KILL);
        tell_guard("");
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
