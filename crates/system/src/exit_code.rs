//! Exit codes, by the conventions of a POSIX shell.

use std::process::ExitStatus;

/// The program exists but could not be run.
pub const CANNOT_RUN: u8 = 126;
/// The program was not found.
pub const NOT_FOUND: u8 = 127;
/// The user pressed Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// The code that a shell reports for `status`: the program's own, or 128 + N if signal N ended it.
pub fn of(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
