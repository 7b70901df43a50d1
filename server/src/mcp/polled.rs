//! Standard streams that the runtime polls, with their flags left as they are.
//!
//! Tokio's own stdio goes through other threads, and waking one costs as much as saving a move.
//! Its pipes read and write under `O_NONBLOCK`, which would also change the stream for a parent
//! that shares it. So here they only wait, and each read or write first asks if it would block.

use std::{
    fs::File,
    io::{self, ErrorKind},
    os::{fd::AsFd, unix::fs::FileTypeExt},
    pin::Pin,
    task::{Context, Poll, ready},
};

use nix::{
    libc::PIPE_BUF,
    poll::{PollFd, PollFlags, PollTimeout, poll},
    unistd,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::unix::pipe::{Receiver, Sender},
};

pub struct Input(Receiver);
pub struct Output(Sender);

/// `None` unless stdin and stdout are both pipes or sockets.
pub fn standard_streams() -> Option<(Input, Output)> {
    let input = Receiver::from_file_unchecked(pollable(io::stdin())?).ok()?;
    let output = Sender::from_file_unchecked(pollable(io::stdout())?).ok()?;
    Some((Input(input), Output(output)))
}

fn pollable(stream: impl AsFd) -> Option<File> {
    let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
    let kind = file.metadata().ok()?.file_type();
    (kind.is_fifo() || kind.is_socket()).then_some(file)
}

/// Runs `transfer` if `stream` is ready at this moment. The runtime's word may be old.
fn if_ready(
    stream: impl AsFd,
    event: PollFlags,
    transfer: impl FnOnce() -> nix::Result<usize>,
) -> io::Result<usize> {
    match poll(&mut [PollFd::new(stream.as_fd(), event)], PollTimeout::ZERO)? {
        0 => Err(ErrorKind::WouldBlock.into()),
        _ => Ok(transfer()?),
    }
}

fn is_worth_retrying(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

impl AsyncRead for Input {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let pipe = &self.0;
        loop {
            ready!(pipe.poll_read_ready(context))?;
            let read = || unistd::read(pipe, buffer.initialize_unfilled());
            match pipe.try_io(|| if_ready(pipe, PollFlags::POLLIN, read)) {
                Err(error) if is_worth_retrying(&error) => {}
                count => return Poll::Ready(count.map(|count| buffer.advance(count))),
            }
        }
    }
}

impl AsyncWrite for Output {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let pipe = &self.0;
        // A stream that is ready takes this much without blocking.
        let write = || unistd::write(pipe, &bytes[..bytes.len().min(PIPE_BUF)]);
        loop {
            ready!(pipe.poll_write_ready(context))?;
            match pipe.try_io(|| if_ready(pipe, PollFlags::POLLOUT, write)) {
                Err(error) if is_worth_retrying(&error) => {}
                count => return Poll::Ready(count),
            }
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
