//! The resources that all of a relay's rooms share.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use snake_game::{Accounts, Environment};
use snake_shared::{engine::Seed, ids::GameId, names::RoomName};
use snake_solver::bots::BuiltInBot;
use snake_store::Store;
use snake_system::{clock, random};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    bots::Roster, capacity::Capacity, cpu_scheduler::CpuScheduler, handle::RoomHandle,
    live::LiveRooms,
};
use crate::{
    cpu,
    metrics::Metrics,
    players::{Directory, SeatRegistry},
};

/// The store, the players, the bots and the limits of one relay.
pub struct Services {
    pub store: Store,
    pub players: Directory,
    pub seats: SeatRegistry,
    pub bots: Roster,
    pub live: LiveRooms,
    pub metrics: Arc<Metrics>,
    /// Cancelled when the relay begins to stop.
    pub closing: CancellationToken,
    /// The tasks that the relay waits for when it stops.
    pub tasks: TaskTracker,
    pub(super) capacity: Capacity,
    /// The rooms that are in memory.
    pub(super) open_rooms: Mutex<HashMap<RoomName, RoomHandle>>,
    pub(super) cpu: Arc<CpuScheduler>,
    /// Held while a chunk of a long game loads, so that a quick read waits for one chunk at most.
    pub(super) long_loads: tokio::sync::Mutex<()>,
}

impl Services {
    pub(super) fn new(store: Store, bots: Roster, max_rooms: usize) -> Self {
        Self {
            store,
            players: Directory::default(),
            seats: SeatRegistry::default(),
            bots,
            live: LiveRooms::default(),
            metrics: Arc::default(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            capacity: Capacity::new(max_rooms),
            open_rooms: Mutex::default(),
            cpu: CpuScheduler::new(cpu::cores()),
            long_loads: tokio::sync::Mutex::default(),
        }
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
        BuiltInBot::from_name(name).is_some()
    }

    fn accounts(&self) -> Arc<Accounts> {
        self.players.accounts()
    }
}
