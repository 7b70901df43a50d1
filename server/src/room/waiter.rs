//! Replies, and the callers who are waiting for one.

use std::time::Duration;

use snake_game::{RoomGame, refusal::Refusal};
use snake_shared::wire::{RoomState, Status};
use tokio::{sync::oneshot, time::Instant};

use super::request::{RoomReply, Served, Wait};

/// Past this many in one room a wait times out at once, so that a flood of them costs little.
const MAX_WAITERS: usize = 1024;

/// The reply for a player, who is told of each missed deadline once.
pub(super) fn player_reply(game: &mut RoomGame, served: Served, viewers: usize) -> RoomReply {
    let missed_turns = served.snake.map(|snake| game.take_missed_turns(snake)).unwrap_or_default();
    RoomReply { missed_turns, ..observer_reply(game, served, viewers) }
}

/// The reply for someone who would not pass missed deadlines on to the player.
pub(super) fn observer_reply(game: &RoomGame, served: Served, viewers: usize) -> RoomReply {
    let state = Some(RoomState { viewers: viewers as u32, ..game.state().clone() });
    let absent_bots = game.absent_bots().map(|bot| bot.name.clone()).collect();
    let Served { snake, outcome } = served;
    RoomReply { state, snake, outcome, absent_bots, ..RoomReply::default() }
}

/// The requests of one room that are waiting for their reply.
#[derive(Default)]
pub struct Waiters(Vec<Waiter>);

struct Waiter {
    score: Option<u32>,
    turn: Option<u32>,
    deadline: Instant,
    served: Served,
    /// A snake that dies during the wait will never be asked to move.
    was_alive: bool,
    reply_to: oneshot::Sender<RoomReply>,
}

impl Waiters {
    pub(super) fn add(
        &mut self,
        game: &RoomGame,
        served: Served,
        wait: Wait,
        reply_to: oneshot::Sender<RoomReply>,
    ) {
        let timeout = if self.0.len() < MAX_WAITERS { wait.timeout } else { Duration::ZERO };
        self.0.push(Waiter {
            score: wait.score,
            turn: wait.turn.or(served.awaited_turn()),
            deadline: Instant::now() + timeout,
            was_alive: served.snake.is_some_and(|snake| is_alive(game, snake)),
            served,
            reply_to,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any_ready(&self, game: &RoomGame) -> bool {
        self.0.iter().any(|waiter| waiter.is_ready(game))
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.0.iter().map(|waiter| waiter.deadline).min()
    }

    /// Replies to those whose goal or deadline has come. All of `game` must be saved.
    pub fn release(&mut self, game: &mut RoomGame, viewers: usize) {
        for waiter in self.take_due(game) {
            let timed_out = Some(!waiter.is_ready(game));
            let reply = player_reply(game, waiter.served, viewers);
            waiter.reply_to.send(RoomReply { timed_out, ..reply }).ok();
        }
    }

    /// As [`Self::release`], for a game that must not change: missed deadlines are told later.
    pub fn release_unchanged(&mut self, game: &RoomGame, viewers: usize) {
        for waiter in self.take_due(game) {
            let timed_out = Some(!waiter.is_ready(game));
            let reply = observer_reply(game, waiter.served, viewers);
            waiter.reply_to.send(RoomReply { timed_out, ..reply }).ok();
        }
    }

    fn take_due(&mut self, game: &RoomGame) -> Vec<Waiter> {
        // One who has cancelled must not be the one who is told of a missed deadline.
        self.0.retain(|waiter| !waiter.reply_to.is_closed());
        let now = Instant::now();
        self.0.extract_if(.., |waiter| waiter.deadline <= now || waiter.is_ready(game)).collect()
    }

    pub fn refuse_all(&mut self, refusal: &Refusal) {
        for waiter in self.0.drain(..) {
            let refusal = match (refusal.clone(), waiter.served.awaited_turn()) {
                (Refusal::Storage(cause), Some(turn)) => Refusal::StorageAfterMove { cause, turn },
                (refusal, _) => refusal,
            };
            waiter.reply_to.send(refusal.into()).ok();
        }
    }
}

impl Waiter {
    fn is_ready(&self, game: &RoomGame) -> bool {
        let (position, snake) = (game.position(), self.served.snake);
        match (game.state().status, self.score, self.turn) {
            (Status::Ready, ..) => false,
            (Status::Over, ..) => true,
            (Status::Running, None, None) => snake.is_some_and(|snake| {
                game.awaits(snake) || (self.was_alive && !is_alive(game, snake))
            }),
            (Status::Running, score, turn) => {
                let own_score = snake.and_then(|snake| position.snakes.get(snake)).map(|s| s.score);
                score.is_some_and(|score| own_score.unwrap_or(position.score()) >= score)
                    || turn.is_some_and(|turn| position.turn >= turn)
            }
        }
    }
}

fn is_alive(game: &RoomGame, snake: usize) -> bool {
    game.position().snakes.get(snake).is_some_and(|snake| snake.is_alive())
}
