//! Each room's latest MCP messages.
//!
//! The logs are kept apart from the rooms, so that a client's handshake neither loads a room nor is
//! lost when one is evicted.

use std::time::Duration;

use hashlink::LinkedHashMap;
use parking_lot::Mutex;
use snake_shared::{names::RoomName, text::truncate, wire::RpcExchange};
use snake_system::clock::unix_us;
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::revisions::{Item, RevisionedList};

/// Beyond this, the logs of the rooms that have been quiet for longest are dropped.
const MAX_TOTAL_BYTES: usize = 64 << 20;
/// Beyond this, a room's oldest messages are truncated, and not dropped.
const MAX_ROOM_BYTES: usize = 512 << 10;
const TRUNCATED_BYTES: usize = 400;
/// What a room's log or an exchange takes, besides the text of the messages.
const OVERHEAD_BYTES: usize = 512;
/// How long the report of a response may take to arrive.
const RESPONSE_GRACE: Duration = Duration::from_secs(1);

pub type ProtocolLog = RevisionedList<RpcExchange>;

/// The logs of all rooms.
#[derive(Default)]
pub struct ProtocolLogs(Mutex<Logs>);

#[derive(Default)]
struct Logs {
    /// The least recently used is first.
    by_room: LinkedHashMap<RoomName, watch::Sender<ProtocolLog>>,
    bytes: usize,
}

impl ProtocolLogs {
    /// Adds an exchange, or puts it in place of its pending form.
    pub fn record(&self, room: &RoomName, exchange: RpcExchange) {
        let mut logs = self.0.lock();
        logs.touch(room).send_modify(|log| {
            logs.bytes -= log.bytes();
            add_within_limits(log, exchange);
            logs.bytes += log.bytes();
        });
        logs.evict();
    }

    /// Adds an exchange that has no response yet. It is marked as cancelled if it still has none
    /// soon after the returned guard has been dropped.
    pub fn record_pending(&self, room: &RoomName, exchange: RpcExchange) -> DropGuard {
        let id = exchange.id;
        self.record(room, exchange);
        let log = self.0.lock().touch(room);
        let given_up = CancellationToken::new();
        let guard = given_up.clone().drop_guard();
        tokio::spawn(async move {
            given_up.cancelled().await;
            // An id is the time of its request.
            let duration_us = unix_us().saturating_sub(id);
            tokio::time::sleep(RESPONSE_GRACE).await;
            log.send_if_modified(|log| {
                let unanswered = log.iter().find(|it| it.id == id && it.is_pending).cloned();
                let Some(mut exchange) = unanswered else { return false };
                exchange.cancel(duration_us);
                log.put(exchange);
                true
            });
        });
        guard
    }

    /// A receiver of the room's log. It is closed if that log is dropped to save memory.
    pub fn subscribe(&self, room: &RoomName) -> watch::Receiver<ProtocolLog> {
        let mut logs = self.0.lock();
        let receiver = logs.touch(room).subscribe();
        logs.evict();
        receiver
    }
}

impl Logs {
    /// The room's log, which becomes the most recently used.
    fn touch(&mut self, room: &RoomName) -> watch::Sender<ProtocolLog> {
        if let Some(log) = self.by_room.to_back(room) {
            return log.clone();
        }
        let log = watch::Sender::default();
        self.by_room.insert(room.clone(), log.clone());
        self.bytes += OVERHEAD_BYTES;
        log
    }

    fn evict(&mut self) {
        while self.bytes > MAX_TOTAL_BYTES
            && let Some((_, log)) = self.by_room.pop_front()
        {
            self.bytes -= OVERHEAD_BYTES + log.borrow().bytes();
        }
    }
}

fn add_within_limits(log: &mut ProtocolLog, exchange: RpcExchange) {
    // The report of a response can overtake that of its request.
    if exchange.is_pending && log.iter().any(|listed| listed.id == exchange.id) {
        return;
    }
    let kind = exchange.kind();
    log.put(exchange);
    if let Some(index) = kind.surplus(log.iter()) {
        log.remove(index);
    }

    let mut excess = log.bytes().saturating_sub(MAX_ROOM_BYTES);
    if excess == 0 {
        return;
    }
    for exchange in log.iter_mut() {
        let before = exchange.bytes();
        for text in std::iter::once(&mut exchange.message).chain(&mut exchange.response) {
            truncate(text, TRUNCATED_BYTES);
        }
        excess = excess.saturating_sub(before - exchange.bytes());
        if excess == 0 {
            break;
        }
    }
}

impl Item for RpcExchange {
    fn id(&self) -> u64 {
        self.id
    }

    fn bytes(&self) -> usize {
        OVERHEAD_BYTES + self.message.len() + self.response.as_ref().map_or(0, String::len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchange(id: u64, method: &str, bytes: usize) -> RpcExchange {
        RpcExchange { id, method: method.into(), message: "x".repeat(bytes), ..Default::default() }
    }

    #[test]
    fn a_room_keeps_its_handshake_and_its_latest_calls_within_its_share_of_memory() {
        let logs = ProtocolLogs::default();
        let room = RoomName::default();
        logs.record(&room, exchange(0, "initialize", 100));
        for id in 1..=500 {
            logs.record(&room, exchange(id, "tools/call", 20_000));
        }
        let receiver = logs.subscribe(&room);
        let log = receiver.borrow();
        let ids = log.iter().map(|exchange| exchange.id);
        assert!(ids.eq([0].into_iter().chain(401..=500)));
        assert!(log.bytes() <= MAX_ROOM_BYTES);
        assert_eq!(log.iter().last().unwrap().message.len(), 20_000);
    }

    #[test]
    fn the_quietest_rooms_lose_their_logs_when_all_take_too_much() {
        let logs = ProtocolLogs::default();
        let room = |number| RoomName::parse(&format!("r{number}")).unwrap();
        let quietest = logs.subscribe(&room(0));
        for number in 1..=2000 {
            logs.record(&room(number), exchange(0, "ping", 60_000));
        }
        assert!(logs.0.lock().bytes <= MAX_TOTAL_BYTES);
        assert!(quietest.has_changed().is_err());
        assert_eq!(logs.subscribe(&room(2000)).borrow().iter().len(), 1);
    }
}
