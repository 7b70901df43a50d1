//! A transport of one JSON text per message, which is what both stdio and HTTP+SSE are.
//!
//! Unlike rmcp's own, it answers what it cannot parse, and takes the batches of 2025-03-26.

use std::collections::VecDeque;

use rmcp::{
    RoleServer,
    model::{
        CallToolRequestMethod, ClientJsonRpcMessage, ClientNotification, ClientRequest,
        JsonRpcMessage, JsonRpcVersion2_0, RequestId, ServerJsonRpcMessage,
    },
    transport::Transport,
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use snake_system::encoding::decode_json;
use tokio::sync::mpsc::{self, error::SendError};
use tokio_util::sync::CancellationToken;

use super::{queue::Queue, quotations, unreadable};

/// Generous, since a long note is cut rather than refused.
pub const MAX_LINE_BYTES: usize = 1 << 20;
const QUEUE_LENGTH: usize = 32;
const MAX_BATCH: usize = 64;

/// One client's connection, as rmcp reads and writes it.
pub struct LineTransport {
    incoming: mpsc::Receiver<Vec<u8>>,
    outgoing: mpsc::Sender<String>,
    unread: VecDeque<ClientJsonRpcMessage>,
    batches: Vec<Batch>,
    queue: Queue,
    hung_up: CancellationToken,
}

/// A JSON-RPC batch whose answers are being gathered.
struct Batch {
    unanswered: Vec<RequestId>,
    answers: Vec<String>,
}

impl LineTransport {
    /// The transport, with where to put the client's messages and where to take the server's.
    pub fn new() -> (Self, mpsc::Sender<Vec<u8>>, mpsc::Receiver<String>) {
        let (input, incoming) = mpsc::channel(QUEUE_LENGTH);
        let (outgoing, output) = mpsc::channel(QUEUE_LENGTH);
        let (unread, batches, queue, hung_up) = Default::default();
        (Self { incoming, outgoing, unread, batches, queue, hung_up }, input, output)
    }

    /// Cancelled when the client's input ends.
    pub fn hung_up(&self) -> CancellationToken {
        self.hung_up.clone()
    }

    /// Queues what `line` holds, and returns anything that there is to say at once.
    fn take_in(&mut self, line: &[u8]) -> Option<String> {
        if line.len() > MAX_LINE_BYTES {
            return Some(unreadable::too_long(line));
        }
        let line = decode_json(line);
        let line = line.as_bytes().trim_ascii();
        if line.is_empty() {
            return None;
        }
        let Some(members) = parse_batch(line) else { return self.take_one(line).err().flatten() };
        let mut batch = Batch { unanswered: Vec::new(), answers: Vec::new() };
        for member in members {
            match self.take_one(&member) {
                Ok(id) => batch.unanswered.extend(id),
                Err(complaint) => batch.answers.extend(complaint),
            }
        }
        self.batches.push(batch);
        self.finished_batch()
    }

    /// Returns the id that now awaits an answer, or the error to send back.
    fn take_one(&mut self, json: &[u8]) -> Result<Option<RequestId>, Option<String>> {
        let mut message = parse(json).map_err(|_| unreadable::complaint(json))?;
        let id = match &mut message {
            JsonRpcMessage::Request(request) => {
                if let ClientRequest::CallToolRequest(call) = &mut request.request {
                    call.extensions.insert(self.queue.ticket());
                }
                Some(request.id.clone())
            }
            _ => None,
        };
        self.unread.push_back(message);
        Ok(id)
    }

    /// A cancelled request gets no answer, so its batch must stop waiting for one.
    fn batch_finished_by(&mut self, message: &ClientJsonRpcMessage) -> Option<String> {
        let JsonRpcMessage::Notification(note) = message else { return None };
        let ClientNotification::CancelledNotification(cancel) = &note.notification else {
            return None;
        };
        self.batch_awaiting(cancel.params.request_id.as_ref()?)?;
        self.finished_batch()
    }

    /// The batch that was waiting for the answer to `id`, and no longer is.
    fn batch_awaiting(&mut self, id: &RequestId) -> Option<&mut Batch> {
        let batch = self.batches.iter_mut().find(|batch| batch.unanswered.contains(id))?;
        batch.unanswered.retain(|other| other != id);
        Some(batch)
    }

    fn finished_batch(&mut self) -> Option<String> {
        let finished = self.batches.iter().position(|batch| batch.unanswered.is_empty())?;
        let answers = self.batches.swap_remove(finished).answers;
        (!answers.is_empty()).then(|| format!("[{}]", answers.join(",")))
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = SendError<String>;

    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        if let JsonRpcMessage::Error(error) = &mut message {
            quotations::cut(&mut error.error);
        }
        let json = serde_json::to_string(&message).unwrap_or_default();
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let line = match answered.and_then(|id| self.batch_awaiting(id)) {
            Some(batch) => {
                batch.answers.push(json);
                self.finished_batch()
            }
            None => Some(json),
        };
        let outgoing = self.outgoing.clone();
        async move {
            match line {
                Some(line) => outgoing.send(line).await,
                None => Ok(()),
            }
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // Reserving first stops the reading while the client is not reading either.
            let room_to_answer = self.outgoing.clone().reserve_owned().await.ok()?;
            if let Some(message) = self.unread.pop_front() {
                if let Some(answers) = self.batch_finished_by(&message) {
                    room_to_answer.send(answers);
                }
                return Some(message);
            }
            let Some(line) = self.incoming.recv().await else {
                self.hung_up.cancel();
                return None;
            };
            if let Some(answer) = self.take_in(&line) {
                room_to_answer.send(answer);
            }
        }
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// A message with the members of a tool call, and no others.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "reading them checks them")]
struct ToolCallOutline {
    jsonrpc: JsonRpcVersion2_0,
    id: RequestId,
    method: CallToolRequestMethod,
    params: IgnoredAny,
}

/// Nearly every message is a tool call, which rmcp would first try as a dozen other kinds.
fn parse(json: &[u8]) -> serde_json::Result<ClientJsonRpcMessage> {
    if let Ok(ToolCallOutline { id, .. }) = serde_json::from_slice(json)
        && let Ok(call) = serde_json::from_slice(json)
    {
        return Ok(JsonRpcMessage::request(ClientRequest::CallToolRequest(call), id));
    }
    serde_json::from_slice(json)
}

/// The members of a JSON-RPC batch, if `json` is one of a size that is served.
pub fn parse_batch(json: &[u8]) -> Option<Vec<Vec<u8>>> {
    let members: Vec<&RawValue> =
        serde_json::from_slice(json.trim_ascii_start().starts_with(b"[").then_some(json)?).ok()?;
    let encoded = members.iter().map(|member| member.get().into());
    (1..=MAX_BATCH).contains(&members.len()).then(|| encoded.collect())
}
