//! Keeps a match from beginning, and being lost, while a person who is seated has no page open.
//!
//! Their seat in the lobby becomes one that is kept for them, and the match waits until they take
//! it again.

use std::{sync::Arc, time::Duration};

use snake_game::{Command, Identity, Sender};
use snake_shared::{
    ids::{PlayerId, SeatKey},
    names::RoomName,
    wire::SeatStage,
};

use crate::room::{Request, RoomHandle, Rooms};

/// Someone whose last page has been closed for this long is gone, and not merely reloading.
const ABSENCE: Duration = Duration::from_secs(5);

/// Shows that a page without a key is attending its seat, until this is dropped.
pub struct AttendedSeat {
    rooms: Rooms,
    room: RoomHandle,
    key: SeatKey,
    _attendance: Arc<()>,
}

impl AttendedSeat {
    pub fn new(rooms: &Rooms, room: &RoomHandle, key: SeatKey) -> Self {
        let attendance = rooms.services().seats.attend(&key);
        Self { rooms: rooms.clone(), room: room.clone(), key, _attendance: attendance }
    }
}

impl Drop for AttendedSeat {
    fn drop(&mut self) {
        let room = self.room.clone();
        let request = Request::by(Sender::Observer).for_seat(Some(self.key.clone()));
        let rooms = self.rooms.clone();
        let key = self.key.clone();
        after_absence(&self.rooms, async move {
            if !rooms.services().seats.is_attended(&key) {
                step_away(&room, request).await;
            }
        });
    }
}

/// Turns the seats that a player has taken in lobbies back into kept ones, unless the player has a
/// page open in some room after [`ABSENCE`].
pub fn watch_for_absence(rooms: &Rooms, player_id: PlayerId) {
    let own_rooms = rooms.clone();
    after_absence(rooms, async move {
        let seats = own_rooms.services().seats.unattended_seats(&player_id);
        for seat in seats.into_iter().filter(|seat| seat.stage == SeatStage::Waiting) {
            let Ok(room) = RoomName::parse(&seat.room) else { continue };
            let sender =
                Sender::Client { name: None, identity: Identity::Player(player_id.clone()) };
            step_away(&own_rooms.open(&room), Request::by(sender).for_game(Some(seat.game_id)))
                .await;
        }
    });
}

fn after_absence(rooms: &Rooms, check: impl Future<Output = ()> + Send + 'static) {
    let services = rooms.services();
    services.tasks.spawn(services.closing.clone().run_until_cancelled_owned(async {
        tokio::time::sleep(ABSENCE).await;
        check.await;
    }));
}

async fn step_away(room: &RoomHandle, request: Request) {
    // A refusal means that the lobby is no longer open, or that the seat has been given up.
    let _ = room.ask(request.with(Command::StepAway)).await;
}
