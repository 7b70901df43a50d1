//! The seats that each player has in person, across all rooms.
//!
//! Rooms post their seats here, and a player's pages follow that player's. This is how a page in one
//! room learns of a challenge, or that a match has begun in another.

use std::collections::HashMap;

use parking_lot::Mutex;
use snake_game::RoomGame;
use snake_shared::{ids::PlayerId, wire::OwnSeat};
use tokio::sync::watch;

/// Each player's seats, oldest first.
#[derive(Default)]
pub struct SeatBoard(Mutex<HashMap<PlayerId, watch::Sender<Vec<OwnSeat>>>>);

impl SeatBoard {
    /// Follows a player's seats. The player counts as present while any such receiver exists.
    pub fn subscribe(&self, player_id: &PlayerId) -> watch::Receiver<Vec<OwnSeat>> {
        self.of(player_id).subscribe()
    }

    /// The seats of a player who has no page open, or none if they have one.
    pub fn unattended_seats(&self, player_id: &PlayerId) -> Vec<OwnSeat> {
        let seats = self.of(player_id);
        if seats.receiver_count() == 0 { seats.borrow().clone() } else { Vec::new() }
    }

    fn of(&self, player_id: &PlayerId) -> watch::Sender<Vec<OwnSeat>> {
        self.0.lock().entry(player_id.clone()).or_default().clone()
    }
}

/// The seats that one room has posted.
#[derive(Default)]
pub struct PostedSeats(Vec<(PlayerId, OwnSeat)>);

impl PostedSeats {
    /// Replaces the room's seats on `board` with those of `game`.
    pub fn update(&mut self, board: &SeatBoard, game: &RoomGame) {
        let current = game.seats_of_players();
        if current == self.0 {
            return;
        }
        let earlier = std::mem::replace(&mut self.0, current);
        for (player_id, _) in earlier.iter().chain(&self.0) {
            let own = self.0.iter().filter(|(holder, _)| holder == player_id);
            board.of(player_id).send_modify(|seats| {
                seats.retain(|seat| seat.room != game.state().room);
                seats.extend(own.map(|(_, seat)| seat.clone()));
            });
        }
    }
}
