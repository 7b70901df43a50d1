//! One player's game on one seed. Models and baselines are measured by this same code.

use std::{cmp::Reverse, collections::BinaryHeap};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_shared::engine::{Direction, EndReason, Game, MoveError, Seed, Size};

use crate::model::Tokens;

/// How an evaluated game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Wall,
    #[serde(rename = "self")]
    OwnBody,
    /// The player stopped moving.
    Stalled,
    /// Alive at the cap on steps.
    StepCap,
    Won,
}

impl Ending {
    pub fn label(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::OwnBody => "self",
            Self::Stalled => "stalled",
            Self::StepCap => "step cap",
            Self::Won => "won",
        }
    }
}

/// What a game cost a model. Failed requests are no part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub replies: u32,
    pub refused: u32,
    /// The replies that ran into the limit on tokens.
    #[serde(default)]
    pub cut_replies: u32,
    pub milliseconds: u64,
    /// Absent unless the provider counted them for every reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
}

/// One game, as `results.json` keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameLog {
    pub seed: Seed,
    /// Absent while the game is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    pub score: u32,
    pub steps: u32,
    /// The steps up to the last food eaten.
    pub food_steps: u32,
    /// The fewest in which the same foods could have been reached.
    pub shortest_steps: u32,
    /// A letter a step: `U`, `D`, `L` or `R`.
    pub moves: String,
    /// The game's id on the relay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// The optional parts of a request that the provider would not take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_without: Option<String>,
}

impl GameLog {
    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        let named = |mark| Direction::ALL.into_iter().find(|&direction| letter(direction) == mark);
        self.moves.chars().filter_map(named)
    }
}

fn letter(direction: Direction) -> char {
    match direction {
        Direction::Up => 'U',
        Direction::Down => 'D',
        Direction::Left => 'L',
        Direction::Right => 'R',
    }
}

/// A game in play, with its log so far.
pub struct Attempt {
    pub game: Game,
    pub log: GameLog,
    max_steps: u32,
    /// The shortest way to the present food, from where the snake was when it appeared.
    shortest: u32,
}

impl Attempt {
    pub fn new(seed: Seed, size: Size, max_steps: u32) -> Self {
        let game = seed.classic(size);
        let log = GameLog {
            seed,
            ending: None,
            score: 0,
            steps: 0,
            food_steps: 0,
            shortest_steps: 0,
            moves: String::new(),
            game_id: None,
            effort: None,
            sent_without: None,
        };
        Self { shortest: shortest_path(&game), game, log, max_steps }
    }

    /// Plays a saved game again, and refuses one whose figures its moves do not give.
    pub fn replay(saved: &GameLog, size: Size, max_steps: u32) -> anyhow::Result<Self> {
        let mut attempt = Self::new(saved.seed, size, max_steps);
        let fault = || format!("the game on seed {} is not what its moves give", saved.seed);
        for direction in saved.directions() {
            attempt.step(direction).with_context(fault)?;
        }
        let log = &mut attempt.log;
        log.ending = log.ending.or(saved.ending.filter(|&ending| ending == Ending::Stalled));
        (log.game_id, log.effort) = (saved.game_id.clone(), saved.effort);
        log.sent_without.clone_from(&saved.sent_without);
        ensure!(log == saved, fault());
        Ok(attempt)
    }

    pub fn is_over(&self) -> bool {
        self.log.ending.is_some()
    }

    pub fn steps_left(&self) -> u32 {
        self.max_steps - self.log.steps
    }

    pub fn step(&mut self, direction: Direction) -> Result<(), MoveError> {
        if self.is_over() {
            return Err(MoveError::Over);
        }
        let Self { game, log, .. } = self;
        log.seed.play(game, &[direction])?;
        log.moves.push(letter(direction));
        log.steps = game.turn;
        if game.score() > log.score {
            (log.score, log.food_steps) = (game.score(), game.turn);
            log.shortest_steps += std::mem::replace(&mut self.shortest, shortest_path(game));
        }
        log.ending = match game.end_reason {
            Some(EndReason::Wall) => Some(Ending::Wall),
            Some(EndReason::OwnBody) => Some(Ending::OwnBody),
            Some(_) => Some(Ending::Won),
            None => (game.turn >= self.max_steps).then_some(Ending::StepCap),
        };
        Ok(())
    }
}

/// The fewest steps to the food, entering a cell of the body only after the tail has left it.
///
/// It assumes that there is room to circle while waiting for that, so no play can beat it.
fn shortest_path(game: &Game) -> u32 {
    let (size, snake) = (game.size, &game.snakes[0]);
    let mut opens = vec![0; size.area()];
    for (step, &cell) in (2..).zip(snake.body.iter().rev()) {
        opens[size.index(cell)] = step;
    }
    let cells: Vec<_> = size.cells().collect();
    let mut is_reached = vec![false; size.area()];
    let mut queue = BinaryHeap::from([Reverse((0, size.index(snake.head())))]);
    while let Some(Reverse((steps, index))) = queue.pop() {
        if game.food.contains(&cells[index]) {
            return steps;
        }
        if std::mem::replace(&mut is_reached[index], true) {
            continue;
        }
        for next in Direction::ALL.into_iter().filter_map(|way| size.step(cells[index], way)) {
            // A detour on a grid always takes an even number of steps.
            let wait = u32::saturating_sub(opens[size.index(next)], steps + 1).next_multiple_of(2);
            queue.push(Reverse((steps + 1 + wait, size.index(next))));
        }
    }
    0
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Cell;

    use super::*;

    /// Tries every sequence of moves, shortest first.
    fn true_shortest(start: &Game) -> u32 {
        let mut games = vec![start.clone()];
        loop {
            let moves = games
                .iter()
                .flat_map(|game| game.safe_moves(0).into_iter().map(move |way| (game, way)));
            games = moves
                .map(|(game, way)| {
                    let mut next = game.clone();
                    next.step(&[way]).unwrap();
                    next
                })
                .collect();
            if let Some(fed) = games.iter().find(|game| game.food.is_empty()) {
                return fed.turn;
            }
        }
    }

    #[test]
    fn the_shortest_path_goes_round_the_body() {
        let start = Game::classic(Size::new(7, 7).unwrap());
        for food in start.free_cells() {
            let game = Game { food: vec![food], ..start.clone() };
            assert_eq!(shortest_path(&game), true_shortest(&game), "{food}");
        }
        let behind = Game { food: vec![Cell::new(0, 3)], ..start };
        assert_eq!(shortest_path(&behind), 5);
    }

    #[test]
    fn a_saved_game_must_match_its_moves() {
        let mut attempt = Attempt::new(Seed::from_bits(1), Size::STANDARD, 2);
        attempt.step(Direction::Up).unwrap();
        attempt.step(Direction::Left).unwrap();
        assert_eq!((&*attempt.log.moves, attempt.log.ending), ("UL", Some(Ending::StepCap)));
        let replay = |log| Attempt::replay(&log, Size::STANDARD, 2).is_ok();
        assert!(replay(attempt.log.clone()));
        assert!(!replay(GameLog { score: 500, ..attempt.log.clone() }));
        assert!(!replay(GameLog { moves: "ULL".into(), ..attempt.log }));
    }
}
