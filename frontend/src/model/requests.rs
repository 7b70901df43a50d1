//! What the page has asked of the relay and has yet to hear the end of.
//!
//! Each request's messages are followed by a `ping`. The relay answers in order, so all that comes
//! before the `pong` is that request's outcome.

use std::collections::VecDeque;

use snake_shared::ids::{GameId, SeatKey};

use super::action::{Match, Play};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// The first `hello` with one of the page's tokens.
    Greeting,
    /// Asks what this seat key opens.
    SeatCheck(SeatKey),
    Play(Play),
    Match(Match),
    /// "Try again from here", in the room.
    SecondTry,
    /// Asks only for a sign of life.
    Probe,
}

/// All about a game that gives a reason to ask for its standing again.
#[derive(Debug, PartialEq)]
pub struct Progress {
    pub game_id: GameId,
    pub own_score: u32,
    pub is_over: bool,
}

#[derive(Debug, Default)]
pub struct Requests {
    /// Oldest first.
    waiting: VecDeque<Request>,
    is_oldest_refused: bool,
}

impl Requests {
    pub fn push(&mut self, request: Request) {
        self.waiting.push_back(request);
    }

    pub fn contains(&self, request: &Request) -> bool {
        self.waiting.contains(request)
    }

    pub fn has_one_about_a_match(&self) -> bool {
        self.waiting.iter().any(|request| matches!(request, Request::Match(_)))
    }

    /// The one that the relay is answering.
    pub fn oldest(&self) -> Option<&Request> {
        self.waiting.front()
    }

    /// Hears a refusal. False if it only follows from an earlier one of the same request.
    pub fn refuse(&mut self) -> bool {
        self.waiting.is_empty() || !std::mem::replace(&mut self.is_oldest_refused, true)
    }

    /// Hears a `pong`, and returns the request that it ends.
    pub fn finish(&mut self) -> Option<Request> {
        self.is_oldest_refused = false;
        self.waiting.pop_front()
    }
}
