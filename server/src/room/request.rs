//! What a room is asked, and what it replies.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_game::{Command, CommandOutcome, RoomGame, Sender, refusal::Refusal};
use snake_shared::{
    ids::{GameId, SeatKey},
    wire::RoomState,
};
use snake_system::random;

/// A request for a room's state. It may first change the game, and may then wait for it.
///
/// Start from [`Request::by`], which only reads, and add to that.
pub struct Request {
    pub(super) sender: Sender,
    game_id: Option<GameId>,
    seat_key: Option<SeatKey>,
    pub(super) command: Option<Command>,
    pub(super) wait: Option<Wait>,
    pub(super) forwarded: Option<Forwarded>,
}

impl Request {
    /// A request that only reads the state.
    #[must_use]
    pub fn by(sender: Sender) -> Self {
        Self { sender, game_id: None, seat_key: None, command: None, wait: None, forwarded: None }
    }

    /// Applies `command` before the state is read.
    #[must_use]
    pub fn with(self, command: Command) -> Self {
        Self { command: Some(command), ..self }
    }

    /// Names the game that the sender means. The request is refused if the room has another.
    #[must_use]
    pub fn for_game(self, game_id: Option<GameId>) -> Self {
        Self { game_id, ..self }
    }

    /// Acts for the seat of `seat_key`. The request is refused if the key is not this match's.
    #[must_use]
    pub fn for_seat(self, seat_key: Option<SeatKey>) -> Self {
        Self { seat_key, ..self }
    }

    /// Holds the reply back until the goal of `wait` is reached or its time is up.
    #[must_use]
    pub fn waiting(self, wait: Wait) -> Self {
        Self { wait: Some(wait), ..self }
    }

    /// Applies the command at most once, however often a request with this key is retried.
    #[must_use]
    pub fn idempotent(self, forwarded: Option<Forwarded>) -> Self {
        Self { forwarded, ..self }
    }

    pub fn seat_key(&self) -> Option<&SeatKey> {
        self.seat_key.as_ref()
    }

    pub fn is_read_only(&self) -> bool {
        self.command.is_none()
    }

    pub fn may_wait(&self) -> bool {
        self.wait.is_some_and(|wait| !wait.timeout.is_zero())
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

/// What a room has done for a request, which its reply reports.
pub(super) struct Served {
    pub snake: Option<usize>,
    pub outcome: Option<CommandOutcome>,
}

impl Served {
    /// For a request that changed nothing.
    pub fn read(snake: Option<usize>) -> Self {
        Self { snake, outcome: None }
    }

    /// For a request whose command was carried out. `snake` is the one that its seat key moves.
    pub fn command(snake: Option<usize>, outcome: CommandOutcome) -> Self {
        Self { snake: outcome.snake().or(snake), outcome: Some(outcome) }
    }

    /// The turn that the request chose a move for.
    pub fn awaited_turn(&self) -> Option<u32> {
        match self.outcome {
            Some(CommandOutcome::MoveChosen { turn, .. }) => Some(turn),
            _ => None,
        }
    }
}

/// A room's reply to a [`Request`].
#[derive(Default)]
pub struct RoomReply {
    /// The state after the request. Absent if the room is unknown, or ahead of the store.
    pub state: Option<RoomState>,
    pub refusal: Option<Refusal>,
    /// The sender's snake in a match.
    pub snake: Option<usize>,
    /// Present if the request had a command, and that was carried out.
    pub outcome: Option<CommandOutcome>,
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
