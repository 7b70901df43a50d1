//! Printing a command's results.

use std::io::Write;

/// Prints a line. Unlike `println!`, this does not panic if the pipe has been closed.
pub fn say(text: impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{text}").ok();
}
