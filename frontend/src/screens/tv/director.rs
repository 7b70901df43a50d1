//! Which game TV shows.

use std::{cmp::Reverse, collections::VecDeque, iter};

use snake_shared::wire::{GameSummary, LiveRoom, Player, PlayerKind, RoomState, Status};

use super::patience::{Paces, slowest};
use crate::board::{Feed, RESULT_MS, Source};

/// A game that has made a step within this time counts as moving.
const MOVING_MS: u32 = 10_000;
/// No live game gives way to replays until it has stood still for this long.
const ABANDONED_MS: f64 = 60_000.0;
/// TV stays with a game for at least this long before a better one replaces it.
const SHORTEST_STAY_MS: f64 = 8000.0;
/// A replay shows its last turns, which decide it: about a minute of them.
const REPLAY_TURNS: u32 = 400;
/// A game of fewer turns is replayed only if there is no longer one.
const SHORTEST_GOOD_GAME: u32 = 30;
const REPLAYS_IN_A_ROUND: usize = 10;

/// How the game on the screen stands.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    turn: Option<u32>,
    has_ended: bool,
    /// The slowest kind of player that still has a snake to move.
    mover: Option<PlayerKind>,
}

impl Progress {
    pub fn of(feed: &Feed) -> Self {
        let mover = |state: &RoomState| {
            let seated = state.position.living().filter_map(|(seat, _)| state.player_of(seat));
            slowest(seated.chain(&state.control().driver).map(|player| player.kind))
        };
        Self {
            turn: feed.state().map(|state| state.position.turn),
            has_ended: feed.has_ended(),
            mover: feed.state().and_then(mover),
        }
    }
}

/// Chooses the game on TV, and decides when to move on from it.
#[derive(Default)]
pub struct Director {
    pub source: Option<Source>,
    /// Whether there is known to be neither a live game nor a saved one.
    pub has_nothing: bool,
    replays: VecDeque<Source>,
    paces: Paces,
    chosen_at: f64,
    ended_at: Option<f64>,
    turn: Option<u32>,
    moved_at: f64,
    /// The last known kind of mover. The relay clears the driver of a model that thinks for long.
    mover: Option<PlayerKind>,
}

impl Director {
    /// Records how the game on the screen stands.
    pub fn observe(&mut self, progress: Progress, now: f64) {
        // The first turn that is seen may be an old one.
        if self.turn.is_some() && self.turn != progress.turn {
            self.moved_at = now;
        }
        self.turn = progress.turn;
        self.mover = progress.mover.or(self.mover);
        self.ended_at = progress.has_ended.then(|| self.ended_at.unwrap_or(now));
    }

    /// Chooses among `rooms`, the most watchable first. Returns whether it needs [`Self::offer`].
    pub fn choose(&mut self, rooms: &[LiveRoom], now: f64) -> bool {
        self.paces.learn(rooms, now);
        let still_ms = now - self.moved_at;
        let is_done = match (&self.source, self.ended_at) {
            (_, Some(ended_at)) if now - ended_at < RESULT_MS => return false,
            (Some(Source::Room(room)), None)
                if still_ms < self.paces.patience_ms(room, self.mover) =>
            {
                if let Some(better) = self.better_room(room, rooms, now) {
                    self.switch_to_room(better, now);
                }
                return false;
            }
            (Some(_), None) => still_ms >= ABANDONED_MS,
            _ => true,
        };
        if let Some(room) = rooms.iter().find(|room| is_moving(room)) {
            self.switch_to_room(room, now);
        } else if !is_done {
            return false;
        } else if let Some(room) = rooms.iter().find(|room| self.may_move_again(room)) {
            self.switch_to_room(room, now);
        } else if let Some(replay) = self.replays.pop_front() {
            self.switch(Some(replay), now);
        } else {
            return true;
        }
        false
    }

