//! The wall clock.

use std::time::SystemTime;

/// The Unix time in milliseconds.
pub fn unix_ms() -> i64 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    i64::try_from(elapsed.as_millis()).unwrap_or(i64::MAX)
}

/// The time in UTC, in a form that suits a file name, such as `20260131T235959.123Z`.
pub fn for_file_name() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(['-', ':'], "")
}
