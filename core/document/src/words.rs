//! Numbers as messages and panels give them.

/// `1 lamp`, `15,204 lamps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// With commas between thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", grouped(count / 1000), count % 1000)
    }
}

/// `12 kB`, `3.4 MB`, `220 MB`.
pub fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..0.1 => format!("{:.0} kB", megabytes * 1000.0),
        megabytes @ ..10.0 => format!("{megabytes:.1} MB"),
        megabytes @ ..1000.0 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1000.0),
    }
}
