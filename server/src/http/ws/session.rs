//! What a page's messages mean.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use snake_shared::{
    engine::Size,
    text::{RoomName, player_name},
    wire::{ClientMessage, ExtraClientMessage, ServerMessage},
};

use crate::{
    game::{Command, Effect, Identity, MAX_TICK_MS, MatchSetup, Sender},
    random,
    refusal::{Refusal, cause},
    relay::Relay,
    room::{AudienceMessage, Request, RoomHandle, SocketWriter},
};

const MAX_TAB_ID_BYTES: usize = 64;

/// One viewer in one room, until it is dropped.
pub struct Session<'a> {
    pub relay: &'a Relay,
    pub room: RoomHandle,
    viewer: u64,
    name: Option<String>,
    can_drive: bool,
    step_by_step: bool,
    /// Its tab's id, or else one that is made at its first request.
    connection: Option<String>,
}

impl<'a> Session<'a> {
    pub fn join(relay: &'a Relay, room: &RoomName, writer: &Arc<SocketWriter>) -> Self {
        let room = relay.rooms.open(room);
        room.join(Arc::clone(writer));
        let (viewer, can_drive) = (writer.viewer, relay.admits(None));
        Self { relay, room, viewer, name: None, can_drive, step_by_step: false, connection: None }
    }

    /// Acts on one message; `None` is one that was not text.
    pub async fn receive(&mut self, text: Option<&str>) {
        let outcome = match parse(text) {
            Ok(ClientMessage::Unknown) => match parse(text) {
                Ok(message) => self.handle_extra(message).await.map(|()| None),
                Err(refusal) => Err(refusal),
            },
            Ok(message) => self.handle(message).await,
            Err(refusal) => Err(refusal),
        };
        if let Some(reply) = outcome.unwrap_or_else(|r| Some(ServerMessage::Error(r.problem()))) {
            self.tell(reply);
        }
    }

    fn tell(&self, message: ServerMessage) {
        self.room.notify(AudienceMessage::Tell(self.viewer, Box::new(message)));
    }

    async fn handle(&mut self, message: ClientMessage) -> Result<Option<ServerMessage>, Refusal> {
        let viewer = self.viewer;
        match message {
            ClientMessage::Hello { token, player } => {
                self.can_drive = self.relay.admits(token.as_deref());
                let name = player.as_deref().and_then(player_name);
                if std::mem::replace(&mut self.name, name) != self.name {
                    self.rename().await;
                }
                Ok(Some(ServerMessage::Welcome { viewer, can_drive: self.can_drive }))
            }
            ClientMessage::GetState => {
                self.room.notify(AudienceMessage::Resync(viewer));
                Ok(None)
            }
            ClientMessage::Follow { plan, traffic: wanted } => {
                let traffic = wanted && self.can_drive;
                self.room.notify(AudienceMessage::Follow { viewer, plan, traffic });
                if traffic == wanted { Ok(None) } else { Err(Refusal::Unauthorized) }
            }
            command => match self.request(command)? {
                Some(request) => self.send(request).await,
                None => Ok(None),
            },
        }
    }

