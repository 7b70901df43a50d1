//! What all rooms share.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use snake_game::Environment;
use snake_shared::{engine::Seed, ids::GameId, names::RoomName};
use snake_store::Store;
use snake_system::{clock, random};
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    bots::Roster,
    handle::{Inbox, RoomHandle},
    live::LiveRooms,
    planning::Cores,
};
use crate::{cpu, metrics::Metrics};

/// The store, the bots and the limits of one relay.
pub struct Services {
    pub store: Store,
    pub bots: Roster,
    pub live: LiveRooms,
    pub metrics: Arc<Metrics>,
    /// Cancelled when the relay begins to stop.
    pub closing: CancellationToken,
    /// The tasks that get to finish before the relay stops.
    pub tasks: TaskTracker,
    pub(super) max_rooms: usize,
    pub(super) room_slots: Arc<Semaphore>,
    pub(super) open_rooms: Mutex<HashMap<RoomName, RoomHandle>>,
    pub(super) cores: Arc<Cores>,
    /// Long games take turns here, so that a short read waits behind one piece at most.
    pub(super) long_loads: tokio::sync::Mutex<()>,
}

impl Services {
    pub(super) fn new(store: Store, bots: Roster, max_rooms: usize) -> Self {
        Self {
            store,
            bots,
            live: LiveRooms::default(),
            metrics: Arc::default(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            max_rooms,
            room_slots: Arc::new(Semaphore::new(max_rooms)),
            open_rooms: Mutex::default(),
            cores: Cores::new(cpu::cores()),
            long_loads: tokio::sync::Mutex::default(),
        }
    }

    /// How many rooms count against `--max-rooms`.
    pub(super) fn live_rooms(&self) -> usize {
        self.max_rooms - self.room_slots.available_permits()
    }

    /// Takes a room out of memory, unless someone holds its handle or it has messages waiting.
    pub(super) fn remove_if_unused(&self, name: &RoomName, inbox: &Inbox) -> bool {
        let mut open = self.open_rooms.lock();
        let is_unused = inbox.sender_strong_count() == 1 && inbox.is_empty();
        is_unused && open.remove(name).is_some()
    }
}

impl Environment for Services {
    fn now_ms(&self) -> i64 {
        clock::unix_ms()
    }

    fn new_game_id(&self) -> GameId {
        random::id().into()
    }

    fn new_secret(&self) -> String {
        random::secret()
    }

    fn new_seed(&self) -> Seed {
        random::seed()
    }

    fn bot_names(&self) -> &[String] {
        self.bots.names()
    }

    fn is_built_in_bot(&self, name: &str) -> bool {
        self.bots.built_in(name).is_some()
    }
}
