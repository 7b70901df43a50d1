//! The ghost of a finished game, which moves in step with a new game on the same seed.

use std::cmp::Reverse;

use snake_shared::{
    engine::{Cell, Position, Snake},
    ids::GameId,
    record::Record,
    wire::RoomState,
};
use snake_solver::retry::MatchRetry;

use crate::{app::Shared, language::Phrases};

#[derive(Debug)]
pub struct Ghost {
    pub record: Shared<Record>,
    /// The snake of `record` that the ghost is.
    pub seat: usize,
    pub achievement: Achievement,
    /// The finished game on the turn that the new one has reached.
    state: RoomState,
    /// The new game, once it has begun.
    new_game: Option<GameId>,
}

/// How well one snake has done in a finished game. A greater value is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Achievement {
    Scored(u32),
    /// The turns for which it lived in a match that it did not win.
    Lasted(u32),
    Won(Reverse<u32>),
}

impl Achievement {
    pub fn of(end: &Position, seat: usize) -> Self {
        if end.rules.is_classic() {
            Self::Scored(end.score())
        } else if end.winner() == Some(seat) {
            Self::Won(Reverse(end.turn))
        } else {
            Self::Lasted(end.snakes[seat].death.map_or(end.turn, |death| death.turn))
        }
    }

    pub fn text(self, say: &Phrases) -> String {
        match self {
            Self::Scored(score) => (say.events.points)(score),
            Self::Lasted(turns) => (say.events.lasted)(turns),
            Self::Won(Reverse(turns)) => (say.events.won_in)(turns),
        }
    }
}

impl Ghost {
    /// `end` is the position that verifying `record` has given.
    pub fn new(record: Shared<Record>, end: &Position, seat: usize) -> Self {
        let achievement = Achievement::of(end, seat);
        Self { state: record.first_state(), record, seat, achievement, new_game: None }
    }

    /// The snake that a link means: the one that it names, if the game has that.
    pub fn seat_in(record: &Record, named: Option<usize>) -> usize {
        let named =
            named.filter(|&seat| record.start.snakes.get(seat).is_some_and(Snake::is_alive));
        named.unwrap_or_else(|| MatchRetry::default_snake(record))
    }

    /// Whose game `record` is.
    pub fn name_in(record: &Record, seat: usize, say: &Phrases) -> String {
        record.players.get(seat).map_or(say.unnamed_person.into(), |player| say.name_of(player))
    }

    /// Whether the snake `seat` of a finished game has done better than this ghost.
    pub fn is_beaten_by(&self, end: &Position, seat: usize) -> bool {
        Achievement::of(end, seat) > self.achievement
    }

    /// Whether `shown` is the game that is played against this ghost.
    pub fn is_in(&self, shown: &RoomState) -> bool {
        self.new_game.is_some() && self.new_game == shown.game_id
    }

    /// Moves to the turn of `shown`. Until it has moved, the ghost joins any game that begins where
    /// its own did.
    pub fn follow(&mut self, shown: &RoomState) {
        let has_moved = self.state.position.turn > self.record.start.turn;
        if !has_moved && shown.position == self.record.start {
            self.new_game.clone_from(&shown.game_id);
        }
        if !self.is_in(shown) {
            return;
        }
        let turn = shown.position.turn.min(self.record.result.turn);
        // A page takes back the steps that the relay has refused.
        if turn < self.state.position.turn {
            self.state = self.record.first_state();
        }
        self.record.fast_forward(&mut self.state, turn);
    }

    /// The ghost's cells, head first. It vanishes once the new game has outlasted it.
    pub fn body(&self, shown: &RoomState) -> Vec<Cell> {
        let snake = &self.state.position.snakes[self.seat];
        let is_there = snake.is_alive() && self.state.position.turn == shown.position.turn;
        if is_there { snake.body.iter().copied().collect() } else { Vec::new() }
    }
}
