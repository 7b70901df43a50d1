//! A stand-in for the relay, so that the page stays playable without one.

use snake_shared::{
    engine::{Direction, Seed, Size},
    wire::{ClientMessage, Control, Player, PlayerKind, RoomState, ServerMessage, Status, Step},
};

use super::game::LiveGame;

/// A classic game whose owner is the page. It is never saved or ranked.
#[derive(Debug)]
pub struct LocalGame {
    pub live: LiveGame,
    seed: Seed,
}

impl LocalGame {
    const VIEWER: u64 = 0;

    pub fn new(seed: Seed) -> Self {
        let mut live = LiveGame::default();
        live.viewer = Some(Self::VIEWER);
        Self { live, seed }
    }

    /// Answers what the game has sent, as a relay would.
    pub fn answer(&mut self, now: f64) {
        while !self.live.outbox.is_empty() {
            match self.live.outbox.remove(0) {
                ClientMessage::Start { width: Some(width), height: Some(height), .. } => {
                    self.start(Size::new(width, height).unwrap_or(Size::STANDARD), now);
                }
                ClientMessage::Step { direction, .. } => self.step(direction, now),
                _ => {}
            }
        }
    }

    fn start(&mut self, size: Size, now: f64) {
        let driver = Some(Player { kind: PlayerKind::Person, name: String::new() });
        let state = RoomState {
            game_id: Some(self.seed.to_string()),
            status: Status::Running,
            game: self.seed.classic(size),
            control: Control { driver, viewer: Some(Self::VIEWER), ..Control::default() },
            ..RoomState::empty("")
        };
        self.live.receive(&ServerMessage::Start(state.into()), now);
    }

    fn step(&mut self, direction: Direction, now: f64) {
        let (mut game, moves) = (self.live.confirmed.game.clone(), vec![direction]);
        if let Ok(food) = self.seed.play(&mut game, &moves) {
            let step = Step { moves, food, ..Step::default() };
            self.live.receive(&ServerMessage::Step { turn: game.turn, step }, now);
        }
    }
}
