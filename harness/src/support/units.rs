//! Times and sizes as people type and read them.

use std::time::Duration;

const SECONDS_IN_A_DAY: f64 = 86_400.0;
const KB: f64 = 1024.0;
const MB: f64 = KB * KB;

/// Reads `1.5`, `1500ms`, `2 s`, `5min` or `1h`. A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let (number, unit) = split(text, "a time, such as `2s` or `1500ms`")?;
    let seconds = match unit.as_str() {
        "ms" => number / 1000.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
        "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(format!("`{unit}` is not a unit of time; use ms, s, min or h")),
    };
    if !(0.001..=30.0 * SECONDS_IN_A_DAY).contains(&seconds) {
        return Err(format!("`{text}` is out of range: a time is from 1 ms to 30 days"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Reads `64`, `64 MiB`, `64m`, `1g` or `512KB` as bytes. A bare number is MB, and 1 MB is 2^20 bytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let (number, unit) = split(text, "a size, such as `256MB`")?;
    let bytes = match unit.as_str() {
        "b" | "bytes" => number,
        "k" | "kb" | "kib" | "kilobytes" => number * KB,
        "" | "m" | "mb" | "mib" | "megabytes" => number * MB,
        "g" | "gb" | "gib" | "gigabytes" => number * KB * MB,
        _ => return Err(format!("`{unit}` is not a unit of size; use B, KB, MB or GB")),
    };
    if !(1.0..=MB * MB).contains(&bytes) {
        let hint = if unit.is_empty() { ", and a bare number is MB" } else { "" };
        return Err(format!("`{text}` is out of range: a size is from 1 B to 1024 GB{hint}"));
    }
    Ok(bytes.round() as u64)
}

pub fn time(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis} ms"),
        millis => format!("{} s", (millis / 10) as f64 / 100.0),
    }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..104_858 => format!("{} KB", bytes.div_ceil(1024)),
        _ => format!("{} MB", (bytes as f64 * 10.0 / MB).round() / 10.0),
    }
}

/// The number, and its unit in lower case.
fn split(text: &str, wanted: &str) -> Result<(f64, String), String> {
    let trimmed = text.trim();
    if trimmed.contains(',') {
        return Err(format!("`{text}` has a comma; write a fraction as `1.5`, and a thousand as `1000`"));
    }
    let digits = trimmed.trim_end_matches(char::is_alphabetic);
    match digits.trim_end().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok((number, trimmed[digits.len()..].to_lowercase())),
        Ok(_) => Err(format!("`{text}` must be more than zero")),
        Err(_) => Err(format!("`{text}` is not {wanted}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_times() {
        let millis = [("1.5", 1500), ("1500ms", 1500), (" 2 S", 2000), ("0.3s", 300), ("1ms", 1)];
        let long = [("5m", 300_000), ("5min", 300_000), ("1h", 3_600_000), ("1e3ms", 1000)];
        for (text, millis) in millis.into_iter().chain(long) {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)), "{text}");
        }
    }

    #[test]
    fn reads_sizes() {
        for text in ["64", "64 MiB", "64m", "64MB", "65536k", "0.0625g", "67108864B"] {
            assert_eq!(parse_size(text), Ok(64 << 20), "{text}");
        }
    }

    #[test]
    fn refuses_with_the_cause() {
        for (text, cause) in [
            ("0", "more than zero"),
            ("-1", "more than zero"),
            ("nan", "is not a"),
            ("inf", "is not a"),
            ("", "is not a"),
            ("1e999", "out of range"),
            ("268435456", "out of range"),
            ("1e-9", "out of range"),
            ("1,5", "`1.5`"),
            ("3 parsecs", "`parsecs` is not a unit"),
        ] {
            assert!(parse_time(text).unwrap_err().contains(cause), "{text}");
            assert!(parse_size(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
