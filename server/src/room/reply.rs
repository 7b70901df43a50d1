//! A room's reply to a request.

use snake_game::{CommandOutcome, EntrantId, PuzzleAttempt, RoomGame, refusal::Refusal};
use snake_shared::wire::RoomState;
use tokio::sync::oneshot;

/// A room's reply to a [`super::Request`]. It has a state, a refusal, or both.
///
/// A refusal usually comes with the unchanged state, so that the caller can decide again.
#[derive(Default)]
#[must_use = "the request may have been refused"]
pub struct RoomReply {
    /// The saved state after the request. It is absent if the room could not be reached or loaded,
    /// or if it has steps that could not be saved.
    pub state: Option<RoomState>,
    pub refusal: Option<Refusal>,
    /// The sender's snake in a match.
    pub snake: Option<usize>,
    /// What the request's command did, if it had one and that was applied.
    pub outcome: Option<CommandOutcome>,
    /// The turns whose deadlines the sender's snake has missed since its player was last told.
    pub missed_turns: Vec<u32>,
    /// The names of the match's bots that could not be reached.
    pub absent_bots: Vec<String>,
    /// The first move of a puzzle, once it has been made.
    pub puzzle: Option<PuzzleAttempt>,
    /// Whose attempt at a race the game is, or who has the sender's seat in a league's duel.
    pub entrant: Option<EntrantId>,
    /// Whether `state` is a saved turn, and not the room's game as it stands.
    pub is_past: bool,
    /// Whether the wait ended before its goal was reached, if the request had a wait.
    pub timed_out: Option<bool>,
}

/// Where a room sends its reply. The receiver is gone if the caller has cancelled its request.
pub(super) type ReplyTo = oneshot::Sender<RoomReply>;

/// What a room has done for a request, which its reply will report.
pub(super) struct Served {
    pub snake: Option<usize>,
    pub outcome: Option<CommandOutcome>,
}

impl RoomReply {
    /// The attempt at a puzzle, if this request made its first move.
    pub fn answered_puzzle(&self) -> Option<PuzzleAttempt> {
        let steps = match self.outcome {
            Some(CommandOutcome::Moved { .. }) => 1,
            Some(CommandOutcome::PathPlayed { steps_taken, .. }) => steps_taken,
            _ => return None,
        };
        // A puzzle begins on turn 0.
        if self.state.as_ref()?.position.turn == steps { self.puzzle } else { None }
    }

    /// This reply's state, with `refusal` as the verdict on the request.
    pub fn refused(self, refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..self }
    }
}

impl From<Refusal> for RoomReply {
    fn from(refusal: Refusal) -> Self {
        Self::default().refused(refusal)
    }
}

impl Served {
    /// Records a request that changed nothing. `snake` is the one that its seat key moves.
    pub fn read(snake: Option<usize>) -> Self {
        Self { snake, outcome: None }
    }

    /// Records a request whose command was applied. `snake` is the one that its seat key moves.
    pub fn command(snake: Option<usize>, outcome: CommandOutcome) -> Self {
        Self { snake: outcome.snake().or(snake), outcome: Some(outcome) }
    }

    /// The turn of a match that the request chose a move for.
    pub fn awaited_turn(&self) -> Option<u32> {
        match self.outcome {
            Some(CommandOutcome::MoveChosen { turn, .. }) => Some(turn),
            _ => None,
        }
    }

    /// The reply for a player. It takes the snake's missed turns out of `game`, so that each is
    /// reported once.
    pub fn reply_to_player(self, game: &mut RoomGame, viewers: usize) -> RoomReply {
        let missed_turns =
            self.snake.map(|snake| game.take_missed_turns(snake)).unwrap_or_default();
        RoomReply { missed_turns, ..self.reply_to_observer(game, viewers) }
    }

    /// The reply that leaves any missed turns for a later reply to report.
    pub fn reply_to_observer(self, game: &RoomGame, viewers: usize) -> RoomReply {
        let in_duel =
            game.duel_terms().zip(self.snake).map(|(terms, snake)| &terms.entrants[snake]);
        RoomReply {
            entrant: game.entrant().as_ref().or(in_duel).map(|entrant| entrant.id.clone()),
            state: Some(RoomState { viewers: viewers as u32, ..game.state().clone() }),
            refusal: None,
            snake: self.snake,
            outcome: self.outcome,
            missed_turns: Vec::new(),
            absent_bots: game.absent_bots().map(|bot| bot.name.clone()).collect(),
            puzzle: game.puzzle_attempt(),
            is_past: false,
            timed_out: None,
        }
    }
}
