//! What a room is asked, and what it replies.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_game::{Command, Effect, RoomGame, Sender, refusal::Refusal};
use snake_shared::{
    ids::{GameId, SeatKey},
    wire::RoomState,
};
use snake_system::random;

/// A request for a room's state, which may first change the game, and may wait for it.
pub struct Request {
    pub sender: Sender,
    /// The game that the sender means. The request is refused if the room has moved on.
    pub game_id: Option<GameId>,
    pub seat_key: Option<SeatKey>,
    pub command: Option<Command>,
    pub wait: Option<Wait>,
    pub forwarded: Option<Forwarded>,
}

impl Request {
    /// One that only looks.
    pub fn by(sender: Sender) -> Self {
        Self { sender, game_id: None, seat_key: None, command: None, wait: None, forwarded: None }
    }

    pub fn with(self, command: Command) -> Self {
        Self { command: Some(command), ..self }
    }

    /// The snake that its seat key moves, if it has one. Fails if it is meant for another game.
    pub(super) fn snake_in(&self, game: &RoomGame) -> Result<Option<usize>, Refusal> {
        if self.game_id.is_some() && self.game_id != game.state().game_id {
            return Err(Refusal::StaleGame);
        }
        self.seat_key.as_ref().map(|key| game.snake_of(key)).transpose()
    }
}

/// What a reply waits for, besides the end of the game.
///
/// With no score or turn, a seat waits until it is its move, or until the move it made resolves.
#[derive(Clone, Copy, Default)]
pub struct Wait {
    pub score: Option<u32>,
    pub turn: Option<u32>,
    pub timeout: Duration,
}

/// The mark of a request that will be sent again if this relay stops before it replies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forwarded {
    pub call_id: String,
    pub is_repeat: bool,
}

impl Forwarded {
    /// Gives a first attempt its id, and marks any later one as a repeat.
    pub fn mark(attempt: &mut Option<Self>) {
        match attempt {
            Some(forwarded) => forwarded.is_repeat = true,
            None => *attempt = Some(Self { call_id: random::secret(), is_repeat: false }),
        }
    }
}

/// A room's reply to a [`Request`].
#[derive(Default)]
pub struct RoomReply {
    /// The state after the request. Absent if the room is unknown, or ahead of the store.
    pub state: Option<RoomState>,
    pub refusal: Option<Refusal>,
    pub effect: Effect,
    /// The deadlines that the sender's snake has missed since its last reply.
    pub missed_turns: Vec<u32>,
    /// The names of the bots that its match could not reach.
    pub absent_bots: Vec<String>,
    /// Present for a request that waits.
    pub timed_out: Option<bool>,
}

impl RoomReply {
    pub fn has_live_match(&self) -> bool {
        self.state.as_ref().is_some_and(RoomState::has_live_match)
    }
}

impl From<Refusal> for RoomReply {
    fn from(refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..Self::default() }
    }
}
