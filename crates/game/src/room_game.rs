//! Everything that the relay knows about a room's latest game.

use std::sync::Arc;

use snake_shared::{
    engine::{Position, Seed},
    ids::{EventName, GameId, PlayerId, SeatKey},
    record::{MAX_TEXT_BYTES, MAX_TURNS},
    wire::{Account, KeptSeat, OwnSeat, PageStanding, Player, RoomState, Step},
};

use crate::{
    accounts::Accounts,
    arena::{DuelResult, DuelTerms, MatchSecrets},
    classic::{ClassicSecrets, PuzzleAttempt},
    entrant::Entrant,
    ranking::{self, RankingResult},
    refusal::Refusal,
    sender::Identity,
};

/// A room's latest game: the state that viewers see, and what the relay keeps from them.
///
/// Only a [`Draft`](crate::Draft) changes the state.
#[derive(Clone, Debug)]
pub struct RoomGame {
    pub(crate) state: RoomState,
    /// `None` until the room has had a game.
    pub(crate) private: Option<Private>,
}

/// The part of a game that is not in its [`RoomState`].
#[derive(Clone, Debug)]
pub(crate) struct Private {
    pub metadata: Metadata,
    /// This is always of the same kind as the state's [`Game`](snake_shared::wire::Game). The two
    /// are set together, when a game is started or restored.
    pub secrets: Secrets,
}

/// The private data that only one kind of game has.
#[derive(Clone, Debug)]
pub(crate) enum Secrets {
    Classic(ClassicSecrets),
    Match(MatchSecrets),
}

/// The private data that both kinds of game have.
#[derive(Clone, Debug)]
pub(crate) struct Metadata {
    pub id: GameId,
    pub event: Option<EventName>,
    pub origin: Origin,
    /// The room's owner. Each game passes this on to the room's next one.
    pub owner: Option<PlayerId>,
    /// Who started the game or opened the match, if their transport identifies them.
    pub starter: Option<Identity>,
    /// See [`RoomGame::players`].
    pub players: Vec<Player>,
    /// The Unix time of the latest step, in milliseconds.
    pub stepped_at: i64,
    /// The total size of the notes and names in the game's turns.
    pub text_bytes: usize,
}

/// How a game began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub seed: Seed,
    /// Whether a player could predict the food: they chose the seed or the first position, or the
    /// seed is that of a race.
    pub seed_chosen: bool,
    /// The first position, unless it is the one that the seed gives.
    pub start: Option<Arc<Position>>,
    /// Unix time in milliseconds.
    pub started_at: i64,
}

impl Metadata {
    /// Whether the room has an owner, and that is `player_id`.
    pub fn is_owned_by(&self, player_id: Option<&PlayerId>) -> bool {
        player_id.is_some() && player_id == self.owner.as_ref()
    }
}

impl RoomGame {
    /// A room that has had no game.
    pub fn empty(room: &str) -> Self {
        Self { state: RoomState::empty(room), private: None }
    }

    /// Everything that viewers may know.
    pub fn state(&self) -> &RoomState {
        &self.state
    }

    pub fn position(&self) -> &Position {
        &self.state.position
    }

    /// The game's id, or `None` if the room has had no game.
    pub fn id(&self) -> Option<&GameId> {
        self.state.game_id.as_ref()
    }

    /// The seed, or `None` if the room has had no game. It is secret until the game is over, and
    /// any race that it belongs to has closed.
    pub fn seed(&self) -> Option<Seed> {
        Some(self.private.as_ref()?.metadata.origin.seed)
    }

