//! The seats that each player has in person, across all rooms.
//!
//! Rooms post their seats here, and a player's pages follow that player's. This is how a page in
//! one room learns of a challenge, or that a match has begun in another.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use snake_game::RoomGame;
use snake_shared::{
    ids::{PlayerId, SeatKey},
    wire::OwnSeat,
};
use tokio::sync::watch;

/// Who is seated where, and whether they have a page open.
#[derive(Default)]
pub struct SeatRegistry {
    of_players: Mutex<HashMap<PlayerId, watch::Sender<Vec<OwnSeat>>>>,
    /// The seats of people without a key. Each page that attends one holds a strong reference.
    attended: Mutex<HashMap<SeatKey, Weak<()>>>,
}

impl SeatRegistry {
    /// Follows a player's seats. The player counts as present while any such receiver exists.
    pub fn subscribe(&self, player_id: &PlayerId) -> watch::Receiver<Vec<OwnSeat>> {
        self.of(player_id).subscribe()
    }

    /// The seats of a player who has no page open, or none if they have one.
    pub fn unattended_seats(&self, player_id: &PlayerId) -> Vec<OwnSeat> {
        let seats = self.of(player_id);
        if seats.receiver_count() == 0 { seats.borrow().clone() } else { Vec::new() }
    }

    /// Marks the seat as attended for as long as the result is kept.
    pub fn attend(&self, key: &SeatKey) -> Arc<()> {
        let mut attended = self.attended.lock();
        attended.retain(|_, pages| pages.strong_count() > 0);
        let attendance = attended.get(key).and_then(Weak::upgrade).unwrap_or_default();
        attended.insert(key.clone(), Arc::downgrade(&attendance));
        attendance
    }

    pub fn is_attended(&self, key: &SeatKey) -> bool {
        self.attended.lock().get(key).is_some_and(|pages| pages.strong_count() > 0)
    }

    fn of(&self, player_id: &PlayerId) -> watch::Sender<Vec<OwnSeat>> {
        self.of_players.lock().entry(player_id.clone()).or_default().clone()
    }
}

/// The seats that one room has posted.
#[derive(Default)]
pub struct PostedSeats(Vec<(PlayerId, OwnSeat)>);

impl PostedSeats {
    /// Replaces the room's seats in `registry` with those of `game`.
    pub fn update(&mut self, registry: &SeatRegistry, game: &RoomGame) {
        let current = game.seats_of_players();
        if current == self.0 {
            return;
        }
        let earlier = std::mem::replace(&mut self.0, current);
        for (player_id, _) in earlier.iter().chain(&self.0) {
            let own = self.0.iter().filter(|(holder, _)| holder == player_id);
            registry.of(player_id).send_modify(|seats| {
                seats.retain(|seat| seat.room != game.state().room);
                seats.extend(own.map(|(_, seat)| seat.clone()));
            });
        }
    }
}
