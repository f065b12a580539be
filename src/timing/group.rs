//! A process together with those that it starts. Dropping the group kills them all.
//!
//! Ctrl-C does not reach a group, so that a run which we stop is never taken for one that crashed.

use std::io;
use std::process::{Child, Command};
use std::time::Duration;

#[cfg(unix)]
pub struct Group(rustix::process::Pid);

#[cfg(unix)]
impl Group {
    pub fn start(mut command: Command) -> io::Result<(Child, Self)> {
        let child = std::os::unix::process::CommandExt::process_group(&mut command, 0).spawn()?;
        let group = Self(rustix::process::Pid::from_child(&child));
        Ok((child, group))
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
    }
}

/// Windows ends a job when its handle is closed, even if that is because we were killed.
#[cfg(windows)]
pub struct Group(win32job::Job);

#[cfg(windows)]
impl Group {
    pub fn start(mut command: Command) -> io::Result<(Child, Self)> {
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
        // It is held until it is in the job, so that no child of it can begin outside.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let process = child.as_raw_handle() as isize;
        job.assign_process(process).inspect_err(|_| _ = child.kill())?;
        match NtResumeProcess(process) {
            0.. => Ok((child, Self(job))),
            status => Err(io::Error::other(format!("it could not be resumed ({status:#x})"))),
        }
    }

    /// The `first` process may be a mere launcher, as `py.exe` is.
    pub fn cpu_time(&self, first: Duration) -> Duration {
        let account = self.0.query_basic_and_io_accounting_info();
        account.map_or(first, |all| first.max(all.total_user_time + all.total_kernel_time))
    }
}
