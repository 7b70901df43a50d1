//! A change in the making, and the few steps from which every command is built.

use snake_shared::{
    engine::{EndReason, Position, Seed},
    ids::GameId,
    wire::{Control, RoomState, ServerMessage, Status, Step},
};

use super::{
    room_game::{Origin, RoomGame},
    sender::Sender,
};
use crate::refusal::Refusal;

/// What a command needs from outside the game.
pub trait Environment: Sync {
    /// Unix time in milliseconds.
    fn now_ms(&self) -> i64;
    fn new_game_id(&self) -> GameId;
    fn new_secret(&self) -> String;
    fn new_seed(&self) -> Seed;
    /// The bots that a match can seat.
    fn bot_names(&self) -> &[String];
    fn is_built_in_bot(&self, name: &str) -> bool;
}

/// A copy of a room's game, with the changes made to it so far.
///
/// The room adopts it once it is saved. One that is refused or cannot be saved is dropped, which
/// leaves the room as it was.
pub struct Draft<'a> {
    pub game: RoomGame,
    /// What viewers are to be told, in order.
    pub messages: Vec<ServerMessage>,
    /// The turns played, as they are to be saved.
    pub turns: Vec<Step>,
    /// The running game that this draft stopped to make way for a new one.
    pub replaced: Option<RoomGame>,
    pub(super) is_changed: bool,
    pub(super) environment: &'a dyn Environment,
}

impl<'a> Draft<'a> {
    pub fn of(game: &RoomGame, environment: &'a dyn Environment) -> Self {
        let (messages, turns, replaced, is_changed) = Default::default();
        Self { game: game.clone(), messages, turns, replaced, is_changed, environment }
    }

    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// Ends the game, and tells its seed.
    pub fn finish(&mut self, end_reason: EndReason) {
        let (turn, seed) = (self.game.position().turn, self.game.seed());
        self.announce(ServerMessage::End { turn, end_reason, seed });
        self.update_seats();
    }

    /// The origin of a game that begins now.
    pub(super) fn new_origin(&self, chosen_seed: Option<Seed>) -> Origin {
        Origin {
            seed: chosen_seed.unwrap_or_else(|| self.environment.new_seed()),
            seed_chosen: chosen_seed.is_some(),
            start: None,
            started_at: self.environment.now_ms(),
        }
    }

    /// Lays out a new game. The caller completes its state, and then calls [`Self::announce_start`].
    pub(super) fn replace_game(&mut self, starter: &Sender, position: Position, origin: Origin) {
        if self.game.state.status == Status::Running {
            self.finish(EndReason::Stopped);
            self.replaced = Some(self.game.clone());
        }
        let empty = RoomGame::empty(&self.game.state.room);
        let game_id = Some(self.environment.new_game_id());
        let state = RoomState { game_id, position, ..empty.state };
        self.game = RoomGame { state, stepped_at: origin.started_at, origin, ..empty };
        self.game.secrets.starter = starter.identity().cloned();
    }

    pub(super) fn announce_start(&mut self) {
        self.announce(ServerMessage::Start(Box::new(self.game.state.clone())));
    }

    /// Plays one turn, filling in the step's food.
    pub(super) fn play(&mut self, mut step: Step) -> Result<(), Refusal> {
        self.game.count_text(&step);
        let RoomGame { state, origin, stepped_at, .. } = &mut self.game;
        step.food = origin.seed.play(&mut state.position, &step.moves).map_err(|error| {
            Refusal::BadArgument(format!("That turn cannot be played: {error}."))
        })?;
        state.record_step(&step);

        let now = self.environment.now_ms();
        let ms = u32::try_from(now - std::mem::replace(stepped_at, now)).ok();
        self.turns.push(Step { ms, ..step.clone() });
        self.messages.push(ServerMessage::Step { turn: state.position.turn, step });
        self.is_changed = true;
        let at_limit = self.game.has_full_record().then_some(EndReason::Stopped);
        if let Some(end_reason) = self.game.position().end_reason.or(at_limit) {
            self.finish(end_reason);
        }
        Ok(())
    }

    pub(super) fn set_control(&mut self, control: Control) {
        if &control != self.game.state.control() {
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
