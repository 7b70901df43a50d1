//! The games that the play screen can show: the room's, and a local one that hides it.

use snake_shared::{
    engine::{Position, Ruleset, Seed},
    record::Record,
    wire::{BestScore, ClientMessage, RoomState, ServerMessage},
};

use crate::{
    live::{LiveGame, LocalGame},
    shell::{Settings, Shell},
};

/// How long a local game's result stays up once the relay is back.
const LOCAL_RESULT_MS: f64 = 3000.0;
/// The time that a person needs to notice that the room's game has replaced that result.
const REJOIN_GRACE_MS: f64 = 2000.0;

#[derive(Debug)]
pub struct Games {
    remote: LiveGame,
    local: Option<LocalGame>,
    /// The start of the next game, which is shown in a room that has had none.
    preview: RoomState,
    /// Whether the whole state has been requested, after a missed step.
    awaits_state: bool,
    /// Until this time keys are ignored, because the room's game has just replaced a local one.
    rejoin_grace_until: f64,
}

impl Games {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            remote: LiveGame::default(),
            local: None,
            preview: opening(settings),
            awaits_state: false,
            rejoin_grace_until: 0.0,
        }
    }

    pub fn remote(&self) -> &LiveGame {
        &self.remote
    }

    /// The room as the relay has confirmed it.
    pub fn room(&self) -> &RoomState {
        self.remote.confirmed()
    }

    /// The local game while there is one, and otherwise the room's.
    pub fn live(&self) -> &LiveGame {
        self.local.as_ref().map_or(&self.remote, |local| &local.live)
    }

    pub fn is_local(&self) -> bool {
        self.local.is_some()
    }

    pub fn local_record(&self) -> Option<Record> {
        self.local.as_ref().map(LocalGame::record)
    }

    /// Whether the autopilot has the snake, paused or not.
    pub fn is_autopilot_driving(&self) -> bool {
        self.live().confirmed().is_autopilot_driver()
    }

    /// Whether the relay will take this page's commands.
    pub fn can_command(&self, shell: &Shell) -> bool {
        shell.is_online() && shell.connection.can_drive() && !self.is_local()
    }

    pub(super) fn shown(&self, can_drive: bool) -> &RoomState {
        let live = self.live().shown();
        if live.game_id.is_none() && can_drive { &self.preview } else { live }
    }

    pub(super) fn has_just_rejoined(&self, now: f64) -> bool {
        now < self.rejoin_grace_until
    }

    pub(super) fn live_mut(&mut self) -> &mut LiveGame {
        self.local.as_mut().map_or(&mut self.remote, |local| &mut local.live)
    }

    pub(super) fn preview(&mut self, settings: &Settings) {
        self.preview = opening(settings);
    }

    pub(super) fn pause_remote(&mut self) {
        self.remote.pause();
    }

    pub(super) fn catch_up(&mut self) {
        self.remote.catch_up();
    }

    /// Asks the relay for a game, whose first step comes `delay_ms` after it starts.
    pub(super) fn start_remote(&mut self, take_over: bool, delay_ms: f64, shell: &mut Shell) {
        self.rejoin();
        self.remote.await_start(delay_ms);
        let size = shell.settings.size();
        shell.connection.send(ClientMessage::Start {
            mode: mode_field(shell.settings.mode()),
            width: Some(size.width().into()),
            height: Some(size.height().into()),
            take_over,
        });
    }

    pub(super) fn start_local(&mut self, delay_ms: f64, shell: &mut Shell) {
        let seed = Seed::from_bits(shell.random());
        self.rejoin();
        self.local =
            Some(LocalGame::start(start(&shell.settings, seed), seed, delay_ms, shell.now()));
    }

    pub(super) fn retry_locally(&mut self, position: Position, seed: Seed, shell: &mut Shell) {
        let game_id = shell.random().to_string().into();
        self.rejoin();
        self.local = Some(LocalGame::retry(game_id, position, seed, shell.now()));
    }

    /// Drops any local game, at the user's request.
    pub(super) fn rejoin(&mut self) {
        self.local = None;
        self.rejoin_grace_until = 0.0;
    }

    pub(super) fn receive(&mut self, message: &ServerMessage, shell: &mut Shell) {
        if matches!(message, ServerMessage::State(_) | ServerMessage::Start(_)) {
            self.awaits_state = false;
        }
        if self.remote.receive(message, shell.now()).is_err() && !self.awaits_state {
            self.awaits_state = true;
            shell.connection.send(ClientMessage::GetState);
        }
    }

    pub(super) fn disconnect(&mut self) {
        self.remote.disconnect();
    }

    pub(super) fn tick(&mut self, shell: &mut Shell) {
        let speed = shell.settings.speed;
        let now = shell.now();
        if shell.is_hidden {
            self.remote.catch_up();
        }
        for step in self.remote.advance(speed, now) {
            shell.connection.send(step);
        }
        let Some(local) = &mut self.local else { return };
        local.advance(speed, now);
        // A second try sets no best score, and its result stays until the user leaves it.
        if local.is_retry() {
            return;
        }
        // A player's best is that of the games which the relay has.
        if !shell.connection.membership.is_player() {
            let position = &local.live.confirmed().position;
            let game_id = local.game_id().clone();
            shell.record_score(BestScore {
                mode: position.rules,
                game_id,
                score: position.score(),
            });
        }
        let has_shown_result = local.ended_at().is_some_and(|end| now - end > LOCAL_RESULT_MS);
        // The replay of a local game must lead back to that game's result.
        if has_shown_result && shell.is_online() && !shell.is_covered {
            self.local = None;
            if self.remote.is_running() && !self.room().has_live_match() {
                self.rejoin_grace_until = now + REJOIN_GRACE_MS;
            }
        }
    }
}

/// The `mode` of a message that starts a game. A default is left out.
pub(super) fn mode_field(mode: Ruleset) -> Option<String> {
    (!mode.is_default()).then(|| mode.mode().to_owned())
}

fn start(settings: &Settings, seed: Seed) -> Position {
    let size = settings.size();
    settings.mode().start(seed, size, 1).unwrap_or_else(|_| seed.classic(size))
}

/// It has no food or walls, since the relay chooses the seed.
fn opening(settings: &Settings) -> RoomState {
    let (rules, size) = (settings.mode(), settings.size());
    let position = Position { rules, board: rules.board(size), ..Position::classic(size) };
    RoomState { position, ..RoomState::empty("") }
}
