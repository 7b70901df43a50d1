//! A snapshot of one live room.

use std::{borrow::Cow, sync::OnceLock};

use snake_game::{RoomGame, ranking::listed_name};
use snake_shared::{
    ids::GameId,
    wire::{Game, LiveRoom, Player, PlayerKind, RoomState, WallBoard, WallMessage, WallSnake},
};
use tokio::time::Instant;

use super::{Paging, note::Note, watchability::Watchability};
use crate::room::audience::frames;

/// A live room at one moment. It is immutable, and shared by every wall and listing that shows it.
pub struct RoomSummary {
    /// The room's place in the directory, counted from 0.
    pub place: usize,
    pub state: RoomState,
    game_id: GameId,
    players: Vec<Player>,
    moved_at: Instant,
    /// The encoded board for the room's usual place under each kind of paging.
    frames: [OnceLock<Vec<u8>>; Paging::ALL.len()],
}

impl RoomSummary {
    /// Returns `None` for a room that has had no game.
    pub(super) fn new(
        place: usize,
        game: &RoomGame,
        viewers: usize,
        previous: Option<&Self>,
    ) -> Option<Self> {
        let game_id = game.id()?.clone();
        let state = RoomState { viewers: viewers as u32, ..game.state().clone() };
        let previous = previous.filter(|previous| previous.game_id == game_id);
        let moved_at = match previous {
            Some(previous) if previous.state.position.turn == state.position.turn => {
                previous.moved_at
            }
            _ => Instant::now(),
        };
        // A game credits no player before its first step, and has no driver after its end.
        let players = match (game.players(), &state.control().driver) {
            ([], Some(driver)) => vec![driver.clone()],
            ([], None) => previous.map(|previous| previous.players.clone()).unwrap_or_default(),
            (players, _) => players.to_vec(),
        };
        Some(Self { place, state, game_id, players, moved_at, frames: Default::default() })
    }

    /// The room's entry in a list of live rooms.
    pub fn listing(&self) -> LiveRoom {
        let RoomState { room, status, position, viewers, .. } = &self.state;
        LiveRoom {
            room: room.clone(),
            game_id: self.game_id.clone(),
            rules: position.rules,
            width: position.board.width(),
            height: position.board.height(),
            status: *status,
            players: self.players.clone(),
            turn: position.turn,
            score: position.score(),
            viewers: *viewers,
            note: Note::latest_in(&self.state).map(|note| note.text.to_owned()),
            idle_ms: self.moved_at.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        }
    }

    /// The room's board as a frame for a wall that shows it in `place`, counted from 0 on that
    /// page. The frame for its usual place is encoded once for all walls.
    pub fn frame(&self, place: usize) -> Cow<'_, [u8]> {
        let encode = || frames::of([WallMessage::Board(Box::new(self.board(place)))]);
        match Paging::ALL.iter().position(|paging| self.place % paging.places() == place) {
            Some(index) => Cow::Borrowed(self.frames[index].get_or_init(encode).as_slice()),
            None => Cow::Owned(encode()),
        }
    }

    pub(super) fn watchability(&self) -> Watchability {
        Watchability::of(&self.state, self.moved_at.elapsed())
    }

    fn board(&self, place: usize) -> WallBoard {
        let RoomState { room, status, position, viewers, .. } = &self.state;
        let snakes = position.snakes.iter().enumerate();
        let note = Note::latest_in(&self.state);
        WallBoard {
            place,
            room: room.clone(),
            status: *status,
            rules: position.rules,
            size: position.board.size(),
            turn: position.turn,
            snakes: snakes
                .map(|(seat, snake)| WallSnake::new(snake, &position.board, self.player_of(seat)))
                .collect(),
            food: position.food.clone(),
            walls: position.board.walls().to_vec(),
            hazards: position.board.hazards().to_vec(),
            end_reason: position.end_reason,
            note: note.map(|note| note.text.to_owned()),
            note_turn: note.map(|note| note.turn),
            note_snake: note.and_then(|note| note.snake),
            viewers: *viewers,
        }
    }

    fn player_of(&self, seat: usize) -> Option<Player> {
        match &self.state.game {
            Game::Classic(classic) => classic.control.driver.clone().or_else(|| self.last_player()),
            Game::Match(_) => self.state.player_of(seat).cloned(),
        }
    }

    /// Who stands for a classic game that has no driver. An autopilot is named as in the rankings.
    fn last_player(&self) -> Option<Player> {
        let autopilot = self.players.iter().find(|player| player.kind == PlayerKind::Autopilot);
        let mut player = autopilot.or(self.players.last())?.clone();
        if player.kind == PlayerKind::Autopilot && player.player_id.is_none() {
            player.plays_for = listed_name(&self.players).filter(|name| *name != player.name);
        }
        Some(player)
    }
}
