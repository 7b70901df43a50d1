//! The rooms that are live: as `api/live` lists them, and as the wall's socket sends them.
//!
//! The *wall* is the screen that has a board for each live room. It is not a board's edge.

use serde::{Deserialize, Serialize};

use super::{Player, Problem, Status};
use crate::{
    engine::{
        Board, Cell, Death, Direction, EndReason, FULL_HEALTH, Position, Ruleset, Size, Snake,
    },
    ids::GameId,
};

/// How many places a page of the wall has with `paging=fixed`, which the browser's wall uses.
pub const WALL_PLACES: usize = 36;

/// `GET api/live?limit=&from=&order=`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveList {
    pub rooms: Vec<LiveRoom>,
    /// The number of live rooms on all pages.
    pub total: usize,
    /// The `from` that gives the next page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<usize>,
}

/// A room whose game is being played, or whose lobby is open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveRoom {
    pub room: String,
    pub game_id: GameId,
    pub rules: Ruleset,
    pub width: u8,
    pub height: u8,
    pub status: Status,
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
    pub viewers: u32,
    /// The latest note that any player wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The time since its last step.
    pub idle_ms: u32,
}

/// What the relay sends to a wall. Each board comes whole, so a slow reader only sees fewer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WallMessage {
    /// The paging. It is sent first, whenever it changes, and periodically as a heartbeat.
    Page(WallPage),
    Board(Box<WallBoard>),
    /// This place of the page is free again.
    Gone(usize),
    Error(Problem),
}

/// Pages count from 1. `previous` and `next` skip empty pages, but fixed paging always offers page
/// 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WallPage {
    pub page: usize,
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// The number of boards on all pages.
    pub boards: usize,
}

/// One room on the wall.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WallBoard {
    /// Its place on its page, from 0.
    pub place: usize,
    pub room: String,
    pub status: Status,
    pub rules: Ruleset,
    pub size: Size,
    pub turn: u32,
    pub snakes: Vec<WallSnake>,
    pub food: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Cell>,
    pub end_reason: Option<EndReason>,
    /// The latest note that any player wrote.
    pub note: Option<String>,
    /// The turn that resulted from the move which carried `note`.
    pub note_turn: Option<u32>,
    /// In a match, the snake whose player wrote `note`.
    pub note_snake: Option<usize>,
    pub viewers: u32,
}

/// A snake whose body is a string of directions, which takes a fifteenth of the bytes of its cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WallSnake {
    pub player: Option<Player>,
    pub head: Cell,
    pub direction: Direction,
    /// The way from each segment to the next, as `U`, `D`, `L` or `R`; `.` if they share a cell.
    pub body: String,
    pub score: u32,
    pub death: Option<Death>,
}

impl WallSnake {
    pub fn new(snake: &Snake, board: &Board, player: Option<Player>) -> Self {
        let letter = |(from, to): (&Cell, &Cell)| {
            board.direction_between(*from, *to).map_or('.', Direction::letter)
        };
        let body = snake.body.iter().zip(snake.body.iter().skip(1)).map(letter).collect();
        let Snake { direction, score, death, .. } = *snake;
        Self { player, head: snake.head(), direction, body, score, death }
    }

    fn snake(&self, board: &Board) -> Snake {
        let rest = self.body.chars().scan(self.head, |cell, letter| {
            let way = Direction::from_letter(letter);
            *cell = way.and_then(|way| board.step(*cell, way)).unwrap_or(*cell);
            Some(*cell)
        });
        let Self { head, direction, score, death, .. } = *self;
        let body = std::iter::once(head).chain(rest).collect();
        Snake { body, direction, health: FULL_HEALTH, score, death }
    }
}

impl WallBoard {
    /// The position, in which every snake has full health because the wall is not sent that.
    pub fn position(&self) -> Position {
        let Self { rules, size, turn, end_reason, .. } = *self;
        let mut board = rules.board(size);
        board.set_walls(&self.walls);
        board.set_hazards(&self.hazards);
        let snakes = self.snakes.iter().map(|snake| snake.snake(&board)).collect();
        Position {
            rules,
            board,
            turn,
            snakes,
            food: self.food.clone(),
            end_reason,
            is_endless: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snake_comes_back_from_its_letters() {
        let cells = [(1, 1), (1, 0), (0, 0), (0, 1), (0, 2), (1, 2), (1, 2)];
        let snake = Snake::new(cells.map(|(x, y)| Cell::new(x, y)), Direction::Down);
        let board = Ruleset::ARENA.board(Size::ARENA);
        let sent = WallSnake::new(&snake, &board, None);
        assert_eq!((&*sent.body, sent.snake(&board)), ("ULDDR.", snake));
    }
}
