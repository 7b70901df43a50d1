//! Which move lost a finished game. `docs/reviews.md` defines the terms.

mod deaths;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, EndReason, Seed},
    record::Record,
    wire::{Player, Step},
};

pub use self::deaths::{DeathVerdict, Elimination};
use crate::{
    bots::BuiltInBot,
    history::History,
    prover::{self, Judgement},
    work::WorkBudget,
};

/// The work limit for judging all the positions of one game. Each may take two thirds of what is
/// left.
const WORK_TO_JUDGE: usize = 12_000_000;
const WORK_FOR_LONGEST_WALK: usize = 4_000_000;
const WORK_FOR_LAST_POSITION: usize = 1_000_000;

/// What was proved of a game. A field that was not proved is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Review {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub verdict: Verdict,
    /// The latest turn that was proved safe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_safe_turn: Option<u32>,
    /// The move that was made from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub played: Option<Direction>,
    /// The player's note for that move, or else their latest since the last food: a path has its
    /// note on its first step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The turn on which that note was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note_turn: Option<u32>,
    /// Moves from there that win, or end in a position that the autopilot cannot lose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub escape: Vec<Direction>,
    /// The earliest turn that was proved lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost_turn: Option<u32>,
    /// The most steps that could still be made from there, the fatal one left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub survives: Option<u32>,
    /// How each snake of a match died, in seat order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deaths: Vec<Elimination>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The position before the fatal step was safe.
    Blunder,
    /// One earlier move turned a safe position into a lost one.
    Trapped,
    /// The snake died, and no one move was proved to be the cause.
    Unproved,
    /// The snake did not die, though it may have been trapped; or the game was a match.
    #[default]
    None,
}

impl Review {
    /// Reviews a record that has been verified, or returns `None` if its game is still running. It
    /// is `None` for an attempt at an open race too, because a proof needs the seed.
    pub fn of(record: &Record) -> Option<Self> {
        if record.open_race().is_some() {
            return None;
        }
        let end_reason = record.result.end_reason?;
        Some(match History::of(record).zip(record.seed) {
            Some((history, seed)) if end_reason.is_death() || ends_lost(&history, seed) => {
                Self::of_loss(record, &history, seed)
            }
            Some(_) => Self::default(),
            None => Self {
                deaths: Elimination::all_in(&record.start, &record.turns),
                ..Self::default()
            },
        })
    }

    pub fn death_of(&self, snake: usize) -> Option<&Elimination> {
        self.deaths.iter().find(|death| death.snake == snake)
    }

    /// The death to explain first. In order, it prefers one whose mistake was on `turn`, that of
    /// the reader's `own_snake`, one of a snake that no built-in bot played, and the latest.
    /// `players` is in seat order.
    pub fn main_death(
        &self,
        players: &[Player],
        own_snake: Option<usize>,
        turn: Option<u32>,
    ) -> Option<&Elimination> {
        self.deaths.iter().max_by_key(|death| {
            (
                Some(death.turn_to_retry()) == turn,
                Some(death.snake) == own_snake,
                !BuiltInBot::has_seat(players, death.snake),
                death.turn,
            )
        })
    }

    /// Whether the move that was `played` is proved to have lost the game.
    pub fn blames_a_move(&self) -> bool {
        let next = self.last_safe_turn.map(|turn| turn + 1);
        self.verdict == Verdict::Blunder || (next.is_some() && next == self.lost_turn)
    }

    fn of_loss(record: &Record, history: &History, seed: Seed) -> Self {
        let mut review = Self::walk_back(history, seed);
        review.verdict = match review.last_safe_turn.map(|turn| turn + 1) {
            _ if !record.result.end_reason.is_some_and(EndReason::is_death) => Verdict::None,
            Some(next) if next == record.result.turn => Verdict::Blunder,
            Some(next) if review.lost_turn == Some(next) => Verdict::Trapped,
            _ => Verdict::Unproved,
        };
        if let Some(turn) = review.last_safe_turn {
            let steps = &record.turns[..=(turn - record.start.turn) as usize];
            review.played = steps.last().map(|step| step.moves[0]);
            let noted = latest_note(steps).map(|(age, text)| (text.to_owned(), turn - age));
            if let Some((note, note_turn)) = noted {
                review.note = Some(note);
                review.note_turn = Some(note_turn);
            }
        }
        let lost = review.lost_turn.and_then(|turn| history.position(turn));
        let work = &mut WorkBudget::new(WORK_FOR_LONGEST_WALK);
        let walk = lost.and_then(|position| prover::longest_walk(&position, seed, work));
        review.survives = walk.map(|moves| moves.len() as u32);
        review
    }

    /// Judges one position after another, from the last, until one is safe.
    fn walk_back(history: &History, seed: Seed) -> Self {
        let (first, mut turn) = history.turns().into_inner();
        let mut review = Self::default();
        let mut work = WorkBudget::new(WORK_TO_JUDGE);
        let mut stride = 1;
        while let Some(position) = history.position(turn) {
            match work.limited(work.left() / 3 * 2, |work| prover::judge(&position, seed, work)) {
                Judgement::Safe(escape) => {
                    return Self { last_safe_turn: Some(turn), escape, ..review };
                }
                Judgement::Lost => {
                    review.lost_turn = Some(turn);
                    stride = 1;
                }
                // The previous position is likely to be just as hard, so skip further back each
                // time.
                Judgement::Unknown => stride *= 2,
            }
            if turn == first {
                break;
            }
            turn = turn.saturating_sub(stride).max(first);
        }
        review
    }
}

/// Whether a game that was stopped was already lost. Being one cell short of a full board does not
/// count, because the autopilot can promise no more when both sides are odd.
fn ends_lost(history: &History, seed: Seed) -> bool {
    history.position(*history.turns().end()).is_some_and(|position| {
        position.snakes[0].body.len() + 1 < position.board.open_area()
            && prover::judge(&position, seed, &mut WorkBudget::new(WORK_FOR_LAST_POSITION))
                == Judgement::Lost
    })
}

/// The last note of these steps, with its age in turns, unless a food or a new driver came since.
fn latest_note(steps: &[Step]) -> Option<(u32, &str)> {
    for (age, step) in (0..).zip(steps.iter().rev()) {
        match step.notes.first() {
            _ if age > 0 && step.food.is_some() => break,
            Some(note) => return Some((age, &note.text)),
            None if step.driver.is_some() => break,
            None => {}
        }
    }
    None
}
