//! The part of `games.live` that viewers of a match see.

use serde::{Deserialize, Serialize};
use snake_shared::{
    battlesnake::Customizations,
    wire::{Arena, Seat},
};

use super::{PlayerJson, convert_all};

#[derive(Serialize, Deserialize)]
pub struct ArenaJson {
    seats: Vec<SeatJson>,
    turn_timeout_s: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pace_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    move_timeout_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from_turn: Option<u32>,
}

/// A seat's latency, and whether it missed its move, come back when the turns are replayed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SeatJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<PlayerJson>,
    reserved: bool,
    thinking: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note_turn: Option<u32>,
    /// The colour, the head and the tail.
    #[serde(skip_serializing_if = "Option::is_none")]
    customizations: Option<[String; 3]>,
}

impl From<Arena> for ArenaJson {
    fn from(Arena { seats, turn_timeout_s, pace_ms, move_timeout_ms, from_turn }: Arena) -> Self {
        Self { seats: convert_all(seats), turn_timeout_s, pace_ms, move_timeout_ms, from_turn }
    }
}

impl From<ArenaJson> for Arena {
    fn from(
        ArenaJson { seats, turn_timeout_s, pace_ms, move_timeout_ms, from_turn }: ArenaJson,
    ) -> Self {
        Self { seats: convert_all(seats), turn_timeout_s, pace_ms, move_timeout_ms, from_turn }
    }
}

impl From<Seat> for SeatJson {
    fn from(
        Seat { player, reserved, thinking, note, note_turn, customizations, .. }: Seat,
    ) -> Self {
        let customizations =
            customizations.map(|Customizations { color, head, tail }| [color, head, tail]);
        Self { player: player.map(Into::into), reserved, thinking, note, note_turn, customizations }
    }
}

impl From<SeatJson> for Seat {
    fn from(json: SeatJson) -> Self {
        let SeatJson { player, reserved, thinking, note, note_turn, customizations } = json;
        Self {
            player: player.map(Into::into),
            reserved,
            thinking,
            note,
            note_turn,
            customizations: customizations.map(|[color, head, tail]| Customizations {
                color,
                head,
                tail,
            }),
            ..Self::default()
        }
    }
}
