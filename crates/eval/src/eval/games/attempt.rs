//! One player's game on one seed. Models and baselines are measured by this same code.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, EndReason, MoveError, Position, Seed},
    ids::GameId,
};
use snake_solver::paths::steps_to_food;

use super::death::Death;
use crate::{
    contest::{Effort, letters},
    eval::{settings::Settings, suite::Log},
};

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
    /// Alive at the cap on steps since the last food.
    Starved,
    Won,
}

impl Ending {
    pub fn label(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::OwnBody => "self",
            Self::Stalled => "stalled",
            Self::StepCap => "step cap",
            Self::Starved => "starved",
            Self::Won => "won",
        }
    }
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
    pub game_id: Option<GameId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// The optional parts of a request that the provider would not take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_without: Option<String>,
    /// The model's reasons, by the turn that it moved from. Once the game is over, only those from
    /// its losing move on: the relay and the transcript have the rest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub words: BTreeMap<u32, String>,
    /// It is proved again whenever the game is read.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub death: Option<Death>,
}

impl GameLog {
    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        letters::directions(&self.moves)
    }

    /// How it ended, or for a death why.
    pub fn outcome(&self) -> String {
        self.death.as_ref().map_or(self.ending.map_or("", Ending::label).into(), Death::label)
    }
}

impl Log for GameLog {
    fn seed(&self) -> Seed {
        self.seed
    }

    fn score(&self) -> Option<f64> {
        self.ending.map(|_| self.score.into())
    }

    fn moves(&self) -> u32 {
        self.steps
    }

    fn effort(&self) -> Option<Effort> {
        self.effort
    }
}

/// A game in play, with its log so far.
pub struct Attempt<'a> {
    pub game: Position,
    pub log: GameLog,
    settings: &'a Settings,
    /// The shortest way to the present food, from where the snake was when it appeared.
    shortest: u32,
}

impl<'a> Attempt<'a> {
    pub fn new(seed: Seed, settings: &'a Settings) -> Self {
        let game = seed.classic(settings.size);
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
            words: BTreeMap::new(),
            death: None,
        };
        Self { shortest: steps_to_food(&game), game, log, settings }
    }

    /// Plays a saved game again, and refuses one whose figures its moves do not give.
    pub fn replay(saved: &GameLog, settings: &'a Settings) -> anyhow::Result<Self> {
        let mut attempt = Self::new(saved.seed, settings);
        attempt.log.words.clone_from(&saved.words);
        let fault = || format!("the game on seed {} is not what its moves give", saved.seed);
        for direction in saved.directions() {
            attempt.step(direction).with_context(fault)?;
        }
        let log = &mut attempt.log;
        log.ending = log.ending.or(saved.ending.filter(|&ending| ending == Ending::Stalled));
        (log.game_id, log.effort) = (saved.game_id.clone(), saved.effort);
        log.sent_without.clone_from(&saved.sent_without);
        let derived =
            GameLog { death: log.death.clone(), words: log.words.clone(), ..saved.clone() };
        ensure!(*log == derived, fault());
        Ok(attempt)
    }

    pub fn is_over(&self) -> bool {
        self.log.ending.is_some()
    }

    /// Until a cap ends the game, if no food is eaten first.
    pub fn steps_left(&self) -> u32 {
        self.steps_to_cap().min(self.steps_to_starvation())
    }

    fn steps_to_cap(&self) -> u32 {
        self.settings.max_steps.unwrap_or(u32::MAX) - self.log.steps
    }

    fn steps_to_starvation(&self) -> u32 {
        self.settings.max_steps_per_food.unwrap_or(u32::MAX)
            - (self.log.steps - self.log.food_steps)
    }

    pub fn step(&mut self, direction: Direction) -> Result<(), MoveError> {
        if self.is_over() {
            return Err(MoveError::Over);
        }
        let Self { game, log, .. } = self;
        log.seed.play(game, &[direction])?;
        log.moves.push(direction.letter());
        log.steps = game.turn;
        if game.score() > log.score {
            (log.score, log.food_steps) = (game.score(), game.turn);
            log.shortest_steps += std::mem::replace(&mut self.shortest, steps_to_food(game));
        }
        match self.game.end_reason {
            Some(EndReason::Wall) => self.end(Ending::Wall),
            Some(EndReason::OwnBody) => self.end(Ending::OwnBody),
            Some(_) => self.end(Ending::Won),
            None if self.steps_to_cap() == 0 => self.end(Ending::StepCap),
            None if self.steps_to_starvation() == 0 => self.end(Ending::Starved),
            None => {}
        }
        Ok(())
    }

    pub fn end(&mut self, ending: Ending) {
        let log = &mut self.log;
        log.ending = Some(ending);
        if matches!(ending, Ending::Wall | Ending::OwnBody) {
            log.death = Death::of(log.seed, self.settings.size, &log.moves, &log.words);
        }
        let first_kept = log.death.as_ref().and_then(Death::first_turn_of_note);
        log.words.retain(|&turn, _| first_kept.is_some_and(|first| turn >= first));
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction::*, Size};

    use super::*;
    use crate::eval::settings::SuiteName;

    fn settings(max_steps: Option<u32>, max_steps_per_food: Option<u32>) -> Settings {
        let (suite, size, seed) = (SuiteName::Survival, Size::STANDARD, Seed::from_bits(1));
        Settings { suite, size, seed, games: 1, max_steps, max_steps_per_food, safe_moves: true }
    }

    #[test]
    fn a_saved_game_must_match_its_moves() {
        let settings = settings(Some(2), None);
        let mut attempt = Attempt::new(settings.seed, &settings);
        attempt.step(Up).unwrap();
        attempt.step(Left).unwrap();
        assert_eq!((&*attempt.log.moves, attempt.log.ending), ("UL", Some(Ending::StepCap)));
        let replay = |log| Attempt::replay(&log, &settings).is_ok();
        assert!(replay(attempt.log.clone()));
        assert!(!replay(GameLog { score: 500, ..attempt.log.clone() }));
        assert!(!replay(GameLog { moves: "ULL".into(), ..attempt.log }));
    }

    #[test]
    fn food_on_the_last_step_that_is_allowed_starts_the_count_again() {
        let settings = settings(None, Some(6));
        let mut attempt = Attempt::new(settings.seed, &settings);
        letters::directions("DDRRRR").for_each(|way| attempt.step(way).unwrap());
        assert_eq!((attempt.log.score, attempt.steps_left()), (10, 6));
        letters::directions("UUUUUU").for_each(|way| attempt.step(way).unwrap());
        assert_eq!(attempt.log.ending, Some(Ending::Starved));
    }
}
