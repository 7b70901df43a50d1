//! The messages with which a viewer finds its seat, gives it up, or challenges a player.

use snake_game::{Command, permission::Clearance, refusal::Refusal};
use snake_shared::{
    engine::GameKind,
    ids::{GameId, PlayerId, SeatKey},
    wire::ServerMessage,
};
use snake_system::random;

use super::Session;
use crate::{http::ws::absence::AttendedSeat, room::Rooms};

impl Session<'_> {
    /// Tells the viewer its seat. A browser without a key counts as present there from now on.
    pub(super) fn seat(&mut self, seat: SeatKey, snake: usize) {
        if self.viewer.is_known_by_browser() {
            self.attended_seat =
                Some(Box::new(AttendedSeat::new(&self.relay.rooms, &self.room, seat.clone())));
        }
        self.send(ServerMessage::Seated { seat, snake });
    }

    pub(super) async fn resume_seat(&mut self, seat: SeatKey) -> Result<(), Refusal> {
        let request = self.viewer.request().for_seat(Some(seat.clone()));
        if let Some(snake) = self.room.try_ask(request).await?.snake {
            self.seat(seat, snake);
        }
        Ok(())
    }

    pub(super) async fn find_seat(&mut self) -> Result<(), Refusal> {
        let identity = self.viewer.identity();
        let found = self.inspect_as(Clearance::Player, move |game| game.seat_of(&identity)).await?;
        if let Some((snake, seat)) = found {
            self.seat(seat, snake);
        }
        Ok(())
    }

    /// Opens a duel in a room of its own, so that it interrupts neither player's game.
    pub(super) async fn challenge(
        &mut self,
        rival: PlayerId,
        mode: Option<String>,
    ) -> Result<(), Refusal> {
        let rules = GameKind::Match.mode_or_default(mode.as_deref())?;
        let room = Rooms::name_for_match(&random::id())?;
        let request = self.viewer.request().with(Command::Challenge(rival, rules));
        self.relay.rooms.open(&room).try_ask(request).await.map(drop)?;
        self.send(ServerMessage::Challenged { room: room.to_string() });
        Ok(())
    }

    /// Gives up a seat. The lobby may be in any room, because a challenge is declined from wherever
    /// its player is.
    pub(super) async fn leave_match(
        &mut self,
        game_id: GameId,
        seat: Option<SeatKey>,
    ) -> Result<(), Refusal> {
        let room = self.relay.room_of_match(game_id.clone()).await?;
        let request = self.viewer.request().for_game(Some(game_id)).for_seat(seat);
        room.try_ask(request.with(Command::Leave)).await.map(drop)
    }
}
