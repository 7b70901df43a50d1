//! Turning Ctrl-C, SIGTERM and SIGHUP into an error, so that a command removes its temporary files.

use anyhow::bail;
use futures_util::{FutureExt, future::LocalBoxFuture};

use super::signals;

/// Catches the signals. Once one has been created, they do not end the process.
pub struct Interruption(LocalBoxFuture<'static, ()>);

impl Interruption {
    pub fn listen() -> std::io::Result<Self> {
        Ok(Self(signals::any_stop()?.boxed_local()))
    }

    /// Awaits `work`, and fails if a signal comes first.
    pub async fn run<T>(
        &mut self,
        work: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<T> {
        tokio::select! {
            biased;
            () = &mut self.0 => bail!("the command was interrupted, and has changed nothing"),
            result = work => result,
        }
    }

    /// Runs blocking `work`, and fails if a signal comes first. The thread is then abandoned, and
    /// ends with the process.
    pub async fn run_blocking<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        self.run(async { tokio::task::spawn_blocking(work).await? }).await
    }
}
