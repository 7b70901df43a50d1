//! MCP on this process's standard streams, and on a pipe within the process.

use std::{io, time::Duration};

use snake_shared::names::RoomName;
use tokio::{
    io::{
        AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt,
        BufReader, DuplexStream,
    },
    sync::mpsc,
};

use super::{
    handler::Handler,
    line_transport::{LineTransport, MAX_LINE_BYTES},
};
use crate::{
    forwarding::RelayClient,
    tools::{Caller, Transport},
};

const KEPT_END_BYTES: usize = 1024;
const LAST_WRITE: Duration = Duration::from_secs(1);

/// Serves until stdin closes and what was asked has been answered.
pub async fn serve(relay: RelayClient, room: Option<RoomName>) {
    #[cfg(unix)]
    if let Some((stdin, stdout)) = super::polled::standard_streams() {
        return serve_on(relay, room, stdin, stdout).await;
    }
    serve_on(relay, room, tokio::io::stdin(), tokio::io::stdout()).await;
}

/// A connection for a client in this process, which sees exactly what one on stdio would.
pub fn connect(relay: RelayClient, room: Option<RoomName>) -> DuplexStream {
    let (client, server) = tokio::io::duplex(64 * 1024);
    let (reader, writer) = tokio::io::split(server);
    tokio::spawn(serve_on(relay, room, reader, writer));
    client
}

async fn serve_on(
    relay: RelayClient,
    room: Option<RoomName>,
    reader: impl AsyncRead + Send + Unpin + 'static,
    writer: impl AsyncWrite + Send + Unpin + 'static,
) {
    let (transport, input, output) = LineTransport::new();
    tokio::spawn(read_lines(BufReader::new(reader), input));
    let writing = tokio::spawn(write_lines(writer, output));
    Handler::connected(relay, Caller { room, ..Caller::over(Transport::Stdio) })
        .serve(transport)
        .await;
    tokio::time::timeout(LAST_WRITE, writing).await.ok();
}

async fn read_lines(
    mut reader: impl AsyncBufRead + Unpin,
    input: mpsc::Sender<Vec<u8>>,
) -> io::Result<()> {
    loop {
        let mut line = read_piece(&mut reader).await?;
        if is_cut(&line) {
            tracing::warn!("a line on stdin is over 1 MiB and was cut");
            line.extend(read_to_line_end(&mut reader).await?);
        }
        if line.is_empty() || input.send(line).await.is_err() {
            return Ok(());
        }
    }
}

/// A line, or as much of one as is allowed. Empty once the stream has closed.
async fn read_piece(reader: impl AsyncBufRead + Unpin) -> io::Result<Vec<u8>> {
    let mut piece = Vec::new();
    reader.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut piece).await?;
    Ok(piece)
}

/// Skips the rest of a line, and returns its last bytes: many clients write the `id` there.
async fn read_to_line_end(mut reader: impl AsyncBufRead + Unpin) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    loop {
        let piece = read_piece(&mut reader).await?;
        end.extend(&piece);
        end.drain(..end.len().saturating_sub(KEPT_END_BYTES));
        if !is_cut(&piece) {
            return Ok(end);
        }
    }
}

fn is_cut(piece: &[u8]) -> bool {
    piece.len() == MAX_LINE_BYTES && !piece.ends_with(b"\n")
}

async fn write_lines(
    mut writer: impl AsyncWrite + Unpin,
    mut output: mpsc::Receiver<String>,
) -> io::Result<()> {
    while let Some(line) = output.recv().await {
        writer.write_all((line + "\n").as_bytes()).await?;
        writer.flush().await?;
    }
    Ok(())
}
