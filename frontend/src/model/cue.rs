//! The moments of a game that are worth a sound.

use snake_shared::{
    engine::{Direction, EndReason},
    ids::GameId,
    wire::RoomState,
};

/// Closer than this, as when the autopilot is flat out, bites and turns would be a buzz.
const MIN_GAP_MS: f64 = 80.0;

/// From the least to the greatest.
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
    /// The last cue, and the time until which only a greater one may follow it.
    last_cue: Option<(Cue, f64)>,
}

impl Cues {
    /// The cue for the change to `moment`, unless that leaps over more than `max_turns`.
    pub fn follow(&mut self, moment: Moment, max_turns: u32, now: f64) -> Option<Cue> {
        let before = std::mem::replace(&mut self.last_moment, moment);
        let cue = self.last_moment.cue_since(&before, max_turns)?;
        if self.last_cue.is_some_and(|(last, until)| cue <= last && now < until) {
            return None;
        }
        self.last_cue = Some((cue, now + MIN_GAP_MS));
        Some(cue)
    }
}

/// What can be heard of a position: of the page's own snake if it has one, or else of all.
#[derive(Debug, Default)]
pub struct Moment {
    game_id: Option<GameId>,
    turn: u32,
    score: u32,
    living: usize,
    /// Only when there is one snake to hear.
    direction: Option<Direction>,
    is_won: bool,
}

impl Moment {
    pub fn of(room: &RoomState, own_snake: Option<usize>) -> Self {
        let game = &room.position;
        let snakes = own_snake.and_then(|own| game.snakes.get(own..=own)).unwrap_or(&game.snakes);
        let is_won = match game.winner() {
            Some(winner) => own_snake.is_none_or(|own| own == winner),
            None => matches!(game.end_reason, Some(EndReason::Won | EndReason::Target)),
        };
        Self {
            game_id: room.game_id.clone(),
            turn: game.turn,
            score: snakes.iter().map(|snake| snake.score).sum(),
            living: snakes.iter().filter(|snake| snake.is_alive()).count(),
            direction: if let [only] = snakes { Some(only.direction) } else { None },
            is_won,
        }
    }

    /// The greatest thing that has happened since `before`, if that was at most `turns` ago.
    fn cue_since(&self, before: &Self, turns: u32) -> Option<Cue> {
        let elapsed = self.turn.checked_sub(before.turn)?;
        let events = [
            (Cue::Win, self.is_won && !before.is_won),
            (Cue::Die, self.living < before.living),
            (Cue::Eat, self.score > before.score),
            (Cue::Turn, elapsed == 1 && self.direction != before.direction),
        ];
        let (cue, _) = events.into_iter().find(|&(_, has_happened)| has_happened)?;
        (self.game_id == before.game_id && elapsed <= turns).then_some(cue)
    }
}
