//! One live room at one moment.

use std::{cmp::Reverse, sync::OnceLock, time::Duration};

use snake_shared::wire::{
    LiveRoom, Player, PlayerKind, RoomState, Status, WALL_PLACES, WallBoard, WallMessage, WallSnake,
};
use tokio::time::Instant;

use crate::{game::RoomGame, room::audience::frames};

/// A game that has made no step for longer is less worth watching than any that has.
const STALL: Duration = Duration::from_secs(10);
/// An autopilot that is faster is a blur.
const FASTEST_TO_FOLLOW_MS: u32 = 20;

pub struct Sight {
    pub place: usize,
    pub state: RoomState,
    players: Vec<Player>,
    note: Option<String>,
    moved_at: Instant,
    /// Encoded for the first wall that wants it.
    frame: OnceLock<Vec<u8>>,
}

impl Sight {
    pub(super) fn new(
        place: usize,
        game: &RoomGame,
        viewers: usize,
        before: Option<&Self>,
    ) -> Self {
        let state = RoomState { viewers: viewers as u32, ..game.state().clone() };
        let before = before.filter(|before| before.state.game_id == state.game_id);
        let unmoved = before.filter(|before| before.state.game.turn == state.game.turn);
        // Nobody has the credit for a game before its first step, and nobody drives it after its last.
        let players = match (game.players(), &state.control.driver) {
            ([], Some(driver)) => vec![driver.clone()],
            ([], None) => before.map(|before| before.players.clone()).unwrap_or_default(),
            (players, _) => players.to_vec(),
        };
        Self {
            place,
            players,
            note: latest_note(&state, before),
            moved_at: unmoved.map_or_else(Instant::now, |before| before.moved_at),
            frame: OnceLock::new(),
            state,
        }
    }

    pub fn summary(&self) -> LiveRoom {
        let RoomState { room, game_id, status, game, viewers, .. } = &self.state;
        LiveRoom {
            room: room.clone(),
            game_id: game_id.clone().unwrap_or_default(),
            rules: game.rules,
            width: game.size.width(),
            height: game.size.height(),
            status: *status,
            players: self.players.clone(),
            turn: game.turn,
            score: game.score(),
            viewers: *viewers,
            note: self.note.clone(),
            idle_ms: self.moved_at.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        }
    }

    /// Its board as a message to a wall.
    pub fn frame(&self) -> &[u8] {
        self.frame.get_or_init(|| frames::of([WallMessage::Board(self.board().into())]))
    }

    /// Sorts the most watchable first: a game that moves, at a pace that an eye can follow, with
    /// reasons to read and with people or models in it.
    pub(super) fn watchability(&self) -> impl Ord + use<> {
        let RoomState { status, control, arena, viewers, game, .. } = &self.state;
        let is_moving = *status == Status::Running && self.moved_at.elapsed() < STALL;
        let is_a_blur = control.tick_ms.is_some_and(|ms| ms < FASTEST_TO_FOLLOW_MS);
        let seated = self.state.seats().iter().filter_map(|seat| seat.player.as_ref());
        let mut kinds = seated.chain(&control.driver).map(|player| player.kind);
        let merits = [
            (self.note.is_some(), 4),
            (kinds.any(|kind| matches!(kind, PlayerKind::Person | PlayerKind::Client)), 3),
            (arena.is_some(), 2),
            (*viewers > 1, 1),
        ];
        let merit: u32 = merits.iter().map(|&(has, worth)| u32::from(has) * worth).sum();
        Reverse((is_moving, !is_a_blur, merit, game.score()))
    }

    fn board(&self) -> WallBoard {
        let RoomState { room, status, game, control, arena, viewers, .. } = &self.state;
        let player = |seat| match arena {
            Some(_) => self.state.player_of(seat).cloned(),
            None => control.driver.as_ref().or(self.players.last()).cloned(),
        };
        let snakes = game.snakes.iter().enumerate();
        WallBoard {
            place: self.place % WALL_PLACES,
            room: room.clone(),
            status: *status,
            rules: game.rules,
            size: game.size,
            turn: game.turn,
            snakes: snakes.map(|(seat, snake)| WallSnake::new(snake, player(seat))).collect(),
            food: game.food.clone(),
            end_reason: game.end_reason,
            note: self.note.clone(),
            viewers: *viewers,
        }
    }
}

/// A seat keeps only its last note, so the newest is the one that has just changed.
fn latest_note(state: &RoomState, before: Option<&Sight>) -> Option<String> {
    let earlier = |seat: usize| before?.state.seats().get(seat)?.note.as_ref();
    let mut seats = state.seats().iter().enumerate();
    let changed =
        seats.find_map(|(index, seat)| seat.note.as_ref().filter(|&it| Some(it) != earlier(index)));
    let of_classic = state.recent.iter().rev().find_map(|step| step.note.as_ref());
    changed.or(of_classic).or(before.and_then(|before| before.note.as_ref())).cloned()
}