    /// The player whose home the room is, or else the one who started its first game.
    pub(crate) fn owner<'a>(&self, accounts: &'a Accounts) -> Option<&'a Account> {
        let claimant = || accounts.get(self.private.as_ref()?.metadata.owner.as_ref()?);
        accounts.at_home_in(&self.state.room).or_else(claimant)
    }

    /// The players who are credited with the game.
    ///
    /// In a match, these are the players of the taken seats in seat order, so an index is a snake's
    /// only once the lobby is full. In a classic game, they are those who have made a step, and the
    /// autopilot and whoever switched it on under a name. After the first 16, a player is added
    /// only if none of their kind is listed.
    pub fn players(&self) -> &[Player] {
        self.private.as_ref().map_or(&[], |private| &private.metadata.players)
    }

    /// How the game counts in the rankings. It is unranked until it is over.
    pub fn ranking_result(&self) -> RankingResult {
        let Some(Private { metadata, secrets }) = &self.private else {
            return RankingResult::Unranked;
        };
        if !self.position().is_over() || metadata.origin.seed_chosen {
            return RankingResult::Unranked;
        }
        let result = match secrets {
            Secrets::Classic(secrets) => {
                ranking::rank(self.position(), &metadata.players, &secrets.flags)
            }
            Secrets::Match(secrets) => {
                ranking::rate(self.position(), &metadata.players, &secrets.flags)
                    .map(RankingResult::Rated)
            }
        };
        result.unwrap_or(RankingResult::Unranked)
    }

    /// How the game counts for the page `identity`. The caller fills in `place` from the store.
    pub fn standing_of(&self, identity: &Identity) -> PageStanding {
        match &self.private {
            None => PageStanding::default(),
            Some(Private { metadata, secrets: Secrets::Classic(secrets) }) => {
                secrets.standing_of(identity, metadata, self.position())
            }
            Some(Private { metadata, secrets: Secrets::Match(_) }) => PageStanding {
                game_id: Some(metadata.id.clone()),
                is_unrated: self.position().is_over()
                    && self.ranking_result() == RankingResult::Unranked,
                ..PageStanding::default()
            },
        }
    }

    /// Whether the game is a match that was played, is over, and counts as a loss for `snake`.
    pub fn is_lost_by(&self, snake: usize) -> bool {
        let position = self.position();
        let is_beaten =
            |secrets: &MatchSecrets| ranking::is_beaten(position, &secrets.flags, snake);
        position.is_over()
            && !self.state.is_on_first_turn()
            && self.match_secrets().is_some_and(is_beaten)
    }

    /// The player who has made every move of this classic game by hand, with no help.
    pub fn unaided_player(&self) -> Option<&PlayerId> {
        let player_id = self.players().first()?.player_id.as_ref()?;
        self.standing_of(&Identity::Player(player_id.clone())).unaided_score.and(Some(player_id))
    }

    /// How the puzzle was answered, if the game is one and has had a move.
    pub fn puzzle_attempt(&self) -> Option<PuzzleAttempt> {
        match &self.private.as_ref()?.secrets {
            Secrets::Classic(secrets) => secrets.puzzle.filter(|puzzle| puzzle.played.is_some()),
            Secrets::Match(_) => None,
        }
    }

    /// Whose attempt at a race this is, under the name that they are credited with now.
    pub fn entrant(&self) -> Option<Entrant> {
        let Secrets::Classic(secrets) = &self.private.as_ref()?.secrets else { return None };
        let Entrant { id, player } = secrets.entrant.as_ref()?;
        Some(Entrant { id: id.clone(), player: self.players().first().unwrap_or(player).clone() })
    }

    /// The terms of the game, if it is a league's duel.
    pub fn duel_terms(&self) -> Option<&DuelTerms> {
        self.match_secrets()?.duel.as_ref()
    }

    /// The result of the game, if it is a league's duel and is over.
    pub fn duel_result(&self) -> Option<DuelResult> {
        self.match_secrets()?.duel_result(&self.state)
    }

    /// Whether the relay advances this game by itself: it is a live match, or on autopilot.
    pub fn has_clock(&self) -> bool {
        self.state.is_on_autopilot() || self.state.has_live_match()
    }

    /// Whether someone would notice a late turn: a person or a client has a living snake in the
    /// match, or the autopilot runs at a set speed.
    pub fn is_latency_sensitive(&self) -> bool {
        match self.match_secrets() {
            Some(secrets) => self.position().living().any(|(snake, _)| secrets.has_key(snake)),
            None => self.state.is_on_autopilot() && self.state.control().tick_ms != Some(0),
        }
    }

    /// The snake that `seat_key` moves.
    ///
    /// # Errors
    ///
    /// If the key opens no seat, returns [`Refusal::StaleGame`] if it names another game, and
    /// otherwise [`Refusal::BadSeat`].
    pub fn snake_of(&self, seat_key: &SeatKey) -> Result<usize, Refusal> {
        let snake = self.match_secrets().and_then(|secrets| secrets.snake_of(seat_key));
        snake.ok_or_else(|| match seat_key.game_id() {
            Some(game_id) if Some(&game_id) != self.id() => Refusal::StaleGame,
            _ => Refusal::BadSeat,
        })
    }

    /// Whether the running match is waiting for a person or a client to choose a move for `snake`.
    pub fn awaits(&self, snake: usize) -> bool {
        self.match_secrets().is_some_and(|secrets| secrets.awaits(&self.state, snake))
    }

    /// The bots that could not be reached on some turn of this match, in order of their first
    /// failure.
    pub fn absent_bots(&self) -> impl Iterator<Item = &Player> {
        let snakes =
            self.match_secrets().into_iter().flat_map(|secrets| &secrets.flags.absent_bots);
        snakes.filter_map(|&snake| self.state.player_of(snake))
    }

    /// The snake and the key of the seat that the page `identity` has in the live match, whether
    /// that is taken or only kept.
    pub fn seat_of(&self, identity: &Identity) -> Option<(usize, SeatKey)> {
        let secrets = self.live_match_secrets()?;
        let snake = secrets.snake_of_person(&self.state, identity)?;
        Some((snake, secrets.seats[snake].key.clone()?))
    }

    /// The seats of the live match that need a player in person.
    pub fn seats_of_players(&self) -> Vec<(PlayerId, OwnSeat)> {
        let secrets = self.live_match_secrets();
        secrets.map(|secrets| secrets.seats_of_players(&self.state)).unwrap_or_default()
    }

    /// The reserved seats of the lobby.
    pub fn kept_seats(&self) -> Vec<KeptSeat> {
        self.live_match_secrets().map(|secrets| secrets.kept_seats(&self.state)).unwrap_or_default()
    }

    /// Returns and forgets the turns whose deadline `snake` has missed, so each is reported once.
    pub fn take_missed_turns(&mut self, snake: usize) -> Vec<u32> {
        let Some(Private { secrets: Secrets::Match(secrets), .. }) = &mut self.private else {
            return Vec::new();
        };
        let seat = secrets.seats.get_mut(snake);
        seat.map(|seat| std::mem::take(&mut seat.missed_turns)).unwrap_or_default()
    }

    pub(crate) fn match_secrets(&self) -> Option<&MatchSecrets> {
        match &self.private.as_ref()?.secrets {
            Secrets::Classic(_) => None,
            Secrets::Match(secrets) => Some(secrets),
        }
    }

    fn live_match_secrets(&self) -> Option<&MatchSecrets> {
        if self.state.has_live_match() { self.match_secrets() } else { None }
    }
}

impl Metadata {
    /// Adds the notes and the driver's name in `step` to [`Self::text_bytes`].
    pub fn count_text(&mut self, step: &Step) {
        let notes = step.notes.iter().map(|note| &note.text);
        let names = step.driver.iter().map(|driver| &driver.name);
        self.text_bytes += notes.chain(names).map(String::len).sum::<usize>();
    }

    /// Whether the game, which is in `position`, has reached the size limit of a saved game.
    pub fn is_at_size_limit(&self, position: &Position) -> bool {
        position.turn >= MAX_TURNS || self.text_bytes >= MAX_TEXT_BYTES
    }
}
