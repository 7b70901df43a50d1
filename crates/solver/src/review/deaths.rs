//! The review of a match: which move lost it, for each snake that died.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cause, Death, Direction, Position},
    wire::Step,
};

use crate::{
    bots::moves_best_first,
    search::can_simulate,
    survival::{MAX_HORIZON, ProofTable, SurvivalProver},
    work::{OutOfWork, WorkBudget},
};

/// The work limit for all the deaths of one match.
const WORK: usize = 72_000_000;
/// The least horizon of each attempt. A longer one finds an earlier mistake, and takes more work.
/// Whatever the attempt, the horizon reaches past the death.
const LEAST_HORIZONS: [u32; 3] = [8, 5, 0];
/// The review looks no further back from a death than this many turns.
const MAX_TURNS_BACK: usize = 40;

/// The death of one snake of a match. A field that was not proved is absent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Elimination {
    pub snake: usize,
    pub turn: u32,
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub cause: Cause,
    /// The other snake in a collision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<usize>,
    /// Whether it missed that turn's deadline, so that its move was made for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missed: bool,
    /// Whether the cause is only the likeliest one, because a Battlesnake log lacks the fatal move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_guess: bool,
    /// Its note for the fatal move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub verdict: DeathVerdict,
    /// The latest turn on which it had a move that was safe to the horizon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_safe_turn: Option<u32>,
    /// The move that was made from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub played: Option<Direction>,
    /// Its note for that move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played_note: Option<String>,
    /// A move that was safe there, when `played` was not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub better: Option<Direction>,
    /// The turns that a safe move lasts whatever the rivals do, with no new food or hazards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub horizon: Option<u32>,
    /// How the rivals force the death from the turn after `played`: each turn's moves, by seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Vec<String>>"))]
    pub forced_line: Vec<Vec<Direction>>,
}

/// What kind of mistake a snake of a match died of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeathVerdict {
    /// The fatal move itself had a safe alternative.
    Blunder,
    /// After the move, the rivals could force the death without seeing the snake's moves.
    Trapped,
    /// After the move, the snake had to guess what its rivals would do.
    Outguessed,
    /// The move was made for the snake, at the deadline.
    Timeout,
    /// None of these was shown.
    Unproved,
}

impl DeathVerdict {
    /// The verdict as JSON has it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Blunder => "blunder",
            Self::Trapped => "trapped",
            Self::Outguessed => "outguessed",
            Self::Timeout => "timeout",
            Self::Unproved => "unproved",
        }
    }
}

/// A position of the match, and the step that was played from it.
type Turn<'a> = (Position, &'a Step);

/// The latest turn on which a snake had a safe move.
struct LastSafeTurn {
    /// The index of that turn among those before the death.
    index: usize,
    horizon: u32,
    /// This is `None` if the move that was played is safe too. New food or hazards then had a part
    /// in the death.
    better: Option<Direction>,
}

impl Elimination {
    /// Reviews each death of the match that `turns` play from `start`, in seat order. The turns
    /// must be legal.
    pub fn all_in(start: &Position, turns: &[Step]) -> Vec<Self> {
        let mut position = start.clone();
        let mut recent = VecDeque::new();
        let mut deaths = Vec::new();
        for step in turns {
            if recent.len() == MAX_TURNS_BACK {
                recent.pop_front();
            }
            recent.push_back((position.clone(), step));
            _ = step.apply(&mut position);
            for (seat, snake) in position.snakes.iter().enumerate() {
                if let Some(death) = snake.death.filter(|death| death.turn == position.turn) {
                    deaths.push((seat, death, Vec::from(recent.clone())));
                }
            }
        }

        let mut work = WorkBudget::new(WORK);
        let mut table = ProofTable::default();
        let mut reviews = Vec::new();
        while let Some((seat, death, turns)) = deaths.pop() {
            let share = work.left() / (deaths.len() + 1);
            let mut analysis = DeathAnalysis { seat, death, turns: &turns, table: &mut table };
            reviews.push(work.limited(share, |work| analysis.run(work)));
        }
        reviews.sort_by_key(|review| review.snake);
        reviews
    }

