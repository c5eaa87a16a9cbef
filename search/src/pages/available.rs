//! How much more memory Linux lets this process have.
//!
//! `sysinfo` counts a cgroup's file cache as used. A container that has read its tablebases is
//! full of that, and would be refused the smallest table.

use std::fs;
use std::path::Path;

/// Where one version of cgroups keeps its figures.
struct Layout {
    /// Its name in `/proc/self/cgroup`.
    controller: &'static str,
    mount: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The lines of `memory.stat` that count what the kernel gives up on demand.
    file_cache: [&'static str; 2],
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        controller: "",
        mount: "sys/fs/cgroup",
        limit: "memory.max",
        usage: "memory.current",
        file_cache: ["active_file", "inactive_file"],
    },
    Layout {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        file_cache: ["total_active_file", "total_inactive_file"],
    },
];

/// The least that is left on the machine, in this process's cgroup, or in any cgroup above it.
pub(super) fn available_bytes() -> Option<u64> {
    available_under(Path::new("/"))
}

fn available_under(root: &Path) -> Option<u64> {
    let machine = field(&read(&root.join("proc/meminfo")), "MemAvailable:");
    let memberships = read(&root.join("proc/self/cgroup"));
    let groups = LAYOUTS.iter().flat_map(|layout| {
        // A container may mount its own group as the root, where only the last ancestor exists.
        let ancestors = layout.own_group(&memberships).ancestors();
        ancestors.filter_map(|group| layout.room_in(&root.join(layout.mount).join(group)))
    });
    groups.chain(machine.map(|kibibytes| kibibytes.saturating_mul(1024))).min()
}

impl Layout {
    /// Each line is `number:controllers:path`.
    fn own_group<'a>(&self, memberships: &'a str) -> &'a Path {
        let path = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller).then_some(path)
        });
        Path::new(path.unwrap_or_default().trim_start_matches('/'))
    }

    /// `None` if the group sets no limit.
    fn room_in(&self, group: &Path) -> Option<u64> {
        let number = |file| read(&group.join(file)).trim().parse::<u64>().ok();
        let limit = number(self.limit)?;
        let statistics = read(&group.join("memory.stat"));
        let cache = self.file_cache.iter().filter_map(|name| field(&statistics, name));
        let used = cache.fold(number(self.usage).unwrap_or(0), u64::saturating_sub);
        Some(limit.saturating_sub(used))
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number on the line that begins with the word `name`.
fn field(table: &str, name: &str) -> Option<u64> {
    let mut lines = table.lines().map(str::split_whitespace);
    lines
        .find_map(|mut words| words.next().filter(|&word| word == name).and(words.next()))?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a machine with 1,024,000 bytes free, and these files under `/sys/fs/cgroup`.
    fn available(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        write("proc/meminfo", "MemTotal:  4000 kB\nMemAvailable:   1000 kB");
        write("proc/self/cgroup", memberships);
        files.iter().for_each(|(name, text)| write(&format!("sys/fs/cgroup/{name}"), text));
        available_under(root.path())
    }

    #[test]
    fn the_tightest_group_above_the_process_counts_less_what_it_uses() {
        let files = [
            ("jobs/memory.max", "9000"),
            ("jobs/memory.current", "7000"),
            ("jobs/ours/memory.max", "5000"),
            ("jobs/ours/memory.current", "1000"),
            ("jobs/ours/step/memory.max", "max"),
            ("jobs/theirs/memory.max", "10"),
        ];
        assert_eq!(available("0::/jobs/ours/step", &files), Some(2000));
        assert_eq!(available("0::/jobs/ours/step", &files[2..]), Some(4000));
        assert_eq!(available("0::/elsewhere", &files), Some(1_024_000));
    }

    #[test]
    fn file_cache_is_not_use_in_either_version() {
        let second = [
            ("a/memory.max", "5000"),
            ("a/memory.current", "5000"),
            ("a/memory.stat", "anon 1500\ninactive_file 3000\nactive_file 500"),
        ];
        assert_eq!(available("0::/a", &second), Some(3500));
        let first = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/a/b/memory.limit_in_bytes", "5000"),
            ("memory/a/b/memory.usage_in_bytes", "5000"),
            ("memory/a/b/memory.stat", "inactive_file 1\ntotal_inactive_file 3000"),
        ];
        assert_eq!(available("5:cpu:/c\n4:blkio,memory:/a/b\n0::/", &first), Some(3000));
    }

    #[test]
    fn a_container_that_sees_its_group_as_the_root_is_limited_too() {
        let files =
            [("memory/memory.limit_in_bytes", "500"), ("memory/memory.usage_in_bytes", "600")];
        assert_eq!(available("4:memory:/docker/1f2e", &files), Some(0));
    }
}