    /// Begins a round of the best of these saved games.
    pub fn offer(&mut self, mut games: Vec<GameSummary>, now: f64) {
        games.retain(|game| game.end_reason.is_some() && game.turn > 0);
        if games.iter().any(|game| game.turn >= SHORTEST_GOOD_GAME) {
            games.retain(|game| game.turn >= SHORTEST_GOOD_GAME);
        }
        let rank = |game: &GameSummary| {
            Reverse((is_by_hand(&game.players), game.rules.is_match(), game.score))
        };
        // Picking a few games takes less code than the standard library's sort would add.
        let best_first = iter::from_fn(|| {
            let best = (0..games.len()).min_by_key(|&index| rank(&games[index]))?;
            Some(games.remove(best))
        });
        let replay = |game: GameSummary| Source::Replay {
            game_id: game.game_id,
            from: game.turn.saturating_sub(REPLAY_TURNS),
        };
        self.replays = best_first.take(REPLAYS_IN_A_ROUND).map(replay).collect();
        let first = self.replays.pop_front();
        self.switch(first, now);
    }

    /// The autopilot and bots can play for hours, so they give way to a person or a model.
    fn better_room<'a>(
        &self,
        shown: &str,
        rooms: &'a [LiveRoom],
        now: f64,
    ) -> Option<&'a LiveRoom> {
        let is_played_by_hand = matches!(self.mover, Some(PlayerKind::Person | PlayerKind::Client))
            || rooms.iter().any(|room| room.room == shown && is_by_hand(&room.players));
        if is_played_by_hand || now - self.chosen_at < SHORTEST_STAY_MS {
            return None;
        }
        rooms.iter().find(|room| is_moving(room) && is_by_hand(&room.players))
    }

    fn may_move_again(&self, room: &LiveRoom) -> bool {
        let patience_ms = self.paces.patience_ms(&room.room, mover_of(room));
        room.status == Status::Running && f64::from(room.idle_ms) < patience_ms.max(ABANDONED_MS)
    }

    fn switch_to_room(&mut self, room: &LiveRoom, now: f64) {
        self.switch(Some(Source::Room(room.room.clone())), now);
        self.moved_at = now - f64::from(room.idle_ms);
        self.mover = mover_of(room);
    }

    fn switch(&mut self, source: Option<Source>, now: f64) {
        if self.source != source {
            self.turn = None;
        }
        self.has_nothing = source.is_none();
        self.source = source;
        self.ended_at = None;
        self.moved_at = now;
        self.chosen_at = now;
        self.mover = None;
    }
}

fn is_moving(room: &LiveRoom) -> bool {
    room.status == Status::Running && room.idle_ms < MOVING_MS
}

