//! Taking a seat of a lobby, and giving it up.

use snake_shared::{
    ids::SeatKey,
    names::folded,
    wire::{Player, PlayerKind, Status},
};

use super::MatchEditor;
use crate::{command::Guest, refusal::Refusal, sender::Sender};

impl MatchEditor<'_> {
    /// Seats `sender`, and returns its snake and its key.
    ///
    /// `invited_to` is the seat whose key the sender presented. Presenting it again changes
    /// nothing, and neither does a player's second attempt to join.
    pub fn join(
        &mut self,
        sender: &Sender,
        name: Option<String>,
        invited_to: Option<usize>,
    ) -> Result<(usize, SeatKey), Refusal> {
        let player = sender.player(name, self.accounts);
        let snake = invited_to.or_else(|| self.seat_for(&player)).ok_or(Refusal::MatchFull)?;
        let seat = self.secrets.seats.get_mut(snake).ok_or(Refusal::BadSeat)?;
        if self.state.player_of(snake).is_none() {
            // Two HTTP callers without keys can have the same identity. An invited guest is never
            // the host, so it must not forfeit when the host ends the match.
            let was_invited = invited_to.is_some() && !matches!(seat.guest, Guest::Known(_));
            let resembles_host = was_invited
                && player.player_id.is_none()
                && sender.identity() == self.metadata.starter.as_ref();
            seat.holder = if resembles_host { None } else { sender.identity().cloned() };
        }
        let key = self.key_of(snake);
        self.change_seats(|seats| {
            seats[snake].player.get_or_insert(player);
            seats[snake].reserved = false;
        });
        Ok((snake, key))
    }

    /// Reopens the seat of `snake`, or else the one that `sender` has in person.
    pub fn leave(&mut self, sender: &Sender, snake: Option<usize>) -> Result<(), Refusal> {
        let snake = self.own_seat_in_lobby(sender, snake)?;
        self.reopen_seat(snake);
        Ok(())
    }

    /// Turns the seat that `sender` has taken in person into one that is kept for them.
    pub fn step_away(&mut self, sender: &Sender) -> Result<(), Refusal> {
        let snake = self.own_seat_in_lobby(sender, None)?;
        if let Some(player) = self.state.player_of(snake).cloned() {
            self.reserve_seat(snake, Guest::Known(player));
        }
        Ok(())
    }

    fn own_seat_in_lobby(&self, sender: &Sender, snake: Option<usize>) -> Result<usize, Refusal> {
        if self.state.status != Status::Ready {
            return Err(Refusal::MatchInProgress);
        }
        let in_person = || self.secrets.snake_of_person(self.state, sender.identity()?);
        snake.or_else(in_person).ok_or(Refusal::BadSeat)
    }

    /// The seat that `player` gets without presenting a seat key.
    fn seat_for(&self, player: &Player) -> Option<usize> {
        let find = |is_theirs: &dyn Fn(&Player, bool) -> bool| {
            (0..self.secrets.seats.len()).find(|&snake| {
                self.secrets.occupant(self.state, snake).is_some_and(|occupant| {
                    occupant.player_id == player.player_id
                        && is_theirs(occupant, self.state.is_seat_reserved(snake))
                })
            })
        };
        let is_namesake = |occupant: &Player| {
            occupant.kind == player.kind && folded(&occupant.name) == folded(&player.name)
        };
        let open_seat = || self.first_open_seat().ok();
        if player.player_id.is_none() {
            // Without a player's key, a client can claim a kept seat by name. A person cannot.
            let is_client = player.kind == PlayerKind::Client;
            return find(&|occupant, is_kept| is_client && is_kept && is_namesake(occupant))
                .or_else(open_seat);
        }
        // A player's AI may come back under another label, or accept a challenge for its player.
        find(&|occupant, _| is_namesake(occupant))
            .or_else(|| find(&|occupant, is_kept| is_kept && occupant.kind == player.kind))
            .or_else(open_seat)
            .or_else(|| find(&|occupant, is_kept| is_kept || occupant.kind == player.kind))
    }
}
