//! One call from the view: a look at its game, or a press of a button.
//!
//! Neither is a model's call, so neither goes through `tools` or shows in the traffic panel.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use snake_game::{
    Command, Sender,
    refusal::{Refusal, cause},
    secret::without_keys,
};
use snake_shared::{engine::Direction, ids::GameId, names::RoomName, wire::RoomState};

use super::{TOOL, frame};
use crate::{
    forwarding::RelayRequest,
    relay::{Links, Relay},
    room::{Forwarded, Request, Wait},
    tools::{Caller, Tool, ToolResult, flat_schema},
};

/// How long a look waits for the next turn, and so how late any other change can show.
const LOOK_TIMEOUT: Duration = Duration::from_secs(2);

/// One call of `app_board`.
#[derive(Clone, Serialize, Deserialize)]
pub struct BoardCall {
    arguments: Arguments,
    links: Option<Links>,
    forwarded: Option<Forwarded>,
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
    pub fn new(arguments: Map<String, Value>, caller: &Caller) -> Result<Self, Refusal> {
        if caller.invitation.is_some() {
            return Err(Tool::refusal_for_guests());
        }
        let mut arguments: Arguments = serde_json::from_value(arguments.into())
            .map_err(|error| Refusal::BadArgument(format!("{TOOL}: {}.", cause(&error))))?;
        arguments.room.get_or_insert_with(|| caller.default_room().to_string());
        Ok(Self { arguments, links: caller.links.clone(), forwarded: None })
    }

    /// The game, and why the press did nothing if it did not.
    async fn run(&self, relay: &Relay) -> Result<(RoomState, Option<Refusal>), Refusal> {
        let Arguments { room, game_id, after_turn, press } = self.arguments.clone();
        let room = RoomName::parse(&room.unwrap_or_default())?;
        if let Some(button) = press {
            let (room, button) = (without_keys(room.as_str()), json!(button));
            tracing::debug!(room, button = button.as_str(), "chat board pressed");
        }
        let room = relay.rooms.open(&room);
        let request = match (press, after_turn) {
            (Some(button), _) => Request::by(Sender::Chat).with(button.command()),
            (None, None) => Request::by(Sender::Observer),
            (None, Some(turn)) => {
                let turn = Some(turn.saturating_add(1));
                Request::by(Sender::Observer).waiting(Wait {
                    score: None,
                    turn,
                    timeout: LOOK_TIMEOUT,
                })
            }
        };
        let request = request.for_game(game_id.clone()).idempotent(self.forwarded.clone());
        let reply = room.ask(request).await;
        match (reply.refusal, game_id, reply.state) {
            // A board further up the chat keeps its own game, and cannot steer a later one.
            (Some(Refusal::StaleGame), Some(game_id), _) => {
                Ok((past_game(relay, game_id).await?, press.map(|_| Refusal::GameOver)))
            }
            (refusal, _, Some(state)) => Ok((state, refusal)),
            (refusal, _, None) => Err(refusal.unwrap_or(Refusal::Unavailable)),
        }
    }
}

impl RelayRequest for BoardCall {
    type Answer = ToolResult;
    const ROUTE: &'static str = "/peer/v1/app";

    async fn answer(&self, relay: &Relay) -> Result<ToolResult, Refusal> {
        let links = relay.links(self.links.as_ref());
        match self.run(relay).await {
            Ok((state, refusal)) => Ok(frame::result(&state, refusal, &links)),
            Err(Refusal::Unavailable) => Err(Refusal::Unavailable),
            Err(refusal) => Ok(ToolResult::of_refusal(refusal)),
        }
    }

    fn prepare_to_forward(&mut self) {
        Forwarded::mark(&mut self.forwarded);
    }
}

impl Button {
    fn command(self) -> Command {
        let step = |direction| Command::Move {
            direction,
            note: None,
            expect_turn: None,
            allows_reversal: false,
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
