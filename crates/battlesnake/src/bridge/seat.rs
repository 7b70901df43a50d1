//! The bot's seat in one match.

use std::time::Instant;

use serde_json::{Value, json};
use snake_shared::{
    battlesnake::{Request, default_move},
    engine::Snake,
    ids::{GameId, SeatKey},
    wire::{RoomState, Status},
};

use super::{
    relay::{RelayError, RemoteRoom, ToolContent},
    tell,
};
use crate::{BotMove, MatchEvent, Webhook};

pub struct Seat {
    pub game_id: GameId,
    pub key: SeatKey,
    snake: usize,
    replay_url: String,
    /// Whether the socket has shown the seat as taken. Until then its state is from before the
    /// join.
    is_shown: bool,
    /// The latest request. It is absent until the bot has been told of the match.
    latest: Option<Request>,
    /// The latest turn whose move the relay has answered.
    moved_on: Option<u32>,
}

/// The arguments of `join_match` that say who the bot is. A join that has customizations never
/// takes over the seat of the player's other AIs.
pub async fn join_arguments(name: &str, webhook: &Webhook) -> Value {
    let mut arguments = json!(webhook.customizations().await.unwrap_or_default());
    arguments["player"] = json!(name);
    arguments
}

impl Seat {
    /// Joins the room's match, or returns `None` if it has no seat for the bot.
    pub async fn take(
        state: &RoomState,
        name: &str,
        webhook: &Webhook,
        room: &RemoteRoom,
    ) -> Result<Option<Self>, RelayError> {
        let mut arguments = join_arguments(name, webhook).await;
        arguments["game_id"] = json!(state.game_id);
        Ok(Self::granted(room.call("join_match", arguments).await?, room))
    }

    /// The seat that a call of `join_match` has given the bot in `room`, if it has given one.
    pub fn granted(joined: ToolContent, room: &RemoteRoom) -> Option<Self> {
        let (game_id, key, snake) = (joined.game_id?, joined.seat?, joined.you?);
        tell(&format!("Seated in match {game_id}, in the mode {}.", joined.mode));
        let replay_url = room.replay_url(&game_id);
        Some(Self {
            game_id,
            key,
            snake,
            replay_url,
            is_shown: false,
            latest: None,
            moved_on: None,
        })
    }

    /// Whether the match is over or has been replaced, or its host has freed the seat.
    pub fn is_gone_from(&self, state: &RoomState) -> bool {
        state.game_id.as_ref() != Some(&self.game_id)
            || state.status == Status::Over
            || (self.is_shown && state.player_of(self.snake).is_none())
    }

    /// Asks the bot for its move and passes that on, if the match is waiting for one.
    pub async fn play(
        &mut self,
        state: &RoomState,
        webhook: &Webhook,
        room: &RemoteRoom,
    ) -> Result<(), RelayError> {
        self.is_shown |= state.player_of(self.snake).is_some();
        let turn = state.position.turn;
        let is_awaited = state.status == Status::Running
            && state.seats().get(self.snake).is_some_and(|seat| seat.thinking)
            && state.position.snakes[self.snake].is_alive();
        if !is_awaited || self.moved_on >= Some(turn) {
            return Ok(());
        }

        let request = Request::new(state, self.snake);
        if state.is_on_first_turn() && self.latest.is_none() {
            // Many bots do not handle this event.
            let _ = webhook.notify(MatchEvent::Start, &request).await;
        }
        let asked_at = Instant::now();
        let answer = webhook.request_move(&request).await;
        let latency_ms = asked_at.elapsed().as_millis() as u64;
        self.latest = Some(request);

        let missed = answer.is_err();
        let BotMove { direction, shout } = answer.unwrap_or_else(|cause| {
            let direction = default_move(&state.position, self.snake);
            tell(&format!("Turn {turn}: the bot gave no move ({cause}), so it goes {direction}."));
            BotMove { direction, shout: None }
        });
        let arguments = json!({
            "seat": self.key,
            "direction": direction,
            "note": shout,
            "expect_turn": turn,
            "allow_reversal": true,
            "latency_ms": latency_ms,
            "missed": missed,
        });
        // A refusal means that the turn has gone by, and the socket will show the next one.
        room.call("move_step", arguments).await?;
        self.moved_on = Some(turn);
        Ok(())
    }

    /// Tells the bot that its match is over, if it was told of it, and prints the result.
    pub async fn leave(self, state: &RoomState, webhook: &Webhook) {
        let is_same_match = state.game_id.as_ref() == Some(&self.game_id);
        let Some(latest) = self.latest else {
            return tell("The seat was given up before the bot had moved.");
        };
        let request = if is_same_match { Request::new(state, self.snake) } else { latest };
        let _ = webhook.notify(MatchEvent::End, &request).await;

        let position = &state.position;
        let result = match position.snakes.get(self.snake).filter(|_| is_same_match) {
            _ if is_same_match && position.winner() == Some(self.snake) => {
                format!("The bot won on turn {}.", position.turn)
            }
            Some(Snake { death: Some(death), .. }) => {
                format!("The bot was eliminated on turn {}.", death.turn)
            }
            _ => "The match is over.".to_owned(),
        };
        tell(&format!("{result} {}", self.replay_url));
    }
}
