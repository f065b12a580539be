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
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let model = system.cpus().first().map(|cpu| cpu.brand().trim());
    model.filter(|model| !model.is_empty()).unwrap_or(std::env::consts::ARCH).to_owned()
}
