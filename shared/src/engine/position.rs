//! The state of a game on one turn.

use serde::{Deserialize, Serialize, Serializer};

use super::{Board, Cell, Direction, EndReason, Ruleset, Size, Snake, layout};

/// The state of a game on one turn: everything that a player can see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "PositionJson")]
pub struct Position {
    pub rules: Ruleset,
    #[serde(flatten, serialize_with = "serialize_size")]
    pub board: Board,
    /// The number of turns played so far.
    pub turn: u32,
    /// A snake's index is its seat. Dead snakes stay in the list, so seats never change. Outside
    /// the engine this index is called `snake`, because tools and messages use `seat` for its key.
    pub snakes: Vec<Snake>,
    pub food: Vec<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
}

/// Why a turn cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("the game is already over")]
    Over,
    #[error("there must be one move for each of {expected} snakes, not {got}")]
    Count { expected: usize, got: usize },
    #[error("the snake cannot reverse: {0} leads into its own neck")]
    Reversal(Direction),
}

impl Position {
    /// A position on turn 0 with the given snakes and food.
    pub fn new(rules: Ruleset, size: Size, snakes: Vec<Snake>, food: Vec<Cell>) -> Self {
        Self { rules, board: rules.board(size), turn: 0, snakes, food, end_reason: None }
    }

    /// The first position of a classic game, before any food is placed.
    pub fn classic(size: Size) -> Self {
        Self::new(Ruleset::CLASSIC, size, vec![layout::solo_snake(size)], Vec::new())
    }

    /// Plays one turn, given one move for each seat. The moves of dead snakes are ignored.
    ///
    /// This removes food that is eaten and adds none. [`Seed::play`](super::Seed::play) does both.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, if the game is over, if the number of moves is wrong, or if the
    /// snake of a classic game would reverse. In a match a reversal is played, and is fatal.
    pub fn step(&mut self, moves: &[Direction]) -> Result<(), MoveError> {
        if self.is_over() {
            return Err(MoveError::Over);
        }
        if moves.len() != self.snakes.len() {
            return Err(MoveError::Count { expected: self.snakes.len(), got: moves.len() });
        }
        if self.rules.is_classic() && self.is_reversal(0, moves[0]) {
            return Err(MoveError::Reversal(moves[0]));
        }
        self.turn += 1;
        for (snake, &direction) in self.snakes.iter_mut().zip(moves) {
            if snake.is_alive() {
                snake.direction = direction;
            }
        }
        for stage in self.rules.stages() {
            stage(self);
        }
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        self.end_reason.is_some()
    }

    /// The highest score of any snake.
    pub fn score(&self) -> u32 {
        self.snakes.iter().map(|snake| snake.score).max().unwrap_or(0)
    }

    /// The living snakes, with their seats.
    pub fn living(&self) -> impl Iterator<Item = (usize, &Snake)> {
        self.snakes.iter().enumerate().filter(|(_, snake)| snake.is_alive())
    }

    /// The seat that won a match: the last one alive, or the longest at the turn limit.
    pub fn winner(&self) -> Option<usize> {
        if !matches!(self.end_reason, Some(EndReason::LastAlive | EndReason::TurnLimit)) {
            return None;
        }
        let longest = self.living().map(|(_, snake)| snake.body.len()).max()?;
        let mut leaders = self.living().filter(|(_, snake)| snake.body.len() == longest);
        let (seat, _) = leaders.next()?;
        leaders.next().is_none().then_some(seat)
    }

    /// The cell that the head of `seat` would move to, or `None` if it would hit a wall.
    pub fn next_cell(&self, seat: usize, direction: Direction) -> Option<Cell> {
        self.board.step(self.snakes[seat].head(), direction)
    }

    /// Whether `direction` leads the snake of `seat` into its own neck.
    pub fn is_reversal(&self, seat: usize, direction: Direction) -> bool {
        let neck = self.snakes[seat].body.get(1);
        neck.is_some_and(|&neck| self.next_cell(seat, direction) == Some(neck))
    }

    /// The directions in which `seat` is not certain to die on the next turn.
    ///
    /// In a match some of them may still be [risky](Self::risky_moves).
    pub fn safe_moves(&self, seat: usize) -> Vec<Direction> {
        let Some(snake) = self.snakes.get(seat) else { return Vec::new() };
        if !snake.is_alive() || self.is_over() {
            return Vec::new();
        }
        let vacated = usize::from(self.rules.tail_vacates());
        let is_blocked = |cell: Cell| {
            self.living()
                .any(|(_, other)| other.body.iter().rev().skip(vacated).any(|&c| c == cell))
        };
        let is_safe =
            |cell: Cell| !is_blocked(cell) && (snake.health > 1 || self.food.contains(&cell));
        Direction::ALL
            .into_iter()
            .filter(|&direction| self.next_cell(seat, direction).is_some_and(is_safe))
            .collect()
    }

    /// The safe moves that could lose a head-to-head collision, because a rival that is at least as
    /// long can move to the same cell.
    pub fn risky_moves(&self, seat: usize) -> Vec<Direction> {
        let is_risky = |&direction: &Direction| {
            let length = self.snakes[seat].body.len();
            let target = self.next_cell(seat, direction);
            self.living().filter(|&(other, rival)| other != seat && rival.body.len() >= length).any(
                |(other, _)| {
                    self.safe_moves(other)
                        .iter()
                        .any(|&reply| self.next_cell(other, reply) == target)
                },
            )
        };
        self.safe_moves(seat).into_iter().filter(is_risky).collect()
    }

    /// The cells with no living snake and no food, row by row.
    pub fn free_cells(&self) -> Vec<Cell> {
        let mut is_taken = vec![false; self.board.area()];
        for &cell in self.living().flat_map(|(_, snake)| &snake.body).chain(&self.food) {
            is_taken[self.board.index(cell)] = true;
        }
        self.board.cells().filter(|&cell| !is_taken[self.board.index(cell)]).collect()
    }
}

/// A position as JSON gives only the size of its board. The ruleset supplies the rest.
#[derive(Deserialize)]
#[serde(rename = "Position")]
struct PositionJson {
    rules: Ruleset,
    #[serde(flatten)]
    size: Size,
    turn: u32,
    snakes: Vec<Snake>,
    food: Vec<Cell>,
    end_reason: Option<EndReason>,
}

impl From<PositionJson> for Position {
    fn from(json: PositionJson) -> Self {
        let PositionJson { rules, size, turn, snakes, food, end_reason } = json;
        Self { turn, end_reason, ..Self::new(rules, size, snakes, food) }
    }
}

fn serialize_size<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
    board.size().serialize(serializer)
}
