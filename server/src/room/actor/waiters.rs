//! Long polling: the requests whose replies wait for the game to reach a goal.

use std::time::Duration;

use snake_game::{RoomGame, refusal::Refusal};
use snake_shared::{
    engine::Position,
    wire::{RoomState, Status},
};
use tokio::time::Instant;

use crate::room::{
    reply::{ReplyTo, RoomReply, Served},
    request::Wait,
};

/// Beyond this many waiters in one room, a wait times out at once, so a flood of them costs little.
const MAX_WAITERS: usize = 1024;

/// The requests of one room that have been served and are waiting for their replies.
#[derive(Default)]
pub struct Waiters(Vec<Waiter>);

struct Waiter {
    goal: Goal,
    times_out_at: Instant,
    served: Served,
    reply_to: ReplyTo,
}

/// What a waiter waits for. The end of the game reaches every goal, and a lobby reaches none.
#[derive(Clone, Copy, Debug)]
enum Goal {
    /// Either a score or a turn. The score is that of `snake`, if the waiter has a seat.
    Progress {
        snake: Option<usize>,
        score: Option<u32>,
        turn: Option<u32>,
    },
    /// The match needs this snake's move, or the snake has died.
    OwnMove {
        snake: usize,
    },
    End,
}

impl Waiters {
    pub fn add(&mut self, game: &RoomGame, served: Served, wait: Wait, reply_to: ReplyTo) {
        let timeout = if self.0.len() < MAX_WAITERS { wait.timeout } else { Duration::ZERO };
        let goal = Goal::of(wait, &served, game.position());
        self.0.push(Waiter { goal, times_out_at: Instant::now() + timeout, served, reply_to });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any_ready(&self, game: &RoomGame) -> bool {
        self.0.iter().any(|waiter| waiter.is_ready(game))
    }

    pub fn next_timeout(&self) -> Option<Instant> {
        self.0.iter().map(|waiter| waiter.times_out_at).min()
    }

    /// Replies to each waiter that has reached its goal or timed out. All of `game` must be saved.
    pub fn reply_to_due(&mut self, game: &mut RoomGame, viewers: usize) {
        for waiter in self.take_due(game) {
            let timed_out = Some(!waiter.is_ready(game));
            let reply = waiter.served.reply_to_player(game, viewers);
            waiter.reply_to.send(RoomReply { timed_out, ..reply }).ok();
        }
    }

    /// Replies to each due waiter without changing `game`. Reporting a seat's missed deadlines
    /// would clear them, so a later reply reports those.
    pub fn reply_to_due_as_observers(&mut self, game: &RoomGame, viewers: usize) {
        for waiter in self.take_due(game) {
            let timed_out = Some(!waiter.is_ready(game));
            let reply = waiter.served.reply_to_observer(game, viewers);
            waiter.reply_to.send(RoomReply { timed_out, ..reply }).ok();
        }
    }

    /// Refuses every waiter. One whose move was saved earlier is told that the move stands.
    pub fn refuse_all(&mut self, refusal: &Refusal) {
        for waiter in self.0.drain(..) {
            let refusal = match (refusal.clone(), waiter.served.awaited_turn()) {
                (Refusal::Storage(cause), Some(turn)) => Refusal::StorageAfterMove { cause, turn },
                (refusal, _) => refusal,
            };
            waiter.reply_to.send(refusal.into()).ok();
        }
    }

    fn take_due(&mut self, game: &RoomGame) -> Vec<Waiter> {
        // A missed deadline is reported only once, so a cancelled request must not get the report.
        self.0.retain(|waiter| !waiter.reply_to.is_closed());
        let now = Instant::now();
        self.0
            .extract_if(.., |waiter| waiter.times_out_at <= now || waiter.is_ready(game))
            .collect()
    }
}

impl Waiter {
    fn is_ready(&self, game: &RoomGame) -> bool {
        self.goal.is_reached(game.state(), |snake| game.awaits(snake))
    }
}

impl Goal {
    fn of(wait: Wait, served: &Served, position: &Position) -> Self {
        match (wait.score, wait.turn.or(served.awaited_turn()), served.snake) {
            (None, None, Some(snake)) if is_alive(position, snake) => Self::OwnMove { snake },
            (None, None, _) => Self::End,
            (score, turn, snake) => Self::Progress { snake, score, turn },
        }
    }

    /// `awaits_move` says whether the match needs a snake's move for the coming turn.
    fn is_reached(self, state: &RoomState, awaits_move: impl Fn(usize) -> bool) -> bool {
        let position = &state.position;
        match (state.status, self) {
            (Status::Ready, _) | (Status::Running, Self::End) => false,
            (Status::Over, _) => true,
            (Status::Running, Self::OwnMove { snake }) => {
                awaits_move(snake) || !is_alive(position, snake)
            }
            (Status::Running, Self::Progress { snake, score, turn }) => {
                let own_snake = snake.and_then(|snake| position.snakes.get(snake));
                let own_score = own_snake.map_or(position.score(), |snake| snake.score);
                score.is_some_and(|score| own_score >= score)
                    || turn.is_some_and(|turn| position.turn >= turn)
            }
        }
    }
}

fn is_alive(position: &Position, snake: usize) -> bool {
    position.snakes.get(snake).is_some_and(|snake| snake.is_alive())
}

#[cfg(test)]
mod tests {
    use snake_shared::wire::Status::{Over, Ready, Running};

    use super::*;

    #[test]
    fn a_goal_is_reached_by_its_condition_or_by_the_end_of_the_game() {
        let progress = |score, turn| Goal::Progress { snake: None, score, turn };
        let own_move = Goal::OwnMove { snake: 0 };
        // The game is on turn 5 with a score of 30. The flag says whether it awaits snake 0's move.
        let cases = [
            (progress(Some(30), None), Running, false, true),
            (progress(Some(31), None), Running, false, false),
            (progress(Some(31), Some(5)), Running, false, true),
            (progress(None, Some(6)), Running, true, false),
            (progress(None, Some(6)), Over, false, true),
            (progress(None, Some(0)), Ready, false, false),
            (own_move, Running, true, true),
            (own_move, Running, false, false),
            (Goal::End, Running, true, false),
            (Goal::End, Over, false, true),
        ];
        for (goal, status, awaits_move, expected) in cases {
            let mut state = RoomState { status, ..RoomState::empty("room") };
            state.position.turn = 5;
            state.position.snakes[0].score = 30;
            assert_eq!(goal.is_reached(&state, |_| awaits_move), expected, "{goal:?} {status:?}");
        }
    }
}
