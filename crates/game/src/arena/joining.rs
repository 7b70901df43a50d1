//! Taking a seat of a lobby, and giving it up.

use snake_shared::{
    battlesnake::Customizations,
    engine::EndReason,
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
    /// nothing, and neither does a player's second attempt to join. `customizations` marks the
    /// sender as a Battlesnake bot.
    pub fn join(
        &mut self,
        sender: &Sender,
        name: Option<String>,
        invited_to: Option<usize>,
        customizations: Option<Customizations>,
    ) -> Result<(usize, SeatKey), Refusal> {
        let entered_for = self.seat_in_duel(sender, name.clone())?;
        let player = sender.player(sender.allowed_name(name, self.accounts), self.accounts);
        let unreserved = || self.seat_for(&player, customizations.is_some());
        let snake = entered_for.or(invited_to).or_else(unreserved).ok_or(Refusal::MatchFull)?;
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
        if let Some(customizations) = customizations {
            self.customize(snake, customizations);
        }
        Ok((snake, key))
    }

    /// Reopens the seat of `snake`, or else the one that `sender` has in person. A duel between two
    /// particular players is called off instead, because nobody else is meant to play it.
    pub fn leave(&mut self, sender: &Sender, snake: Option<usize>) -> Result<(), Refusal> {
        self.refuse_in_duel()?;
        let snake = self.own_seat_in_lobby(sender, snake)?;
        let has_an_account = |snake| {
            self.secrets
                .occupant(self.state, snake)
                .is_some_and(|player| player.player_id.is_some())
        };
        if self.secrets.seats.len() == 2 && (0..2).all(has_an_account) {
            self.finish(EndReason::Stopped);
        } else {
            self.reopen_seat(snake);
        }
        Ok(())
    }

    /// Keeps the seat of `snake`, or else the one that `sender` has in person, for its player to
    /// take again.
    pub fn step_away(&mut self, sender: &Sender, snake: Option<usize>) -> Result<(), Refusal> {
        let snake = self.own_seat_in_lobby(sender, snake)?;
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

    /// The seat that `player` gets without presenting a seat key. A bot joins every match unasked,
    /// so it never gets a seat that is meant for its player or for another of their AIs.
    fn seat_for(&self, player: &Player, is_bot: bool) -> Option<usize> {
        let snakes = 0..self.secrets.seats.len();
        let claims = snakes.filter_map(|snake| Some((self.claim(player, snake)?, snake)));
        // Only in their own room may a player seat several AIs. Elsewhere they would fill the
        // lobby.
        let is_owner = self.metadata.is_owned_by(player.player_id.as_ref());
        let open_seat = self.first_open_seat().ok();
        match claims.min() {
            Some((Claim::Namesake, snake)) => Some(snake),
            Some((claim, _)) if is_bot => {
                open_seat.filter(|_| is_owner || claim == Claim::KeptForOtherKind)
            }
            Some((Claim::TakenByOtherAi, snake)) if is_owner => open_seat.or(Some(snake)),
            Some((Claim::KeptForOtherKind, snake)) => open_seat.or(Some(snake)),
            Some((_, snake)) => Some(snake),
            None => open_seat,
        }
    }

    fn claim(&self, player: &Player, snake: usize) -> Option<Claim> {
        let occupant = self.secrets.occupant(self.state, snake)?;
        let is_kept = self.state.is_seat_reserved(snake);
        let is_same_kind = occupant.kind == player.kind;
        let is_namesake = is_same_kind && folded(&occupant.name) == folded(&player.name);
        if occupant.player_id != player.player_id {
            return None;
        }
        if player.player_id.is_none() {
            // Without a player's key, a client can claim a kept seat by name. A person cannot.
            return (is_namesake && is_kept && player.kind == PlayerKind::Client)
                .then_some(Claim::Namesake);
        }
        match (is_kept, is_same_kind) {
            _ if is_namesake => Some(Claim::Namesake),
            (true, true) => Some(Claim::KeptForOtherAi),
            (false, true) => Some(Claim::TakenByOtherAi),
            (true, false) => Some(Claim::KeptForOtherKind),
            (false, false) => None,
        }
    }
}

/// Why a seat may be that of someone who joins, from the strongest reason to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Namesake,
    /// The player's AI has come back for a rematch under another label.
    KeptForOtherAi,
    /// The player's AI is joining again under another label.
    TakenByOtherAi,
    /// The player's AI is accepting a challenge for them, or they are standing in for it.
    KeptForOtherKind,
}
