//! A match's lobby: who gets which seat, and the keys that go with them.

use std::ops::RangeInclusive;

use snake_shared::{
    engine::Ruleset,
    ids::{HostKey, SeatKey},
    wire::{Arena, Game, KeptFor, KeptSeat, Player, PlayerKind, Seat, Status},
};

use super::{
    command::{Guest, MatchSetup},
    draft::Draft,
    room_game::{RoomGame, SeatSecrets},
    sender::{Identity, Sender},
};
use crate::refusal::{Refusal, excerpt};

const DEFAULT_TURN_TIMEOUT_S: u32 = 60;
pub const TURN_TIMEOUTS_S: RangeInclusive<u32> = 1..=3600;

impl Draft<'_> {
    /// Opens a lobby, and returns its host key.
    pub(super) fn open_match(
        &mut self,
        sender: &Sender,
        setup: &MatchSetup,
    ) -> Result<HostKey, Refusal> {
        self.refuse_during_match()?;
        self.refuse_unless_driver(sender)?;
        let seats = setup.seats.unwrap_or(setup.bots.len().max(2));
        let origin = self.new_origin(setup.seed);
        let position = Ruleset::ARENA.start(origin.seed, setup.size, seats)?;
        if setup.bots.len() > seats {
            let count = setup.bots.len();
            return Err(Refusal::BadArgument(format!("{count} bots do not fit in {seats} seats.")));
        }
        let turn_timeout_s = setup.turn_timeout_s.unwrap_or(DEFAULT_TURN_TIMEOUT_S);
        if !TURN_TIMEOUTS_S.contains(&turn_timeout_s) {
            return Err(Refusal::BadArgument("turn_timeout_s must be from 1 to 3600.".into()));
        }

        self.replace_game(sender, position, origin);
        let host_key = HostKey::new(self.game.id(), &self.environment.new_secret());
        self.game.secrets.host_key = Some(host_key.clone());
        self.game.secrets.seats = vec![SeatSecrets::default(); seats];
        self.game.state.game = Game::Match(Arena {
            seats: vec![Seat::default(); seats],
            turn_timeout_s,
            pace_ms: None,
        });
        self.announce_start();
        setup.bots.iter().try_for_each(|name| self.add_bot(name))?;
        Ok(host_key)
    }

    /// Opens a lobby like that of the finished match, and returns its host key.
    ///
    /// Bots are seated at once. Anyone else may have left, so their seats are only kept.
    pub(super) fn open_rematch(&mut self, sender: &Sender) -> Result<HostKey, Refusal> {
        let last = self.game.clone();
        let arena = last.state.arena().ok_or(Refusal::NoMatch)?;
        let setup = MatchSetup {
            size: last.position().board.size(),
            seats: Some(arena.seats.len()),
            bots: Vec::new(),
            seed: None,
            turn_timeout_s: Some(arena.turn_timeout_s),
        };
        let host_key = self.open_match(sender, &setup)?;
        for (snake, seat) in last.secrets.seats.iter().enumerate() {
            match last.state.player_of(snake) {
                Some(bot) if bot.kind == PlayerKind::Bot => {
                    let bot = self.bot_named(&bot.name)?;
                    self.change_seats(|seats| seats[snake].player = Some(bot));
                }
                Some(player) => {
                    self.game.secrets.seats[snake].key.clone_from(&seat.key);
                    self.keep_seat(snake, Guest::Returning(player.clone()));
                }
                None => {}
            }
        }
        Ok(host_key)
    }

    pub(super) fn add_bot(&mut self, name: &str) -> Result<(), Refusal> {
        let bot = self.bot_named(name)?;
        let snake = self.open_seat()?;
        self.change_seats(|seats| seats[snake].player = Some(bot));
        Ok(())
    }

    /// Keeps a seat for a guest, and returns its key.
    pub(super) fn invite(&mut self, guest: Guest) -> Result<SeatKey, Refusal> {
        let snake = self.open_seat()?;
        self.keep_seat(snake, guest);
        Ok(self.key_of(snake))
    }

    /// Opens a seat again, unless a person or a client has taken it.
    pub(super) fn free_seat(&mut self, snake: usize) -> Result<(), Refusal> {
        let state = &self.game.state;
        let seat = state.seats().get(snake).filter(|_| state.status == Status::Ready);
        let player = seat.ok_or(Refusal::NoMatch)?.player.as_ref();
        if player.is_some_and(|player| player.kind != PlayerKind::Bot) {
            return Err(Refusal::BadArgument("A player has taken that seat.".into()));
        }
        self.game.secrets.seats[snake] = SeatSecrets::default();
        self.change_seats(|seats| seats[snake] = Seat::default());
        Ok(())
    }

    /// Seats the caller. Presenting an invitation again changes nothing.
    pub(super) fn join(
        &mut self,
        sender: &Sender,
        name: Option<String>,
        invited_to: Option<usize>,
    ) -> Result<(usize, SeatKey), Refusal> {
        let player = sender.player(name);
        let kept = invited_to.or_else(|| self.seat_kept_for(&player));
        let snake = kept.map_or_else(|| self.open_seat(), Ok)?;
        if !self.game.state.has_live_match() {
            return Err(Refusal::MatchOver);
        }
        let key = self.key_of(snake);
        if self.game.state.player_of(snake).is_none() {
            let secrets = &mut self.game.secrets;
            // A guest who looks like the host, as two nameless HTTP callers can, is not the host.
            let is_guest =
                invited_to.is_some() && !matches!(secrets.seats[snake].guest, Guest::Returning(_));
            let is_lookalike = is_guest && sender.identity() == secrets.starter.as_ref();
            secrets.seats[snake].holder = sender.identity().filter(|_| !is_lookalike).cloned();
        }
        self.change_seats(|seats| {
            seats[snake].player.get_or_insert(player);
            seats[snake].reserved = false;
        });
        Ok((snake, key))
    }

    fn bot_named(&self, name: &str) -> Result<Player, Refusal> {
        let (known, wanted) = (self.environment.bot_names(), name.trim().to_lowercase());
        let unknown = || Refusal::UnknownBot { name: excerpt(name), known: known.join(", ") };
        let name = known.iter().find(|it| it.to_lowercase() == wanted).ok_or_else(unknown)?;
        Ok(Player { kind: PlayerKind::Bot, name: name.clone() })
    }

    fn keep_seat(&mut self, snake: usize, guest: Guest) {
        self.game.secrets.seats[snake].guest = guest;
        self.change_seats(|seats| seats[snake].reserved = true);
    }

    /// The seat that a rematch keeps for an MCP client, which joins by its name and not by its key.
    fn seat_kept_for(&self, player: &Player) -> Option<usize> {
        let returning = KeptFor::Rematch { player: player.clone() };
        let kept = self.game.kept_seats().into_iter().find(|seat| seat.kept_for == returning);
        kept.filter(|_| player.kind == PlayerKind::Client).map(|seat| seat.snake)
    }

    fn open_seat(&self) -> Result<usize, Refusal> {
        let arena = self.game.state.arena().filter(|_| self.game.state.has_live_match());
        arena
            .ok_or(Refusal::NoMatch)?
            .seats
            .iter()
            .position(Seat::is_open)
            .ok_or(Refusal::MatchFull)
    }

    fn key_of(&mut self, snake: usize) -> SeatKey {
        let new = SeatKey::new(self.game.id(), &self.environment.new_secret());
        self.game.secrets.seats[snake].key.get_or_insert(new).clone()
    }
}

impl RoomGame {
    /// The snake and the key of the live match's seat that `identity` has taken.
    pub fn seat_taken_by(&self, identity: &Identity) -> Option<(usize, SeatKey)> {
        let seats = &self.secrets.seats;
        let snake = seats.iter().position(|seat| seat.holder.as_ref() == Some(identity))?;
        Some((snake, seats[snake].key.clone().filter(|_| self.state.has_live_match())?))
    }

    /// The lobby's seats that wait for someone in particular.
    pub fn kept_seats(&self) -> Vec<KeptSeat> {
        let kept_seat = |(snake, secrets): (usize, &SeatSecrets)| {
            let is_kept = self.state.has_live_match() && self.state.is_seat_kept(snake);
            let seat = secrets.key.clone().filter(|_| is_kept)?;
            let kept_for = match secrets.guest.clone() {
                Guest::Person => KeptFor::Person { seat },
                Guest::Client => KeptFor::Client { seat },
                Guest::Returning(player) => KeptFor::Rematch { player },
            };
            Some(KeptSeat { snake, kept_for })
        };
        self.secrets.seats.iter().enumerate().filter_map(kept_seat).collect()
    }
}
