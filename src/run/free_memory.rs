//! How much memory a count may use. Only Linux says; elsewhere the caller's budget is all there is.

use std::fs;
use std::path::Path;

/// The bytes that a count may use: the caller's budget, or most of what is free if that is less.
pub fn allowed(budget: Option<u64>) -> u64 {
    let limits = free_under(Path::new("/")).into_iter().chain(free_address_space());
    limits.map(|free| free / 10 * 9).chain(budget).min().unwrap_or(u64::MAX)
}

/// Where one version of control groups keeps its figures.
struct Hierarchy {
    /// What `/proc/self/cgroup` calls it.
    controller: &'static str,
    mount: &'static str,
    limits: &'static [&'static str],
    /// The fields of `memory.stat` that are taken. The page cache is given up on demand.
    taken: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        mount: "sys/fs/cgroup",
        // Past `memory.high` a process is not killed, but slowed to a crawl.
        limits: &["memory.max", "memory.high"],
        taken: ["anon", "shmem"],
    },
    Hierarchy {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limits: &["memory.limit_in_bytes"],
        taken: ["total_rss", "total_shmem"],
    },
];

/// The least that is free: on the machine, or in any control group that the process is within.
fn free_under(root: &Path) -> Option<u64> {
    let on_machine = field(&read(&root.join("proc/meminfo")), "MemAvailable:").map(|kib| kib << 10);
    let memberships = read(&root.join("proc/self/cgroup"));
    let in_groups = HIERARCHIES.iter().filter_map(|hierarchy| {
        let own = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == hierarchy.controller).then_some(path)
        })?;
        // A container sees its own group at the mount, which is the last of these.
        let groups = Path::new(own).ancestors().map(|path| root.join(hierarchy.mount).join(path));
        groups.filter_map(|group| hierarchy.free_in(&group)).min()
    });
    in_groups.chain(on_machine).min()
}

impl Hierarchy {
    fn free_in(&self, group: &Path) -> Option<u64> {
        let limit = |name: &&str| read(&group.join(name)).trim().parse::<u64>().ok();
        let least = self.limits.iter().filter_map(limit).min()?;
        let stat = read(&group.join("memory.stat"));
        Some(least.saturating_sub(self.taken.iter().filter_map(|name| field(&stat, name)).sum()))
    }
}

/// A file that is missing sets no limit.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

fn field(text: &str, name: &str) -> Option<u64> {
    let line = text.lines().find(|line| line.split(' ').next() == Some(name))?;
    line.split_whitespace().nth(1)?.parse().ok()
}

/// A third of the limits that `ulimit -v` and `ulimit -d` set, since allocators and the stacks of
/// threads reserve far more than they use.
fn free_address_space() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min().map(|limit| limit / 3)
    }
    #[cfg(not(target_os = "linux"))]
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_under(root.path())
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    8 kB\n");

    #[test]
    fn without_groups_the_machine_sets_the_limit_if_it_says() {
        assert_eq!(free_with(&[]), None);
        assert_eq!(free_with(&[MACHINE, ("proc/self/cgroup", "0::/\n")]), Some(8192));
    }

    #[test]
    fn the_tightest_ancestor_counts_with_its_soft_limit_and_without_its_cache() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/job/step/task\n"),
            ("sys/fs/cgroup/job/step/task/memory.max", "max\n"),
            ("sys/fs/cgroup/job/step/memory.max", "5000\n"),
            ("sys/fs/cgroup/job/memory.max", "7000\n"),
            ("sys/fs/cgroup/job/memory.high", "6000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon_thp 9\nanon 2000\nfile 3000\nshmem 100\n"),
        ];
        assert_eq!(free_with(&files), Some(3900));
        assert_eq!(free_with(&files[..5]), Some(5000));
    }

    #[test]
    fn a_container_of_version_1_finds_its_limit_at_the_mount() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/docker/abc\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 500\n"),
        ];
        assert_eq!(free_with(&files), Some(3500));
    }
}
