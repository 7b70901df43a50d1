//! What a room gives the store to save.

use snake_game::{
    CommandOutcome, DuelResult, Entrant, RoomGame, ranking::RankingResult, snapshot::Snapshot,
};
use snake_shared::{
    engine::{Ruleset, Size},
    ids::{EventName, PlayerId},
    wire::Step,
};
use snake_system::clock::unix_ms;

/// Updates that are saved together or not at all.
pub struct Change {
    pub games: Vec<GameUpdate>,
    pub receipt: Option<Receipt>,
}

/// A game's progress since it was last saved.
pub struct GameUpdate {
    pub(crate) snapshot: Snapshot,
    pub(crate) rules: Ruleset,
    pub(crate) size: Size,
    pub(crate) snakes: u8,
    pub(crate) turn: u32,
    pub(crate) score: u32,
    pub(crate) has_clock: bool,
    /// The turns that the store does not have yet. The last of them is `turn`.
    pub(crate) new_turns: Vec<Step>,
    pub(crate) ranking_result: RankingResult,
    pub(crate) unaided_player: Option<PlayerId>,
    /// Present if the game is an attempt at a race.
    pub(crate) entrant: Option<Entrant>,
    pub(crate) duel_result: Option<DuelResult>,
}

/// The outcome of a call that another process forwarded.
///
/// `call_id` is an idempotency key: a retry of the call is answered from the receipt, and is not
/// applied again.
pub struct Receipt {
    pub call_id: String,
    pub outcome: CommandOutcome,
}

impl Change {
    /// Whether this saves an event's game before its first turn, or after its last.
    pub(crate) fn begins_or_ends_event_game(&self) -> bool {
        self.games.iter().any(|update| {
            update.event().is_some() && (update.turn == 0 || update.snapshot.end_reason.is_some())
        })
    }

    /// Whether this saves a finished game, and with it any ranking or rating.
    pub(crate) fn has_result(&self) -> bool {
        self.games.iter().any(|update| update.snapshot.end_reason.is_some())
    }
}

impl GameUpdate {
    /// The update that saves `game`, whose latest turns, `new_turns`, are not saved yet. It is
    /// `None` if the room has had no game.
    pub fn of(game: &RoomGame, new_turns: Vec<Step>) -> Option<Self> {
        let position = game.position();
        Some(Self {
            snapshot: game.snapshot(unix_ms())?,
            rules: position.rules,
            size: position.board.size(),
            snakes: position.snakes.len() as u8,
            turn: position.turn,
            score: position.score(),
            has_clock: game.has_clock(),
            new_turns,
            ranking_result: game.ranking_result(),
            unaided_player: game.unaided_player().cloned(),
            entrant: game.entrant(),
            duel_result: game.duel_result(),
        })
    }

    pub(crate) fn event(&self) -> Option<&EventName> {
        self.snapshot.session.event.as_ref()
    }

    /// The number of the first of `new_turns`.
    pub(crate) fn first_new_turn(&self) -> u32 {
        self.turn + 1 - self.new_turns.len() as u32
    }

    /// Whether `new_turns` are all the turns that the game has had.
    pub(crate) fn has_every_turn(&self) -> bool {
        self.first_new_turn() == self.start_turn() + 1
    }

    /// The turn on which the game began.
    pub(crate) fn start_turn(&self) -> u32 {
        self.snapshot.origin.start.as_ref().map_or(0, |start| start.turn)
    }
}
