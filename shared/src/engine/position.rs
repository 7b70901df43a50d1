//! The state of a game on one turn.

use super::{Board, Cell, Direction, EndReason, Ruleset, Size, Snake, layout};

/// The state of a game on one turn: everything that a player can see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub rules: Ruleset,

    pub board: Board,
    /// The number of turns played so far.
    pub turn: u32,
    /// A snake's index is its seat. Dead snakes stay in the list, so seats never change. Outside
    /// the engine this index is called `snake`, because tools and messages use `seat` for its key.
    pub snakes: Vec<Snake>,
    pub food: Vec<Cell>,
    pub end_reason: Option<EndReason>,
    /// Whether this match has no turn limit, as one from a Battlesnake log has none.
    pub is_endless: bool,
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
        let board = rules.board(size);
        Self { rules, board, turn: 0, snakes, food, end_reason: None, is_endless: false }
    }

    /// The first position of a classic game, before any food is placed.
    pub fn classic(size: Size) -> Self {
        Self::new(Ruleset::CLASSIC, size, vec![layout::classic_snake(size)], Vec::new())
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

    /// The place of `seat` in a match as it stands, from 1. A snake that has lived longer is ahead,
    /// and among the living a longer one is. Snakes that tie share a place.
    pub fn place(&self, seat: usize) -> usize {
        let merit = |snake: &Snake| match snake.death {
            Some(death) => (death.turn, 0),
            None => (u32::MAX, snake.body.len()),
        };
        1 + self.snakes.iter().filter(|&rival| merit(rival) > merit(&self.snakes[seat])).count()
    }

    /// The seat that is alone in first place when the rules have ended a match. A lone snake wins
    /// only by lasting until the turn limit.
    pub fn winner(&self) -> Option<usize> {
        match self.end_reason? {
            EndReason::LastAlive | EndReason::TurnLimit => {}
            EndReason::Eliminated if self.snakes.len() > 1 => {}
            _ => return None,
        }
        let mut leaders = (0..self.snakes.len()).filter(|&seat| self.place(seat) == 1);
        leaders.next().filter(|_| leaders.next().is_none())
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
        let keeps_health = |cell: Cell| i32::from(snake.health) > 1 + self.board.damage_on(cell);
        let is_safe =
            |cell: Cell| !is_blocked(cell) && (keeps_health(cell) || self.food.contains(&cell));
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

    /// The cells with no wall, no living snake and no food, row by row.
    pub fn free_cells(&self) -> Vec<Cell> {
        let mut is_taken = vec![false; self.board.area()];
        let bodies = self.living().flat_map(|(_, snake)| &snake.body);
        for &cell in bodies.chain(&self.food).chain(self.board.walls()) {
            is_taken[self.board.index(cell)] = true;
        }
        self.board.cells().filter(|&cell| !is_taken[self.board.index(cell)]).collect()
    }
}
