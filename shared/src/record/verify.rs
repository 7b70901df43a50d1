//! Checking an exported game by replaying it.

use super::{
    GameResult, Record, RecordError,
    start::{is_overfull, is_playable_match, start_position_error},
};
use crate::{
    engine::{GameKind, HazardRule, MoveError, Position, Seed},
    wire::Step,
};

/// The first version in which a game may start in a position that its seed does not give.
const fn custom_start_version(kind: GameKind) -> u32 {
    match kind {
        GameKind::Classic => 2,
        GameKind::Match => 4,
    }
}

impl Record {
    /// Replays the game, and returns its last position.
    ///
    /// # Errors
    ///
    /// Fails if the start, a move, a food or the result is not what the rules and the seed give.
    pub fn verify(&self) -> Result<Position, RecordError> {
        self.verify_start()?;
        let mut position = self.start.clone();
        for (turn, step) in (self.start.turn + 1..).zip(&self.turns) {
            match self.replay_step(&mut position, step) {
                Ok(true) => {}
                Ok(false) => return Err(RecordError::Food(turn)),
                Err(error) => return Err(RecordError::Move(turn, error)),
            }
        }
        let external_ending = self.result.end_reason.filter(|reason| reason.is_external());
        position.end_reason = position.end_reason.or(external_ending);
        self.verify_result(&position)?;
        let may_lack_seed = self.log.is_some() || self.open_race().is_some();
        if position.is_over() && self.seed.is_none() && !may_lack_seed {
            return Err(RecordError::NoSeed);
        }
        Ok(position)
    }

    /// Whether the game began where its seed puts it, unlike a retry or a puzzle.
    ///
    /// A running game's export has no seed, so there this asks whether any seed could give the
    /// start.
    pub fn has_standard_start(&self) -> bool {
        let start = &self.start;
        let seed = self.seed.unwrap_or(Seed::from_bits(0));
        let Ok(mut expected) = start.rules.start(seed, start.board.size(), start.snakes.len())
        else {
            return false;
        };
        if self.seed.is_none() {
            // The seed decides the walls, a classic game's first food, and the order of a match's
            // seats.
            if start.rules.allows_walls_of(&start.board) {
                expected.board.set_walls(start.board.walls());
            }
            if start.rules.is_classic()
                && matches!(start.food[..], [cell] if start.board.contains(cell))
            {
                expected.food.clone_from(&start.food);
            }
            if expected.snakes.len() == start.snakes.len()
                && expected.snakes.iter().all(|snake| start.snakes.contains(snake))
            {
                expected.snakes.clone_from(&start.snakes);
            }
        }
        expected == *start
    }

    fn verify_start(&self) -> Result<(), RecordError> {
        if self.log.is_some() {
            return if is_playable_match(&self.start) { Ok(()) } else { Err(RecordError::Start) };
        }
        if self.has_standard_start() {
            return Ok(());
        }
        let may_start_anywhere =
            self.version >= custom_start_version(self.start.rules.kind()) && self.seed_chosen;
        if !may_start_anywhere {
            return Err(RecordError::Start);
        }
        match start_position_error(&self.start) {
            Some(cause) => Err(RecordError::Damaged(format!("in its start position, {cause}"))),
            None => Ok(()),
        }
    }

    /// Plays `step`, and returns whether its food and hazards are right. Without the seed, any that
    /// the rules could have placed count as right, and in a log any at all.
    fn replay_step(&self, position: &mut Position, step: &Step) -> Result<bool, MoveError> {
        if let Some(seed) = self.seed {
            let mut played = Step { moves: step.moves.clone(), ..Step::default() };
            played.play(seed, position)?;
            return Ok(played.food == step.food && played.hazards == step.hazards);
        }
        let max_food = position.rules.food_rule().max_after_turn(position.food.len());
        step.apply(position)?;
        let may_add_hazards = !matches!(position.rules.hazard_rule(), HazardRule::Never);
        let follows_the_rules =
            position.food.len() <= max_food && (may_add_hazards || step.hazards.is_none());
        let is_on_the_board = position.food.iter().all(|&cell| position.board.contains(cell));
        Ok(is_on_the_board && !is_overfull(position) && (follows_the_rules || self.log.is_some()))
    }

    fn verify_result(&self, last: &Position) -> Result<(), RecordError> {
        let claimed = self.result;
        let played = GameResult::of(last);
        let checks = [
            ("turn", claimed.turn == played.turn),
            ("score", claimed.score == played.score),
            ("end_reason", claimed.end_reason == played.end_reason),
            ("winner", claimed.winner == played.winner),
        ];
        match checks.into_iter().find(|(_, agrees)| !agrees) {
            Some((field, _)) => Err(RecordError::Result(field, last.turn)),
            None => Ok(()),
        }
    }
}
