//! Reading an HTTP response, streamed or not, within limits on its size and its time.

use std::{io, time::Duration};

use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::{Response, header::CONTENT_TYPE};
use snake_http_client::root_cause;
use snake_system::encoding::decode_json;
use sse_stream::SseStream;
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    assembler::{ENDED_EARLY, ReplyAssembler},
    usage::UsageCollector,
};
use crate::{Api, Listener, Permit, Reply, failure::Failure};

/// The limit on a response's size, which is several times the stream of the longest reply that any
/// provider allows.
const MAX_RESPONSE_BYTES: usize = 128 << 20;
/// How long a stream is still read after the reply has ended, for token counts that follow it.
const TOKEN_COUNT_GRACE: Duration = Duration::from_secs(1);

/// Reads a response with status 200, and passes each token count to `permit` as it arrives.
///
/// It gives up once `stall_timeout` has passed without any output from the model. Keep-alive
/// comments and pings do not count as output.
pub async fn read_reply(
    response: Response,
    api: Api,
    stall_timeout: Duration,
    permit: &mut impl Permit,
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    let mut assembler = ReplyAssembler::new(api);
    // Some gateways ignore `stream` and answer with one JSON document.
    if content_type(&response).contains("application/json") {
        assembler.read_event(&read_body(response, stall_timeout).await?, permit, listener);
        assembler.mark_done();
    } else if let Err(failure) =
        read_stream(response, &mut assembler, stall_timeout, permit, listener).await
    {
        assembler.mark_broken(failure);
    }
    assembler.finish(permit)
}

/// Reads a response with any other status. Its body may count tokens too.
pub async fn read_rejection(
    response: Response,
    stall_timeout: Duration,
    permit: &mut impl Permit,
) -> Failure {
    let status = response.status();
    let headers = response.headers().clone();
    let body = decode_json(&read_body(response, stall_timeout).await.unwrap_or_default());
    let mut usage = UsageCollector::default();
    usage.read(&serde_json::from_str(&body).unwrap_or_default());
    if let Some(tokens) = usage.tokens() {
        permit.count(tokens);
    }
    permit.settle();
    Failure::from_response(status, &headers, &body)
}

/// The response's `Content-Type`, or `""` if it has none.
pub fn content_type(response: &Response) -> &str {
    response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default()
}

/// Feeds server-sent events to `assembler`. It fails if the stream breaks or stalls.
async fn read_stream(
    response: Response,
    assembler: &mut ReplyAssembler,
    stall_timeout: Duration,
    permit: &mut impl Permit,
    listener: &mut Listener<'_>,
) -> Result<(), Failure> {
    let mut events = SseStream::from_bytes_stream(size_limited(response));
    let mut deadline = Instant::now() + stall_timeout;
    while assembler.expects_more() {
        // `timeout_at` alone would never fire on a stream that always has an event ready.
        let event = match timeout_at(deadline, events.next()).await {
            Ok(Some(Ok(event))) if Instant::now() < deadline => event,
            Ok(None) => break,
            Ok(Some(Err(error))) => {
                return Err(Failure::transient(format!("{ENDED_EARLY}: {}", root_cause(&error))));
            }
            Ok(Some(Ok(_))) | Err(_) => return Err(stalled(stall_timeout)),
        };
        let had_ended = assembler.has_ended();
        match event.data.as_deref().unwrap_or_default().trim() {
            "" => {}
            "[DONE]" => assembler.mark_done(),
            data => {
                let has_output = assembler.read_event(data.as_bytes(), permit, listener);
                if has_output {
                    deadline = Instant::now() + stall_timeout;
                }
            }
        }
        if assembler.has_ended() && !had_ended {
            deadline = Instant::now() + TOKEN_COUNT_GRACE;
        }
    }
    Ok(())
}

async fn read_body(response: Response, stall_timeout: Duration) -> Result<Vec<u8>, Failure> {
    match timeout(stall_timeout, size_limited(response).map_ok(Vec::from).try_concat()).await {
        Ok(body) => body.map_err(|error| Failure::transient(root_cause(&error))),
        Err(_) => Err(stalled(stall_timeout)),
    }
}

fn size_limited(response: Response) -> impl Stream<Item = io::Result<bytes::Bytes>> + Unpin {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(root_cause(&error)))?;
        total += chunk.len();
        if total > MAX_RESPONSE_BYTES {
            return Err(io::Error::other("it is larger than 128 MiB"));
        }
        Ok(chunk)
    })
}

/// A stall is not retried, because each attempt would take as long again.
fn stalled(stall_timeout: Duration) -> Failure {
    let seconds = stall_timeout.as_secs();
    Failure::permanent(format!(
        "it timed out: the connection stayed open for {seconds} s with no reply"
    ))
}
