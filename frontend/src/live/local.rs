//! A game that the page referees itself, so that it stays playable without the relay.

use snake_shared::{
    engine::{Direction, Position, Seed},
    ids::GameId,
    record::{self, GameResult, Record},
    wire::{
        ClientMessage, Control, Game, Player, PlayerKind, RoomState, ServerMessage, Status, Step,
    },
};

use super::{LiveGame, Speed};

/// The viewer number that the page gives itself.
const VIEWER: u64 = 0;

/// A classic game that is never saved or ranked. It answers its [`LiveGame`] as a relay would.
#[derive(Debug)]
pub struct LocalGame {
    pub live: LiveGame,
    game_id: GameId,
    seed: Seed,
    start: Position,
    turns: Vec<Step>,
    is_retry: bool,
    ended_at: Option<f64>,
}

impl LocalGame {
    /// A new game, whose first step comes after `delay_ms`.
    pub fn start(position: Position, seed: Seed, delay_ms: f64, now: f64) -> Self {
        let mut local = Self::new(seed.to_string().into(), position, seed);
        local.live.await_start(delay_ms);
        local.announce(now);
        local
    }

    /// A second try, which waits in `position` for its first key.
    pub fn retry(game_id: GameId, position: Position, seed: Seed, now: f64) -> Self {
        let mut local = Self { is_retry: true, ..Self::new(game_id, position, seed) };
        local.announce(now);
        local
    }

    fn new(game_id: GameId, start: Position, seed: Seed) -> Self {
        let live = LiveGame::default();
        Self { live, game_id, seed, start, turns: Vec::new(), is_retry: false, ended_at: None }
    }

    pub fn game_id(&self) -> &GameId {
        &self.game_id
    }

    pub fn is_retry(&self) -> bool {
        self.is_retry
    }

    pub fn ended_at(&self) -> Option<f64> {
        self.ended_at
    }

    /// The game so far. Its record has no room and no date.
    pub fn record(&self) -> Record {
        let room = self.live.confirmed();
        Record {
            format: record::FORMAT.into(),
            version: record::VERSION,
            game_id: self.game_id.clone(),
            room: String::new(),
            started_at: 0,
            event: None,
            seed: Some(self.seed),
            seed_chosen: true,
            players: room.control().driver.iter().cloned().collect(),
            customizations: Vec::new(),
            move_timeout_ms: None,
            log: None,
            result: GameResult::of(&room.position),
            start: self.start.clone(),
            turns: self.turns.clone(),
        }
    }

    /// Takes the steps that are due, and confirms each at once.
    pub fn advance(&mut self, speed: Speed, now: f64) {
        for message in self.live.advance(speed, now) {
            if let ClientMessage::Step { direction, .. } = message {
                self.step(direction, now);
            }
        }
        if !self.live.is_running() {
            self.ended_at.get_or_insert(now);
        }
    }

    fn announce(&mut self, now: f64) {
        let driver = Some(Player::new(PlayerKind::Person, String::new()));
        let control = Control { driver, viewer: Some(VIEWER), ..Control::default() };
        let state = RoomState {
            game: Game::classic(control),
            ..running_state(self.game_id.clone(), self.start.clone())
        };
        self.deliver(
            &ServerMessage::Welcome {
                viewer: VIEWER,
                can_drive: true,
                is_operator: true,
                player: None,
            },
            now,
        );
        self.deliver(&ServerMessage::Start(state.into()), now);
    }

    fn step(&mut self, direction: Direction, now: f64) {
        let mut position = self.live.confirmed().position.clone();
        let moves = vec![direction];
        if let Ok(food) = self.seed.play(&mut position, &moves) {
            let step = Step { moves, food, ..Step::default() };
            self.turns.push(step.clone());
            self.deliver(&ServerMessage::Step { turn: position.turn, step }, now);
        }
    }

    fn deliver(&mut self, message: &ServerMessage, now: f64) {
        // No message is lost within the page, so there can be no gap.
        let _ = self.live.receive(message, now);
    }
}

/// The state of a nameless room in which `position` is being played.
pub fn running_state(game_id: GameId, position: Position) -> RoomState {
    RoomState { game_id: Some(game_id), status: Status::Running, position, ..RoomState::empty("") }
}
