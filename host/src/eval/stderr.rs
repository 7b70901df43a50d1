//! Where everything but the results goes.

use std::io::Write;

/// As `eprintln!`, except that a closed pipe is no reason to panic.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