    async fn handle_extra(&mut self, message: ExtraClientMessage) -> Result<(), Refusal> {
        match message {
            ExtraClientMessage::Pace { step_by_step } => self.step_by_step = step_by_step,
            ExtraClientMessage::Tab { id } if !(1..=MAX_TAB_ID_BYTES).contains(&id.len()) => {
                let range = format!("A tab's id has 1 to {MAX_TAB_ID_BYTES} bytes.");
                return Err(Refusal::BadArgument(range));
            }
            ExtraClientMessage::Tab { id } => {
                self.connection = Some(format!("tab {id}"));
                // It may have been typed while the page was away.
                if self.name.is_some() {
                    self.rename().await;
                }
            }
            _ => {}
        }
        Ok(())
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

    fn sender(&mut self) -> Sender {
        let connection = Some(self.connection.get_or_insert_with(random::id).clone());
        Sender::Page {
            viewer: self.viewer,
            name: self.name.clone(),
            identity: Identity { connection, ..Identity::default() },
            step_by_step: self.step_by_step,
        }
    }

    async fn send(&self, request: Request) -> Result<Option<ServerMessage>, Refusal> {
        // A seat's key is its own authority, which is how a guest plays without the token.
        if !self.can_drive && request.seat_key.is_none() {
            return Err(Refusal::Unauthorized);
        }
        let resumed_key = request.seat_key.clone().filter(|_| request.command.is_none());
        let reply = self.room.ask(request).await;
        if let Some(refusal) = reply.refusal {
            return Err(refusal);
        }
        let Effect { host_key, seat_key, snake, .. } = reply.effect;
        Ok(match (host_key, seat_key.or(resumed_key), snake) {
            (Some(host_key), ..) => Some(ServerMessage::Hosting { host_key }),
            (_, Some(key), Some(snake)) => Some(ServerMessage::Seated { seat: key, snake }),
            (_, Some(key), None) => Some(ServerMessage::Invitation { seat: key }),
            _ => None,
        })
    }

    /// What `message` asks of the room, if anything: one of an unknown type asks nothing.
    fn request(&mut self, message: ClientMessage) -> Result<Option<Request>, Refusal> {
        // A page names the turn that its move makes; a room checks the turn that it is on.
        let a_move = |direction, turn: u32| Command::Move {
            direction,
            note: None,
            expect_turn: Some(turn.wrapping_sub(1)),
        };
        let look = Request::by(self.sender());
        let (command, game_id, seat_key) = match message {
            ClientMessage::Start { width, height, take_over } => {
                let standard = i64::from(Size::STANDARD.width());
                let size = Size::new(width.unwrap_or(standard), height.unwrap_or(standard))?;
                (Command::Start { size, seed: None, player: None, take_over }, None, None)
            }
            ClientMessage::Step { game_id, turn, direction } => {
                (a_move(direction, turn), Some(game_id), None)
            }
            ClientMessage::TakeOver { game_id } => (Command::TakeOver, Some(game_id), None),
            ClientMessage::Autopilot { tick_ms: Some(tick_ms), .. } if tick_ms > MAX_TICK_MS => {
                return Err(Refusal::BadArgument(format!("tick_ms is at most {MAX_TICK_MS}.")));
            }
            ClientMessage::Autopilot { enabled, tick_ms, stop_at_score } => {
                (Command::Autopilot { enabled, stop_at_score, tick_ms }, None, None)
            }
            ClientMessage::End { game_id, host_key } => {
                (Command::End { host_key }, Some(game_id), None)
            }
            ClientMessage::StartMatch { seats, side, bots, turn_timeout_s } => {
                let size = side.map_or(Ok(Size::ARENA), |side| Size::new(side, side))?;
                let setup = MatchSetup { size, seats, bots, seed: None, turn_timeout_s };
                (Command::StartMatch(setup), None, None)
            }
            ClientMessage::AddBot { bot } => (Command::AddBot(bot), None, None),
            ClientMessage::Invite => (Command::Invite, None, None),
            ClientMessage::JoinMatch { seat } => (Command::Join { player: None }, None, seat),
            ClientMessage::ResumeSeat { seat } => {
                return Ok(Some(Request { seat_key: Some(seat), ..look }));
            }
            ClientMessage::Move { seat, turn, direction } => {
                (a_move(direction, turn), None, Some(seat))
            }
            _ => return Ok(None),
        };
        Ok(Some(Request { game_id, seat_key, ..look.with(command) }))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.room.leave(self.viewer);
    }
}

fn parse<T: DeserializeOwned>(text: Option<&str>) -> Result<T, Refusal> {
    let unreadable = |cause: &str| {
        Refusal::BadMessage(format!(
            "A message is a JSON object with a `type`, sent as text: {cause}."
        ))
    };
    let text = text.ok_or_else(|| unreadable("this one is binary"))?;
    serde_json::from_str(&snake_shared::text::decode_json(text.as_bytes()))
        .map_err(|error| unreadable(&cause(&error)))
}
