//! One viewer's session in a room. It acts on each message that the viewer sends.

mod identity;
mod seats;

use std::sync::Arc;

use snake_game::{
    CommandOutcome, RoomGame,
    permission::{Attempt, Clearance, Purpose, authorize},
    refusal::{Refusal, error_excerpt},
};
use snake_shared::{
    engine::GameKind,
    ids::SeatKey,
    names::RoomName,
    wire::{ClientMessage, PageStanding, ServerMessage},
};
use snake_system::encoding::decode_json;

use super::{absence::AttendedSeat, player::PlayerEvent, requests, viewer::Viewer};
use crate::{
    relay::Relay,
    room::{AudienceMessage, Request, RoomHandle, RoomReply, SocketWriter, frames},
};

/// The viewer is in the room's audience until this is dropped.
pub struct Session<'a> {
    relay: &'a Relay,
    room: RoomHandle,
    viewer: Viewer,
    /// The seat of a browser that has no key. This is boxed, because most sockets only watch.
    attended_seat: Option<Box<AttendedSeat>>,
}

impl<'a> Session<'a> {
    pub fn join(relay: &'a Relay, room: &RoomName, writer: &Arc<SocketWriter>) -> Self {
        let room = relay.rooms.open(room);
        room.join(Arc::clone(writer));
        Self {
            relay,
            room,
            viewer: Viewer::new(writer.viewer, relay.classify(None).role()),
            attended_seat: None,
        }
    }

    /// Waits for news of the viewer's player, or for ever if it has none. This is cancel safe.
    pub async fn next_event(&mut self) -> PlayerEvent {
        match &mut self.viewer.player {
            Some(player) => Box::pin(player.next_event()).await,
            None => std::future::pending().await,
        }
    }

    /// Passes `event` on to the viewer, or closes its socket if its key is no longer valid.
    pub async fn react(&mut self, event: PlayerEvent, writer: &SocketWriter) {
        match event {
            PlayerEvent::Revoked => writer.refuse(&Refusal::RevokedKey),
            PlayerEvent::Renamed => self.welcome().await,
            PlayerEvent::Seats(seats) => self.send(ServerMessage::OwnSeats { seats }),
        }
    }

    /// Acts on one message, and sends the viewer any refusal. `text` is `None` for a binary
    /// message.
    pub async fn receive(&mut self, text: Option<&str>) {
        // A flood of messages must not keep a revocation from taking effect.
        if self.viewer.player.as_ref().is_some_and(|player| player.is_revoked()) {
            return self.report(Err(Refusal::RevokedKey));
        }
        let handled = match parse(text) {
            Ok(message) => self.handle(message).await,
            Err(refusal) => Err(refusal),
        };
        self.report(handled);
    }

    /// Has the room send the viewer its whole state.
    pub fn resync(&self) {
        self.room.notify(AudienceMessage::Resync(self.viewer.number));
    }

    /// Sends a message through the room, which keeps it in order with the room's broadcasts.
    fn send(&self, message: ServerMessage) {
        self.room.notify(AudienceMessage::Tell(self.viewer.number, frames::of([message])));
    }

    fn report(&self, result: Result<(), Refusal>) {
        if let Err(refusal) = result {
            self.send(ServerMessage::Error(refusal.problem()));
        }
    }

    async fn handle(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        match message {
            ClientMessage::Hello { token, key, player } => self.greet(token, key, player).await,
            ClientMessage::Sign { game_id } => self.sign(game_id).await?,
            ClientMessage::Tab { id, browser } => self.identify(&id, browser.as_deref()).await?,
            ClientMessage::Pace { step_by_step } => self.viewer.step_by_step = step_by_step,
            ClientMessage::Ping => self.send(ServerMessage::Pong),
            ClientMessage::GetState => self.resync(),
            ClientMessage::Follow { plan, traffic } => self.follow(plan, traffic).await?,
            ClientMessage::GetStanding { seat } => {
                let standing = self.standing(seat).await?;
                self.send(ServerMessage::Standing(standing));
            }
            ClientMessage::GetKeptSeats => {
                let seats = self.inspect_as(Clearance::Owner, RoomGame::kept_seats).await?;
                self.send(ServerMessage::KeptSeats { seats });
            }
            ClientMessage::ResumeSeat { seat } => self.resume_seat(seat).await?,
            ClientMessage::FindSeat => self.find_seat().await?,
            ClientMessage::Challenge { player_id } => self.challenge(player_id).await?,
            ClientMessage::LeaveMatch { game_id, seat } => self.leave_match(game_id, seat).await?,
            command => {
                let takes_a_seat = matches!(command, ClientMessage::StartMatch { join: true, .. });
                if let Some(request) = requests::translate(command, self.viewer.request())? {
                    self.run_command(request).await?;
                }
                if takes_a_seat {
                    self.find_seat().await?;
                }
            }
        }
        Ok(())
    }

