//! Who holds each seat of a match.

use snake_shared::{
    ids::PlayerId,
    wire::{OwnSeat, Player, PlayerKind, RoomState, SeatStage, Status},
};

use super::MatchSecrets;
use crate::{command::Guest, sender::Identity};

impl MatchSecrets {
    /// The player who has the seat of `snake`, or for whom it is kept by name.
    pub(super) fn occupant<'a>(&'a self, state: &'a RoomState, snake: usize) -> Option<&'a Player> {
        match &self.seats.get(snake)?.guest {
            Guest::Known(player) if state.is_seat_reserved(snake) => Some(player),
            _ => state.player_of(snake),
        }
    }

    /// The only player or browser that may use the key of this seat, if the seat has one. The seat
    /// of an MCP client without a key has none, because such clients cannot be told apart.
    pub(crate) fn sole_user(&self, state: &RoomState, snake: usize) -> Option<&Identity> {
        let holder = self.seats.get(snake)?.holder.as_ref()?;
        let is_browser = self.is_person(state, snake) && holder.browser().is_some();
        (holder.player_id().is_some() || is_browser).then_some(holder)
    }

    /// The snake of the seat that the page `identity` has, whether that is taken or only kept.
    pub(crate) fn snake_of_person(&self, state: &RoomState, identity: &Identity) -> Option<usize> {
        (0..self.seats.len()).find(|&snake| {
            self.seats[snake].holder.as_ref() == Some(identity) && self.is_person(state, snake)
        })
    }

    pub(crate) fn seats_of_players(&self, state: &RoomState) -> Vec<(PlayerId, OwnSeat)> {
        let living = state.position.living().map(|(snake, _)| snake);
        let describe = |snake| {
            let player_id = self.occupant(state, snake)?.player_id.clone()?;
            let stage = match state.status {
                Status::Ready if state.is_seat_reserved(snake) => SeatStage::Kept,
                Status::Ready => SeatStage::Waiting,
                Status::Running | Status::Over => SeatStage::Playing,
            };
            let seat = OwnSeat {
                room: state.room.clone(),
                game_id: state.game_id.clone()?,
                stage,
                host: state.owner.clone(),
                event: state.event.clone(),
            };
            Some((player_id, seat))
        };
        living.filter(|&snake| self.is_person(state, snake)).filter_map(describe).collect()
    }

    fn is_person(&self, state: &RoomState, snake: usize) -> bool {
        self.occupant(state, snake).is_some_and(|player| player.kind == PlayerKind::Person)
    }
}
