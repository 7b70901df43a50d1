//! Which game TV shows.

use std::{cmp::Reverse, collections::VecDeque};

use snake_shared::{
    engine::Rules,
    wire::{GameSummary, LiveRoom, Player, PlayerKind, Status},
};

use super::feed::{RESULT_MS, Source};

/// A game that has stood for so long gives way to one that moves.
const STALL_MS: u32 = 10_000;
/// And after so long, to replays. Some models think for most of a minute.
const ABANDONED_MS: u32 = 60_000;
const SHORTEST_STAY_MS: f64 = 8000.0;
/// A replay shows its last turns, which decide it: about a minute of them.
const REPLAY_TURNS: u32 = 400;
const SHORTEST_GOOD_GAME: u32 = 30;
const REPLAYS_IN_A_ROUND: usize = 10;

#[derive(Default)]
pub struct Tv {
    pub source: Option<Source>,
    /// Whether there is known to be neither a live game nor a saved one.
    pub has_nothing: bool,
    replays: VecDeque<Source>,
    chosen_at: f64,
    ended_at: Option<f64>,
    /// The turn on the board, and when it came.
    latest: (Option<u32>, f64),
}

impl Tv {
    /// Hears how the game on the board stands.
    pub fn observe(&mut self, turn: Option<u32>, has_ended: bool, now: f64) {
        if self.latest.0 != turn {
            self.latest = (turn, now);
        }
        self.ended_at = has_ended.then(|| self.ended_at.unwrap_or(now));
    }

    /// Chooses among `rooms`, the most watchable first. Returns whether it needs [`Self::offer`].
    pub fn choose(&mut self, rooms: &[LiveRoom], now: f64) -> bool {
        let moved_within = |ms| {
            let room = rooms.iter().find(|it| it.status == Status::Running && it.idle_ms < ms);
            room.map(|it| Source::Room(it.room.clone()))
        };
        let still_ms = (now - self.latest.1) as u32;
        let is_done = match (&self.source, self.ended_at) {
            (_, Some(ended_at)) if now - ended_at < RESULT_MS => return false,
            (Some(Source::Room(room)), None) if still_ms < STALL_MS => {
                if let Some(better) = self.better_than(room, rooms, now) {
                    self.switch(Some(better), now);
                }
                return false;
            }
            (Some(_), None) => still_ms >= ABANDONED_MS,
            _ => true,
        };
        let live = moved_within(STALL_MS).or(moved_within(ABANDONED_MS).filter(|_| is_done));
        match live.or_else(|| is_done.then(|| self.replays.pop_front()).flatten()) {
            Some(source) => self.switch(Some(source), now),
            None => return is_done,
        }
        false
    }

    /// Begins a round of the best of these saved games.
    pub fn offer(&mut self, mut games: Vec<GameSummary>, now: f64) {
        games.retain(|game| game.end_reason.is_some() && game.turn > 0);
        if games.iter().any(|game| game.turn >= SHORTEST_GOOD_GAME) {
            games.retain(|game| game.turn >= SHORTEST_GOOD_GAME);
        }
        games.sort_by_key(|game| {
            Reverse((is_by_hand(&game.players), game.rules == Rules::Arena, game.score))
        });
        let replay = |game: GameSummary| Source::Replay {
            game_id: game.game_id,
            from: game.turn.saturating_sub(REPLAY_TURNS),
        };
        self.replays = games.into_iter().take(REPLAYS_IN_A_ROUND).map(replay).collect();
        let first = self.replays.pop_front();
        self.switch(first, now);
    }

    /// The autopilot can play for hours, so it gives way to a person or a model.
    fn better_than(&self, shown: &str, rooms: &[LiveRoom], now: f64) -> Option<Source> {
        let is_kept = now - self.chosen_at < SHORTEST_STAY_MS
            || rooms.iter().any(|it| it.room == shown && is_by_hand(&it.players));
        let best =
            rooms.first().filter(|it| it.status == Status::Running && it.idle_ms < STALL_MS)?;
        (!is_kept && is_by_hand(&best.players)).then(|| Source::Room(best.room.clone()))
    }