    /// Runs `read` on the room's game, if the viewer has `clearance` there.
    async fn inspect_as<T: Send + 'static>(
        &mut self,
        clearance: Clearance,
        read: impl FnOnce(&RoomGame) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let accounts = self.relay.services().players.accounts();
        let sender = self.viewer.sender();
        let role = self.viewer.role;
        let checked_read = move |game: &RoomGame| {
            let purpose = Purpose::Read(clearance);
            authorize(game, &accounts, Attempt { sender: &sender, role, snake: None, purpose })?;
            Ok(read(game))
        };
        self.room.inspect(checked_read).await?
    }

    /// A viewer who is refused the traffic still gets the plan.
    async fn follow(&mut self, plan: bool, wants_traffic: bool) -> Result<(), Refusal> {
        let permission =
            if wants_traffic { self.inspect_as(Clearance::Owner, |_| ()).await } else { Ok(()) };
        let traffic = wants_traffic && permission.is_ok();
        self.room.notify(AudienceMessage::Follow { viewer: self.viewer.number, plan, traffic });
        permission
    }

    /// The viewer's share in the room's game and, once that is over, its place in the rankings.
    async fn standing(&mut self, seat_key: Option<SeatKey>) -> Result<PageStanding, Refusal> {
        let identity = self.viewer.identity();
        let read = move |game: &RoomGame| {
            let snake = seat_key.and_then(|key| game.snake_of(&key).ok());
            let player = snake.and_then(|snake| game.state().player_of(snake)).cloned();
            let finished = game.position().is_over().then_some(game.position().rules.kind());
            let is_loss = snake.is_some_and(|snake| game.is_lost_by(snake));
            (PageStanding { is_loss, ..game.standing_of(&identity) }, finished, player)
        };
        let (mut standing, finished, player) = self.room.inspect(read).await?;
        let Some(game_id) = standing.game_id.clone() else { return Ok(standing) };
        standing.place = match (finished, player) {
            (Some(GameKind::Classic), _) => {
                self.relay.read(move |store| store.place_of_game(&game_id)).await?
            }
            (Some(GameKind::Match), Some(player)) if !standing.is_unrated => {
                self.relay.read(move |store| store.place_of_player(&player)).await?
            }
            _ => None,
        };
        Ok(standing)
    }

    /// Runs a command, and sends the viewer any key that it issues. The room broadcasts the rest.
    async fn run_command(&mut self, request: Request) -> Result<(), Refusal> {
        match ask(&self.room, request).await?.outcome {
            Some(CommandOutcome::LobbyOpened { host_key, .. }) => {
                self.send(ServerMessage::Hosting { host_key });
            }
            Some(CommandOutcome::Joined { snake, seat_key }) => {
                self.seat(seat_key, snake);
            }
            Some(CommandOutcome::Invited { seat_key }) => {
                self.send(ServerMessage::Invitation { seat: seat_key });
            }
            _ => {}
        }
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.room.leave(self.viewer.number);
    }
}

async fn ask(room: &RoomHandle, request: Request) -> Result<RoomReply, Refusal> {
    let reply = room.ask(request).await;
    match reply.refusal {
        Some(refusal) => Err(refusal),
        None => Ok(reply),
    }
}

fn parse(text: Option<&str>) -> Result<ClientMessage, Refusal> {
    let unreadable = |cause: &str| {
        Refusal::BadMessage(format!(
            "A message is a JSON object with a `type`, sent as text: {cause}."
        ))
    };
    let text = text.ok_or_else(|| unreadable("this one is binary"))?;
    serde_json::from_str(&decode_json(text.as_bytes()))
        .map_err(|error| unreadable(&error_excerpt(&error)))
}
