//! One live room at one moment.

use std::{borrow::Cow, cmp::Reverse, sync::OnceLock, time::Duration};

use snake_game::RoomGame;
use snake_shared::wire::{
    Game, LiveRoom, Player, PlayerKind, RoomState, Status, WallBoard, WallMessage, WallSnake,
};
use tokio::time::Instant;

use super::Paging;
use crate::room::audience::frames;

/// A game that has made no step for longer is less worth watching than any that has.
const STALL: Duration = Duration::from_secs(10);
/// An autopilot that is faster is a blur.
const FASTEST_TO_FOLLOW_MS: u32 = 20;

pub struct RoomSummary {
    pub place: usize,
    pub state: RoomState,
    players: Vec<Player>,
    moved_at: Instant,
    /// The message for its usual place under each kind of paging, encoded once for all walls.
    frames: [OnceLock<Vec<u8>>; Paging::ALL.len()],
}

impl RoomSummary {
    pub(super) fn new(
        place: usize,
        game: &RoomGame,
        viewers: usize,
        before: Option<&Self>,
    ) -> Self {
        let state = RoomState { viewers: viewers as u32, ..game.state().clone() };
        let before = before.filter(|before| before.state.game_id == state.game_id);
        let unmoved = before.filter(|before| before.state.position.turn == state.position.turn);
        // Nobody has the credit for a game before its first step, and nobody drives it after its last.
        let players = match (game.players(), &state.control().driver) {
            ([], Some(driver)) => vec![driver.clone()],
            ([], None) => before.map(|before| before.players.clone()).unwrap_or_default(),
            (players, _) => players.to_vec(),
        };
        Self {
            place,
            players,
            moved_at: unmoved.map_or_else(Instant::now, |before| before.moved_at),
            frames: Default::default(),
            state,
        }
    }

    pub fn listing(&self) -> LiveRoom {
        let RoomState { room, game_id, status, position: game, viewers, .. } = &self.state;
        LiveRoom {
            room: room.clone(),
            game_id: game_id.clone().unwrap_or_else(|| "".into()),
            rules: game.rules,
            width: game.board.width(),
            height: game.board.height(),
            status: *status,
            players: self.players.clone(),
            turn: game.turn,
            score: game.score(),
            viewers: *viewers,
            note: latest_note(&self.state).map(|note| note.text.clone()),
            idle_ms: self.moved_at.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        }
    }

    /// Its board as a message to a wall that shows it in `place`, counted from 0 on that page.
    pub fn frame(&self, place: usize) -> Cow<'_, [u8]> {
        let encode = || frames::of([WallMessage::Board(self.board(place).into())]);
        match Paging::ALL.iter().position(|paging| self.place % paging.places() == place) {
            Some(index) => Cow::Borrowed(self.frames[index].get_or_init(encode).as_slice()),
            None => Cow::Owned(encode()),
        }
    }

    /// Sorts the most watchable first: a game that moves, at a pace that an eye can follow, with
    /// reasons to read and with people or models in it.
    pub(super) fn watchability(&self) -> impl Ord + use<> {
        let RoomState { status, viewers, position: game, .. } = &self.state;
        let control = self.state.control();
        let is_moving = *status == Status::Running && self.moved_at.elapsed() < STALL;
        let is_a_blur = control.tick_ms.is_some_and(|ms| ms < FASTEST_TO_FOLLOW_MS);
        let seated = self.state.seats().iter().filter_map(|seat| seat.player.as_ref());
        let mut kinds = seated.chain(&control.driver).map(|player| player.kind);
        let merits = [
            (latest_note(&self.state).is_some(), 4),
            (kinds.any(|kind| matches!(kind, PlayerKind::Person | PlayerKind::Client)), 3),
            (self.state.is_match(), 2),
            (*viewers > 1, 1),
        ];
        let merit: u32 = merits.iter().map(|&(has, worth)| u32::from(has) * worth).sum();
        Reverse((is_moving, !is_a_blur, merit, game.score()))
    }

    fn board(&self, place: usize) -> WallBoard {
        let RoomState { room, status, position: game, viewers, .. } = &self.state;
        let player = |seat| match &self.state.game {
            Game::Match(_) => self.state.player_of(seat).cloned(),
            Game::Classic(classic) => {
                classic.control.driver.as_ref().or(self.players.last()).cloned()
            }
        };
        let snakes = game.snakes.iter().enumerate();
        let note = latest_note(&self.state);
        WallBoard {
            place,
            room: room.clone(),
            status: *status,
            rules: game.rules,
            size: game.board.size(),
            turn: game.turn,
            snakes: snakes
                .map(|(seat, snake)| WallSnake::new(snake, &game.board, player(seat)))
                .collect(),
            food: game.food.clone(),
            end_reason: game.end_reason,
            note: note.map(|note| note.text.clone()),
            note_turn: note.map(|note| note.turn),
            note_snake: note.and_then(|note| note.snake),
            viewers: *viewers,
        }
    }
}

#[derive(Clone, Copy)]
struct Note<'a> {
    text: &'a String,
    turn: u32,
    /// Its author's snake, in a match.
    snake: Option<usize>,
}

/// The latest note that any player wrote.
fn latest_note(state: &RoomState) -> Option<Note<'_>> {
    let of_seats = state.seats().iter().enumerate().filter_map(|(snake, seat)| {
        Some(Note { text: seat.note.as_ref()?, turn: seat.note_turn?, snake: Some(snake) })
    });
    let of_classic = state
        .recent()
        .iter()
        .filter_map(|step| Some(Note { text: step.note.as_ref()?, turn: step.turn, snake: None }));
    of_seats.chain(of_classic).max_by_key(|note| note.turn)
}
