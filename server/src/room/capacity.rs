//! Admission control: the limit that `--max-rooms` sets on live rooms.
//!
//! A room takes a slot for its first change, and gives the slot back once it has been idle for a
//! while. Reading or watching a room neither takes a slot nor keeps one.

use std::{sync::Arc, time::Duration};

use snake_game::{CLIENT_IDLE_TIMEOUT, RoomGame, refusal::Refusal};
use snake_shared::wire::Status;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::Instant,
};

/// How long a room keeps its slot when no game is running in it.
const IDLE_AFTER_GAME: Duration = Duration::from_secs(30);

/// The slots of one relay. Clones share them.
#[derive(Clone)]
pub struct Capacity {
    limit: usize,
    free: Arc<Semaphore>,
}

impl Capacity {
    pub fn new(limit: usize) -> Self {
        Self { limit, free: Arc::new(Semaphore::new(limit)) }
    }

    pub fn in_use(&self) -> usize {
        self.limit - self.free.available_permits()
    }
}

/// One room's claim on the [`Capacity`], which it may or may not hold at present.
pub struct Slot {
    capacity: Capacity,
    permit: Option<OwnedSemaphorePermit>,
}

impl Slot {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, permit: None }
    }

    pub fn is_held(&self) -> bool {
        self.permit.is_some()
    }

    /// Takes the slot, unless it is held already.
    pub fn acquire(&mut self) -> Result<(), Refusal> {
        if self.permit.is_none() {
            let permit = Arc::clone(&self.capacity.free).try_acquire_owned();
            self.permit = Some(permit.or(Err(Refusal::RoomLimit(self.capacity.limit)))?);
        }
        Ok(())
    }

    pub fn release(&mut self) {
        self.permit = None;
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
        let mut first = Slot::new(capacity.clone());
        let mut second = Slot::new(capacity.clone());
        assert_eq!([first.acquire(), first.acquire()], [Ok(()), Ok(())]);
        assert_eq!(second.acquire(), Err(Refusal::RoomLimit(1)));

        first.release();
        assert_eq!(second.acquire(), Ok(()));
        drop(second);
        assert_eq!(capacity.in_use(), 0);
    }
}
