//! One viewer's session in a room. It acts on each message that the viewer sends.

use std::sync::Arc;

use snake_game::{
    Command, CommandOutcome, RoomGame,
    refusal::{Refusal, error_excerpt},
};
use snake_shared::{
    engine::GameKind,
    ids::SeatKey,
    names::{RoomName, player_name},
    wire::{ClientMessage, PageStanding, ServerMessage},
};
use snake_system::encoding::decode_json;

use super::{requests, viewer::Viewer};
use crate::{
    relay::Relay,
    room::{AudienceMessage, Request, RoomHandle, RoomReply, SocketWriter, frames},
};

/// The viewer is in the room's audience until this is dropped.
pub struct Session<'a> {
    relay: &'a Relay,
    room: RoomHandle,
    viewer: Viewer,
    /// Whether the viewer has given the token, or the relay has none.
    can_drive: bool,
}

impl<'a> Session<'a> {
    pub fn join(relay: &'a Relay, room: &RoomName, writer: &Arc<SocketWriter>) -> Self {
        let room = relay.rooms.open(room);
        room.join(Arc::clone(writer));
        Self { relay, room, viewer: Viewer::new(writer.viewer), can_drive: relay.admits(None) }
    }

    /// Acts on one message, and sends the viewer any refusal. `text` is `None` for a binary
    /// message.
    pub async fn receive(&mut self, text: Option<&str>) {
        let handled = match parse(text) {
            Ok(message) => self.handle(message).await,
            Err(refusal) => Err(refusal),
        };
        if let Err(refusal) = handled {
            self.send(ServerMessage::Error(refusal.problem()));
        }
    }

    /// Has the room send the viewer its whole state.
    pub fn resync(&self) {
        self.room.notify(AudienceMessage::Resync(self.viewer.number));
    }

    /// Sends a message through the room, which keeps it in order with the room's broadcasts.
    fn send(&self, message: ServerMessage) {
        self.room.notify(AudienceMessage::Tell(self.viewer.number, frames::of([message])));
    }

    async fn handle(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        match message {
            ClientMessage::Hello { token, player } => self.greet(token, player).await,
            ClientMessage::Tab { id, browser } => self.identify(&id, browser.as_deref()).await?,
            ClientMessage::Pace { step_by_step } => self.viewer.step_by_step = step_by_step,
            ClientMessage::Ping => self.send(ServerMessage::Pong),
            ClientMessage::GetState => self.resync(),
            ClientMessage::Follow { plan, traffic } => self.follow(plan, traffic)?,
            ClientMessage::GetStanding { seat } => {
                let standing = self.standing(seat).await?;
                self.send(ServerMessage::Standing(standing));
            }
            ClientMessage::GetKeptSeats => {
                self.require_token()?;
                let seats = self.room.inspect(RoomGame::kept_seats).await?;
                self.send(ServerMessage::KeptSeats { seats });
            }
            ClientMessage::ResumeSeat { seat } => self.resume_seat(seat).await?,
            ClientMessage::FindSeat => self.find_seat().await?,
            command => {
                if let Some(request) = requests::translate(command, self.viewer.sender())? {
                    self.run_command(request).await?;
                }
            }
        }
        Ok(())
    }

    fn require_token(&self) -> Result<(), Refusal> {
        if self.can_drive { Ok(()) } else { Err(Refusal::Unauthorized) }
    }

    async fn greet(&mut self, token: Option<String>, player: Option<String>) {
        self.can_drive = self.relay.admits(token.as_deref());
        let name = player.as_deref().and_then(player_name);
        if name != self.viewer.name {
            self.viewer.name = name;
            self.rename().await;
        }
        self.send(ServerMessage::Welcome { viewer: self.viewer.number, can_drive: self.can_drive });
    }

    async fn identify(&mut self, tab: &str, browser: Option<&str>) -> Result<(), Refusal> {
        self.viewer.identify(tab, browser)?;
        // The person may have changed their name while the tab was disconnected.
        if self.viewer.name.is_some() {
            self.rename().await;
        }
        Ok(())
    }

    /// Credits what this tab has played to the viewer's name. This needs no token, because it
    /// changes nobody else's credit.
    async fn rename(&mut self) {
        if !self.viewer.has_identity() {
            return;
        }
        let request = Request::by(self.viewer.sender()).with(Command::Rename);
        if let Err(refusal) = self.ask(request).await {
            self.send(ServerMessage::Error(refusal.problem()));
        }
    }

    /// A viewer without the token is refused the traffic, but still gets the plan.
    fn follow(&self, plan: bool, wants_traffic: bool) -> Result<(), Refusal> {
        let traffic = wants_traffic && self.can_drive;
        self.room.notify(AudienceMessage::Follow { viewer: self.viewer.number, plan, traffic });
        if wants_traffic { self.require_token() } else { Ok(()) }
    }

    /// The viewer's share in the room's game and, once that is over, its place in the rankings.
    async fn standing(&mut self, seat_key: Option<SeatKey>) -> Result<PageStanding, Refusal> {
        let identity = self.viewer.identity();
        let read = move |game: &RoomGame| {
            let snake = seat_key.and_then(|key| game.snake_of(&key).ok());
            let player = snake.and_then(|snake| game.state().player_of(snake)).cloned();
            let finished = game.position().is_over().then_some(game.position().rules.kind());
            (game.standing_of(&identity), finished, player)
        };
        let (mut standing, finished, player) = self.room.inspect(read).await?;
        let Some(game_id) = standing.game_id.clone() else { return Ok(standing) };
        standing.place = match (finished, player) {
            (Some(GameKind::Classic), _) => {
                self.relay.read(move |store| store.place_of_game(&game_id)).await?
            }
            (Some(GameKind::Match), Some(player)) => {
                self.relay.read(move |store| store.place_of_player(&player)).await?
            }
            _ => None,
        };
        Ok(standing)
    }

    async fn resume_seat(&mut self, seat: SeatKey) -> Result<(), Refusal> {
        let request = Request::by(self.viewer.sender()).for_seat(Some(seat.clone()));
        if let Some(snake) = self.ask(request).await?.snake {
            self.send(ServerMessage::Seated { seat, snake });
        }
        Ok(())
    }

    async fn find_seat(&mut self) -> Result<(), Refusal> {
        self.require_token()?;
        let identity = self.viewer.identity();
        let found = self.room.inspect(move |game| game.seat_taken_by(&identity)).await?;
        if let Some((snake, seat)) = found {
            self.send(ServerMessage::Seated { seat, snake });
        }
        Ok(())
    }

    /// Runs a command, and sends the viewer any key that it issues. The room broadcasts the rest.
    async fn run_command(&self, request: Request) -> Result<(), Refusal> {
        // A seat key authorises its own request, which is how a guest plays without the token.
        if request.seat_key().is_none() {
            self.require_token()?;
        }
        match self.ask(request).await?.outcome {
            Some(CommandOutcome::LobbyOpened { host_key, .. }) => {
                self.send(ServerMessage::Hosting { host_key });
            }
            Some(CommandOutcome::Joined { snake, seat_key }) => {
                self.send(ServerMessage::Seated { seat: seat_key, snake });
            }
            Some(CommandOutcome::Invited { seat_key }) => {
                self.send(ServerMessage::Invitation { seat: seat_key });
            }
            _ => {}
        }
        Ok(())
    }

    async fn ask(&self, request: Request) -> Result<RoomReply, Refusal> {
        let reply = self.room.ask(request).await;
        match reply.refusal {
            Some(refusal) => Err(refusal),
            None => Ok(reply),
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.room.leave(self.viewer.number);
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
