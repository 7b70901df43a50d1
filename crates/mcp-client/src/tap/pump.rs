//! Copying bytes between the client and the server.
//!
//! Each chunk is logged before it is passed on, so the log has every request before its response.

use std::{io::Read, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    process::ChildStdin,
    sync::{mpsc, watch},
};

use super::log::LineLogger;

const CHUNK_BYTES: usize = 64 << 10;
/// How long a pipe may be silent after the server exits. A process that the server left behind can
/// hold the pipe open.
const LINGER: Duration = Duration::from_secs(1);

/// Copies this process's input to the server, and closes the server's input when it ends.
pub async fn copy_input(mut server: ChildStdin, mut lines: LineLogger) {
    // A plain thread does the reading, because a read of tokio's stdin cannot be cancelled, and
    // would keep the runtime from stopping.
    let (sender, mut chunks) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            match std::io::stdin().read(&mut buffer) {
                Ok(count @ 1..) if sender.blocking_send(buffer[..count].to_vec()).is_ok() => {}
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    });
    while let Some(chunk) = chunks.recv().await {
        lines.push(&chunk);
        if server.write_all(&chunk).await.is_err() {
            break;
        }
    }
    lines.close();
}

/// Copies one of the server's outputs until either end closes.
pub async fn copy_output(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut lines: LineLogger,
    mut has_exited: watch::Receiver<bool>,
) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        let abandoned = async {
            let _ = has_exited.wait_for(|&exited| exited).await;
            tokio::time::sleep(LINGER).await;
        };
        let count = tokio::select! {
            biased;
            count = from.read(&mut buffer) => count.unwrap_or(0),
            () = abandoned => 0,
        };
        let chunk = &buffer[..count];
        lines.push(chunk);
        if count == 0 || to.write_all(chunk).await.is_err() || to.flush().await.is_err() {
            break;
        }
    }
    lines.close();
}
