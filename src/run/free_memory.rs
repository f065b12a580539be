//! How much memory a count may use, and how many threads that leaves room for.

use std::path::Path;

use sysinfo::{MemoryRefreshKind, System};

use super::{control_groups, cpu::whole_machine, cpus};
use crate::method::color::MIB;

/// What a thread's stack reserves, with its guard page and some room to spare.
const STACK: u64 = 3 * MIB;

/// The address space that glibc's allocator reserves for each thread, however little it uses.
const ARENA: u64 = 64 * MIB;

/// The bytes that a count may use: the caller's budget, or most of what is free if that is less.
pub fn allowed(budget: Option<u64>) -> u64 {
    let [address_space, data, resident] = ulimits();
    let limits = [
        free_on_the_machine(),
        control_groups::free_memory(Path::new("/")),
        granted_by_slurm(),
        resident,
        // The other two thirds are for the threads: see `most_threads`.
        address_space.map(|limit| limit / 3),
        data.map(|limit| limit / 3),
    ];
    limits.into_iter().flatten().map(|free| free / 10 * 9).chain(budget).min().unwrap_or(u64::MAX)
}

/// The bytes that a count on so many `threads` takes merely to be faster: the caller's budget, or
/// half of what is free. Other counts may be starting on the other CPUs, and see the same memory
/// as free. So of the machine's memory it takes no larger a share than of its CPUs.
pub fn ample(budget: Option<u64>, threads: usize) -> u64 {
    if budget.is_some() {
        return allowed(budget);
    }
    let (ours, all) = (threads.min(cpus()) as u64, whole_machine().0.max(cpus()) as u64);
    allowed(None).min(free_on_the_machine().unwrap_or(0) / all * ours) / 2
}

fn free_on_the_machine() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // On macOS `available_memory` includes pages that are in use. Elsewhere it is this difference.
    // It is 0 where the system does not say.
    Some(system.total_memory().saturating_sub(system.used_memory())).filter(|&bytes| bytes > 0)
}

/// The threads that fit under `ulimit -v` and `ulimit -d`, which count what is merely reserved.
/// With more of them, an allocation would fail later and abort the process.
pub fn most_threads() -> usize {
    let [address_space, data, _] = ulimits();
    // The place of one thread is kept for the program itself, which also has a thread for signals.
    let fitting =
        |limit: u64, each: u64| ((limit / 3 * 2).saturating_sub(16 * MIB) / each).max(2) - 1;
    let counts = [(address_space, STACK + ARENA), (data, STACK)];
    let most = counts.into_iter().filter_map(|(limit, each)| Some(fitting(limit?, each))).min();
    most.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX)
}

/// The memory of the Slurm job that this process is in, from the variables that Slurm sets. A
/// site without control groups kills a job that takes more. A size of 0 stands for the whole node.
fn granted_by_slurm() -> Option<u64> {
    let variable = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let cpus = ["SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK"].into_iter().filter_map(variable).min();
    let by_cpus = variable("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus.unwrap_or(1)));
    let mebibytes = by_cpus.into_iter().chain(variable("SLURM_MEM_PER_NODE"));
    mebibytes.filter(|&size| size > 0).min().map(|size| size.saturating_mul(MIB))
}

/// `ulimit -v`, `-d` and `-m`, in bytes. Linux ignores the last, but Slurm states a job's memory by it.
fn ulimits() -> [Option<u64>; 3] {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data, Resource::Rss].map(|resource| getrlimit(resource).current)
    }
    #[cfg(not(target_os = "linux"))]
    [None; 3]
}
