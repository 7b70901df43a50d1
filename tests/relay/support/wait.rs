//! Waiting for something, with a timeout that fails the test.

use std::time::Duration;

/// How long a test waits for anything. Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Awaits `future`, and fails the test if that takes longer than [`TIMEOUT`].
pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, future).await.expect("it never happened")
}

/// Polls `condition` until it holds, and fails the test if that takes longer than [`TIMEOUT`].
pub async fn eventually(mut condition: impl AsyncFnMut() -> bool) {
    soon(async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}
