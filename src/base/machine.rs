//! How much memory this process may have.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Assumed where the system does not say.
const USUAL_MEMORY: u64 = 8 << 30;

/// In bytes, the least of the machine's memory and the limits of this process's control groups.
pub fn memory() -> u64 {
    static MEMORY: LazyLock<u64> = LazyLock::new(|| {
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let installed = match System::new_with_specifics(wanted) {
            Ok(system) if system.total_memory() > 0 => system.total_memory(),
            _ => USUAL_MEMORY,
        };
        control_group_limit(Path::new("/")).map_or(installed, |limit| limit.min(installed))
    });
    *MEMORY
}

/// Whether the system would grant this many more bytes now. An ordinary allocation that is refused, as
/// under `ulimit -v`, ends the process, so large ones are tried here first. No page is touched.
pub fn would_grant(bytes: u64) -> bool {
    let mut trial: Vec<u8> = Vec::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    // The compiler may otherwise drop an allocation that nothing uses, and take it to have succeeded.
    std::hint::black_box(trial);
    is_granted
}

/// The tightest limit of this process's control groups and their parents. Slurm sets it on a parent.
fn control_group_limit(root: &Path) -> Option<u64> {
    let groups = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mut limits = Vec::new();
    for line in groups.lines() {
        let Some((controllers, group)) = line.split_once(':').and_then(|(_, rest)| rest.split_once(":/")) else {
            continue;
        };
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => continue,
        };
        for folder in Path::new(group).ancestors() {
            let written = read_to_string(root.join(mount).join(folder).join(file)).unwrap_or_default();
            limits.extend(written.trim().parse::<u64>());
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_tightest_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        assert_eq!(control_group_limit(root.path()), None);
        write("proc/self/cgroup", "0::/job/step\n");
        write("sys/fs/cgroup/job/step/memory.max", "max\n");
        write("sys/fs/cgroup/job/memory.max", "1000\n");
        assert_eq!(control_group_limit(root.path()), Some(1000));
    }

    #[test]
    fn no_system_grants_an_exabyte() {
        assert!(would_grant(1 << 20));
        assert!(!would_grant(1 << 60));
    }
}
