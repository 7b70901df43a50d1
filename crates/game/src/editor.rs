//! Mutable access to a draft's game, typed by its kind, and the operations that both kinds share.

use snake_shared::{
    engine::{EndReason, MoveError},
    wire::{RoomState, ServerMessage, Step},
};

use crate::{accounts::Accounts, draft::Changes, environment::Environment, room_game::Metadata};

/// Borrows the game of a [`Draft`](crate::Draft) whose secrets are of type `S`.
///
/// The rules of each kind of game are methods on the editor of that kind, so classic code cannot
/// reach a match's seats, and match code cannot reach a classic game's drivers.
pub(crate) struct Editor<'a, S> {
    pub state: &'a mut RoomState,
    pub metadata: &'a mut Metadata,
    pub secrets: &'a mut S,
    pub changes: &'a mut Changes,
    pub environment: &'a dyn Environment,
    pub accounts: &'a Accounts,
}

impl<S> Editor<'_, S> {
    /// Queues `message` for viewers, and applies it to the state with the same function that they
    /// use.
    pub fn announce(&mut self, message: ServerMessage) {
        let applied = self.state.apply(&message);
        debug_assert!(applied.is_ok(), "{message:?} does not follow from the state");
        self.changes.messages.push(message);
    }

    /// Ends the game, and reveals its seed unless others are still to play that in a race.
    pub fn announce_end(&mut self, end_reason: EndReason) {
        let turn = self.state.position.turn;
        let seed = (!self.state.is_attempt()).then_some(self.metadata.origin.seed);
        self.announce(ServerMessage::End { turn, end_reason, seed });
    }

    /// Plays one turn and fills in what the seed places. It ends the game if the rules do, or if
    /// the game has reached the size limit of a saved game.
    pub fn play(&mut self, mut step: Step) -> Result<(), MoveError> {
        step.play(self.metadata.origin.seed, &mut self.state.position)?;
        self.state.record_step(&step);
        self.metadata.count_text(&step);

        let now = self.environment.now_ms();
        let ms = step.ms.take().or(u32::try_from(now - self.metadata.stepped_at).ok());
        self.metadata.stepped_at = now;
        self.changes.turns.push(Step { ms, ..step.clone() });
        self.changes.messages.push(ServerMessage::Step { turn: self.state.position.turn, step });

        if let Some(end_reason) = self.state.position.end_reason {
            self.announce_end(end_reason);
        } else if self.is_at_size_limit() {
            self.announce_end(EndReason::Stopped);
        }
        Ok(())
    }

    /// Whether the game has reached the size limit of a saved game.
    pub fn is_at_size_limit(&self) -> bool {
        self.metadata.is_at_size_limit(&self.state.position)
    }
}
