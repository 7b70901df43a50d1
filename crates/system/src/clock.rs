//! The wall clock.

use std::time::SystemTime;

/// The Unix time in milliseconds.
pub fn unix_ms() -> i64 {
    (unix_us() / 1000) as i64
}

/// The Unix time in microseconds.
pub fn unix_us() -> u64 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    u64::try_from(elapsed.as_micros()).unwrap_or(u64::MAX)
}

/// The time in UTC, such as `2026-01-31T23:59:59Z`.
pub fn rfc3339() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// The time in UTC, in a form that suits a file name, such as `20260131T235959.123Z`.
pub fn for_file_name() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(['-', ':'], "")
}
