//! One room as this page follows it and, in a classic game, drives it.

use std::collections::VecDeque;

use snake_shared::{
    engine::{Direction, Size},
    wire::{ClientMessage, Gap, RoomState, ServerMessage, Status, Step},
};

use super::{playback::Playback, prediction::Prediction, speed::Speed, steering::Steering};

/// Enough steps to bridge the time that a game's history takes to download.
const HISTORY_STEPS: usize = 4096;
/// Enough plans to cover those that the screen has yet to reach.
const PLANS: usize = 8;
/// How long a resumed snake waits for a key before it goes straight on.
const RESUME_MS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clock {
    Stopped,
    /// Waiting for the game that this page asked for, whose first step comes after this delay.
    Starting(f64),
    /// Waiting for the player to steer, until this time at the latest.
    Resuming(f64),
    /// The time of the next step.
    Running(f64),
}

/// The relay's state of a room, and what this page shows ahead of it or behind it.
#[derive(Debug)]
pub struct LiveGame {
    /// The relay's state.
    pub confirmed: RoomState,
    /// This page's number on the relay.
    pub viewer: Option<u64>,
    /// Messages for the relay, which the owner sends.
    pub outbox: Vec<ClientMessage>,
    /// The latest steps, the last of which led to `confirmed`.
    pub history: VecDeque<Step>,
    /// Whether this page is the game's driver, or was its last.
    pub is_own: bool,
    /// When the confirmed status last changed.
    pub status_since: f64,
    plans: VecDeque<(u32, Vec<Direction>)>,
    playback: Playback,
    prediction: Prediction,
    steering: Steering,
    clock: Clock,
    awaits_state: bool,
}

impl Default for LiveGame {
    fn default() -> Self {
        Self {
            confirmed: RoomState::empty(""),
            viewer: None,
            outbox: Vec::new(),
            history: VecDeque::new(),
            is_own: false,
            status_since: f64::NEG_INFINITY,
            plans: VecDeque::new(),
            playback: Playback::default(),
            prediction: Prediction::default(),
            steering: Steering::default(),
            clock: Clock::Stopped,
            awaits_state: false,
        }
    }
}

impl LiveGame {
    /// What to draw: ahead of the relay for a driver, a little behind it for a viewer.
    pub fn shown(&self) -> &RoomState {
        self.prediction.state().or(self.playback.state()).unwrap_or(&self.confirmed)
    }

    /// How long the step on screen takes.
    pub fn step_ms(&self, speed: Speed) -> f64 {
        match self.is_playing() {
            true => speed.step_ms().unwrap_or(Speed::SINGLE_STEP_GLIDE_MS),
            false => self.playback.step_ms(),
        }
    }

    /// The autopilot's route from the head on screen.
    pub fn plan(&self) -> &[Direction] {
        let turn = self.shown().position.turn;
        let plan = self.plans.iter().rfind(|(from, _)| *from <= turn);
        plan.and_then(|(from, moves)| moves.get((turn - from) as usize..)).unwrap_or_default()
    }

    pub fn is_driver(&self) -> bool {
        self.viewer.is_some() && self.confirmed.control().viewer == self.viewer
    }

    pub fn has_other_driver(&self) -> bool {
        self.is_running() && self.confirmed.control().driver.is_some() && !self.is_driver()
    }

    /// Whether the relay has yet to confirm a step or a start.
    pub fn has_unconfirmed_play(&self) -> bool {
        self.prediction.state().is_some() || matches!(self.clock, Clock::Starting(_))
    }

    pub fn is_running(&self) -> bool {
        self.confirmed.status == Status::Running
    }

    /// Whether this page's clock moves the snake, or is about to.
    pub fn is_playing(&self) -> bool {
        self.clock != Clock::Stopped
    }

    pub fn receive(&mut self, message: &ServerMessage, now: f64) {
        let status = self.confirmed.status;
        if self.follow(message, now).is_err() && !self.awaits_state {
            self.awaits_state = true;
            self.outbox.push(ClientMessage::GetState);
        }
        if status != self.confirmed.status {
            self.status_since = now;
        }
        if self.confirmed.control().driver.is_some() {
            self.is_own = self.is_driver();
        }
        if self.has_other_driver() || !self.is_running() {
            self.prediction.clear();
            if matches!(self.clock, Clock::Resuming(_) | Clock::Running(_)) {
                self.pause();
            }
        }
    }

    fn follow(&mut self, message: &ServerMessage, now: f64) -> Result<(), Gap> {
        match message {
            // A page that has fallen behind hears of a new game by `state` alone.
            ServerMessage::State(state) | ServerMessage::Start(state) => self.replace(state, now),
            ServerMessage::Step { turn, step } => self.follow_step(*turn, step, now)?,
            ServerMessage::Steps { turn, steps } => {
                for (turn, step) in (*turn..).zip(steps) {
                    self.follow_step(turn, step, now)?;
                }
            }
            ServerMessage::Plan { turn, moves } => {
                push_bounded(&mut self.plans, (*turn, moves.clone()), PLANS);
            }
            ServerMessage::Error(_) => self.roll_back(),
            _ => self.confirmed.apply(message)?,
        }
        Ok(())
    }

