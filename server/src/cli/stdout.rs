//! Printing a command's results.

use std::io::Write;

/// As `println!`, except that a closed pipe is no reason to panic.
pub fn say(text: impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{text}").ok();
}
