//! Reading a provider's answer, streamed or not, as events of loose JSON.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt};
use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use snake_http_client::root_cause;
use snake_system::encoding::decode_json;
use sse_stream::SseStream;
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    ending,
    failure::Failure,
    message::{Reply, ToolCall},
    meter::Permit,
    progress::Listener,
    usage::Usage,
};

/// Several times the stream of the longest reply that any provider allows.
const MAX_ANSWER_BYTES: usize = 128 << 20;
/// How long a stream is read after its last event, for token counts that follow it.
const WAIT_FOR_COUNTS: Duration = Duration::from_secs(1);
/// Where an event may hold a part of the reply, as JSON pointers.
const OUTPUT_PLACES: [&str; 7] = [
    "/choices/0/delta",
    "/choices/0/message",
    "/delta",
    "/content_block",
    "/item",
    "/content",
    "/output",
];
/// Where an event may name the model that wrote it.
const MODEL_PLACES: [&str; 3] = ["/model", "/message/model", "/response/model"];
const CUT: &str = "the answer stopped before its end";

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

/// Reads an answer with status 200, and passes each token count to `permit` as it arrives.
///
/// It gives up once `stall_timeout` has passed without any part of the reply. Keep-alive comments and
/// pings do not count as one.
pub async fn decode<D: Decoder>(
    response: Response,
    stall_timeout: Duration,
    permit: &mut impl Permit,
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    let mut reader = Reader::<D>::new(stall_timeout);
    if content_type(&response).contains("application/json") {
        // Some gateways ignore `stream`.
        let body = whole_body(response, stall_timeout).await?;
        reader.read(&body, permit, listener);
        reader.is_done = true;
    } else {
        reader.read_stream(response, permit, listener).await;
    }
    reader.finish(permit)
}

/// Reads an answer with any other status. Its body may count tokens too.
pub async fn refusal(
    response: Response,
    stall_timeout: Duration,
    permit: &mut impl Permit,
) -> Failure {
    let status = response.status();
    let headers = response.headers().clone();
    let body = decode_json(&whole_body(response, stall_timeout).await.unwrap_or_default());
    let mut usage = Usage::default();
    usage.read(&serde_json::from_str(&body).unwrap_or_default());
    usage.tokens().into_iter().for_each(|tokens| permit.count(tokens));
    permit.settle();
    Failure::refusal(status, &headers, &body)
}

pub fn content_type(response: &Response) -> &str {
    response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default()
}

/// What has been read of one answer.
struct Reader<D> {
    decoder: D,
    usage: Usage,
    served_model: Option<String>,
    has_output: bool,
    /// Whether `[DONE]` has come.
    is_done: bool,
    /// The error that the provider reported in the answer.
    reported: Option<Failure>,
    /// Why the answer could not be read to its end.
    broken: Option<Failure>,
    stall_timeout: Duration,
    deadline: Instant,
}

impl<D: Decoder> Reader<D> {
    fn new(stall_timeout: Duration) -> Self {
        Self {
            decoder: D::default(),
            usage: Usage::default(),
            served_model: None,
            has_output: false,
            is_done: false,
            reported: None,
            broken: None,
            stall_timeout,
            deadline: Instant::now() + stall_timeout,
        }
    }

    fn has_ended(&self) -> bool {
        self.is_done || self.reported.is_some()
    }

