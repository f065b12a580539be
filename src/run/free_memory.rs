//! How much memory a count may use.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that a count may use: the caller's budget, or most of what is free if that is less.
pub fn allowed(budget: Option<u64>) -> u64 {
    let limits = free_on_machine().into_iter().chain(free_address_space());
    limits.map(|free| free / 10 * 9).chain(budget).min().unwrap_or(u64::MAX)
}

/// What the machine has free, or the process's container or batch job if that is less.
fn free_on_machine() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let process = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A control group's page cache is given up on demand, so only its resident memory is taken.
    let groups = process.or_else(|| system.cgroup_limits());
    let in_group = groups.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory()).filter(|&bytes| bytes > 0).into_iter().chain(in_group).min()
}

/// A third of the limit that `ulimit -v` sets, since allocators reserve far more than they use.
fn free_address_space() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .map(|limit| limit / 3);
    #[cfg(not(target_os = "linux"))]
    None
}
