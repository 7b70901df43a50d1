//! What a page's messages mean.

use std::sync::Arc;

use snake_game::{
    Command, CommandOutcome, Identity, RoomGame, Sender,
    refusal::{Refusal, cause},
};
use snake_shared::{
    engine::GameKind,
    ids::SeatKey,
    names::{RoomName, player_name},
    wire::{ClientMessage, PageStanding, ServerMessage},
};
use snake_system::random;

use super::requests;
use crate::{
    relay::Relay,
    room::{AudienceMessage, Request, RoomHandle, SocketWriter, frames},
};

const MAX_ID_BYTES: usize = 64;

/// One viewer in one room, until it is dropped.
pub struct Session<'a> {
    relay: &'a Relay,
    pub room: RoomHandle,
    viewer: u64,
    name: Option<String>,
    can_drive: bool,
    step_by_step: bool,
    /// Its tab's id, or else one that is made at its first request.
    connection: Option<String>,
    browser: Option<String>,
}

impl<'a> Session<'a> {
    pub fn join(relay: &'a Relay, room: &RoomName, writer: &Arc<SocketWriter>) -> Self {
        let room = relay.rooms.open(room);
        room.join(Arc::clone(writer));
        let (viewer, can_drive) = (writer.viewer, relay.admits(None));
        let (name, step_by_step, connection, browser) = Default::default();
        Self { relay, room, viewer, name, can_drive, step_by_step, connection, browser }
    }

    /// Acts on one message; `None` is one that was not text.
    pub async fn receive(&mut self, text: Option<&str>) {
        let outcome = match parse(text) {
            Ok(message) => self.handle(message).await,
            Err(refusal) => Err(refusal),
        };
        if let Err(refusal) = outcome {
            self.tell(ServerMessage::Error(refusal.problem()));
        }
    }

    fn tell(&self, message: ServerMessage) {
        self.room.notify(AudienceMessage::Tell(self.viewer, frames::of([message])));
    }

    async fn handle(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        let viewer = self.viewer;
        match message {
            ClientMessage::Hello { token, player } => {
                self.can_drive = self.relay.admits(token.as_deref());
                let name = player.as_deref().and_then(player_name);
                if std::mem::replace(&mut self.name, name) != self.name {
                    self.rename().await;
                }
                self.tell(ServerMessage::Welcome { viewer, can_drive: self.can_drive });
            }
            ClientMessage::GetState => self.room.notify(AudienceMessage::Resync(viewer)),
            ClientMessage::Follow { plan, traffic: wanted } => {
                let traffic = wanted && self.can_drive;
                self.room.notify(AudienceMessage::Follow { viewer, plan, traffic });
                if traffic != wanted {
                    return Err(Refusal::Unauthorized);
                }
            }
            ClientMessage::Pace { step_by_step } => self.step_by_step = step_by_step,
            ClientMessage::Tab { id, browser } => self.identify(id, browser).await?,
            ClientMessage::Ping => self.tell(ServerMessage::Pong),
            ClientMessage::GetStanding { seat } => {
                let standing = self.standing(seat).await?;
                self.tell(ServerMessage::Standing(standing));
            }
            ClientMessage::GetKeptSeats | ClientMessage::FindSeat if !self.can_drive => {
                return Err(Refusal::Unauthorized);
            }
            ClientMessage::GetKeptSeats => {
                let seats = self.room.inspect(RoomGame::kept_seats).await?;
                self.tell(ServerMessage::KeptSeats { seats });
            }
            ClientMessage::FindSeat => {
                let identity = self.identity();
                let found = self.room.inspect(move |game| game.seat_taken_by(&identity)).await?;
                if let Some((snake, seat)) = found {
                    self.tell(ServerMessage::Seated { seat, snake });
                }
            }
            command => {
                let request = requests::of(command, Request::by(self.sender()))?;
                self.send(request).await?;
            }
        }
        Ok(())
    }

    async fn identify(&mut self, tab: String, browser: Option<String>) -> Result<(), Refusal> {
        if browser.iter().chain([&tab]).any(|id| !(1..=MAX_ID_BYTES).contains(&id.len())) {
            let range = format!("The id of a tab or a browser has 1 to {MAX_ID_BYTES} bytes.");
            return Err(Refusal::BadArgument(range));
        }
        self.connection = Some(format!("tab {tab}"));
        self.browser = browser.map(|id| format!("browser {id}"));
        // It may have been typed while the page was away.
        if self.name.is_some() {
            self.rename().await;
        }
        Ok(())
    }

    async fn standing(&mut self, seat_key: Option<SeatKey>) -> Result<PageStanding, Refusal> {
        let identity = self.identity();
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
                self.relay.read(move |it| it.place_of_game(&game_id)).await?
            }
            (Some(GameKind::Match), Some(player)) => {
                self.relay.read(move |store| store.place_of_player(&player)).await?
            }
            _ => None,
        };
        Ok(standing)
    }

    /// Needs no token, since it touches only what this page has played.
    async fn rename(&mut self) {
        if self.connection.is_some() {
            let request = Request::by(self.sender()).with(Command::Rename);
            if let Some(refusal) = self.room.ask(request).await.refusal {
                self.tell(ServerMessage::Error(refusal.problem()));
            }
        }
    }

    fn identity(&mut self) -> Identity {
        let connection = Some(self.connection.get_or_insert_with(random::id).clone());
        Identity { application: self.browser.clone(), connection, ..Identity::default() }
    }

    fn sender(&mut self) -> Sender {
        let (viewer, name, step_by_step) = (self.viewer, self.name.clone(), self.step_by_step);
        Sender::Page { viewer, name, identity: self.identity(), step_by_step }
    }

    async fn send(&self, request: Option<Request>) -> Result<(), Refusal> {
        let Some(request) = request else { return Ok(()) };
        // A seat's key is its own authority, which is how a guest plays without the token.
        if !self.can_drive && request.seat_key().is_none() {
            return Err(Refusal::Unauthorized);
        }
        let resumed_key = request.seat_key().cloned().filter(|_| request.is_read_only());
        let reply = self.room.ask(request).await;
        if let Some(refusal) = reply.refusal {
            return Err(refusal);
        }
        match reply.outcome {
            Some(CommandOutcome::LobbyOpened { host_key, .. }) => {
                self.tell(ServerMessage::Hosting { host_key });
            }
            Some(CommandOutcome::Joined { snake, seat_key }) => {
                self.tell(ServerMessage::Seated { seat: seat_key, snake });
            }
            Some(CommandOutcome::Invited { seat_key }) => {
                self.tell(ServerMessage::Invitation { seat: seat_key });
            }
            Some(_) => {}
            None => {
                if let Some((seat, snake)) = resumed_key.zip(reply.snake) {
                    self.tell(ServerMessage::Seated { seat, snake });
                }
            }
        }
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.room.leave(self.viewer);
    }
}

fn parse(text: Option<&str>) -> Result<ClientMessage, Refusal> {
    let unreadable = |cause: &str| {
        Refusal::BadMessage(format!(
            "A message is a JSON object with a `type`, sent as text: {cause}."
        ))
    };
    let text = text.ok_or_else(|| unreadable("this one is binary"))?;
    serde_json::from_str(&snake_system::encoding::decode_json(text.as_bytes()))
        .map_err(|error| unreadable(&cause(&error)))
}
