//! An rmcp transport that carries one JSON text for each message, as stdio and HTTP+SSE both do.
//!
//! rmcp's own transport is not used because this one also answers what it cannot parse, serves
//! batches, and keeps tool calls in order.

use std::collections::VecDeque;

use rmcp::{
    RoleServer,
    model::{
        ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
        ServerJsonRpcMessage,
    },
    transport::Transport,
};
use snake_system::encoding::decode_json;
use tokio::sync::mpsc::{self, error::SendError};
use tokio_util::sync::CancellationToken;

use super::{
    batch::{Batch, OpenBatches, split_batch},
    call_queue::CallQueue,
    errors, malformed,
    recording::Recorder,
};

/// The limit on one message. It is generous, since a long note is cut rather than refused.
pub const MAX_LINE_BYTES: usize = 1 << 20;
const CHANNEL_CAPACITY: usize = 32;

/// One client's connection, as rmcp reads and writes it.
pub struct LineTransport {
    incoming: mpsc::Receiver<Vec<u8>>,
    outgoing: mpsc::Sender<String>,
    /// Messages that have been parsed, and that rmcp has yet to receive.
    parsed: VecDeque<ClientJsonRpcMessage>,
    batches: OpenBatches,
    calls: CallQueue,
    hung_up: CancellationToken,
    recorder: Recorder,
}

/// The other end of a [`LineTransport`], which stdio or HTTP+SSE connects to the client.
pub struct ClientEnd {
    /// Takes the client's messages. Dropping it hangs up.
    pub input: mpsc::Sender<Vec<u8>>,
    /// Gives the server's messages.
    pub output: mpsc::Receiver<String>,
}

impl LineTransport {
    pub fn new(recorder: Recorder) -> (Self, ClientEnd) {
        let (input, incoming) = mpsc::channel(CHANNEL_CAPACITY);
        let (outgoing, output) = mpsc::channel(CHANNEL_CAPACITY);
        let transport = Self {
            incoming,
            outgoing,
            parsed: VecDeque::new(),
            batches: OpenBatches::default(),
            calls: CallQueue::default(),
            hung_up: CancellationToken::new(),
            recorder,
        };
        (transport, ClientEnd { input, output })
    }

    /// A token that is cancelled when the client's input ends.
    pub fn hung_up(&self) -> CancellationToken {
        self.hung_up.clone()
    }

    /// Queues the messages in `line` for rmcp. Returns a response if the line needs one at once,
    /// because it is malformed.
    fn accept_line(&mut self, line: &[u8]) -> Option<String> {
        if line.len() > MAX_LINE_BYTES {
            self.recorder.client_sent_unreadable(line.len());
            return Some(malformed::too_long(line));
        }
        let line = decode_json(line);
        let line = line.trim_ascii();
        if line.is_empty() {
            return None;
        }
        self.recorder.client_sent(line);
        if let Some(members) = split_batch(line) {
            return self.accept_batch(&members);
        }
        let Ok(message) = serde_json::from_str(line) else { return malformed::response(line) };
        self.enqueue(message);
        None
    }

    fn accept_batch(&mut self, members: &[&str]) -> Option<String> {
        let mut batch = Batch::default();
        for member in members {
            let Ok(message) = serde_json::from_str(member) else {
                batch.responses.extend(malformed::response(member));
                continue;
            };
            if let JsonRpcMessage::Request(request) = &message {
                batch.unanswered.push(request.id.clone());
            }
            self.enqueue(message);
        }
        self.batches.open(batch)
    }

    fn enqueue(&mut self, mut message: ClientJsonRpcMessage) {
        if let JsonRpcMessage::Request(request) = &mut message
            && let ClientRequest::CallToolRequest(call) = &mut request.request
        {
            call.extensions.insert(self.calls.ticket());
        }
        self.parsed.push_back(message);
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = SendError<String>;

    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        if let JsonRpcMessage::Error(error) = &mut message {
            errors::truncate_data(&mut error.error);
        }
        let json = serde_json::to_string(&message).unwrap_or_default();
        let line = match answered_request(&message) {
            Some(id) => self.batches.respond(id, json),
            None => Some(json),
        };
        if let Some(line) = &line {
            self.recorder.server_sent(line);
        }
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
            // This is backpressure: nothing is read from a client that is not reading its
            // responses.
            let response_slot = self.outgoing.clone().reserve_owned().await.ok()?;
            if let Some(message) = self.parsed.pop_front() {
                if let Some(id) = cancelled_request(&message)
                    && let Some(line) = self.batches.cancel(id)
                {
                    self.recorder.server_sent(&line);
                    response_slot.send(line);
                }
                return Some(message);
            }
            let Some(line) = self.incoming.recv().await else {
                self.hung_up.cancel();
                return None;
            };
            if let Some(response) = self.accept_line(&line) {
                self.recorder.server_sent(&response);
                response_slot.send(response);
            }
        }
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

fn answered_request(message: &ServerJsonRpcMessage) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        _ => None,
    }
}

fn cancelled_request(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let JsonRpcMessage::Notification(message) = message else { return None };
    match &message.notification {
        ClientNotification::CancelledNotification(cancel) => cancel.params.request_id.as_ref(),
        _ => None,
    }
}
