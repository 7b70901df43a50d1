//! A stand-in for the relay, so that the page stays playable without one.

use snake_shared::{
    engine::{Direction, Position, Seed, Size},
    ids::GameId,
    record::{self, GameResult, Record},
    wire::{
        ClientMessage, Control, Game, Player, PlayerKind, RoomState, ServerMessage, Status, Step,
    },
};

use super::game::LiveGame;

/// A classic game whose owner is the page. It is never saved or ranked.
#[derive(Debug)]
pub struct LocalGame {
    pub live: LiveGame,
    /// Whether it goes on from a turn of another game.
    pub is_retry: bool,
    seed: Seed,
    start: Option<Position>,
    turns: Vec<Step>,
}

impl LocalGame {
    const VIEWER: u64 = 0;

    pub fn new(seed: Seed) -> Self {
        let mut live = LiveGame::default();
        live.viewer = Some(Self::VIEWER);
        Self { live, is_retry: false, seed, start: None, turns: Vec::new() }
    }

    /// One that waits in `position` for its first key.
    pub fn retry(game_id: GameId, position: Position, seed: Seed, now: f64) -> Self {
        let mut local = Self { is_retry: true, ..Self::new(seed) };
        local.start(game_id, position, now);
        local
    }

    /// Answers what the game has sent, as a relay would.
    pub fn answer(&mut self, now: f64) {
        while !self.live.outbox.is_empty() {
            match self.live.outbox.remove(0) {
                ClientMessage::Start { width: Some(width), height: Some(height), .. } => {
                    let size = Size::new(width, height).unwrap_or(Size::STANDARD);
                    self.start(self.seed.to_string().into(), self.seed.classic(size), now);
                }
                ClientMessage::Step { direction, .. } => self.step(direction, now),
                _ => {}
            }
        }
    }

    /// The game so far, once it has started. It has no room and no date.
    pub fn record(&self) -> Option<Record> {
        let room = &self.live.confirmed;
        Some(Record {
            format: record::FORMAT.into(),
            version: record::VERSION,
            game_id: room.game_id.clone()?,
            room: String::new(),
            started_at: 0,
            seed: Some(self.seed),
            seed_chosen: true,
            players: Vec::from_iter(room.control().driver.clone()),
            result: GameResult::of(&room.position),
            start: self.start.clone()?,
            turns: self.turns.clone(),
        })
    }

    fn start(&mut self, game_id: GameId, position: Position, now: f64) {
        self.start = Some(position.clone());
        let driver = Some(Player { kind: PlayerKind::Person, name: String::new() });
        let control = Control { driver, viewer: Some(Self::VIEWER), ..Control::default() };
        let state = RoomState { game: Game::classic(control), ..running_state(game_id, position) };
        self.live.receive(&ServerMessage::Start(state.into()), now);
    }

    fn step(&mut self, direction: Direction, now: f64) {
        let (mut game, moves) = (self.live.confirmed.position.clone(), vec![direction]);
        if let Ok(food) = self.seed.play(&mut game, &moves) {
            let step = Step { moves, food, ..Step::default() };
            self.turns.push(step.clone());
            self.live.receive(&ServerMessage::Step { turn: game.turn, step }, now);
        }
    }
}

/// `game` as a room would show it.
pub fn running_state(game_id: GameId, game: Position) -> RoomState {
    RoomState {
        game_id: Some(game_id),
        status: Status::Running,
        position: game,
        ..RoomState::empty("")
    }
}
