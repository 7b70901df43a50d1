//! Opening a match's lobby, and arranging its seats for bots and guests.

use std::{ops::RangeInclusive, sync::Arc};

use snake_shared::{
    engine::{Position, Ruleset, Snake},
    ids::{HostKey, PlayerId, SeatKey},
    wire::{Arena, Game, Player, PlayerKind, Seat, Status},
};
use snake_solver::retry::MatchRetry;

use super::{MatchEditor, MatchSecrets, SeatSecrets};
use crate::{
    command::{Guest, MatchSetup},
    draft::{Draft, NewGame},
    environment::Environment,
    outcome::CommandOutcome,
    ranking::RatingFlags,
    refusal::{Refusal, excerpt},
    room_game::{Metadata, Secrets},
    sender::{Identity, Sender},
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
        let seats = setup.seats.unwrap_or(bots.max(setup.rules.min_seats()));
        let metadata =
            Metadata { event: setup.event.clone(), ..self.new_metadata(host, setup.seed) };
        let position = setup.rules.start(metadata.origin.seed, setup.size, seats)?;
        if bots > seats {
            return Err(Refusal::BadArgument(format!("{bots} bots do not fit in {seats} seats.")));
        }
        let outcome = self.open_empty_lobby(metadata, position, setup.turn_timeout_s)?;
        let mut lobby = self.live_match()?;
        for name in &setup.bots {
            lobby.add_bot(find_bot(lobby.environment, name)?)?;
        }
        if setup.seats_host {
            lobby.join(host, None, None, None)?;
        }
        Ok(outcome)
    }

    /// See [`Command::RetryMatch`](crate::Command::RetryMatch).
    pub(crate) fn open_retry(
        &mut self,
        host: &Sender,
        MatchRetry { position, seed, snake, bots }: MatchRetry,
        turn_timeout_s: Option<u32>,
        seats_host: bool,
    ) -> Result<CommandOutcome, Refusal> {
        let seats = position.snakes.len();
        if !position.snakes.get(snake).is_some_and(Snake::is_alive) {
            return Err(Refusal::BadArgument("snake must be one that is alive there.".into()));
        }
        if !(seats - 1..=seats).contains(&bots.len()) {
            let message = format!("That match needs a bot for each of {} rivals.", seats - 1);
            return Err(Refusal::BadArgument(message));
        }
        let mut metadata = self.new_metadata(host, Some(seed));
        metadata.origin.start = Some(Arc::new(position.clone()));
        let outcome = self.open_empty_lobby(metadata, position, turn_timeout_s)?;
        let mut lobby = self.live_match()?;
        for (seat, name) in (0..seats).filter(|&seat| seat != snake).chain([snake]).zip(&bots) {
            let bot = find_bot(lobby.environment, name)?;
            lobby.change_seats(|seats| seats[seat].player = Some(bot));
        }
        if seats_host {
            lobby.join(host, None, None, None)?;
        }
        Ok(outcome)
    }

    fn open_empty_lobby(
        &mut self,
        metadata: Metadata,
        position: Position,
        turn_timeout_s: Option<u32>,
    ) -> Result<CommandOutcome, Refusal> {
        let turn_timeout_s = turn_timeout_s.unwrap_or(DEFAULT_TURN_TIMEOUT_S);
        if !TURN_TIMEOUTS_S.contains(&turn_timeout_s) {
            let (min, max) = TURN_TIMEOUTS_S.into_inner();
            return Err(Refusal::BadArgument(format!(
                "turn_timeout_s must be from {min} to {max}."
            )));
        }

        let host_key = HostKey::new(&metadata.id, &self.environment.new_secret());
        let seats = position.snakes.len();
        let arena = Arena {
            seats: vec![Seat::default(); seats],
            turn_timeout_s,
            from_turn: (position.turn > 0).then_some(position.turn),
            ..Arena::default()
        };
        let secrets = MatchSecrets {
            host_key: host_key.clone(),
            seats: vec![SeatSecrets::default(); seats],
            flags: RatingFlags::default(),
            duel: None,
        };
        let stopped = self.replace_game(NewGame {
            metadata,
            position,
            status: Status::Ready,
            game: Game::Match(arena),
            secrets: Secrets::Match(secrets),
        });
        Ok(CommandOutcome::LobbyOpened { host_key, stopped })
    }

    /// Opens a duel in which `host` is seated, and whose other seat only `rival` can take.
    pub(crate) fn open_challenge(
        &mut self,
        host: &Sender,
        rival: &PlayerId,
        rules: Ruleset,
    ) -> Result<CommandOutcome, Refusal> {
        let player = match self.accounts.active(rival) {
            Some(account) if host.player_id() != Some(rival) => {
                Player::of(account, PlayerKind::Person, None)
            }
            _ => return Err(Refusal::NotFound("No other player has that id.".to_owned())),
        };
        let outcome = self.open_lobby(
            host,
            &MatchSetup { rules, seats: Some(2), seats_host: true, ..MatchSetup::default() },
        )?;

        let mut lobby = self.live_match()?;
        let snake = lobby.first_open_seat()?;
        lobby.secrets.seats[snake].holder = Some(Identity::Player(rival.clone()));
        lobby.invite(Guest::Known(player))?;
        Ok(outcome)
    }

    /// Opens a lobby with the settings of the finished match.
    ///
    /// Bots are seated at once. People and clients may have left, so their seats are only reserved,
    /// and their keys from the finished match open them.
    pub(crate) fn open_rematch(&mut self, host: &Sender) -> Result<CommandOutcome, Refusal> {
        let last_arena = self.game.state.arena().cloned().ok_or(Refusal::NoMatch)?;
        let last_secrets = self.game.match_secrets().cloned().ok_or(Refusal::NoMatch)?;
        let setup = MatchSetup {
            rules: self.game.position().rules,
            size: self.game.position().board.size(),
            seats: Some(last_arena.seats.len()),
            turn_timeout_s: Some(last_arena.turn_timeout_s),
            ..MatchSetup::default()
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
                lobby.secrets.seats[snake].holder = secrets.holder;
                lobby.reserve_seat(snake, Guest::Known(player));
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

    /// Reopens a seat of the lobby and revokes its key. One that a person or a client has taken
    /// can be freed only in a player's room, where any other player can sit down uninvited.
    pub fn free_seat(&mut self, snake: usize) -> Result<(), Refusal> {
        self.refuse_in_duel()?;
        if self.state.status != Status::Ready || snake >= self.secrets.seats.len() {
            return Err(Refusal::NoMatch);
        }
        let is_taken =
            self.state.player_of(snake).is_some_and(|player| player.kind != PlayerKind::Bot);
        if is_taken && self.metadata.owner.is_none() {
            return Err(Refusal::BadArgument("A player has taken that seat.".into()));
        }
        if !self.state.position.snakes[snake].is_alive() {
            return Err(Refusal::BadArgument("That seat's snake is already dead.".into()));
        }
        self.reopen_seat(snake);
        Ok(())
    }

    pub(super) fn reopen_seat(&mut self, snake: usize) {
        self.secrets.seats[snake] = SeatSecrets::default();
        self.change_seats(|seats| seats[snake] = Seat::default());
    }

    pub(super) fn reserve_seat(&mut self, snake: usize, guest: Guest) {
        self.secrets.seats[snake].guest = guest;
        self.change_seats(|seats| seats[snake] = Seat { reserved: true, ..Seat::default() });
    }

    pub(super) fn first_open_seat(&self) -> Result<usize, Refusal> {
        self.state.seats().iter().position(Seat::is_open).ok_or(Refusal::MatchFull)
    }

    /// The key of a seat, which is issued on first use.
    pub(super) fn key_of(&mut self, snake: usize) -> SeatKey {
        let issue = || SeatKey::new(&self.metadata.id, &self.environment.new_secret());
        self.secrets.seats[snake].key.get_or_insert_with(issue).clone()
    }
}

/// The bot that `name` means, ignoring case and surrounding spaces.
pub(crate) fn find_bot(environment: &dyn Environment, name: &str) -> Result<Player, Refusal> {
    let known = environment.bot_names();
    let wanted = name.trim().to_lowercase();
    match known.iter().find(|bot| bot.to_lowercase() == wanted) {
        Some(bot) => Ok(Player::new(PlayerKind::Bot, bot)),
        None => Err(Refusal::UnknownBot { name: excerpt(name), known: known.join(", ") }),
    }
}
