//! A change in the making. A refused or unsaved draft is dropped, and the room is untouched.

use snake_shared::{
    engine::{EndReason, Game, Seed},
    wire::{Control, RoomState, ServerMessage, Status, Step},
};

use super::{Command, Effect, Request, RoomGame};
use crate::{refusal::Refusal, room::Roster, secret, time::unix_ms};

pub struct Draft {
    pub game: RoomGame,
    /// What viewers are to be told, in order.
    pub messages: Vec<ServerMessage>,
    /// The turns played, as they are to be saved.
    pub turns: Vec<Step>,
    /// The running game that this draft stopped to make way for a new one.
    pub replaced: Option<RoomGame>,
    pub(super) is_changed: bool,
}

impl Draft {
    pub fn of(game: &RoomGame) -> Self {
        let game = game.clone();
        Self { game, messages: Vec::new(), turns: Vec::new(), replaced: None, is_changed: false }
    }

    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    pub fn obey(&mut self, request: Request, bots: &Roster) -> Result<Effect, Refusal> {
        let Request { sender, command, game_id, seat } = request;
        if game_id.is_some() && game_id != self.game.state.game_id {
            return Err(Refusal::StaleGame);
        }
        let snake = seat.as_deref().map(|key| self.game.snake_of(key)).transpose()?;
        let mut effect = Effect { snake, ..Effect::default() };
        let driver = self.game.state.control.driver.clone();
        match command {
            Command::Look | Command::Wait(_) => {}
            Command::Start { size, seed, player, take_over } => {
                self.start(&sender, size, seed, player, take_over)?;
            }
            Command::Move { direction, note, expect_turn } => match snake {
                Some(snake) => {
                    self.choose(&sender, snake, super::Choice { direction, note }, expect_turn)?;
                    effect.awaited_turn = Some(self.game.state.game.turn + 1);
                }
                None => _ = self.steer(&sender, &[direction], note, expect_turn)?,
            },
            Command::Path { directions, note, expect_turn } => {
                effect.steps_taken = Some(self.steer(&sender, &directions, note, expect_turn)?);
            }
            Command::TakeOver => self.take_over(&sender)?,
            Command::Autopilot { enabled, stop_at_score, tick_ms } => {
                effect.began_game = enabled && self.game.state.status != Status::Running;
                self.switch_autopilot(&sender, enabled, stop_at_score, tick_ms)?;
            }
            Command::End { host_key } => self.stop(host_key.as_deref())?,
            Command::StartMatch(setup) => {
                effect.host_key = Some(self.open_match(&sender, &setup, bots)?)
            }
            Command::AddBot(name) => self.add_bot(&name, bots)?,
            Command::Invite => effect.seat = Some(self.invite()?),
            Command::Join { player } => {
                let (snake, key) = self.join(&sender, player, snake)?;
                (effect.snake, effect.seat) = (Some(snake), Some(key));
            }
        }
        match &self.replaced {
            Some(replaced) => effect.stopped = Some(replaced.as_stopped(driver)),
            None => effect.taken_from = driver.filter(|it| self.was_displaced(it, &sender)),
        }
        Ok(effect)
    }

    /// Ends the game for a reason from outside the rules.
    pub fn finish(&mut self, end_reason: EndReason) {
        let (turn, seed) = (self.game.state.game.turn, self.game.seed);
        self.announce(ServerMessage::End { turn, end_reason, seed });
        self.update_seats();
    }

    fn stop(&mut self, host_key: Option<&str>) -> Result<(), Refusal> {
        // A key that is not this room's means that the caller has another game in mind.
        if self.game.state.has_live_match() || host_key.is_some() {
            let keys = self.game.secrets.host_key.as_deref().zip(host_key);
            if !keys.is_some_and(|(key, offered)| secret::matches(key, offered)) {
                return Err(Refusal::NotHost);
            }
        }
        if self.game.state.has_live_match() || self.game.state.status == Status::Running {
            self.finish(EndReason::Stopped);
        }
        Ok(())
    }

    /// Lays out a new game. The caller completes its state and then calls [`Self::announce_start`].
    pub(super) fn replace_game(&mut self, game: Game, seed: Seed, seed_chosen: bool) {
        if self.game.state.status == Status::Running {
            self.finish(EndReason::Stopped);
            self.replaced = Some(self.game.clone());
        }
        let (empty, now) = (RoomGame::empty(&self.game.state.room), unix_ms());
        let state = RoomState { game_id: Some(secret::id()), game, ..empty.state };
        self.game =
            RoomGame { state, seed, seed_chosen, started_at: now, stepped_at: now, ..empty };
    }

    pub(super) fn announce_start(&mut self) {
        self.announce(ServerMessage::Start(Box::new(self.game.state.clone())));
    }

    /// Plays one turn, filling in the step's food.
    pub(super) fn play(&mut self, mut step: Step) -> Result<(), Refusal> {
        let game = &mut self.game;
        step.food = game.seed.play(&mut game.state.game, &step.moves).map_err(|error| {
            Refusal::BadArgument(format!("That turn cannot be played: {error}."))
        })?;
        game.state.note_step(&step);

        let now = unix_ms();
        let ms = u32::try_from(now - std::mem::replace(&mut game.stepped_at, now)).ok();
        self.turns.push(Step { ms, ..step.clone() });
        self.messages.push(ServerMessage::Step { turn: game.state.game.turn, step });
        self.is_changed = true;
        if let Some(end_reason) = game.state.game.end_reason {
            self.finish(end_reason);
        }
        Ok(())
    }

    pub(super) fn set_control(&mut self, control: Control) {
        if control != self.game.state.control {
            self.announce(ServerMessage::Control(control));
        }
    }

    /// Changes the state by the very code that pages run on the message, so the two cannot differ.
    pub(super) fn announce(&mut self, message: ServerMessage) {
        let followed = self.game.state.apply(&message);
        debug_assert!(followed.is_ok(), "{message:?} does not follow from the state");
        self.messages.push(message);
        self.is_changed = true;
    }
}
