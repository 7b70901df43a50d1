//! The async runtimes on which commands run.

use tokio::runtime::Builder;

use crate::cpu;

/// Blocking threads beyond the one for each core that bots and autopilots use. They run the
/// election, reads of the store, rendering and DNS lookups.
const SPARE_BLOCKING_THREADS: usize = 12;

/// Runs `command` with one worker thread for each core.
pub fn multi_threaded<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    block_on(Builder::new_multi_thread(), command)
}

/// Runs `command` and all of its tasks on the calling thread.
pub fn single_threaded<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    block_on(Builder::new_current_thread(), command)
}

fn block_on<T>(
    mut builder: Builder,
    command: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    #[expect(deprecated, reason = "the post-quantum provider adds minutes to a first build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let runtime =
        builder.max_blocking_threads(cpu::cores() + SPARE_BLOCKING_THREADS).enable_all().build()?;
    let result = runtime.block_on(command);
    // A plan that nobody is waiting for, or a read of stdin, must not hold up the exit.
    runtime.shutdown_background();
    result
}
