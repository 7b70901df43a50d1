//! Answers, and the callers who are waiting for one.

use std::time::Duration;

use snake_shared::wire::{RoomState, Status};
use tokio::{sync::oneshot, time::Instant};

use super::Answer;
use crate::{
    game::{Effect, Goal, RoomGame},
    refusal::Refusal,
};

/// Past this many in one room a wait times out at once, so that a flood of them costs little.
const MAX_WAITERS: usize = 1024;

/// The state, with the messages that the caller's seat is owed.
pub fn answer(game: &mut RoomGame, effect: Effect, viewers: usize) -> Answer {
    let missed_turns = effect.snake.map(|snake| game.take_missed_turns(snake)).unwrap_or_default();
    Answer { missed_turns, ..glance(game, effect, viewers) }
}

/// The state alone, for a caller who will not pass messages on to the player.
pub fn glance(game: &RoomGame, effect: Effect, viewers: usize) -> Answer {
    let state = Some(RoomState { viewers: viewers as u32, ..game.state().clone() });
    Answer { state, effect, ..Answer::default() }
}

#[derive(Default)]
pub struct Waiters(Vec<Waiter>);

struct Waiter {
    goal: Goal,
    effect: Effect,
    /// A snake that dies during the wait will never be asked to move.
    was_alive: bool,
    deadline: Instant,
    caller: oneshot::Sender<Answer>,
}

impl Waiters {
    /// Without a `goal`, the caller has moved a seat and waits for that turn.
    pub fn add(
        &mut self,
        game: &RoomGame,
        effect: Effect,
        goal: Option<Goal>,
        patience: Duration,
        caller: oneshot::Sender<Answer>,
    ) {
        let patience = if self.0.len() < MAX_WAITERS { patience } else { Duration::ZERO };
        self.0.push(Waiter {
            goal: goal.unwrap_or(Goal { score: None, turn: effect.awaited_turn }),
            was_alive: effect.snake.is_some_and(|snake| is_alive(game, snake)),
            effect,
            deadline: Instant::now() + patience,
            caller,
        });
    }

    pub fn any_ready(&self, game: &RoomGame) -> bool {
        self.0.iter().any(|waiter| waiter.is_ready(game))
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.0.iter().map(|waiter| waiter.deadline).min()
    }

    /// Answers those whose goal or deadline has come. All of `game` must be saved.
    pub fn release(&mut self, game: &mut RoomGame, viewers: usize) {
        // One who has cancelled must not use up the messages of a missed deadline.
        self.0.retain(|waiter| !waiter.caller.is_closed());
        let now = Instant::now();
        let due: Vec<_> =
            self.0.extract_if(.., |w| w.deadline <= now || w.is_ready(game)).collect();
        for waiter in due {
            let timed_out = Some(!waiter.is_ready(game));
            waiter.caller.send(Answer { timed_out, ..answer(game, waiter.effect, viewers) }).ok();
        }
    }

    pub fn refuse_all(&mut self, refusal: &Refusal) {
        for waiter in self.0.drain(..) {
            waiter.caller.send(refusal.clone().into()).ok();
        }
    }
}

impl Waiter {
    fn is_ready(&self, game: &RoomGame) -> bool {
        let (position, snake) = (&game.state().game, self.effect.snake);
        match (game.state().status, self.goal) {
            (Status::Ready, _) => false,
            (Status::Over, _) => true,
            (Status::Running, Goal { score: None, turn: None }) => snake.is_some_and(|snake| {
                game.awaits(snake) || (self.was_alive && !is_alive(game, snake))
            }),
            (Status::Running, Goal { score, turn }) => {
                let own_score = snake.and_then(|snake| position.snakes.get(snake)).map(|s| s.score);
                score.is_some_and(|score| own_score.unwrap_or(position.score()) >= score)
                    || turn.is_some_and(|turn| position.turn >= turn)
            }
        }
    }
}

fn is_alive(game: &RoomGame, snake: usize) -> bool {
    game.state().game.snakes.get(snake).is_some_and(|snake| snake.is_alive())
}
