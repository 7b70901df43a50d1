//! The player whose key a socket has given, and the news that concerns them.

use std::sync::Arc;

use snake_game::{Accounts, KeyHash, refusal::Refusal};
use snake_shared::{
    ids::PlayerKey,
    wire::{Account, OwnSeat, SeatStage},
};
use tokio::sync::watch;

use super::absence;
use crate::room::Rooms;

/// One socket's subscription to its player's account and seats.
pub struct SignedIn {
    pub account: Account,
    pub key: PlayerKey,
    key_hash: KeyHash,
    accounts: watch::Receiver<Arc<Accounts>>,
    seats: watch::Receiver<Vec<OwnSeat>>,
    rooms: Rooms,
}

/// A change that a player's socket must act on.
pub enum PlayerEvent {
    Revoked,
    Renamed,
    Seats(Vec<OwnSeat>),
}

impl SignedIn {
    /// Checks `key`. The first event is the player's seats.
    pub fn new(rooms: &Rooms, key: &PlayerKey) -> Result<Self, Refusal> {
        let services = rooms.services();
        let key_hash = KeyHash::of(key);
        // Subscribing before the check ensures that no revocation is missed.
        let accounts = services.players.subscribe();
        let account = services.players.authenticate(&key_hash)?;
        let mut seats = services.seats.subscribe(&account.player_id);
        seats.mark_changed();
        Ok(Self { account, key: key.clone(), key_hash, accounts, seats, rooms: rooms.clone() })
    }

    pub fn is_revoked(&self) -> bool {
        self.accounts.borrow().with_key(&self.key_hash).is_none()
    }

    /// Waits for the next event. This is cancel safe.
    pub async fn next_event(&mut self) -> PlayerEvent {
        loop {
            tokio::select! {
                biased;
                Ok(()) = self.accounts.changed() => {}
                Ok(()) = self.seats.changed() => {
                    return PlayerEvent::Seats(self.seats.borrow_and_update().clone());
                }
                else => return PlayerEvent::Revoked,
            }
            match self.accounts.borrow_and_update().with_key(&self.key_hash) {
                None => return PlayerEvent::Revoked,
                Some(current) if *current != self.account => {
                    self.account = current.clone();
                    return PlayerEvent::Renamed;
                }
                Some(_) => {}
            }
        }
    }
}

impl Drop for SignedIn {
    fn drop(&mut self) {
        if self.seats.borrow().iter().any(|seat| seat.stage == SeatStage::Waiting) {
            absence::watch_for_absence(&self.rooms, self.account.player_id.clone());
        }
    }
}
