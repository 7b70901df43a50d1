//! The signals on which a relay shuts down gracefully.

use platform::interrupt;
pub use platform::termination;

/// Completes on Ctrl-C or on a [`termination`].
///
/// The handlers are installed by this call and not by the first poll, so that a signal during
/// start-up does not kill the process.
pub fn any_stop() -> std::io::Result<impl Future<Output = ()>> {
    let interrupt = interrupt()?;
    let termination = termination()?;
    Ok(async {
        tokio::select! {
            () = interrupt => {}
            _ = termination => {}
        }
    })
}

#[cfg(unix)]
mod platform {
    use std::io;

    use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use tokio::signal::unix;

    pub fn interrupt() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = listen(SIGINT)?;
        Ok(async move {
            interrupt.recv().await;
        })
    }

    /// Completes on SIGTERM or SIGHUP, with the exit code that a shell reports for that signal.
    pub fn termination() -> io::Result<impl Future<Output = u8>> {
        // With SIGXFSZ caught, a write past the file size limit fails as it would on a full disk.
        drop(listen(SIGXFSZ)?);
        // This is checked first, because listening for SIGHUP stops it from being ignored.
        let stops_on_hang_up = !is_under_nohup();
        let mut hang_up = listen(SIGHUP)?;
        let mut terminate = listen(SIGTERM)?;
        Ok(async move {
            let signal = tokio::select! {
                _ = terminate.recv() => SIGTERM,
                _ = hang_up.recv(), if stops_on_hang_up => SIGHUP,
            };
            128 + signal as u8
        })
    }

    fn listen(signal: Signal) -> io::Result<unix::Signal> {
        unix::signal((signal as i32).into())
    }

    /// Whether SIGHUP is ignored. Asking `sigaction` would take unsafe code.
    #[cfg(target_os = "linux")]
    fn is_under_nohup() -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
        ignored.is_some_and(|ignored| ignored & (1 << (SIGHUP as u32 - 1)) != 0)
    }

    /// Guesses from the outputs, because `nohup` redirects both away from the terminal.
    #[cfg(not(target_os = "linux"))]
    fn is_under_nohup() -> bool {
        use std::io::IsTerminal;
        !io::stdout().is_terminal() && !io::stderr().is_terminal()
    }
}

#[cfg(windows)]
mod platform {
    use std::io;

    use tokio::signal::windows::{ctrl_c, ctrl_close};

    pub fn interrupt() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = ctrl_c()?;
        Ok(async move {
            interrupt.recv().await;
        })
    }

    /// Completes when the console is closed, with an exit code.
    pub fn termination() -> io::Result<impl Future<Output = u8>> {
        let mut close = ctrl_close()?;
        Ok(async move {
            close.recv().await;
            1
        })
    }
}
