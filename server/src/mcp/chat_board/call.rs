//! The tool `app_board`, by which the view polls its game and reports a press of a button.
//!
//! These calls are not a model's, so they bypass `tools`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_game::{
    Command, Sender,
    refusal::{Refusal, error_excerpt},
    secret::redacted,
};
use snake_shared::{engine::Direction, ids::GameId, names::RoomName, wire::RoomState};

use super::{TOOL, frame};
use crate::{
    forwarding::RelayRequest,
    relay::{Authority, Relay},
    room::{IdempotencyKey, Request, Wait},
    tools::{Caller, RawArguments, Tool, ToolResult, flat_schema},
};

/// How long a poll waits for the next turn. Any other change shows at most this late.
const POLL_TIMEOUT: Duration = Duration::from_secs(2);

/// One call of `app_board`.
#[derive(Clone, Serialize, Deserialize)]
pub struct BoardCall {
    arguments: Arguments,
    caller: Caller,
    idempotency_key: Option<IdempotencyKey>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Arguments {
    room: Option<String>,
    game_id: Option<GameId>,
    /// The turn that the view already shows.
    after_turn: Option<u32>,
    press: Option<Button>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Button {
    Up,
    Down,
    Left,
    Right,
    AutopilotOn,
    AutopilotOff,
    Stop,
}

pub fn schema() -> Value {
    flat_schema::<Arguments>()
}

impl BoardCall {
    pub fn new(arguments: RawArguments, caller: &Caller) -> Result<Self, Refusal> {
        if caller.credential.seat_key().is_some() {
            return Err(Tool::refusal_for_guests());
        }
        let mut arguments: Arguments = serde_json::from_value(arguments.into())
            .map_err(|error| Refusal::BadArgument(format!("{TOOL}: {}.", error_excerpt(&error))))?;
        arguments.room.get_or_insert_with(|| caller.default_room().to_string());
        Ok(Self { arguments, caller: caller.clone(), idempotency_key: None })
    }

    /// Returns the game to show, with the refusal of the press if it was refused.
    async fn run(&self, relay: &Relay) -> Result<(RoomState, Option<Refusal>), Refusal> {
        let Arguments { room, game_id, press, .. } = &self.arguments;
        let room = RoomName::parse(room.as_deref().unwrap_or_default())?;
        if let Some(button) = press {
            let button = json!(button);
            let room = redacted(room.as_str());
            tracing::debug!(room, button = button.as_str(), "chat board pressed");
        }
        let request = self.request(&relay.authenticate(&self.caller.credential)?);
        let reply = relay.rooms.open(&room).ask(request).await;
        // A board further up the chat keeps showing its own game, and cannot steer a later one.
        if let (Some(Refusal::StaleGame), Some(game_id)) = (&reply.refusal, game_id) {
            let refusal = press.is_some().then_some(Refusal::GameOver);
            return Ok((past_game(relay, game_id.clone()).await?, refusal));
        }
        match reply.state {
            Some(state) => Ok((state, reply.refusal)),
            None => Err(reply.refusal.unwrap_or(Refusal::Unavailable)),
        }
    }

    fn request(&self, authority: &Authority) -> Request {
        let request = match (self.arguments.press, self.arguments.after_turn) {
            (Some(button), _) => {
                let sender = Sender::Chat(self.caller.identity(authority.account.as_ref()));
                Request::by(sender).in_role(authority.role).with(button.command())
            }
            (None, Some(shown_turn)) => Request::by(Sender::Observer).waiting(Wait {
                score: None,
                turn: Some(shown_turn.saturating_add(1)),
                timeout: POLL_TIMEOUT,
            }),
            (None, None) => Request::by(Sender::Observer),
        };
        request.for_game(self.arguments.game_id.clone()).idempotent(self.idempotency_key.clone())
    }
}

impl RelayRequest for BoardCall {
    type Answer = ToolResult;
    const ROUTE: &'static str = "/peer/v1/app";

    async fn answer(&self, relay: &Relay) -> Result<ToolResult, Refusal> {
        let links = relay.links(self.caller.links.as_ref());
        match self.run(relay).await {
            Ok((state, refusal)) => Ok(frame::result(&state, refusal, &links)),
            Err(Refusal::Unavailable) => Err(Refusal::Unavailable),
            Err(refusal) => Ok(ToolResult::of_refusal(refusal)),
        }
    }

    fn prepare_to_forward(&mut self) {
        IdempotencyKey::begin_attempt(&mut self.idempotency_key);
    }
}

impl Button {
    fn command(self) -> Command {
        let step = |direction| Command::Move {
            direction,
            note: None,
            expect_turn: None,
            allows_reversal: false,
            bot: None,
        };
        let autopilot =
            |enabled| Command::Autopilot { enabled, stop_at_score: None, tick_ms: None };
        match self {
            Self::Up => step(Direction::Up),
            Self::Down => step(Direction::Down),
            Self::Left => step(Direction::Left),
            Self::Right => step(Direction::Right),
            Self::AutopilotOn => autopilot(true),
            Self::AutopilotOff => autopilot(false),
            Self::Stop => Command::End { host_key: None },
        }
    }
}

async fn past_game(relay: &Relay, game_id: GameId) -> Result<RoomState, Refusal> {
    let game = relay.services().load(move |store| store.game(&game_id));
    let missing = || Refusal::NotFound("This relay has no record of that game.".into());
    Ok(game.await?.ok_or_else(missing)?.state().clone())
}
