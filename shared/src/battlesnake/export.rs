//! A recorded match in Battlesnake's formats.

use serde::Serialize;

use super::{
    format::{Game, LogResult, Request},
    request::snake_id,
};
use crate::{names::folded, record::Record, text::one_line, wire::RoomState};

/// Why a game has no such request, or no log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RequestError {
    #[error("that is a classic game, and only a match has Battlesnake's requests")]
    NotAMatch,
    #[error("that match never began")]
    NeverBegan,
    #[error("turn must be from {first} to {last} in that match, not {turn}")]
    Turn { first: u32, last: u32, turn: u32 },
    #[error(
        "snake must be an index from 0 to {last}, a letter, or a name that only one snake has, \
         not \"{given}\""
    )]
    Snake { last: usize, given: String },
    #[error("that snake was eliminated on turn {0}, so its last move was on the turn before")]
    Eliminated(u32),
}

/// Each of these needs a record that has been [verified](Record::verify).
impl Record {
    /// The snake that `given` means: its index, its player's name or its letter, in that order.
    ///
    /// # Errors
    ///
    /// Fails if the game is not a match that has begun, or if `given` does not mean one snake.
    pub fn find_snake(&self, given: &str) -> Result<usize, RequestError> {
        self.ensure_match()?;
        let snakes = 0..self.start.snakes.len();
        let wanted = folded(given);
        let named: Vec<_> =
            snakes.clone().filter(|&snake| folded(&self.players[snake].name) == wanted).collect();
        let by_name = if let [snake] = named[..] { Some(snake) } else { None };
        let by_letter = if let [letter @ b'a'..=b'z'] = wanted.as_bytes() {
            Some((letter - b'a').into())
        } else {
            None
        };
        let candidates = [wanted.parse().ok(), by_name, by_letter];
        candidates.into_iter().flatten().find(|snake| snakes.contains(snake)).ok_or_else(|| {
            let given = one_line(given, 40).unwrap_or_default();
            RequestError::Snake { last: snakes.end - 1, given }
        })
    }

    /// The body of the request to `/move` that the snake at index `you` had on `turn`. On the last
    /// turn of a finished match it is that of the request to `/end`.
    ///
    /// # Errors
    ///
    /// Fails if the game is not a match that has begun, or has no such turn, or if the snake was
    /// not asked on that turn.
    ///
    /// # Panics
    ///
    /// Panics if the match has no such snake.
    pub fn request(&self, turn: u32, you: usize) -> Result<Request, RequestError> {
        self.ensure_match()?;
        let state = self.state_on(turn).ok_or(RequestError::Turn {
            first: self.start.turn,
            last: self.result.turn,
            turn,
        })?;
        let is_end = turn == self.result.turn && self.result.end_reason.is_some();
        match state.position.snakes[you].death {
            Some(death) if !is_end => Err(RequestError::Eliminated(death.turn)),
            _ => Ok(self.request_in(&state, you)),
        }
    }

    /// The match as the JSON Lines that `battlesnake play --output` writes: the game, a request for
    /// each turn, and the result if there is one yet.
    ///
    /// # Errors
    ///
    /// Fails if the game is not a match that has begun.
    pub fn to_battlesnake_log(&self) -> Result<String, RequestError> {
        self.ensure_match()?;
        let mut state = self.first_state();
        let mut log = line(&self.game_in(&state));
        let mut last_alive = 0;
        for turn in self.start.turn..=self.result.turn {
            self.fast_forward(&mut state, turn);
            // A request is only of use with a living `you`.
            last_alive = state.position.living().next().map_or(last_alive, |(snake, _)| snake);
            log += &line(&self.request_in(&state, last_alive));
        }
        if let Some(end_reason) = self.result.end_reason {
            let winner = self.result.winner;
            log += &line(&LogResult {
                winner_id: winner.map(|snake| self.id_of(snake)).unwrap_or_default(),
                winner_name: winner
                    .map(|snake| self.players[snake].name.clone())
                    .unwrap_or_default(),
                is_draw: winner.is_none() && self.players.len() > 1 && !end_reason.is_external(),
            });
        }
        Ok(log)
    }

    fn ensure_match(&self) -> Result<(), RequestError> {
        if self.start.rules.is_classic() {
            return Err(RequestError::NotAMatch);
        }
        let is_full = self.players.len() == self.start.snakes.len();
        if is_full { Ok(()) } else { Err(RequestError::NeverBegan) }
    }

    fn request_in(&self, state: &RoomState, you: usize) -> Request {
        Request::with_game(state, you, self.game_in(state), &|snake| self.id_of(snake))
    }

    fn game_in(&self, state: &RoomState) -> Game {
        self.log.as_ref().map_or_else(|| Game::of(state), |header| header.game.clone())
    }

    fn id_of(&self, snake: usize) -> String {
        let logged = self.log.as_ref().and_then(|header| header.snake_ids.get(snake));
        logged.cloned().unwrap_or_else(|| snake_id(snake))
    }
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}
