//! A match's lobby: who gets which seat, and the keys that go with the seats.

use std::ops::RangeInclusive;

use snake_shared::{
    engine::{ARENA_SEATS, Ruleset},
    ids::{HostKey, SeatKey},
    wire::{Arena, Game, KeptFor, Player, PlayerKind, Seat, Status},
};

use super::{MatchEditor, MatchSecrets, SeatSecrets};
use crate::{
    command::{Guest, MatchSetup},
    draft::{Draft, NewGame},
    environment::Environment,
    outcome::CommandOutcome,
    ranking::RatingFlags,
    refusal::{Refusal, excerpt},
    room_game::Secrets,
    sender::Sender,
};

const DEFAULT_TURN_TIMEOUT_S: u32 = 60;
/// The time limits, in seconds, that a lockstep turn can be given.
pub const TURN_TIMEOUTS_S: RangeInclusive<u32> = 1..=3600;

impl Draft<'_> {
    /// Opens a lobby and seats its bots.
    pub(crate) fn open_lobby(
        &mut self,
        host: &Sender,
        setup: &MatchSetup,
    ) -> Result<CommandOutcome, Refusal> {
        let bots = setup.bots.len();
        let seats = setup.seats.unwrap_or(bots.max(*ARENA_SEATS.start()));
        let metadata = self.new_metadata(host, setup.seed);
        let position = Ruleset::ARENA.start(metadata.origin.seed, setup.size, seats)?;
        if bots > seats {
            return Err(Refusal::BadArgument(format!("{bots} bots do not fit in {seats} seats.")));
        }
        let turn_timeout_s = setup.turn_timeout_s.unwrap_or(DEFAULT_TURN_TIMEOUT_S);
        if !TURN_TIMEOUTS_S.contains(&turn_timeout_s) {
            let (min, max) = TURN_TIMEOUTS_S.into_inner();
            return Err(Refusal::BadArgument(format!(
                "turn_timeout_s must be from {min} to {max}."
            )));
        }

        let host_key = HostKey::new(&metadata.id, &self.environment.new_secret());
        let arena = Arena { seats: vec![Seat::default(); seats], turn_timeout_s, pace_ms: None };
        let secrets = MatchSecrets {
            host_key: host_key.clone(),
            seats: vec![SeatSecrets::default(); seats],
            flags: RatingFlags::default(),
        };
        let stopped = self.replace_game(NewGame {
            metadata,
            position,
            status: Status::Ready,
            game: Game::Match(arena),
            secrets: Secrets::Match(secrets),
        });
        let mut lobby = self.live_match()?;
        for name in &setup.bots {
            lobby.add_bot(find_bot(lobby.environment, name)?)?;
        }
        Ok(CommandOutcome::LobbyOpened { host_key, stopped })
    }

    /// Opens a lobby with the settings of the finished match.
    ///
    /// Bots are seated at once. People and clients may have left, so their seats are only reserved,
    /// and their keys from the finished match open them.
    pub(crate) fn open_rematch(&mut self, host: &Sender) -> Result<CommandOutcome, Refusal> {
        let last_arena = self.game.state.arena().cloned().ok_or(Refusal::NoMatch)?;
        let last_secrets = self.game.match_secrets().cloned().ok_or(Refusal::NoMatch)?;
        let setup = MatchSetup {
            size: self.game.position().board.size(),
            seats: Some(last_arena.seats.len()),
            bots: Vec::new(),
            seed: None,
            turn_timeout_s: Some(last_arena.turn_timeout_s),
        };
        let outcome = self.open_lobby(host, &setup)?;

        let mut lobby = self.live_match()?;
        let last_seats = last_arena.seats.into_iter().zip(last_secrets.seats);
        for (snake, (seat, secrets)) in last_seats.enumerate() {
            let Some(player) = seat.player else { continue };
            if player.kind == PlayerKind::Bot {
                // The relay may have been restarted without this bot.
                let bot = find_bot(lobby.environment, &player.name)?;
                lobby.change_seats(|seats| seats[snake].player = Some(bot));
            } else {
                lobby.secrets.seats[snake].key = secrets.key;
                lobby.reserve_seat(snake, Guest::Returning(player));
            }
        }
        Ok(outcome)
    }
}

