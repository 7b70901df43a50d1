//! A request to a room.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_game::{
    Accounts, Command, Entrant, RoomGame, Sender,
    permission::{Attempt, Clearance, Purpose, Role, authorize},
    refusal::Refusal,
};
use snake_shared::{
    ids::{EventName, GameId, SeatKey},
    wire::PlayMethod,
};
use snake_system::random;

/// A request for a room's state. It may first change the game, and may then wait for it.
///
/// Start from [`Request::by`], which only reads, and add to that.
pub struct Request {
    pub(super) sender: Sender,
    role: Role,
    game_id: Option<GameId>,
    seat_key: Option<SeatKey>,
    pub(super) command: Option<Command>,
    pub(super) wait: Option<Wait>,
    pub(super) idempotency_key: Option<IdempotencyKey>,
    /// How the sender plays, which an event may restrict.
    pub play_method: PlayMethod,
    /// What a tool's call needs besides the room that it names. A room ignores this.
    pub detour: Option<Detour>,
}

/// A call that the room which it names cannot answer alone.
pub enum Detour {
    /// This saved turn is wanted instead of the present state.
    PastTurn(u32),
    /// The request is for the room of the sender's next duel in a league.
    NextDuel { league: EventName, player: Option<String> },
}

impl Request {
    /// A request that only reads the state.
    #[must_use]
    pub fn by(sender: Sender) -> Self {
        let is_page = matches!(sender, Sender::Page { .. });
        Self {
            play_method: if is_page { PlayMethod::Hand } else { PlayMethod::Ai },
            sender,
            role: Role::User,
            game_id: None,
            seat_key: None,
            command: None,
            wait: None,
            idempotency_key: None,
            detour: None,
        }
    }

    /// A request that the relay itself makes, with the operator's rights.
    pub fn by_relay() -> Self {
        Self::by(Sender::Observer).in_role(Role::Operator)
    }

    /// Gives the sender the rights of `role`. Without this, it is not the operator.
    #[must_use]
    pub fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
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
    pub fn idempotent(self, idempotency_key: Option<IdempotencyKey>) -> Self {
        Self { idempotency_key, ..self }
    }

    pub fn game_id(&self) -> Option<&GameId> {
        self.game_id.as_ref()
    }

    pub fn seat_key(&self) -> Option<&SeatKey> {
        self.seat_key.as_ref()
    }

    /// The sender as an entrant of an event, under the name `player` if it has chosen one.
    ///
    /// # Errors
    /// Fails if the sender is neither a player nor the operator, or would pass for a player.
    pub fn entrant(&self, player: Option<String>, accounts: &Accounts) -> Result<Entrant, Refusal> {
        let entrant = self.sender.entrant(player, accounts)?;
        let may_play = self.role == Role::Operator || entrant.player.player_id.is_some();
        if may_play { Ok(entrant) } else { Err(Refusal::Unauthorized) }
    }

    pub fn is_read_only(&self) -> bool {
        self.command.is_none()
    }

    /// Checks that the request is allowed, and returns the snake that its seat key moves, if it has
    /// a key. A room serves no request without this.
    ///
    /// # Errors
    /// Fails if the request is meant for another game, if its key opens no seat, or if its sender
    /// lacks the right.
    pub(super) fn admit(
        &self,
        game: &RoomGame,
        accounts: &Accounts,
    ) -> Result<Option<usize>, Refusal> {
        if self.game_id.is_some() && self.game_id != game.state().game_id {
            return Err(Refusal::StaleGame);
        }
        let snake = self.seat_key.as_ref().map(|key| game.snake_of(key)).transpose()?;
        let purpose = self.command.as_ref().map_or(Purpose::Read(Clearance::Anyone), Purpose::Run);
        authorize(
            game,
            accounts,
            Attempt { sender: &self.sender, role: self.role, snake, purpose },
        )?;
        Ok(snake)
    }
}

/// What a reply waits for: a score or a turn, whichever comes first. The end of the game ends any
/// wait.
///
/// With neither, a request that chose a move waits until that turn resolves, and any other request
/// with a seat waits until the match needs its move.
#[derive(Clone, Copy, Default)]
pub struct Wait {
    pub score: Option<u32>,
    pub turn: Option<u32>,
    pub timeout: Duration,
}

/// The identity of a request that will be retried if the relay stops before it replies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdempotencyKey {
    pub call_id: String,
    /// Only a retry looks for a receipt, which saves a read of the store on every first attempt.
    pub is_retry: bool,
}

impl IdempotencyKey {
    /// Gives a first attempt a new key, and marks any later attempt as a retry.
    pub fn begin_attempt(key: &mut Option<Self>) {
        match key {
            Some(key) => key.is_retry = true,
            None => *key = Some(Self { call_id: random::secret(), is_retry: false }),
        }
    }
}
