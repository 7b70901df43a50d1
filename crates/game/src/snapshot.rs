//! A game as plain data, for the store to save and to restore.
//!
//! A [`Snapshot`] holds everything except the position, which a [`Restorer`] gets back by replaying
//! the saved turns. These types say nothing about how they are stored.

use snake_shared::{
    engine::{EndReason, GameKind, Position},
    ids::{EventName, GameId, PlayerId},
    wire::{Arena, Control, Game, Player, PlayerKind, RoomState, Status, Step},
};

pub use crate::{
    arena::{MatchSecrets, SeatSecrets},
    classic::{ClassicSecrets, PageDriver},
    room_game::Origin,
};
use crate::{
    classic::CLIENT_IDLE_TIMEOUT,
    room_game::{Metadata, Private, RoomGame, Secrets},
    sender::Identity,
};

/// Everything about a [`RoomGame`] that replaying its turns cannot bring back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub room: String,
    pub game_id: GameId,
    pub origin: Origin,
    /// See [`RoomGame::players`].
    pub players: Vec<Player>,
    pub end_reason: Option<EndReason>,
    pub session: Session,
}

/// Who is playing a game and with which keys. A room needs this to resume it, and an export does
/// not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub status: Status,
    /// The room's owner.
    pub owner: Option<PlayerId>,
    /// The race or the league that the game belongs to.
    pub event: Option<EventName>,
    /// Who started the game or opened the match.
    pub starter: Option<Identity>,
    pub kind: SessionKind,
    /// When the snapshot was taken, as Unix time in milliseconds.
    pub saved_at: i64,
}

/// The part of a [`Session`] that depends on the kind of game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SessionKind {
    Classic { control: Control, secrets: ClassicSecrets },
    Match { arena: Arena, secrets: MatchSecrets },
}

/// Why a snapshot and its turns do not make a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    #[error("its seats do not match its snakes")]
    Seats,
    #[error("turn {0} cannot be played")]
    Turn(u32),
}

impl RoomGame {
    /// The game's snapshot, or `None` if the room has had no game.
    pub fn snapshot(&self, now_ms: i64) -> Option<Snapshot> {
        let Private { metadata, secrets } = self.private.clone()?;
        let kind = match secrets {
            Secrets::Classic(secrets) => {
                SessionKind::Classic { control: self.state.control().clone(), secrets }
            }
            Secrets::Match(secrets) => {
                SessionKind::Match { arena: self.state.arena()?.clone(), secrets }
            }
        };
        Some(Snapshot {
            room: self.state.room.clone(),
            game_id: metadata.id,
            origin: metadata.origin,
            players: metadata.players,
            end_reason: self.state.position.end_reason,
            session: Session {
                status: self.state.status,
                owner: metadata.owner,
                event: metadata.event,
                starter: metadata.starter,
                kind,
                saved_at: now_ms,
            },
        })
    }
}

/// Rebuilds a [`RoomGame`] from its snapshot and its turns, which can be supplied in batches.
pub struct Restorer {
    state: RoomState,
    private: Private,
    /// The status and the end reason to set after the last turn. The turns do not give them for a
    /// game that was stopped or has had no move.
    status: Status,
    end_reason: Option<EndReason>,
}

impl Restorer {
    /// Begins at `start`, the position before the game's first turn.
    ///
    /// # Errors
    ///
    /// Returns [`RestoreError::Seats`] unless the snapshot is of the kind of game that `start` is,
    /// and, in a match, has one seat for each snake.
    pub fn new(snapshot: Snapshot, start: Position, now_ms: i64) -> Result<Self, RestoreError> {
        let Snapshot { room, game_id, origin, players, end_reason, session } = snapshot;
        let snakes = start.snakes.len();
        let (game, secrets) = match (session.kind, start.rules.kind()) {
            (SessionKind::Classic { control, secrets }, GameKind::Classic) => {
                let control = without_departed_driver(control, now_ms.abs_diff(session.saved_at));
                (Game::classic(control), Secrets::Classic(secrets))
            }
            (SessionKind::Match { arena, secrets }, GameKind::Match)
                if arena.seats.len() == snakes && secrets.seats.len() == snakes =>
            {
                (Game::Match(arena), Secrets::Match(secrets))
            }
            _ => return Err(RestoreError::Seats),
        };
        let mut state = RoomState {
            game_id: Some(game_id.clone()),
            event: session.event.clone(),
            position: start,
            game,
            ..RoomState::empty(&room)
        };
        if end_reason.is_some() && !state.is_attempt() {
            state.seed = Some(origin.seed);
        }
        let metadata = Metadata {
            id: game_id,
            event: session.event,
            origin,
            owner: session.owner,
            starter: session.starter,
            players,
            stepped_at: now_ms,
            text_bytes: 0,
        };
        let private = Private { metadata, secrets };
        Ok(Self { state, private, status: session.status, end_reason })
    }

    /// The turn that the replay has reached.
    pub fn turn(&self) -> u32 {
        self.state.position.turn
    }

    /// Replays the turns that follow [`Self::turn`].
    ///
    /// # Errors
    ///
    /// Returns [`RestoreError::Turn`] for the first turn that the rules reject.
    pub fn play(&mut self, turns: &[Step]) -> Result<(), RestoreError> {
        for (turn, step) in (self.turn() + 1..).zip(turns) {
            self.state.apply_step(turn, step).map_err(|_| RestoreError::Turn(turn))?;
            self.private.metadata.count_text(step);
        }
        Ok(())
    }

    /// Returns the game. All its turns must have been played.
    ///
    /// Its players have the names that they had when it was saved, and its state has no owner,
    /// until [`Draft::refresh_names`](crate::Draft::refresh_names).
    pub fn finish(mut self) -> RoomGame {
        self.state.status = self.status;
        self.state.position.end_reason = self.end_reason;
        RoomGame { state: self.state, private: Some(self.private) }
    }
}

/// Removes a driver who cannot still be there `elapsed_ms` after the snapshot.
///
/// A page's socket did not outlive the room. An MCP client needs no connection, so it stays the
/// driver until it has been silent for too long. The autopilot always stays.
fn without_departed_driver(control: Control, elapsed_ms: u64) -> Control {
    let is_page = control.viewer.is_some();
    let is_autopilot =
        control.driver.as_ref().is_some_and(|driver| driver.kind == PlayerKind::Autopilot);
    let is_silent = !is_autopilot && u128::from(elapsed_ms) > CLIENT_IDLE_TIMEOUT.as_millis();
    if is_page || is_silent { Control { driver: None, viewer: None, ..control } } else { control }
}
