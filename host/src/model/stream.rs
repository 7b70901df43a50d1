//! Reading a provider's answer, streamed or not, as events of loose JSON.

use futures_util::{StreamExt, TryStreamExt};
use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use snake_shared::text::decode_json;
use sse_stream::SseStream;

use super::{
    ending,
    failure::Failure,
    message::{Call, Reply},
    progress::Listener,
};
use crate::http::root_cause;

/// Several times the stream of the longest reply that any provider allows.
const MAX_ANSWER_BYTES: usize = 128 << 20;

/// Builds one reply from the events of one API.
pub trait Decoder: Default {
    fn read(&mut self, event: &Value, listener: &mut Listener);
    /// Whether the API's own last event has come, which like `[DONE]` gives no reason.
    fn is_closed(&self) -> bool {
        false
    }
    /// The reply, and the reasons given for its end. With none, the provider never ended it.
    fn finish(self) -> (Reply, Vec<String>);
}

pub async fn decode<D: Decoder>(
    response: Response,
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    let mut decoder = D::default();
    let mut read = |json: &[u8]| {
        let event = serde_json::from_str(&decode_json(json))
            .map_err(|error| Failure::passing(format!("the answer is not JSON: {error}")))?;
        Failure::reported_in(&event).map_or(Ok(()), Err).map(|()| decoder.read(&event, listener))
    };
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let mut saw_done = false;
    let mut cut = Failure::passing("the answer stopped before its end");
    match kind.unwrap_or_default() {
        kind if kind.contains("html") => {
            return Err(Failure::lasting("it answered with a web page; check --base-url"));
        }
        // Some gateways ignore `stream`.
        kind if kind.contains("application/json") => read(&whole_body(response).await?)?,
        _ => {
            let mut events = SseStream::from_bytes_stream(bounded(response));
            while !saw_done && let Some(event) = events.next().await {
                match event.as_ref().map(|event| event.data.as_deref().unwrap_or_default().trim()) {
                    Ok("") => {}
                    Ok("[DONE]") => saw_done = true,
                    Ok(data) => read(data.as_bytes())?,
                    Err(error) => {
                        cut.message += &format!(": {}", root_cause(error));
                        break;
                    }
                }
            }
        }
    }
    let is_closed = saw_done || decoder.is_closed();
    let (reply, reasons) = decoder.finish();
    if !reasons.is_empty() {
        return ending::judge(reply, &reasons);
    }
    // Some servers give no reason, but a gateway also closes a stream that broke in this way.
    let is_whole = |call: &Call| !call.arguments.is_empty() && call.parse_arguments().is_ok();
    let looks_whole = is_closed && !reply.is_empty() && reply.calls.iter().all(is_whole);
    looks_whole.then_some(Reply { is_unconfirmed: true, ..reply }).ok_or(cut)
}

fn bounded(
    response: Response,
) -> impl futures_util::Stream<Item = std::io::Result<bytes::Bytes>> + Unpin {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| std::io::Error::other(root_cause(&error)))?;
        total += chunk.len();
        match total <= MAX_ANSWER_BYTES {
            true => Ok(chunk),
            false => Err(std::io::Error::other("it is larger than 128 MiB")),
        }
    })
}

pub async fn whole_body(response: Response) -> Result<Vec<u8>, Failure> {
    let body = bounded(response).map_ok(Vec::from).try_concat().await;
    body.map_err(|error| Failure::passing(root_cause(&error)))
}
