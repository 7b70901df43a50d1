//! Catching the signals that are meant for the server, and forwarding them.

pub use platform::{Signals, forward};

#[cfg(unix)]
mod platform {
    use std::{future::poll_fn, io, task::Poll};

    use nix::{
        sys::signal::{Signal, kill},
        unistd::Pid,
    };
    use tokio::{process::Child, signal::unix};

    /// Each forwarded signal, with the stream of its arrivals.
    pub struct Signals(Vec<(Signal, unix::Signal)>);

    impl Signals {
        pub fn listen() -> io::Result<Self> {
            use Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
            [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2]
                .into_iter()
                .map(|signal| Ok((signal, unix::signal((signal as i32).into())?)))
                .collect::<io::Result<_>>()
                .map(Self)
        }

        pub async fn next(&mut self) -> Signal {
            poll_fn(|context| {
                let arrived = self.0.iter_mut().find_map(|(signal, stream)| {
                    stream.poll_recv(context).is_ready().then_some(*signal)
                });
                arrived.map_or(Poll::Pending, Poll::Ready)
            })
            .await
        }
    }

    pub fn forward(server: &Child, signal: Signal) {
        if let Some(id) = server.id().and_then(|id| i32::try_from(id).ok()) {
            // This fails only if the server has just exited, which its waiter will see.
            let _ = kill(Pid::from_raw(id), signal);
        }
    }
}

/// The console sends Ctrl-C to every attached process, so the tap has only to outlive it.
#[cfg(windows)]
mod platform {
    use std::io;

    use tokio::{process::Child, signal::windows};

    pub struct Signals(windows::CtrlC);

    pub struct Signal;

    impl Signal {
        pub fn as_str(&self) -> &'static str {
            "CTRL_C"
        }
    }

    impl Signals {
        pub fn listen() -> io::Result<Self> {
            windows::ctrl_c().map(Self)
        }

        pub async fn next(&mut self) -> Signal {
            self.0.recv().await;
            Signal
        }
    }

    pub fn forward(_server: &Child, _signal: Signal) {}
}