    async fn read_stream(
        &mut self,
        response: Response,
        permit: &mut impl Permit,
        listener: &mut Listener<'_>,
    ) {
        let mut events = SseStream::from_bytes_stream(bounded(response));
        while !(self.is_done && self.usage.tokens().is_some()) {
            // `timeout_at` alone would never fire on a stream that always has an event ready.
            let event = match timeout_at(self.deadline, events.next()).await {
                Ok(Some(Ok(event))) if Instant::now() < self.deadline => event,
                Ok(None) => return,
                Ok(Some(Err(error))) => {
                    self.broken =
                        Some(Failure::transient(format!("{CUT}: {}", root_cause(&error))));
                    return;
                }
                Ok(Some(Ok(_))) | Err(_) => {
                    self.broken = Some(stalled(self.stall_timeout));
                    return;
                }
            };
            let had_ended = self.has_ended();
            match event.data.as_deref().unwrap_or_default().trim() {
                "" => {}
                "[DONE]" => self.is_done = true,
                data => self.read(data.as_bytes(), permit, listener),
            }
            if self.has_ended() && !had_ended {
                self.deadline = Instant::now() + WAIT_FOR_COUNTS;
            }
        }
    }

    fn read(&mut self, json: &[u8], permit: &mut impl Permit, listener: &mut Listener) {
        let event = serde_json::from_str::<Value>(&decode_json(json));
        if let Ok(event) = &event {
            self.usage.read(event);
            self.usage.tokens().into_iter().for_each(|tokens| permit.count(tokens));
        }
        if self.has_ended() {
            return;
        }
        let event = match event {
            Ok(event) => event,
            Err(error) => {
                self.reported =
                    Some(Failure::transient(format!("the answer is not JSON: {error}")));
                return;
            }
        };
        self.reported = Failure::reported_in(&event);
        if self.reported.is_some() {
            return;
        }
        if OUTPUT_PLACES.iter().filter_map(|place| event.pointer(place)).any(has_text) {
            self.has_output = true;
            self.deadline = Instant::now() + self.stall_timeout;
        }
        let mut names = MODEL_PLACES.iter().filter_map(|place| event.pointer(place)?.as_str());
        if let Some(name) = names.find(|name| !name.trim().is_empty()) {
            self.served_model = Some(name.to_owned());
        }
        self.decoder.read(&event, listener);
    }

    fn finish(self, permit: &mut impl Permit) -> Result<Reply, Failure> {
        let tokens = self.usage.tokens();
        let is_closed = self.is_done || self.decoder.is_closed();
        let (reply, reasons) = self.decoder.finish();
        let has_ended = is_closed || !reasons.is_empty() || self.reported.is_some();
        let has_failed_at_once = self.reported.is_some() && !self.has_output;
        if (has_ended && tokens.is_some()) || has_failed_at_once {
            permit.settle();
        }
        if let Some(failure) = self.reported {
            return Err(failure);
        }
        let reply = Reply { tokens, served_model: self.served_model, ..reply };
        if !reasons.is_empty() {
            return ending::judge(reply, &reasons);
        }
        // Some servers give no reason, but a gateway also closes a stream that broke in this way.
        let is_whole =
            |call: &ToolCall| !call.arguments.is_empty() && call.parse_arguments().is_ok();
        if is_closed && !reply.is_empty() && reply.calls.iter().all(is_whole) {
            return Ok(Reply { is_unconfirmed: true, ..reply });
        }
        let broken = if is_closed { None } else { self.broken };
        Err(broken.unwrap_or_else(|| Failure::transient(CUT)))
    }
}

/// It is not retried, since each try would take as long again.
fn stalled(stall_timeout: Duration) -> Failure {
    let seconds = stall_timeout.as_secs();
    Failure::permanent(format!(
        "it timed out: the connection stayed open for {seconds} s with no reply"
    ))
}

/// Whether `value` holds any text, other than the labels that even an empty piece has.
fn has_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => items.iter().any(has_text),
        Value::Object(fields) => {
            fields.iter().any(|(name, value)| name != "role" && name != "type" && has_text(value))
        }
        _ => false,
    }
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

async fn whole_body(response: Response, stall_timeout: Duration) -> Result<Vec<u8>, Failure> {
    let body = timeout(stall_timeout, bounded(response).map_ok(Vec::from).try_concat()).await;
    body.map_err(|_| stalled(stall_timeout))?
        .map_err(|error| Failure::transient(root_cause(&error)))
}
