//! The processor: how many CPUs may be used, and its name for the records of runs.

use std::path::Path;
use std::sync::LazyLock;

use super::control_groups::cpu_quota;

/// The CPUs that this process may use: those that it may run on, within any quota that it is under.
///
/// ```
/// assert_eq!(nq_par::Options::new().setup(8)?.threads, nq_par::cpus());
/// # Ok::<(), nq_par::Error>(())
/// ```
pub fn cpus() -> usize {
    static QUOTA: LazyLock<Option<u64>> = LazyLock::new(|| cpu_quota(Path::new("/")));
    (num_cpus::get() as u64).min(QUOTA.unwrap_or(u64::MAX)).max(1) as usize
}

/// The model of this machine's CPU, or its architecture if the system does not say.
///
/// ```
/// assert!(!nq_par::cpu_model().is_empty());
/// ```
pub fn cpu_model() -> String {
    let (_, model) = whole_machine();
    let model = model.as_deref().map(str::trim).filter(|model| !model.is_empty());
    model.unwrap_or(std::env::consts::ARCH).to_owned()
}

/// How many CPUs the machine has, also those that this process may not use, and their model.
#[cfg(not(windows))]
pub fn whole_machine() -> (usize, Option<String>) {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    (system.cpus().len(), system.cpus().first().map(|cpu| cpu.brand().to_owned()))
}

/// On Windows `sysinfo` would first start the performance counters, which takes 200 ms or more.
#[cfg(windows)]
pub fn whole_machine() -> (usize, Option<String>) {
    let all = windows_registry::LOCAL_MACHINE.open(r"HARDWARE\DESCRIPTION\System\CentralProcessor");
    let read = |all: windows_registry::Key| {
        Ok((all.keys()?.count(), all.open("0")?.get_string("ProcessorNameString").ok()))
    };
    all.and_then(read).unwrap_or_default()
}
