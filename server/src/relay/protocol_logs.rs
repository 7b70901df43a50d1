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
/// The part of [`MAX_TOTAL_BYTES`] that the logs of idle rooms may take. A room is idle if it is
/// not in memory and no page shows its log.
const MAX_IDLE_BYTES: usize = 4 << 20;
/// The idle rooms' logs are counted each time that this much has been recorded.
const SWEEP_EVERY_BYTES: usize = 1 << 20;
/// Beyond this, a room's oldest messages are truncated, and not dropped.
const MAX_ROOM_BYTES: usize = 512 << 10;
const TRUNCATED_BYTES: usize = 400;
/// What a room's log or an exchange takes, besides the text of the messages.
const OVERHEAD_BYTES: usize = 512;
/// How long the report of a response may take to arrive.
const RESPONSE_GRACE: Duration = Duration::from_secs(1);

pub type ProtocolLog = RevisionedList<RpcExchange>;

/// The logs of all rooms.
pub struct ProtocolLogs {
    logs: Mutex<Logs>,
    is_in_memory: Box<dyn Fn(&RoomName) -> bool + Send + Sync>,
}

#[derive(Default)]
struct Logs {
    /// The least recently used is first.
    by_room: LinkedHashMap<RoomName, watch::Sender<ProtocolLog>>,
    bytes: usize,
    bytes_since_sweep: usize,
}

impl ProtocolLogs {
    pub fn new(is_in_memory: impl Fn(&RoomName) -> bool + Send + Sync + 'static) -> Self {
        Self { logs: Mutex::default(), is_in_memory: Box::new(is_in_memory) }
    }

    /// Adds an exchange, or puts it in place of its pending form.
    pub fn record(&self, room: &RoomName, exchange: RpcExchange) {
        let mut logs = self.logs.lock();
        logs.bytes_since_sweep += exchange.bytes();
        logs.touch(room).send_modify(|log| {
            logs.bytes -= log.bytes();
            add_within_limits(log, exchange);
            logs.bytes += log.bytes();
        });
        if logs.bytes_since_sweep >= SWEEP_EVERY_BYTES {
            logs.sweep(&self.is_in_memory);
        }
        logs.evict();
    }

    /// Adds an exchange that has no response yet. It is marked as cancelled if it still has none
    /// soon after the returned guard has been dropped.
    pub fn record_pending(&self, room: &RoomName, exchange: RpcExchange) -> DropGuard {
        let id = exchange.id;
        self.record(room, exchange);
        let log = self.logs.lock().touch(room);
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
        let mut logs = self.logs.lock();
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

    /// Of the rooms that are neither in memory nor shown in a panel, keeps only the latest logs.
    fn sweep(&mut self, is_in_memory: impl Fn(&RoomName) -> bool) {
        self.bytes_since_sweep = 0;
        let mut idle_bytes = 0;
        let mut surplus = Vec::new();
        for (room, log) in self.by_room.iter().rev() {
            if log.receiver_count() == 0 && !is_in_memory(room) {
                let bytes = OVERHEAD_BYTES + log.borrow().bytes();
                idle_bytes += bytes;
                surplus.extend((idle_bytes > MAX_IDLE_BYTES).then(|| (room.clone(), bytes)));
            }
        }
        for (room, bytes) in surplus {
            self.by_room.remove(&room);
            self.bytes -= bytes;
        }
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

    fn room(number: u32) -> RoomName {
        RoomName::parse(&format!("r{number}")).unwrap()
    }

    fn exchange(id: u64, method: &str, bytes: usize) -> RpcExchange {
        RpcExchange { id, method: method.into(), message: "x".repeat(bytes), ..Default::default() }
    }

    #[test]
    fn a_room_keeps_its_handshake_and_its_latest_calls_within_its_share_of_memory() {
        let logs = ProtocolLogs::new(|_| true);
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
        let logs = ProtocolLogs::new(|_| true);
        let quietest = logs.subscribe(&room(0));
        for number in 1..=2000 {
            logs.record(&room(number), exchange(0, "ping", 60_000));
        }
        assert!(logs.logs.lock().bytes <= MAX_TOTAL_BYTES);
        assert!(quietest.has_changed().is_err());
        assert_eq!(logs.subscribe(&room(2000)).borrow().iter().len(), 1);
    }

    #[test]
    fn rooms_that_nobody_has_open_share_less_memory() {
        let logs = ProtocolLogs::new(|name| *name == room(0));
        let _panel = logs.subscribe(&room(1));
        for number in 0..500 {
            logs.record(&room(number), exchange(0, "ping", 60_000));
        }
        assert!(logs.logs.lock().bytes < MAX_IDLE_BYTES + 2 * SWEEP_EVERY_BYTES);
        let kept = [0, 1, 2, 450].map(|it| logs.subscribe(&room(it)).borrow().iter().len());
        assert_eq!(kept, [1, 1, 0, 1]);
    }
}
