//! MCP over this process's standard streams, and over a pipe within the process.

use std::{io, time::Duration};

use futures_util::future::join;
use tokio::{
    io::{
        AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt,
        BufReader, DuplexStream,
    },
    sync::mpsc,
};

use super::{
    handler::Handler,
    line_transport::{ClientEnd, LineTransport, MAX_LINE_BYTES},
    recording::{Recorder, Reporter},
};
use crate::{forwarding::RelayClient, tools::Caller};

/// This much is kept of the end of a line that is too long, because many clients write the `id`
/// last.
const KEPT_END_BYTES: usize = 1024;
/// The last responses get this long to be written and reported, so that neither a client that has
/// stopped reading nor a suspended relay can hold up the exit.
const FINAL_WRITE_TIMEOUT: Duration = Duration::from_secs(1);
const PIPE_BYTES: usize = 64 * 1024;

/// Serves until stdin closes and the requests in progress have been answered.
///
/// Tokio reads and writes the standard streams on blocking threads. So they stay in blocking mode,
/// which a parent process that shares them relies on, and a full pipe never stalls the runtime.
pub async fn serve(relay: RelayClient, caller: Caller) {
    serve_on(relay, caller, tokio::io::stdin(), tokio::io::stdout()).await;
}

/// Opens a connection for a client in this process, which sees exactly what one on stdio would.
pub fn connect(relay: RelayClient, caller: Caller) -> DuplexStream {
    let (client, server) = tokio::io::duplex(PIPE_BYTES);
    let (reader, writer) = tokio::io::split(server);
    tokio::spawn(serve_on(relay, caller, reader, writer));
    client
}

async fn serve_on(
    relay: RelayClient,
    caller: Caller,
    reader: impl AsyncRead + Send + Unpin + 'static,
    writer: impl AsyncWrite + Send + Unpin + 'static,
) {
    let (reporter, reporting) = Reporter::start(relay.clone());
    let recorder = Recorder::new(reporter, caller.clone());
    let (transport, ClientEnd { input, output }) = LineTransport::new(recorder);
    tokio::spawn(read_lines(BufReader::new(reader), input));
    let writing = tokio::spawn(write_lines(writer, output));
    Handler::serve(relay, caller, transport).await;
    tokio::time::timeout(FINAL_WRITE_TIMEOUT, join(writing, reporting)).await.ok();
}

async fn read_lines(
    mut reader: impl AsyncBufRead + Unpin,
    input: mpsc::Sender<Vec<u8>>,
) -> io::Result<()> {
    loop {
        let mut line = read_bounded_line(&mut reader).await?;
        if is_truncated(&line) {
            tracing::warn!("a line on stdin is over 1 MiB and was cut");
            line.extend(skip_to_line_end(&mut reader).await?);
        }
        if line.is_empty() || input.send(line).await.is_err() {
            return Ok(());
        }
    }
}

/// Reads a line, or its first [`MAX_LINE_BYTES`]. The result is empty once the stream has closed.
async fn read_bounded_line(reader: impl AsyncBufRead + Unpin) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).await?;
    Ok(line)
}

/// Skips the rest of a line, and returns its last [`KEPT_END_BYTES`].
async fn skip_to_line_end(mut reader: impl AsyncBufRead + Unpin) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    loop {
        let piece = read_bounded_line(&mut reader).await?;
        end.extend(&piece);
        end.drain(..end.len().saturating_sub(KEPT_END_BYTES));
        if !is_truncated(&piece) {
            return Ok(end);
        }
    }
}

fn is_truncated(line: &[u8]) -> bool {
    line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n")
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
