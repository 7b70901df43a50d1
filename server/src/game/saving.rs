//! A game as the store keeps it, and what its result counts for.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Rules, Size},
    text::player_name,
    wire::{Arena, AutopilotState, Control, Player, PlayerKind, RoomState, Status, Step},
};

use super::{CLIENT_SILENCE, RoomGame, Secrets};
use crate::{
    store::{Fault, GameRow, GameUpdate, SavedGame},
    time::unix_ms,
};

/// The `live` column: what replaying the turns cannot bring back.
#[derive(Serialize, Deserialize)]
struct Live {
    status: Status,
    control: Control,
    arena: Option<Arena>,
    private: Secrets,
    #[serde(default)]
    saved_at: i64,
}

impl RoomGame {
    pub fn restore(SavedGame { row, turns }: SavedGame) -> Result<Self, Fault> {
        let live: Live = serde_json::from_str(&row.live).map_err(|error| row.fault(error))?;
        let seats = live.arena.as_ref().map_or(0, |arena| arena.seats.len());
        let expected_seats = if row.rules == Rules::Arena { row.snakes.into() } else { 0 };
        if seats != expected_seats || live.private.seats.len() != seats {
            return Err(row.fault("its seats do not match its snakes"));
        }
        let mut state = RoomState {
            game: row.start_position()?,
            arena: live.arena,
            ..RoomState::empty(&row.room)
        };
        for (turn, step) in (1..).zip(&turns) {
            let unplayable = |_| row.fault(format_args!("turn {turn} cannot be played"));
            state.apply_step(turn, step).map_err(unplayable)?;
        }
        state.game_id = Some(row.game_id);
        state.game.end_reason = row.end_reason;
        state.seed = row.end_reason.map(|_| row.seed);
        state.status = live.status;
        // A driving page lost its socket with the relay that saved this. A client may still be there.
        let is_long_ago =
            u128::from(unix_ms().abs_diff(live.saved_at)) > CLIENT_SILENCE.as_millis();
        let has_gone = live.control.viewer.is_some()
            || (is_long_ago && live.control.autopilot == AutopilotState::Off);
        let without_driver = Control { driver: None, viewer: None, ..live.control.clone() };
        state.control = if has_gone { without_driver } else { live.control };
        Ok(Self {
            state,
            seed: row.seed,
            seed_chosen: row.seed_chosen,
            started_at: row.started_at,
            stepped_at: unix_ms(),
            players: row.players,
            secrets: live.private,
        })
    }

    /// The update that saves this game, whose latest `new_turns` the store does not have yet.
    pub fn update(&self, new_turns: Vec<Step>) -> GameUpdate {
        let (state, game) = (&self.state, &self.state.game);
        let live = Live {
            status: state.status,
            control: state.control.clone(),
            arena: state.arena.clone(),
            private: self.secrets.clone(),
            saved_at: unix_ms(),
        };
        let row = GameRow {
            game_id: state.game_id.clone().unwrap_or_default(),
            room: state.room.clone(),
            rules: game.rules,
            size: game.size,
            snakes: game.snakes.len() as u8,
            seed: self.seed,
            seed_chosen: self.seed_chosen,
            started_at: self.started_at,
            players: self.players.clone(),
            turn: game.turn,
            score: game.score(),
            has_clock: self.has_clock(),
            live: serde_json::to_string(&live).unwrap_or_default(),
            end_reason: game.end_reason,
        };
        GameUpdate { row, new_turns, ranked_as: self.ranked_as(), places: self.places() }
    }

    /// A game counts for the autopilot if that helped, and otherwise for its one kind of driver.
    fn ranked_as(&self) -> Option<Player> {
        let game = &self.state.game;
        let is_standard = game.rules == Rules::Classic && game.size == Size::STANDARD;
        if !game.is_over() || !is_standard || self.seed_chosen || game.score() == 0 {
            return None;
        }
        if let Some(autopilot) = self.players.iter().find(|p| p.kind == PlayerKind::Autopilot) {
            return Some(autopilot.clone());
        }
        let kind = self.players.first()?.kind;
        let names: Option<Vec<_>> =
            self.players.iter().map(|p| (p.kind == kind).then_some(p.name.as_str())).collect();
        Some(Player { kind, name: player_name(&names?.join(" + "))? })
    }

    /// Whoever lasts longer places higher. A player with several snakes counts their best.
    fn places(&self) -> Vec<(Player, usize)> {
        let game = &self.state.game;
        let was_played_out = game.end_reason.is_some_and(|reason| !reason.is_called());
        if game.rules != Rules::Arena || !was_played_out || self.seed_chosen {
            return Vec::new();
        }
        let merit = |seat: usize| match game.snakes[seat].death {
            Some(death) => (death.turn, 0),
            None => (u32::MAX, game.snakes[seat].body.len()),
        };
        let mut seats: Vec<_> = (0..self.players.len()).collect();
        seats.sort_by_key(|&seat| Reverse(merit(seat)));
        let mut places: Vec<(Player, usize)> = Vec::new();
        for &seat in &seats {
            if places.iter().all(|(player, _)| *player != self.players[seat]) {
                let ahead = seats.iter().filter(|&&other| merit(other) > merit(seat)).count();
                places.push((self.players[seat].clone(), ahead + 1));
            }
        }
        places
    }
}
