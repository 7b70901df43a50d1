//! The items of `games.players` and of `results.places`.

use serde::{Deserialize, Serialize};
use snake_game::ranking::Place;
use snake_shared::{
    ids::PlayerId,
    wire::{Player, PlayerKind},
};

#[derive(Serialize, Deserialize)]
pub struct PlayerJson {
    kind: PlayerKind,
    /// With a `player_id`, this begins with the name that the account had at the time.
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    player_id: Option<PlayerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plays_for: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct PlaceJson {
    player: Option<PlayerJson>,
    number: usize,
}

impl From<Player> for PlayerJson {
    fn from(Player { kind, name, player_id, plays_for }: Player) -> Self {
        Self { kind, name, player_id, plays_for }
    }
}

impl From<PlayerJson> for Player {
    fn from(PlayerJson { kind, name, player_id, plays_for }: PlayerJson) -> Self {
        Self { kind, name, player_id, plays_for }
    }
}

impl From<Place> for PlaceJson {
    fn from(Place { player, number }: Place) -> Self {
        Self { player: player.map(Into::into), number }
    }
}

impl From<PlaceJson> for Place {
    fn from(PlaceJson { player, number }: PlaceJson) -> Self {
        Self { player: player.map(Into::into), number }
    }
}
