//! A game in the form that `replay.js` draws, which needs no rules.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::{Cell, Direction, Position, Seed, Snake};

/// Cells are numbered row by row.
#[derive(Serialize)]
pub struct Replay {
    title: String,
    /// How it ended, or why.
    pub verdict: String,
    steps: u32,
    /// The snake that is drawn in the main colour.
    pub own_seat: usize,
    /// For each snake, its first cells from the tail up, and then each that its head came to.
    trails: Vec<Vec<usize>>,
    /// The step, each snake's length, the score and the food, whenever one of them changed.
    stages: Vec<(u32, Vec<usize>, u32, Vec<usize>)>,
    /// What was said, by the step from which the move was made.
    pub words: BTreeMap<u32, String>,
    /// The step on which it opens, if one decided it.
    pub decisive_step: Option<u32>,
    /// From the head on that step: the cells of the way out, and of the move that was made.
    escape: Vec<usize>,
    played: Option<(i16, i16)>,
}

impl Replay {
    /// Plays `turns` from `game`, which must be on turn 0. Each has a move for every snake.
    pub fn of(
        title: String,
        mut game: Position,
        seed: Seed,
        turns: impl Iterator<Item = Vec<Direction>>,
    ) -> anyhow::Result<Self> {
        let board = game.board.clone();
        let index = |cell: &Cell| board.index(*cell);
        let stage = |game: &Position| {
            let lengths = game.snakes.iter().map(|snake| cells(snake).len()).collect();
            (game.turn, lengths, game.score(), game.food.iter().map(index).collect())
        };
        let trail = |snake| cells(snake).iter().rev().map(index).collect();
        let mut replay = Self {
            title,
            verdict: String::new(),
            steps: 0,
            own_seat: 0,
            trails: game.snakes.iter().map(trail).collect(),
            stages: vec![stage(&game)],
            words: BTreeMap::new(),
            decisive_step: None,
            escape: Vec::new(),
            played: None,
        };
        for moves in turns {
            seed.play(&mut game, &moves)?;
            for (trail, snake) in replay.trails.iter_mut().zip(&game.snakes) {
                let head = index(&snake.head());
                // A snake that hit a wall has not moved.
                trail.extend((trail.last() != Some(&head)).then_some(head));
            }
            let now = stage(&game);
            if replay.stages.last().is_none_or(|old| (&old.1, &old.3) != (&now.1, &now.3)) {
                replay.stages.push(now);
            }
        }
        Ok(Self { steps: game.turn, ..replay })
    }

    /// Opens it on `position`, where `played` was the move and `escape` the way out.
    pub fn mark(&mut self, position: &Position, played: Option<Direction>, escape: &[Direction]) {
        let board = &position.board;
        let head = position.snakes[0].head();
        let way = escape.iter().scan(head, |cell, &direction| {
            *cell = board.step(*cell, direction)?;
            Some(*cell)
        });
        self.escape = [head].into_iter().chain(way).map(|cell| board.index(cell)).collect();
        self.played = played.map(Direction::offset);
        self.decisive_step = Some(position.turn);
    }
}

/// Without the segments that share the tail's cell in a match.
fn cells(snake: &Snake) -> Vec<Cell> {
    let mut cells = Vec::from(snake.body.clone());
    cells.dedup();
    cells
}
