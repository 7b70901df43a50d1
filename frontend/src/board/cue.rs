//! The moments of a game that are worth a sound.

use snake_shared::{
    engine::{Direction, EndReason},
    ids::GameId,
};

use super::Shown;

/// Cues that were closer than this, as when the autopilot is flat out, would merge into a buzz.
const MIN_GAP_MS: f64 = 80.0;

/// The variants are in rising order of importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    Turn,
    Eat,
    Die,
    Win,
}

/// Finds the cues in the positions that the board shows, one after another.
#[derive(Debug, Default)]
pub struct Cues {
    last_moment: Moment,
    /// The last cue, and the time until which only a more important one may follow it.
    last_cue: Option<(Cue, f64)>,
}

impl Cues {
    /// Returns the cue for the change from the last moment to `moment`.
    pub fn follow(&mut self, moment: Moment, now: f64) -> Option<Cue> {
        let before = std::mem::replace(&mut self.last_moment, moment);
        let cue = self.last_moment.cue_since(&before)?;
        if self.last_cue.is_some_and(|(last, until)| cue <= last && now < until) {
            return None;
        }
        self.last_cue = Some((cue, now + MIN_GAP_MS));
        Some(cue)
    }
}

/// What can be heard of a position. It covers the page's own snake, or all if the page has none.
#[derive(Debug, Default)]
pub struct Moment {
    game_id: Option<GameId>,
    turn: u32,
    score: u32,
    living: usize,
    /// The heading, if there is just one snake to hear.
    direction: Option<Direction>,
    is_won: bool,
    is_live: bool,
}

impl From<Shown<'_>> for Moment {
    fn from(Shown { room, own_snake, is_live, .. }: Shown) -> Self {
        let position = &room.position;
        let own = own_snake.and_then(|own| position.snakes.get(own..=own));
        let snakes = own.unwrap_or(&position.snakes);
        let is_won = match position.winner() {
            Some(winner) => own_snake.is_none_or(|own| own == winner),
            None => matches!(position.end_reason, Some(EndReason::Won | EndReason::Target)),
        };
        Self {
            game_id: room.game_id.clone(),
            turn: position.turn,
            score: snakes.iter().map(|snake| snake.score).sum(),
            living: snakes.iter().filter(|snake| snake.is_alive()).count(),
            direction: if let [only] = snakes { Some(only.direction) } else { None },
            is_won,
            is_live,
        }
    }
}

impl Moment {
    /// The most important thing that has happened since `before`.
    fn cue_since(&self, before: &Self) -> Option<Cue> {
        let elapsed = self.turn.checked_sub(before.turn)?;
        let events = [
            (Cue::Win, self.is_won && !before.is_won),
            (Cue::Die, self.living < before.living),
            (Cue::Eat, self.score > before.score),
            (Cue::Turn, elapsed == 1 && self.direction != before.direction),
        ];
        let (cue, _) = events.into_iter().find(|&(_, has_happened)| has_happened)?;
        // A seek is not play, and neither is the jump to a live game from its replay or an outage.
        let is_play = before.is_live || elapsed <= 1;
        (self.game_id == before.game_id && is_play).then_some(cue)
    }
}
