//! The signals on which a relay stops in good order.

use platform::interrupt;
pub use platform::termination;

/// Ctrl-C, or a [`termination`].
pub fn any_stop() -> std::io::Result<impl Future<Output = ()>> {
    let (interrupt, termination) = (interrupt()?, termination()?);
    Ok(async {
        tokio::select! {
            () = interrupt => {}
            _ = termination => {}
        }
    })
}

/// Each listens from when it is called, so that a signal during the start is not fatal either.
#[cfg(unix)]
mod platform {
    use std::io;

    use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use tokio::signal::unix;

    pub fn interrupt() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = listen(SIGINT)?;
        Ok(async move { _ = interrupt.recv().await })
    }

    /// `kill`, or a closed terminal. It gives the exit code that a shell has for that signal.
    pub fn termination() -> io::Result<impl Future<Output = u8>> {
        // Once caught, a limit on the size of files is a write that fails, as on a full disk.
        drop(listen(SIGXFSZ)?);
        let (heeds_hang_up, mut hang_up) = (!is_under_nohup(), listen(SIGHUP)?);
        let mut terminate = listen(SIGTERM)?;
        Ok(async move {
            let signal = tokio::select! {
                _ = terminate.recv() => SIGTERM,
                _ = hang_up.recv(), if heeds_hang_up => SIGHUP,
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

    /// `nohup` takes both outputs off the terminal.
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
        Ok(async move { _ = interrupt.recv().await })
    }

    /// A closed console. It gives an exit code.
    pub fn termination() -> io::Result<impl Future<Output = u8>> {
        let mut close = ctrl_close()?;
        Ok(async move {
            close.recv().await;
            1
        })
    }
}
