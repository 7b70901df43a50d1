//! Finding a room by its name.

use std::sync::Arc;

use snake_game::refusal::Refusal;
use snake_shared::names::RoomName;
use snake_store::Store;

use super::{actor, bots::Roster, handle::RoomHandle, services::Services};

/// All of a relay's rooms.
#[derive(Clone)]
pub struct Rooms(Arc<Services>);

impl Rooms {
    pub fn new(store: Store, bots: Roster, max_rooms: usize) -> Self {
        Self(Arc::new(Services::new(store, bots, max_rooms)))
    }

    pub fn services(&self) -> &Services {
        &self.0
    }

    /// A handle to the room. If the room is not in memory, this spawns its actor, which loads it.
    pub fn open(&self, name: &RoomName) -> RoomHandle {
        let mut open = self.0.open_rooms.lock();
        if let Some(room) = open.get(name).filter(|room| !room.has_stopped()) {
            return room.clone();
        }
        let (room, inbox) = RoomHandle::new();
        open.insert(name.clone(), room.clone());
        self.0.tasks.spawn(actor::run(name.clone(), inbox, Arc::clone(&self.0)));
        room
    }

    /// A name for the room of a new match, made from `id`, which must be random.
    pub fn name_for_match(id: &str) -> Result<RoomName, Refusal> {
        Ok(RoomName::parse(&format!("match-{id:.8}"))?)
    }

    pub fn is_in_memory(&self, name: &RoomName) -> bool {
        self.0.open_rooms.lock().contains_key(name)
    }

    /// How many rooms have a running actor.
    pub fn in_memory(&self) -> usize {
        self.0.open_rooms.lock().len()
    }

    /// How many rooms count against `--max-rooms`.
    pub fn live(&self) -> usize {
        self.0.capacity.in_use()
    }
}