fn mover_of(room: &LiveRoom) -> Option<PlayerKind> {
    slowest(room.players.iter().map(|player| player.kind))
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
            "game_id": game_id, "room": "r", "rules": "classic", "width": 9, "height": 9,
            "turn": turn, "players": [{ "kind": kind, "name": "n" }], "started_at": 0,
            "score": turn, "end_reason": "wall",
        });
        from_value(game).unwrap()
    }

    fn shown(tv: &Director) -> &str {
        match &tv.source {
            Some(Source::Room(name)) => name,
            Some(Source::Replay { game_id, .. }) => game_id.as_str(),
            None => "",
        }
    }

    fn at_turn(turn: u32, has_ended: bool) -> Progress {
        Progress { turn: Some(turn), has_ended, mover: None }
    }

    /// The seconds at which TV changes what it shows, in an hour during which `kind` moves after
    /// each of `pauses` and then stops. An autopilot plays next door throughout.
    fn changes(kind: PlayerKind, pauses: &[u32]) -> Vec<u32> {
        let moves: Vec<u32> = pauses
            .iter()
            .scan(0, |second, pause| {
                *second += pause;
                Some(*second)
            })
            .collect();
        let mut tv = Director::default();
        let mut changes = Vec::new();
        for second in 0..3600 {
            let now = f64::from(second) * 1000.0;
            let turn = moves.partition_point(|&moved| moved <= second);
            let idle = second - moves[..turn].last().unwrap_or(&0);
            let players = vec![Player::new(kind, "n")];
            let slow = LiveRoom { players, turn: turn as u32, ..room("slow", idle * 1000) };
            let pilot = LiveRoom { turn: second, ..room("pilot", 0) };
            let shown_turn = if shown(&tv) == "slow" { slow.turn } else { pilot.turn };
            tv.observe(at_turn(shown_turn, false), now);
            // The relay lists a moving game first, and drops one that has stood still for long.
            let rooms = match idle {
                0..10 => vec![slow, pilot],
                10..120 => vec![pilot, slow],
                _ => vec![pilot],
            };
            let before = tv.source.clone();
            tv.choose(&rooms, now);
            if before.is_some() && before != tv.source {
                changes.push(second);
            }
        }
        changes
    }

    #[test]
    fn it_stays_with_a_slow_player_until_that_player_stops() {
        let cases: [(PlayerKind, &[u32], &[u32]); 6] = [
            (PlayerKind::Client, &[14; 10], &[140 + 120]),
            (PlayerKind::Client, &[1, 1, 1, 110, 1], &[114 + 220]),
            // The first pause of over two minutes cannot be told from a model that has gone.
            (PlayerKind::Client, &[200; 5], &[120, 200, 1000 + 400]),
            (PlayerKind::Client, &[], &[120]),
            (PlayerKind::Person, &[14; 10], &[140 + 30]),
            (PlayerKind::Bot, &[14; 10], &[140 + 30]),
        ];
        for (kind, pauses, expected) in cases {
            assert_eq!(changes(kind, pauses), expected, "{kind:?} {pauses:?}");
        }
    }

    #[test]
    fn it_stays_with_a_game_until_that_stalls_or_has_shown_its_result() {
        let mut tv = Director::default();
        tv.choose(&[room("a", 0)], 0.0);
        tv.observe(at_turn(1, false), 0.0);
        tv.observe(at_turn(2, false), 5000.0);
        let steps = [(14_999.0, 0, "a"), (15_000.0, 10_000, "a"), (15_000.0, 0, "b")];
        for (now, idle_ms, expected) in steps {
            assert!(!tv.choose(&[room("b", idle_ms)], now));
            assert_eq!(shown(&tv), expected, "{now}");
        }
        tv.observe(at_turn(9, true), 16_000.0);
        for (now, expected) in [(19_999.0, "b"), (20_000.0, "slow")] {
            tv.choose(&[room("slow", 30_000)], now);
            assert_eq!(shown(&tv), expected, "{now}");
        }
        assert!(!tv.choose(&[], 49_999.0) && tv.choose(&[], 50_000.0));
    }

    #[test]
    fn the_autopilot_gives_way_to_a_model_and_a_model_to_nobody() {
        let by_hand = |name| LiveRoom { players: saved("", "client", 1).players, ..room(name, 0) };
        let mut tv = Director::default();
        tv.choose(&[room("pilot", 0)], 0.0);
        for (turn, best, expected) in [(7, "a", "pilot"), (8, "a", "a"), (30, "b", "a")] {
            let now = f64::from(turn) * 1000.0;
            tv.observe(at_turn(turn, false), now);
            tv.choose(&[by_hand(best), by_hand("a"), room("pilot", 0)], now);
            assert_eq!(shown(&tv), expected, "{turn}");
        }
    }

    #[test]
    fn replays_fill_in_best_first_and_give_way_at_once() {
        let mut tv = Director::default();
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
        tv.observe(at_turn(80, true), 1000.0);
        tv.choose(&[], 5000.0);
        assert_eq!(tv.source, Some(Source::Replay { game_id: "pilot".into(), from: 500 }));
        tv.choose(&[room("live", 0)], 5001.0);
        assert_eq!(shown(&tv), "live");
    }
}
