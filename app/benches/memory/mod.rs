//! The peak memory of a benchmark.

/// Where the system tells it.
pub fn print_peak_memory() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(kib) = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim().trim_end_matches(" kB").parse::<f64>().ok()
    }) {
        println!("{:<44}{:8.0} MiB", "peak memory", kib / 1024.0);
    }
}