impl MatchEditor<'_> {
    pub fn add_bot(&mut self, bot: Player) -> Result<(), Refusal> {
        let snake = self.first_open_seat()?;
        self.change_seats(|seats| seats[snake].player = Some(bot));
        Ok(())
    }

    /// Reserves a seat for `guest`, and returns its key.
    pub fn invite(&mut self, guest: Guest) -> Result<SeatKey, Refusal> {
        let snake = self.first_open_seat()?;
        self.reserve_seat(snake, guest);
        Ok(self.key_of(snake))
    }

    /// Reopens a seat of the lobby and revokes its key, unless a person or a client has taken it.
    pub fn free_seat(&mut self, snake: usize) -> Result<(), Refusal> {
        if self.state.status != Status::Ready || snake >= self.secrets.seats.len() {
            return Err(Refusal::NoMatch);
        }
        if self.state.player_of(snake).is_some_and(|player| player.kind != PlayerKind::Bot) {
            return Err(Refusal::BadArgument("A player has taken that seat.".into()));
        }
        self.secrets.seats[snake] = SeatSecrets::default();
        self.change_seats(|seats| seats[snake] = Seat::default());
        Ok(())
    }

    /// Seats `sender`, and returns its snake and its key.
    ///
    /// `invited_to` is the seat whose key the sender presented. Presenting it again changes
    /// nothing.
    pub fn join(
        &mut self,
        sender: &Sender,
        name: Option<String>,
        invited_to: Option<usize>,
    ) -> Result<(usize, SeatKey), Refusal> {
        let player = sender.player(name);
        let snake = match invited_to.or_else(|| self.seat_of_returning_client(&player)) {
            Some(snake) => snake,
            None => self.first_open_seat()?,
        };
        let seat = self.secrets.seats.get_mut(snake).ok_or(Refusal::BadSeat)?;
        if self.state.player_of(snake).is_none() {
            // Two HTTP callers can have the same identity. An invited guest is never the host, so
            // it must not forfeit when the host ends the match.
            let was_invited = invited_to.is_some() && !matches!(seat.guest, Guest::Returning(_));
            let resembles_host = was_invited && sender.identity() == self.metadata.starter.as_ref();
            seat.holder = if resembles_host { None } else { sender.identity().cloned() };
        }
        let key = self.key_of(snake);
        self.change_seats(|seats| {
            seats[snake].player.get_or_insert(player);
            seats[snake].reserved = false;
        });
        Ok((snake, key))
    }

    fn reserve_seat(&mut self, snake: usize, guest: Guest) {
        self.secrets.seats[snake].guest = guest;
        self.change_seats(|seats| seats[snake].reserved = true);
    }

    /// The seat that a rematch reserves for `player`, if that is an MCP client. A client can claim
    /// its seat by name alone, whereas a person needs the key.
    fn seat_of_returning_client(&self, player: &Player) -> Option<usize> {
        if player.kind != PlayerKind::Client {
            return None;
        }
        let returning = KeptFor::Rematch { player: player.clone() };
        let kept_seats = self.secrets.kept_seats(self.state);
        kept_seats.iter().find(|seat| seat.kept_for == returning).map(|seat| seat.snake)
    }

    fn first_open_seat(&self) -> Result<usize, Refusal> {
        self.state.seats().iter().position(Seat::is_open).ok_or(Refusal::MatchFull)
    }

    /// The key of a seat, which is issued on first use.
    fn key_of(&mut self, snake: usize) -> SeatKey {
        let issue = || SeatKey::new(&self.metadata.id, &self.environment.new_secret());
        self.secrets.seats[snake].key.get_or_insert_with(issue).clone()
    }
}

/// The bot that `name` means, ignoring case and surrounding spaces.
pub(crate) fn find_bot(environment: &dyn Environment, name: &str) -> Result<Player, Refusal> {
    let known = environment.bot_names();
    let wanted = name.trim().to_lowercase();
    match known.iter().find(|bot| bot.to_lowercase() == wanted) {
        Some(bot) => Ok(Player { kind: PlayerKind::Bot, name: bot.clone() }),
        None => Err(Refusal::UnknownBot { name: excerpt(name), known: known.join(", ") }),
    }
}
