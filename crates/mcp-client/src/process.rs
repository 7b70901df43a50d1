//! Starting other programs.

use std::ffi::OsStr;

use tokio::process::Command;

/// A command for `program`, which is found as a shell would find it.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let program = snake_system::path::expand_home(program.as_ref());
    // Windows itself looks only for `.exe`, and `npx` is a `.cmd`.
    #[cfg(windows)]
    if let Ok(command) = rmcp::transport::which_command(&program) {
        return command;
    }
    Command::new(program)
}
