//! The limits that Linux's control groups put on this process. A group's limit also binds every
//! group below it, so all groups up to the top are read. `sysinfo` reads only the top one, which
//! on a Slurm node is the whole machine.
//!
//! Each function takes the root of the file system, so that a test can give it another.

use std::fs;
use std::path::{Path, PathBuf};

/// The least memory that is free in any of the groups.
pub fn free_memory(root: &Path) -> Option<u64> {
    // Past `memory.high` a process is not killed, but slowed to a crawl.
    let limits = ["memory.limit_in_bytes", "memory.max", "memory.high"];
    let free_in = |group: &PathBuf| {
        let least = limits.iter().filter_map(|name| number(&read(&group.join(name)))).min()?;
        // The page cache is given up on demand, so it does not count as taken.
        let stat = read(&group.join("memory.stat"));
        let taken = |v1, v2| field(&stat, v1).or(field(&stat, v2)).unwrap_or(0);
        Some(least.saturating_sub(taken("total_rss", "anon") + taken("total_shmem", "shmem")))
    };
    [groups(root, "memory"), groups(root, "")].iter().flatten().filter_map(free_in).min()
}

/// The smallest quota of CPUs. One of 1.5 is rounded up, so that none of it is left idle.
pub fn cpu_quota(root: &Path) -> Option<u64> {
    // Version 1 has a file for each of the two numbers, and version 2 one file for both.
    let files = ["cpu.cfs_quota_us", "cpu.cfs_period_us", "cpu.max"];
    let quota_of = |group: &PathBuf| {
        let text = files.map(|name| read(&group.join(name))).join(" ");
        let mut numbers = text.split_whitespace().map(number);
        Some(numbers.next()??.div_ceil(numbers.next()??.max(1)))
    };
    [groups(root, "cpu"), groups(root, "")].iter().flatten().filter_map(quota_of).min()
}

/// The folders of the process's group and of those above it. In version 1 of control groups each
/// `controller` has folders of its own. Version 2 has one tree, whose controller is `""`.
fn groups(root: &Path, controller: &str) -> Vec<PathBuf> {
    let memberships = read(&root.join("proc/self/cgroup"));
    let own = memberships.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        controllers.split(',').any(|name| name == controller).then_some(Path::new(path))
    });
    // A container sees its own group at the mount, which is the last of these.
    let mount = root.join("sys/fs/cgroup").join(controller);
    own.into_iter().flat_map(Path::ancestors).map(|path| mount.join(path)).collect()
}

/// A file that is missing sets no limit.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// Nor does `max` or `-1`.
fn number(text: &str) -> Option<u64> {
    text.trim().parse().ok()
}

/// The number on the line that starts with `name`.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| number(line.strip_prefix(name)?.strip_prefix(' ')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(files: &[(&str, &str)], limit: fn(&Path) -> Option<u64>) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        limit(root.path())
    }

    #[test]
    fn the_tightest_ancestor_counts_with_its_soft_limit_and_without_its_cache() {
        let files = [
            ("proc/self/cgroup", "0::/job/step/task\n"),
            ("sys/fs/cgroup/job/step/task/memory.max", "max\n"),
            ("sys/fs/cgroup/job/step/memory.max", "5000\n"),
            ("sys/fs/cgroup/job/memory.max", "7000\n"),
            ("sys/fs/cgroup/job/memory.high", "6000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon_thp 9\nanon 2000\nfile 3000\nshmem 100\n"),
        ];
        let free = [0, 2, 4, 6].map(|count| with(&files[..count], free_memory));
        assert_eq!(free, [None, None, Some(5000), Some(3900)]);
    }

    #[test]
    fn a_container_of_version_1_finds_its_limit_at_the_mount() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/docker/abc\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 500\n"),
        ];
        assert_eq!(with(&files, free_memory), Some(3500));
    }

    #[test]
    fn a_cpu_quota_on_a_parent_counts_and_is_rounded_up() {
        let version_2 = [
            ("proc/self/cgroup", "0::/job/task\n"),
            ("sys/fs/cgroup/job/task/cpu.max", "max 100000\n"),
            ("sys/fs/cgroup/job/cpu.max", "150000 100000\n"),
        ];
        let version_1 = [
            ("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/job/task\n"),
            ("sys/fs/cgroup/cpu/job/task/cpu.cfs_quota_us", "-1\n"),
            ("sys/fs/cgroup/cpu/job/task/cpu.cfs_period_us", "100000\n"),
            ("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "150000\n"),
            ("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "50000\n"),
        ];
        assert_eq!([with(&version_2, cpu_quota), with(&version_1, cpu_quota)], [Some(2), Some(3)]);
        assert_eq!([with(&version_2[..2], cpu_quota), with(&version_1[..3], cpu_quota)], [None; 2]);
    }
}
