//! One room as this page follows it and, in a classic game, drives it.

use std::collections::VecDeque;

use snake_shared::{
    engine::Direction,
    wire::{ClientMessage, Gap, RoomState, ServerMessage, Status, Step},
};

use super::{playback::Playback, prediction::Prediction, speed::Speed, steering::Steering};

/// This many steps bridge the time that a game's history takes to download.
const HISTORY_STEPS: usize = 4096;
/// This many plans cover the turns that the screen has yet to reach.
const PLANS: usize = 8;
/// How long a resumed snake waits for a key before it goes straight on.
const RESUME_MS: f64 = 1000.0;

/// The timer that moves the snake while this page drives.
#[derive(Clone, Copy, Debug, PartialEq)]
enum StepTimer {
    Stopped,
    /// The page has asked for a game, whose first step comes this long after it starts.
    Starting(f64),
    /// The snake waits for the player to steer, until this time at the latest.
    Resuming(f64),
    /// The next step is due at this time.
    Running(f64),
}

/// The relay's state of a room, and what this page shows ahead of it or behind it.
#[derive(Debug)]
pub struct LiveGame {
    confirmed: RoomState,
    /// This page's number among the room's viewers.
    viewer: Option<u64>,
    /// The latest steps, the last of which led to `confirmed`.
    history: VecDeque<Step>,
    is_own: bool,
    /// The autopilot's latest routes, each with the turn on which it starts.
    plans: VecDeque<(u32, Vec<Direction>)>,
    playback: Playback,
    prediction: Prediction,
    steering: Steering,
    timer: StepTimer,
}

impl Default for LiveGame {
    fn default() -> Self {
        Self {
            confirmed: RoomState::empty(""),
            viewer: None,
            history: VecDeque::new(),
            is_own: false,
            plans: VecDeque::new(),
            playback: Playback::default(),
            prediction: Prediction::default(),
            steering: Steering::default(),
            timer: StepTimer::Stopped,
        }
    }
}

impl LiveGame {
    /// The state that the relay has confirmed.
    pub fn confirmed(&self) -> &RoomState {
        &self.confirmed
    }

    /// The last `count` confirmed steps, or `None` if the page has not kept that many.
    pub fn last_steps(&self, count: usize) -> Option<impl Iterator<Item = &Step> + Clone> {
        Some(self.history.range(self.history.len().checked_sub(count)?..))
    }

    /// Whether this page is the game's driver, or was its last.
    pub fn is_own(&self) -> bool {
        self.is_own
    }

    /// What to draw: ahead of the relay for a driver, a little behind it for a viewer.
    pub fn shown(&self) -> &RoomState {
        self.prediction.state().or(self.playback.state()).unwrap_or(&self.confirmed)
    }

    /// How long the step on screen takes.
    pub fn step_ms(&self, speed: Speed) -> f64 {
        if self.is_playing() {
            speed.step_ms().unwrap_or(Speed::SINGLE_STEP_GLIDE_MS)
        } else {
            self.playback_step_ms()
        }
    }

    /// How long the step on screen takes for a page that only watches.
    pub fn playback_step_ms(&self) -> f64 {
        self.playback.step_ms()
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
        self.prediction.state().is_some() || matches!(self.timer, StepTimer::Starting(_))
    }

    pub fn is_running(&self) -> bool {
        self.confirmed.status == Status::Running
    }

    /// Whether this page's timer moves the snake, or is about to.
    pub fn is_playing(&self) -> bool {
        self.timer != StepTimer::Stopped
    }