    fn replace(&mut self, state: &RoomState, now: f64) {
        let is_new_game = state.game_id != self.confirmed.game_id;
        self.confirmed.clone_from(state);
        self.is_own &= !is_new_game;
        match self.clock {
            _ if !is_new_game => {}
            Clock::Starting(delay) if self.is_driver() => self.clock = Clock::Running(now + delay),
            _ => self.pause(),
        }
        self.awaits_state = false;
        self.history.clear();
        self.plans.clear();
        self.playback.skip();
        self.prediction.clear();
    }

    fn follow_step(&mut self, turn: u32, step: &Step, now: f64) -> Result<(), Gap> {
        if turn != self.confirmed.position.turn + 1 {
            return Err(Gap);
        }
        if self.prediction.state().is_none() {
            self.playback.push(&self.confirmed, step, now);
        }
        self.confirmed.apply_step(turn, step)?;
        self.prediction.confirm(&self.confirmed, step);
        push_bounded(&mut self.history, step.clone(), HISTORY_STEPS);
        Ok(())
    }

    /// Drops the steps that the relay has not confirmed, and waits for a key.
    pub fn roll_back(&mut self) {
        self.prediction.clear();
        self.pause();
    }

    /// Shows the relay's state at once.
    pub fn catch_up(&mut self) {
        self.playback.skip();
    }

    /// Asks for a new game, whose first step comes `delay_ms` after it does.
    pub fn start(&mut self, size: Size, take_over: bool, delay_ms: f64) {
        self.steering.clear();
        self.clock = Clock::Starting(delay_ms);
        let (width, height) = (Some(size.width().into()), Some(size.height().into()));
        self.outbox.push(ClientMessage::Start { width, height, take_over });
    }

    /// Runs the clock, if the game is this page's to drive. The first step waits a moment for a
    /// key, because the snake may be facing a wall.
    pub fn resume(&mut self, now: f64) {
        if self.clock == Clock::Stopped && self.is_running() && !self.has_other_driver() {
            self.playback.skip();
            self.clock = Clock::Resuming(now + RESUME_MS);
        }
    }

    /// Gives the player of a running clock the same moment to steer that resuming does.
    pub fn delay_next_step(&mut self, now: f64) {
        if matches!(self.clock, Clock::Resuming(_) | Clock::Running(_)) {
            self.clock = Clock::Resuming(now + RESUME_MS);
        }
    }

    pub fn pause(&mut self) {
        self.clock = Clock::Stopped;
        self.steering.clear();
    }

    pub fn steer(&mut self, direction: Direction, speed: Speed, now: f64) {
        let heading = match self.clock {
            Clock::Stopped => return,
            Clock::Starting(_) => Direction::Right,
            Clock::Resuming(_) | Clock::Running(_) => self.heading(),
        };
        // A reversal is ignored, so ending the wait for one would send the snake straight on.
        let is_course = direction != heading.opposite()
            && (direction != heading || self.shown().position.safe_moves(0).contains(&heading));
        if matches!(self.clock, Clock::Resuming(_)) && is_course {
            self.clock = Clock::Running(now);
        }
        match speed.step_ms() {
            Some(_) => self.steering.turn(heading, direction),
            None => self.steering.step(heading, direction),
        }
    }

    /// Shows the steps that are due, and takes this page's own.
    pub fn advance(&mut self, speed: Speed, now: f64) {
        self.playback.advance(now);
        let (Clock::Resuming(due) | Clock::Running(due)) = self.clock else { return };
        match speed.step_ms() {
            Some(step_ms) if due <= now && self.prediction.has_room() => {
                let direction = self.steering.pop().unwrap_or(self.heading());
                self.step(direction);
                // After a stall the snake goes on from where it is, and does not sprint.
                let began = if now - due < step_ms / 2.0 { due } else { now };
                self.clock = Clock::Running(began + step_ms);
            }
            Some(_) => {}
            None => {
                while self.prediction.has_room()
                    && let Some(direction) = self.steering.pop()
                {
                    self.step(direction);
                }
            }
        }
    }

    fn heading(&self) -> Direction {
        self.shown().position.snakes[0].direction
    }

    fn step(&mut self, direction: Direction) {
        self.playback.skip();
        if let Some(game_id) = self.confirmed.game_id.clone()
            && let Some(turn) = self.prediction.push(&self.confirmed, direction)
        {
            self.outbox.push(ClientMessage::Step { game_id, turn, direction });
        }
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