    /// The turn from which to play again: the last safe one, or else the one before the death.
    pub fn turn_to_retry(&self) -> u32 {
        self.last_safe_turn.unwrap_or(self.turn - 1)
    }
}

/// The search for the cause of one death.
struct DeathAnalysis<'a> {
    seat: usize,
    death: Death,
    /// The turns before the death, of which the last has the fatal step.
    turns: &'a [Turn<'a>],
    table: &'a mut ProofTable,
}

impl DeathAnalysis<'_> {
    fn run(&mut self, work: &mut WorkBudget) -> Elimination {
        let mut review = self.unproved_review();
        if !self.turns.iter().all(|(position, _)| can_simulate(position)) {
            return review;
        }
        for least_horizon in LEAST_HORIZONS {
            let share = work.left() / 2;
            if let Ok(Some(last_safe)) =
                work.limited(share, |work| self.walk_back(least_horizon, work))
            {
                let (position, step) = &self.turns[last_safe.index];
                review.last_safe_turn = Some(position.turn);
                review.played = Some(step.moves[self.seat]);
                review.played_note = self.note(step);
                review.better = last_safe.better;
                review.horizon = Some(last_safe.horizon);
                if last_safe.better.is_some() {
                    (review.verdict, review.forced_line) = self.judge(&last_safe, work);
                    break;
                }
            }
        }
        review
    }

    /// What the record says of the death, with nothing proved yet.
    fn unproved_review(&self) -> Elimination {
        let (_, fatal_step) = self.turns[self.turns.len() - 1];
        Elimination {
            snake: self.seat,
            turn: self.death.turn,
            cause: self.death.cause,
            by: self.death.by,
            missed: fatal_step.missed.contains(&self.seat),
            is_guess: fatal_step.guessed.contains(&self.seat),
            note: self.note(fatal_step),
            verdict: DeathVerdict::Unproved,
            last_safe_turn: None,
            played: None,
            played_note: None,
            better: None,
            horizon: None,
            forced_line: Vec::new(),
        }
    }

    /// Goes back from the death, for as long as every move is killable.
    fn walk_back(
        &mut self,
        least_horizon: u32,
        work: &mut WorkBudget,
    ) -> Result<Option<LastSafeTurn>, OutOfWork> {
        // A better move must outlast the death, and every kill that was found on a later turn.
        let mut turn_to_reach = self.death.turn + 1;
        for (index, (position, step)) in self.turns.iter().enumerate().rev() {
            let horizon = least_horizon.max(turn_to_reach - position.turn).min(MAX_HORIZON);
            let played = step.moves[self.seat];
            let mut prover = SurvivalProver { position, seat: self.seat, table: self.table, work };
            let others =
                moves_best_first(position, self.seat).into_iter().filter(|&it| it != played);
            for direction in [played].into_iter().chain(others) {
                let Some(turns) = prover.killable_in(direction, horizon)? else {
                    let better = (direction != played).then_some(direction);
                    return Ok(Some(LastSafeTurn { index, horizon, better }));
                };
                turn_to_reach = turn_to_reach.max(position.turn + turns);
            }
        }
        Ok(None)
    }

    /// The verdict on a move that was proved to be a mistake, and the kill if it could be forced.
    fn judge(
        &mut self,
        last_safe: &LastSafeTurn,
        work: &mut WorkBudget,
    ) -> (DeathVerdict, Vec<Vec<Direction>>) {
        let (verdict, line) = match self.turns.get(last_safe.index + 1) {
            None => (DeathVerdict::Blunder, Vec::new()),
            Some((position, _)) => {
                let mut prover =
                    SurvivalProver { position, seat: self.seat, table: self.table, work };
                match prover.forced_kill(last_safe.horizon - 1) {
                    Ok(Some(line)) => (DeathVerdict::Trapped, line),
                    Ok(None) => (DeathVerdict::Outguessed, Vec::new()),
                    Err(OutOfWork) => (DeathVerdict::Unproved, Vec::new()),
                }
            }
        };
        let (_, step) = self.turns[last_safe.index];
        (if step.missed.contains(&self.seat) { DeathVerdict::Timeout } else { verdict }, line)
    }

    fn note(&self, step: &Step) -> Option<String> {
        step.notes.iter().find(|note| note.snake == self.seat).map(|note| note.text.clone())
    }
}
