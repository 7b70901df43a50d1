//! The items of `games.players` and of `results.places`.

use serde::{Deserialize, Serialize};
use snake_game::ranking::Place;
use snake_shared::wire::{Player, PlayerKind};

#[derive(Serialize, Deserialize)]
pub struct PlayerJson {
    kind: PlayerKind,
    name: String,
}

#[derive(Serialize, Deserialize)]
pub struct PlaceJson {
    player: Option<PlayerJson>,
    number: usize,
}

impl From<Player> for PlayerJson {
    fn from(Player { kind, name }: Player) -> Self {
        Self { kind, name }
    }
}

impl From<PlayerJson> for Player {
    fn from(PlayerJson { kind, name }: PlayerJson) -> Self {
        Self { kind, name }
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
