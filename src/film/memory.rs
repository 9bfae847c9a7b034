//! How many encoders fit in memory.

use std::fs::read_to_string;
use std::path::Path;

/// Assumed where the system does not say.
const USUAL_MEMORY: u64 = 8 << 30;

/// How many encoders of `each` bytes may run at once. One always may.
pub fn encoders_within(budget: Option<u64>, each: u64) -> usize {
    let budget = budget.unwrap_or_else(|| allowed(Path::new("/")).unwrap_or(USUAL_MEMORY) / 2);
    usize::try_from(budget / each.max(1)).unwrap_or(usize::MAX).max(1)
}

/// The least of the machine's memory and the limits of this process's control groups and their parents.
fn allowed(root: &Path) -> Option<u64> {
    let machine = read_to_string(root.join("proc/meminfo")).ok()?;
    let kilobytes: u64 = machine.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse().ok()?;
    let groups = read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group| read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(limit).min()
    });
    limits.chain([kilobytes << 10]).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::film::write_whole;

    #[test]
    fn the_tightest_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| write_whole(root.path().join(path), text.as_bytes()).unwrap();
        write("proc/meminfo", "MemTotal:       4096 kB\nMemFree: 1 kB\n");
        assert_eq!(allowed(root.path()), Some(4 << 20));
        write("proc/self/cgroup", "0::/job/step\n");
        write("sys/fs/cgroup/job/step/memory.max", "max\n");
        write("sys/fs/cgroup/job/memory.max", "1000\n");
        assert_eq!(allowed(root.path()), Some(1000));
        assert_eq!([1000, 100].map(|budget| encoders_within(Some(budget), 300)), [3, 1]);
    }
}
