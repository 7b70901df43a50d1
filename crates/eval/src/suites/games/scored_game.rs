//! A game that is played in this process and measured as it goes. Models and baselines are scored
//! by this same code.

use anyhow::{Context, ensure};
use snake_shared::engine::{Direction, EndReason, MoveError, Position};
use snake_solver::paths::steps_to_food;

use super::{
    death::DeathReview,
    log::{Ending, GameLog},
};
use crate::suites::{
    settings::{EvalSettings, Trial},
    suite::SeedLog,
};

pub struct ScoredGame<'a> {
    pub position: Position,
    pub log: GameLog,
    settings: &'a EvalSettings,
    /// The fewest steps to the current food, from where the snake was when that food appeared.
    shortest_to_food: u32,
}

impl<'a> ScoredGame<'a> {
    pub fn new(trial: Trial, settings: &'a EvalSettings) -> Self {
        let position = settings.start(trial.seed);
        let shortest_to_food = steps_to_food(&position);
        Self { position, log: GameLog::new(trial), settings, shortest_to_food }
    }

    /// Plays a saved game again.
    ///
    /// # Errors
    ///
    /// Fails if its moves cannot be played, or do not give the figures that were saved.
    pub fn replay(saved: &GameLog, settings: &'a EvalSettings) -> anyhow::Result<Self> {
        let mut game = Self::new(saved.trial(), settings);
        game.log.game_id.clone_from(&saved.game_id);
        game.log.usage = saved.usage;
        game.log.sent_without.clone_from(&saved.sent_without);
        game.log.reasons.clone_from(&saved.reasons);

        let mismatch = || format!("the game on seed {} is not what its moves give", saved.seed);
        for direction in saved.directions() {
            game.step(direction).with_context(mismatch)?;
        }
        // A stall is the one ending that the moves do not show.
        if saved.ending == Some(Ending::Stalled) {
            game.log.ending.get_or_insert(Ending::Stalled);
        }
        // The review, and with it the reasons that are kept, may differ from release to release.
        let death = game.log.death.clone();
        let reasons = game.log.reasons.clone();
        ensure!(game.log == GameLog { death, reasons, ..saved.clone() }, mismatch());
        Ok(game)
    }

    pub fn is_over(&self) -> bool {
        self.log.ending.is_some()
    }

    /// The steps until a cap ends the game, if no food is eaten first.
    pub fn steps_left(&self) -> u32 {
        self.steps_to_cap().min(self.steps_to_starvation())
    }

    fn steps_to_cap(&self) -> u32 {
        self.settings.max_steps.unwrap_or(u32::MAX) - self.log.steps
    }

    fn steps_to_starvation(&self) -> u32 {
        let steps_since_food = self.log.steps - self.log.food_steps;
        self.settings.max_steps_per_food.unwrap_or(u32::MAX) - steps_since_food
    }

    /// Makes one move, and ends the game if it dies, wins or reaches a cap.
    ///
    /// # Errors
    ///
    /// Fails if the game is over, or the rules refuse the move.
    pub fn step(&mut self, direction: Direction) -> Result<(), MoveError> {
        if self.is_over() {
            return Err(MoveError::Over);
        }
        let Self { position, log, .. } = self;
        log.seed.play(position, &[direction])?;
        log.moves.push(direction.letter());
        log.steps = position.turn;
        if position.score() > log.score {
            log.score = position.score();
            log.food_steps = position.turn;
            log.shortest_steps += self.shortest_to_food;
            self.shortest_to_food = steps_to_food(position);
        }
        match self.position.end_reason {
            Some(EndReason::Wall) => self.end(Ending::Wall),
            Some(EndReason::OwnBody) => self.end(Ending::OwnBody),
            Some(_) => self.end(Ending::Won),
            None if self.steps_to_cap() == 0 => self.end(Ending::StepCap),
            None if self.steps_to_starvation() == 0 => self.end(Ending::Starved),
            None => {}
        }
        Ok(())
    }

    /// Ends the game, reviews any death, and drops the reasons that do not bear on it.
    pub fn end(&mut self, ending: Ending) {
        let log = &mut self.log;
        log.ending = Some(ending);
        if matches!(ending, Ending::Wall | Ending::OwnBody) {
            log.death = DeathReview::of(log, self.settings.start(log.seed));
        }
        let first_kept = log.death.as_ref().and_then(DeathReview::first_relevant_turn);
        log.reasons.retain(|&turn, _| first_kept.is_some_and(|first| turn >= first));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::letters;

    fn play<'a>(settings: &'a EvalSettings, moves: &str) -> ScoredGame<'a> {
        let mut game = ScoredGame::new(Trial::first(settings.seed), settings);
        for direction in letters::directions(moves) {
            game.step(direction).unwrap();
        }
        game
    }

    /// On seed 1, `DDRRRR` is a shortest way to the first food.
    #[test]
    fn a_game_ends_at_a_death_or_a_cap_and_food_restarts_the_count_to_starvation() {
        let cases = [
            (Some(2), None, "U", 0, None),
            (Some(2), None, "UL", 0, Some(Ending::StepCap)),
            (None, Some(5), "DDRRR", 0, Some(Ending::Starved)),
            (None, Some(6), "DDRRRR", 10, None),
            (None, Some(6), "DDRRRRUUUUUU", 10, Some(Ending::Starved)),
            (None, None, "UUUUUU", 0, Some(Ending::Wall)),
        ];
        for (max_steps, max_steps_per_food, moves, score, ending) in cases {
            let settings =
                EvalSettings { max_steps, max_steps_per_food, ..EvalSettings::example() };
            let log = play(&settings, moves).log;
            assert_eq!((log.score, log.ending), (score, ending), "{moves}");
            assert_eq!(log.death.is_some(), ending == Some(Ending::Wall), "{moves}");
        }
    }

    #[test]
    fn a_saved_game_must_match_its_moves() {
        let settings = EvalSettings { max_steps: Some(2), ..EvalSettings::example() };
        let capped = play(&settings, "UL").log;
        let running = play(&settings, "U").log;
        let cases = [
            (capped.clone(), true),
            (GameLog { ending: Some(Ending::Stalled), ..running.clone() }, true),
            (GameLog { ending: Some(Ending::Won), ..running }, false),
            (GameLog { score: 500, ..capped.clone() }, false),
            (GameLog { moves: "ULL".into(), ..capped }, false),
        ];
        for (saved, is_valid) in cases {
            assert_eq!(ScoredGame::replay(&saved, &settings).is_ok(), is_valid, "{saved:?}");
        }
    }
}
