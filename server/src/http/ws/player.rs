//! The player whose key a socket has given, and the news that concerns them.

use std::{sync::Arc, time::Duration};

use snake_game::{Accounts, Command, Identity, KeyHash, Sender, refusal::Refusal};
use snake_shared::{
    ids::{PlayerId, PlayerKey},
    names::RoomName,
    wire::{Account, OwnSeat, SeatStage},
};
use tokio::sync::watch;

use crate::room::{Request, Rooms};

/// A player whose last page has been closed for this long is gone, and not merely reloading.
const ABSENCE: Duration = Duration::from_secs(5);

/// One socket's subscription to its player's account and seats.
pub struct SignedIn {
    pub account: Account,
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
        Ok(Self { account, key_hash, accounts, seats, rooms: rooms.clone() })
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
            let services = self.rooms.services();
            let check = step_away_if_gone(self.rooms.clone(), self.account.player_id.clone());
            services.tasks.spawn(services.closing.clone().run_until_cancelled_owned(check));
        }
    }
}

/// Keeps a match from beginning, and being lost, while its player has no page open.
async fn step_away_if_gone(rooms: Rooms, player_id: PlayerId) {
    tokio::time::sleep(ABSENCE).await;
    let seats = rooms.services().seats.unattended_seats(&player_id);
    for seat in seats.into_iter().filter(|seat| seat.stage == SeatStage::Waiting) {
        let Ok(room) = RoomName::parse(&seat.room) else { continue };
        let sender = Sender::Client { name: None, identity: Identity::Player(player_id.clone()) };
        let request = Request::by(sender).for_game(Some(seat.game_id)).with(Command::StepAway);
        // A refusal means that the match has begun or ended meanwhile.
        let _ = rooms.open(&room).ask(request).await;
    }
}