    fn switch(&mut self, source: Option<Source>, now: f64) {
        self.has_nothing = source.is_none();
        (self.source, self.ended_at, self.latest.1, self.chosen_at) = (source, None, now, now);
    }
}

fn is_by_hand(players: &[Player]) -> bool {
    let has = |kind| players.iter().any(|player| player.kind == kind);
    (has(PlayerKind::Person) || has(PlayerKind::Client)) && !has(PlayerKind::Autopilot)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    fn room(name: &str, idle_ms: u32) -> LiveRoom {
        let room = json!({
            "room": name, "game_id": "g", "rules": "classic", "width": 9, "height": 9, "turn": 1,
            "status": "running", "players": [], "score": 0, "viewers": 0, "idle_ms": idle_ms,
        });
        from_value(room).unwrap()
    }

    fn saved(game_id: &str, kind: &str, turn: u32) -> GameSummary {
        let game = json!({
            "game_id": game_id, "room": "r", "rules": "classic", "width": 9, "height": 9, "turn": turn,
            "players": [{ "kind": kind, "name": "n" }], "started_at": 0, "score": turn, "end_reason": "wall",
        });
        from_value(game).unwrap()
    }

    fn shown(tv: &Tv) -> &str {
        match &tv.source {
            Some(Source::Room(name) | Source::Replay { game_id: name, .. }) => name,
            None => "",
        }
    }

    #[test]
    fn it_stays_with_a_game_until_that_stalls_or_has_shown_its_result() {
        let mut tv = Tv::default();
        tv.choose(&[room("a", 0)], 0.0);
        tv.observe(Some(2), false, 5000.0);
        let steps = [(14_999.0, 0, "a"), (15_000.0, 10_000, "a"), (15_000.0, 0, "b")];
        for (now, idle_ms, expected) in steps {
            assert!(!tv.choose(&[room("b", idle_ms)], now));
            assert_eq!(shown(&tv), expected, "{now}");
        }
        tv.observe(Some(9), true, 16_000.0);
        for (now, expected) in [(19_999.0, "b"), (20_000.0, "slow")] {
            tv.choose(&[room("slow", 30_000)], now);
            assert_eq!(shown(&tv), expected, "{now}");
        }
        assert!(!tv.choose(&[], 79_999.0) && tv.choose(&[], 80_000.0));
    }

    #[test]
    fn the_autopilot_gives_way_to_a_model_and_a_model_to_nobody() {
        let by_hand = |name| LiveRoom { players: saved("", "client", 1).players, ..room(name, 0) };
        let mut tv = Tv::default();
        tv.choose(&[room("pilot", 0)], 0.0);
        for (turn, best, expected) in [(7, "a", "pilot"), (8, "a", "a"), (30, "b", "a")] {
            let now = f64::from(turn) * 1000.0;
            tv.observe(Some(turn), false, now);
            tv.choose(&[by_hand(best), by_hand("a"), room("pilot", 0)], now);
            assert_eq!(shown(&tv), expected, "{turn}");
        }
    }

    #[test]
    fn replays_fill_in_best_first_and_give_way_at_once() {
        let mut tv = Tv::default();
        assert!(tv.choose(&[], 0.0));
        tv.offer(
            vec![
                saved("pilot", "autopilot", 900),
                saved("short", "person", 5),
                saved("ada", "person", 80),
            ],
            0.0,
        );
        assert_eq!(shown(&tv), "ada");
        tv.observe(Some(80), true, 1000.0);
        tv.choose(&[], 5000.0);
        assert_eq!(tv.source, Some(Source::Replay { game_id: "pilot".into(), from: 500 }));
        tv.choose(&[room("live", 0)], 5001.0);
        assert_eq!(shown(&tv), "live");
    }
}