    /// Follows a message from the relay.
    ///
    /// # Errors
    ///
    /// Returns a [`Gap`] if a step was missed. Only a whole state can then bring the game up to
    /// date.
    pub fn receive(&mut self, message: &ServerMessage, now: f64) -> Result<(), Gap> {
        let outcome = self.follow(message, now);
        if self.confirmed.control().driver.is_some() {
            self.is_own = self.is_driver();
        }
        if self.has_other_driver() || !self.is_running() {
            self.prediction.clear();
            if matches!(self.timer, StepTimer::Resuming(_) | StepTimer::Running(_)) {
                self.pause();
            }
        }
        outcome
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
            ServerMessage::Welcome { viewer, .. } => self.viewer = Some(*viewer),
            ServerMessage::Error(_) => self.roll_back(),
            _ => self.confirmed.apply(message)?,
        }
        Ok(())
    }

    fn replace(&mut self, state: &RoomState, now: f64) {
        let is_new_game = state.game_id != self.confirmed.game_id;
        self.confirmed.clone_from(state);
        self.is_own &= !is_new_game;
        match self.timer {
            _ if !is_new_game => {}
            StepTimer::Starting(delay) if self.is_driver() => {
                self.timer = StepTimer::Running(now + delay)
            }
            _ => self.pause(),
        }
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

    /// Forgets this page's viewer number, which ends with its socket.
    pub fn disconnect(&mut self) {
        self.viewer = None;
        self.roll_back();
    }

    /// Drops the steps that the relay has not confirmed, and waits for a key.
    fn roll_back(&mut self) {
        self.prediction.clear();
        self.pause();
    }

    /// Shows the relay's state at once.
    pub fn catch_up(&mut self) {
        self.playback.skip();
    }

    /// Expects a game that this page has asked for. Its first step comes `delay_ms` after its
    /// start.
    pub fn await_start(&mut self, delay_ms: f64) {
        self.steering.clear();
        self.timer = StepTimer::Starting(delay_ms);
    }

    /// Runs the timer, if the game is this page's to drive. The first step waits a moment for a
    /// key, because the snake may be facing a wall.
    pub fn resume(&mut self, now: f64) {
        if self.timer == StepTimer::Stopped && self.is_running() && !self.has_other_driver() {
            self.playback.skip();
            self.timer = StepTimer::Resuming(now + RESUME_MS);
        }
    }

    /// If the snake is moving, holds its next step for as long as [`Self::resume`] does.
    pub fn delay_next_step(&mut self, now: f64) {
        if matches!(self.timer, StepTimer::Resuming(_) | StepTimer::Running(_)) {
            self.timer = StepTimer::Resuming(now + RESUME_MS);
        }
    }

    pub fn pause(&mut self) {
        self.timer = StepTimer::Stopped;
        self.steering.clear();
    }

    pub fn steer(&mut self, direction: Direction, speed: Speed, now: f64) {
        let heading = match self.timer {
            StepTimer::Stopped => return,
            StepTimer::Starting(_) => Direction::Right,
            StepTimer::Resuming(_) | StepTimer::Running(_) => self.heading(),
        };
        // After a pause, the first key normally ends the wait. A reversal does not, because it is
        // ignored, and nor does a key that leads straight on into a collision.
        let resumes_play = direction != heading.opposite()
            && (direction != heading || self.shown().position.safe_moves(0).contains(&heading));
        if matches!(self.timer, StepTimer::Resuming(_)) && resumes_play {
            self.timer = StepTimer::Running(now);
        }
        match speed.step_ms() {
            Some(_) => self.steering.turn(heading, direction),
            None => self.steering.step(heading, direction),
        }
    }

    /// Shows the relay's steps that are due.
    pub fn play_back(&mut self, now: f64) {
        self.playback.advance(now);
    }

    /// Shows the relay's steps that are due, and takes this page's own. Returns the latter to send.
    pub fn advance(&mut self, speed: Speed, now: f64) -> Vec<ClientMessage> {
        self.play_back(now);
        let mut steps = Vec::new();
        let (StepTimer::Resuming(due) | StepTimer::Running(due)) = self.timer else { return steps };
        match speed.step_ms() {
            Some(step_ms) if due <= now && self.prediction.has_capacity() => {
                let direction = self.steering.pop().unwrap_or(self.heading());
                steps.extend(self.step(direction));
                // After a stall the snake goes on from where it is, and does not sprint.
                let began = if now - due < step_ms / 2.0 { due } else { now };
                self.timer = StepTimer::Running(began + step_ms);
            }
            Some(_) => {}
            None => {
                while self.prediction.has_capacity()
                    && let Some(direction) = self.steering.pop()
                {
                    steps.extend(self.step(direction));
                }
            }
        }
        steps
    }

    fn heading(&self) -> Direction {
        self.shown().position.snakes[0].direction
    }

    fn step(&mut self, direction: Direction) -> Option<ClientMessage> {
        self.playback.skip();
        let game_id = self.confirmed.game_id.clone()?;
        let turn = self.prediction.push(&self.confirmed, direction)?;
        Some(ClientMessage::Step { game_id, turn, direction })
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
