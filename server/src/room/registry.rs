//! The rooms that are in memory.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use snake_shared::text::RoomName;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{Order, RoomHandle, actor, bots::Roster};
use crate::{metrics::Metrics, store::Store};

/// What every room shares.
pub struct Services {
    pub store: Store,
    pub bots: Roster,
    pub metrics: Arc<Metrics>,
    pub closing: CancellationToken,
    /// The tasks that get to finish before the relay stops.
    pub tasks: TaskTracker,
    pub(super) max_rooms: usize,
    pub(super) room_slots: Arc<Semaphore>,
    cores: Arc<Semaphore>,
    open: Mutex<HashMap<RoomName, RoomHandle>>,
}

#[derive(Clone)]
pub struct Rooms(Arc<Services>);

impl Rooms {
    pub fn new(store: Store, bots: Roster, max_rooms: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Arc::new(Services {
            store,
            bots,
            metrics: Arc::default(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            max_rooms,
            room_slots: Arc::new(Semaphore::new(max_rooms)),
            cores: Arc::new(Semaphore::new(cores)),
            open: Mutex::default(),
        }))
    }

    pub fn services(&self) -> &Services {
        &self.0
    }

    /// The room, brought back from the store if need be.
    pub fn open(&self, name: &RoomName) -> RoomHandle {
        let mut open = self.0.open_rooms();
        if let Some(room) = open.get(name).filter(|room| !room.0.is_closed()) {
            return room.clone();
        }
        let (sender, orders) = mpsc::unbounded_channel();
        open.insert(name.clone(), RoomHandle(sender.clone()));
        self.0.tasks.spawn(actor::run(name.clone(), orders, Arc::clone(&self.0)));
        RoomHandle(sender)
    }

    pub fn in_memory(&self) -> usize {
        self.0.open_rooms().len()
    }

    pub fn live(&self) -> usize {
        self.0.max_rooms - self.0.room_slots.available_permits()
    }
}

impl Services {
    /// Runs `work` off the threads that serve sockets, with at most one job to a core.
    pub(super) async fn compute<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let core = Arc::clone(&self.cores).acquire_owned().await.ok()?;
        let work_on_core = move || {
            let _held = core;
            work()
        };
        tokio::task::spawn_blocking(work_on_core).await.ok()
    }

    /// Removes a room, unless someone holds its handle or it has orders waiting.
    pub(super) fn retire(&self, name: &RoomName, orders: &mpsc::UnboundedReceiver<Order>) -> bool {
        let mut open = self.open_rooms();
        let is_unused = orders.sender_strong_count() == 1 && orders.is_empty();
        is_unused && open.remove(name).is_some()
    }

    pub(super) fn forget(&self, name: &RoomName) {
        self.open_rooms().remove(name);
    }

    fn open_rooms(&self) -> MutexGuard<'_, HashMap<RoomName, RoomHandle>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
