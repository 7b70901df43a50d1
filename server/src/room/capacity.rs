//! Admission control: the limit that `--max-rooms` sets on live rooms.
//!
//! A room takes a slot for its first change, and gives the slot back once it has been idle for a
//! while. Reading or watching a room neither takes a slot nor keeps one. A room that a player
//! owns, other than their home, also takes one of that player's few slots.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use snake_game::{CLIENT_IDLE_TIMEOUT, RoomGame, refusal::Refusal};
use snake_shared::{
    ids::PlayerId,
    wire::{Account, RoomState, Status},
};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::Instant,
};

/// How long a room keeps its slot when no game is running in it.
const IDLE_AFTER_GAME: Duration = Duration::from_secs(30);
/// The most live rooms that a player may have besides their home. On a small relay it is less: at
/// most a quarter of all rooms.
const MAX_EXTRA_ROOMS: usize = 4;

/// The slots of one relay. Clones share them.
#[derive(Clone)]
pub struct Capacity {
    limit: usize,
    free: Arc<Semaphore>,
    extra_rooms: Arc<Mutex<HashMap<PlayerId, Arc<Semaphore>>>>,
}

impl Capacity {
    pub fn new(limit: usize) -> Self {
        Self { limit, free: Arc::new(Semaphore::new(limit)), extra_rooms: Arc::default() }
    }

    pub fn in_use(&self) -> usize {
        self.limit - self.free.available_permits()
    }

    fn take_extra_room(&self, owner: &Account) -> Result<OwnedSemaphorePermit, Refusal> {
        let limit = MAX_EXTRA_ROOMS.min(self.limit / 4);
        let mut players = self.extra_rooms.lock();
        let free =
            players.entry(owner.player_id.clone()).or_insert_with(|| Semaphore::new(limit).into());
        let refusal = |_| Refusal::OwnRoomLimit { limit, home: owner.room.clone() };
        Arc::clone(free).try_acquire_owned().map_err(refusal)
    }
}

/// One room's claim on the [`Capacity`], which it may or may not hold at present.
pub struct Slot {
    capacity: Capacity,
    permit: Option<OwnedSemaphorePermit>,
    owners_permit: Option<OwnedSemaphorePermit>,
}

impl Slot {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, permit: None, owners_permit: None }
    }

    pub fn is_held(&self) -> bool {
        self.permit.is_some()
    }

    /// Takes the slot, unless it is held already. `room` says whose room it is for.
    pub fn acquire(&mut self, room: &RoomState) -> Result<(), Refusal> {
        if self.permit.is_none() {
            let owner_elsewhere = room.owner.as_ref().filter(|owner| owner.room != room.room);
            let owners_permit =
                owner_elsewhere.map(|owner| self.capacity.take_extra_room(owner)).transpose()?;
            let permit = Arc::clone(&self.capacity.free).try_acquire_owned();
            self.permit = Some(permit.or(Err(Refusal::RoomLimit(self.capacity.limit)))?);
            self.owners_permit = owners_permit;
        }
        Ok(())
    }

    pub fn release(&mut self) {
        self.permit = None;
        self.owners_permit = None;
    }

    /// When a room that last changed at `played_at` gives its slot back. A room whose game has a
    /// clock keeps it.
    pub fn expires_at(&self, game: &RoomGame, played_at: Instant) -> Option<Instant> {
        let is_running = game.state().status == Status::Running;
        let idle_limit = if is_running { CLIENT_IDLE_TIMEOUT } else { IDLE_AFTER_GAME };
        (self.is_held() && !game.has_clock()).then(|| played_at + idle_limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_holds_one_slot_at_most_and_frees_it_for_another() {
        let capacity = Capacity::new(1);
        let room = RoomState::empty("main");
        let mut first = Slot::new(capacity.clone());
        let mut second = Slot::new(capacity.clone());
        assert_eq!([first.acquire(&room), first.acquire(&room)], [Ok(()), Ok(())]);
        assert_eq!(second.acquire(&room), Err(Refusal::RoomLimit(1)));

        first.release();
        assert_eq!(second.acquire(&room), Ok(()));
        drop(second);
        assert_eq!(capacity.in_use(), 0);
    }

    #[test]
    fn a_player_has_their_home_and_a_share_of_the_other_rooms() {
        let amy = Account { player_id: "a".into(), name: "Amy".into(), room: "home".into() };
        let room = |name| RoomState { owner: Some(amy.clone()), ..RoomState::empty(name) };
        for (max_rooms, limit) in [(1000, 4), (8, 2), (3, 0)] {
            let capacity = Capacity::new(max_rooms);
            let mut slots: Vec<_> = (0..=limit).map(|_| Slot::new(capacity.clone())).collect();
            let (last, others) = slots.split_last_mut().unwrap();
            others.iter_mut().for_each(|slot| slot.acquire(&room("den")).unwrap());

            let refusal = Refusal::OwnRoomLimit { limit, home: "home".into() };
            assert_eq!(last.acquire(&room("den")), Err(refusal));
            assert_eq!(last.acquire(&room("home")), Ok(()));
            assert_eq!(capacity.in_use(), limit + 1);
        }
    }
}
