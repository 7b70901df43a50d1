//! How much a live room is worth watching.

use std::time::Duration;

use snake_shared::wire::{PlayerKind, RoomState, Status};

use super::note::Note;

/// A game that has made no step for this long counts as stalled.
const STALLED_AFTER: Duration = Duration::from_secs(10);
/// The shortest tick of the autopilot that an eye can follow.
const FASTEST_FOLLOWABLE_TICK_MS: u32 = 20;

/// A sort key: greater is more watchable. Each field matters only if those before it are equal.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Watchability {
    is_moving: bool,
    is_followable: bool,
    /// Points for notes to read, for people or models, for being a match, and for other viewers.
    interest: u32,
    score: u32,
}

impl Watchability {
    /// The watchability of a room whose last step was `idle` ago.
    pub fn of(state: &RoomState, idle: Duration) -> Self {
        let control = state.control();
        let seated = state.seats().iter().filter_map(|seat| seat.player.as_ref());
        let has_person_or_model = seated
            .chain(&control.driver)
            .any(|player| matches!(player.kind, PlayerKind::Person | PlayerKind::Client));
        Self {
            is_moving: state.status == Status::Running && idle < STALLED_AFTER,
            is_followable: control.tick_ms.is_none_or(|tick| tick >= FASTEST_FOLLOWABLE_TICK_MS),
            interest: 4 * u32::from(Note::latest_in(state).is_some())
                + 3 * u32::from(has_person_or_model)
                + 2 * u32::from(state.is_match())
                + u32::from(state.viewers > 1),
            score: state.position.score(),
        }
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::{
        engine::Direction,
        wire::{Classic, Control, Game, Player, RecentMove},
    };

    use super::*;

    /// A running classic game.
    fn game(driver: PlayerKind, tick_ms: Option<u32>, note: Option<&str>) -> RoomState {
        let driver = Some(Player::new(driver, "driver"));
        let last = RecentMove { turn: 1, direction: Direction::Up, note: note.map(str::to_owned) };
        let control = Control { driver, tick_ms, ..Control::default() };
        let game = Game::Classic(Classic { control, recent: [last].into() });
        RoomState { status: Status::Running, game, ..RoomState::empty("room") }
    }

    #[test]
    fn rooms_rank_by_movement_then_pace_then_interest_then_score() {
        let autopilot = game(PlayerKind::Autopilot, Some(20), None);
        let mut high_score = autopilot.clone();
        high_score.position.snakes[0].score = 500;
        let best_first = [
            ("a model with notes", game(PlayerKind::Client, None, Some("why")), 9),
            ("a person", game(PlayerKind::Person, None, None), 0),
            ("an autopilot with a crowd", RoomState { viewers: 2, ..autopilot.clone() }, 0),
            ("an autopilot with a high score", high_score, 0),
            ("an autopilot", autopilot, 0),
            ("an autopilot that is too fast", game(PlayerKind::Autopilot, Some(19), None), 0),
            ("a stalled model with notes", game(PlayerKind::Client, None, Some("why")), 10),
            ("a room that has not started", RoomState::empty("room"), 0),
        ];
        let ranked = best_first.map(|(name, state, idle_s)| {
            (name, Watchability::of(&state, Duration::from_secs(idle_s)))
        });
        for ((better_name, better), (worse_name, worse)) in ranked.iter().zip(&ranked[1..]) {
            assert!(better > worse, "{better_name} should rank above {worse_name}");
        }
    }
}
