//! Delivers recorded exchanges to the relay's logs, in batches and off the path of any call.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_game::refusal::Refusal;
use snake_shared::{ids::GameId, names::RoomName, text::truncate, wire::RpcExchange};
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    forwarding::{RelayClient, RelayRequest},
    relay::Relay,
    revisions::Item,
    tools::Caller,
};

/// A longer message is truncated. `tools/list` is answered in about half of this.
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// While this many reports wait for a relay that is not answering, further ones are dropped.
const QUEUE_CAPACITY: usize = 1024;
/// A request that is answered sooner than this is never listed as pending.
const PENDING_DELAY: Duration = Duration::from_millis(100);
const BATCH_DELAY: Duration = Duration::from_millis(10);
/// This keeps a batch within the limit on a forwarded request, however its text is escaped.
const MAX_BATCH_BYTES: usize = 128 << 10;

/// An exchange, and what decides whose log it goes to.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Report {
    pub exchange: RpcExchange,
    pub caller: Caller,
    /// The match that the exchange concerns. Its room takes precedence over `room`.
    pub game_id: Option<GameId>,
    pub room: Option<RoomName>,
}

/// A batch of reports, as a request to the relay.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reports(Vec<Report>);

/// The report of a request that has had no response yet. The relay holds it open like a long
/// poll, and takes its cancellation as the end of the wait. That works even if the sender is
/// killed.
#[derive(Clone, Serialize, Deserialize)]
pub struct PendingReport(Report);

/// The queue of reports for one relay.
#[derive(Clone)]
pub struct Reporter {
    queue: mpsc::Sender<Report>,
    relay: RelayClient,
}

impl Reporter {
    /// Spawns the task that delivers the reports. It ends once every clone of the reporter has been
    /// dropped and the queue is empty.
    pub fn start(relay: RelayClient) -> (Self, JoinHandle<()>) {
        let (sender, queue) = mpsc::channel(QUEUE_CAPACITY);
        (Self { queue: sender, relay: relay.clone() }, tokio::spawn(deliver(queue, relay)))
    }

    pub(super) fn send(&self, report: Report) {
        self.queue.try_send(report.truncated()).ok();
    }

    /// Lists a request as pending, until the returned handle is dropped.
    pub(super) fn list_as_pending(&self, report: Report) -> AbortOnDropHandle<()> {
        let relay = self.relay.clone();
        AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep(PENDING_DELAY).await;
            relay.ask(&PendingReport(report.truncated())).await.ok();
        }))
    }
}

async fn deliver(mut queue: mpsc::Receiver<Report>, relay: RelayClient) {
    while let Some(first) = queue.recv().await {
        if queue.is_empty() {
            tokio::time::sleep(BATCH_DELAY).await;
        }
        let mut bytes = first.exchange.bytes();
        let mut batch = vec![first];
        while bytes < MAX_BATCH_BYTES
            && let Ok(report) = queue.try_recv()
        {
            bytes += report.exchange.bytes();
            batch.push(report);
        }
        relay.ask(&Reports(batch)).await.ok();
    }
}

impl Report {
    /// Sends this report to the same room as that of the `request` which it is about.
    pub fn follow(&mut self, request: &Self) {
        self.game_id.clone_from(&request.game_id);
        self.room.clone_from(&request.room);
    }

    fn truncated(mut self) -> Self {
        for text in self.texts() {
            truncate(text, MAX_MESSAGE_BYTES);
        }
        self
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let RpcExchange { method, subject, message, response, error, .. } = &mut self.exchange;
        [method, message].into_iter().chain(subject).chain(response).chain(error)
    }

    /// The exchange as its log shows it, and the room of that log.
    async fn prepared(mut self, relay: &Relay) -> Result<(RoomName, RpcExchange), Refusal> {
        let home = relay.authenticate(&self.caller.credential)?.account.map(|it| it.room);
        let room_of_match = match self.game_id.take() {
            Some(game_id) => relay.read(move |store| store.room_of_game(&game_id)).await?,
            None => None,
        };
        let room = match (room_of_match, self.room.take()) {
            (Some(room), _) => RoomName::parse(&room)?,
            (None, Some(room)) => room,
            (None, None) => RoomName::parse(&home.unwrap_or_default())?,
        };
        for text in self.texts() {
            *text = relay.without_secrets(std::mem::take(text));
        }
        self.exchange.client = self.caller.shown_name(relay);
        Ok((room, self.exchange))
    }
}

impl RelayRequest for Reports {
    type Answer = ();
    const ROUTE: &'static str = "/peer/v1/reports";

    async fn answer(&self, relay: &Relay) -> Result<(), Refusal> {
        for report in &self.0 {
            // The messages of a client whose key has been revoked belong in no room.
            if let Ok((room, exchange)) = report.clone().prepared(relay).await {
                relay.protocol_logs.record(&room, exchange);
            }
        }
        Ok(())
    }
}

impl RelayRequest for PendingReport {
    type Answer = ();
    const ROUTE: &'static str = "/peer/v1/pending";

    async fn answer(&self, relay: &Relay) -> Result<(), Refusal> {
        let Ok((room, exchange)) = self.0.clone().prepared(relay).await else { return Ok(()) };
        let _waiting = relay.protocol_logs.record_pending(&room, exchange);
        relay.services().closing.cancelled().await;
        Err(Refusal::Unavailable)
    }
}
