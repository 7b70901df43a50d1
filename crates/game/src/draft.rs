//! A copy of a room's game that commands and the room's clock change before it is saved.

use std::sync::Arc;

use snake_shared::{
    battlesnake::Customizations,
    engine::{Direction, EndReason, Position, Seed},
    wire::{Game, RoomState, ServerMessage, Status, Step},
};

use crate::{
    accounts::Accounts,
    arena::{MatchEditor, PendingMove},
    classic::ClassicEditor,
    editor::Editor,
    environment::Environment,
    outcome::StoppedGame,
    permission::is_unclaimed,
    room_game::{Metadata, Origin, Private, RoomGame, Secrets},
    sender::Sender,
};

/// A copy of a room's game, with the changes made to it so far.
///
/// The room adopts the draft once it is saved. If a command is refused or the save fails, the room
/// drops the draft, which leaves the game as it was.
pub struct Draft<'a> {
    pub game: RoomGame,
    pub changes: Changes,
    /// The running game that was stopped to make way for `game`. It must be saved too.
    pub replaced: Option<RoomGame>,
    pub(crate) environment: &'a dyn Environment,
    /// One snapshot serves the whole draft, so a rename cannot come between two of its changes.
    pub(crate) accounts: Arc<Accounts>,
}

/// What a room must broadcast and save when it adopts a [`Draft`].
#[derive(Debug, Default)]
pub struct Changes {
    /// The messages that bring a viewer's state up to date, in order.
    pub messages: Vec<ServerMessage>,
    /// The turns that were played, with their timing.
    pub turns: Vec<Step>,
    /// Whether data that viewers do not see has changed, which no message would show.
    pub(crate) has_private_change: bool,
}

impl<'a> Draft<'a> {
    pub fn of(game: &RoomGame, environment: &'a dyn Environment) -> Self {
        Self {
            game: game.clone(),
            changes: Changes::default(),
            replaced: None,
            environment,
            accounts: environment.accounts(),
        }
    }

    /// Whether there is anything to save.
    pub fn is_changed(&self) -> bool {
        self.changes.has_private_change || !self.changes.messages.is_empty()
    }
}

/// The changes that a room's clock makes. Each does nothing to a game of the wrong kind.
impl Draft<'_> {
    /// Ends a game of either kind.
    pub fn finish(&mut self, end_reason: EndReason) {
        if let Some(mut classic) = self.edit_classic() {
            classic.announce_end(end_reason);
        } else if let Some(mut arena) = self.edit_match() {
            arena.finish(end_reason);
        }
    }

    /// Plays the autopilot's next moves, until the game ends or reaches its target.
    pub fn play_autopilot_moves(&mut self, directions: &[Direction]) {
        if let Some(mut classic) = self.edit_classic() {
            classic.play_autopilot_moves(directions);
        }
    }

    /// Tells viewers whether the autopilot has proved its latest plan safe.
    pub fn report_plan(&mut self, is_safe: bool) {
        if let Some(mut classic) = self.edit_classic() {
            classic.report_plan(is_safe);
        }
    }

    /// Leaves the classic snake without a driver, because its page has closed or its client is
    /// silent.
    pub fn release_driver(&mut self) {
        if let Some(mut classic) = self.edit_classic() {
            classic.release_driver();
        }
    }

    /// Records how the Battlesnake bot of `snake` says that it looks.
    pub fn customize(&mut self, snake: usize, customizations: Customizations) {
        if let Some(mut arena) = self.edit_match() {
            arena.customize(snake, customizations);
        }
    }

    /// Plays a turn of the match. A move is made for each living snake that has none.
    ///
    /// `bot_moves` pairs each bot's snake with its move, and `absent_bots` lists the snakes of the
    /// bots that could not be reached.
    pub fn resolve_turn(&mut self, bot_moves: Vec<(usize, PendingMove)>, absent_bots: &[usize]) {
        if let Some(mut arena) = self.edit_match() {
            arena.resolve_turn(bot_moves, absent_bots);
        }
    }
}

/// The parts of a game that is about to start.
pub(crate) struct NewGame {
    pub metadata: Metadata,
    pub position: Position,
    pub status: Status,
    pub game: Game,
    pub secrets: Secrets,
}

impl Draft<'_> {
    /// The editor of the room's game, if that is classic.
    pub(crate) fn edit_classic(&mut self) -> Option<ClassicEditor<'_>> {
        let Private { metadata, secrets: Secrets::Classic(secrets) } =
            self.game.private.as_mut()?
        else {
            return None;
        };
        Some(Editor {
            state: &mut self.game.state,
            metadata,
            secrets,
            changes: &mut self.changes,
            environment: self.environment,
            accounts: &self.accounts,
        })
    }

    /// The editor of the room's game, if that is a match.
    pub(crate) fn edit_match(&mut self) -> Option<MatchEditor<'_>> {
        let Private { metadata, secrets: Secrets::Match(secrets) } = self.game.private.as_mut()?
        else {
            return None;
        };
        Some(Editor {
            state: &mut self.game.state,
            metadata,
            secrets,
            changes: &mut self.changes,
            environment: self.environment,
            accounts: &self.accounts,
        })
    }

    /// The metadata of a game that `starter` begins now.
    pub(crate) fn new_metadata(&self, starter: &Sender, chosen_seed: Option<Seed>) -> Metadata {
        let now = self.environment.now_ms();
        let owner = if is_unclaimed(&self.game, &self.accounts) {
            starter.account(&self.accounts)
        } else {
            self.game.owner(&self.accounts)
        };
        Metadata {
            owner: owner.map(|owner| owner.player_id.clone()),
            id: self.environment.new_game_id(),
            event: None,
            origin: Origin {
                seed: chosen_seed.unwrap_or_else(|| self.environment.new_seed()),
                seed_chosen: chosen_seed.is_some(),
                start: None,
                started_at: now,
            },
            starter: starter.identity().cloned(),
            players: Vec::new(),
            stepped_at: now,
            text_bytes: 0,
        }
    }

    /// Makes `new` the room's game, and returns the running classic game that it stopped.
    ///
    /// The caller must have checked that no match is live.
    pub(crate) fn replace_game(&mut self, new: NewGame) -> Option<StoppedGame> {
        let stopped = self.stop_running_classic();
        let NewGame { metadata, position, status, game, secrets } = new;
        let state = RoomState {
            owner: metadata.owner.as_ref().and_then(|id| self.accounts.get(id)).cloned(),
            game_id: Some(metadata.id.clone()),
            event: metadata.event.clone(),
            status,
            position,
            game,
            ..RoomState::empty(&self.game.state.room)
        };
        self.changes.messages.push(ServerMessage::Start(Box::new(state.clone())));
        self.game = RoomGame { state, private: Some(Private { metadata, secrets }) };
        stopped
    }

    fn stop_running_classic(&mut self) -> Option<StoppedGame> {
        if self.game.state.status != Status::Running {
            return None;
        }
        let mut classic = self.edit_classic()?;
        let stopped = classic.describe_as_stopped();
        classic.announce_end(EndReason::Stopped);
        self.replaced = Some(self.game.clone());
        Some(stopped)
    }
}
