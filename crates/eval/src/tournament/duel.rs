//! One match of two snakes, and its log.

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cause, Direction, EndReason, MoveError, Position, Ruleset, Seed, Size},
    ids::GameId,
};

use crate::contest::{Effort, TaskId, letters};

/// What is the same for every pair.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub size: Size,
    /// A pair's match `i` has seed `seed + i / 2`.
    pub seed: Seed,
    /// For each pair.
    pub games: u16,
}

impl Settings {
    /// Match `round` of a pair. Its odd ones swap the seats, whichever player was named first.
    pub fn pairing(&self, round: u16, mut players: [&str; 2]) -> Pairing {
        players.sort_unstable();
        players.rotate_left(usize::from(round % 2));
        Pairing { seed: self.seed.get() + u64::from(round / 2), players: players.map(String::from) }
    }

    pub fn has(&self, pairing: &Pairing) -> bool {
        let [first, second] = &pairing.players;
        let seeds_before = pairing.seed.checked_sub(self.seed.get()).filter(|_| first != second);
        seeds_before.is_some_and(|seeds| 2 * seeds + u64::from(first > second) < self.games.into())
    }
}

/// What tells one match from the others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    pub seed: u64,
    /// In the order of their seats.
    pub players: [String; 2],
}

impl Pairing {
    pub fn task_id(&self) -> TaskId {
        TaskId { seed: self.seed, players: self.players.to_vec() }
    }
}

/// One match, as `results.json` keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchLog {
    pub seed: Seed,
    pub turns: u32,
    /// Absent while the match is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<String>,
    /// Its id on the relay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    pub seats: [Side; 2],
}

/// One player's part in a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub player: String,
    /// A letter a turn.
    pub moves: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<Cause>,
    /// The turns on which it went straight on, because it was late or had no valid move.
    pub timeouts: u32,
    pub bad_answers: u32,
    /// What it said with its latest move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

impl MatchLog {
    pub fn pairing(&self) -> Pairing {
        Pairing {
            seed: self.seed.get(),
            players: self.seats.each_ref().map(|it| it.player.clone()),
        }
    }

    pub fn side_of(&self, player: &str) -> Option<&Side> {
        self.seats.iter().find(|side| side.player == player)
    }

    /// Both snakes' moves, turn by turn.
    pub fn moves(&self) -> impl Iterator<Item = [Direction; 2]> {
        let [first, second] = self.seats.each_ref().map(|side| letters::directions(&side.moves));
        first.zip(second).map(Into::into)
    }
}

/// A player's answer for one turn.
pub struct Move {
    pub direction: Direction,
    pub words: Option<String>,
    pub miss: Option<Miss>,
}

/// Why a snake goes straight on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    Timeout,
    BadAnswer,
}

/// A match in play, with its log so far.
pub struct Duel {
    pub game: Position,
    pub log: MatchLog,
}

impl Duel {
    pub fn new(pairing: &Pairing, size: Size) -> anyhow::Result<Self> {
        let seed = Seed::from_bits(pairing.seed);
        let seats = pairing.players.clone().map(|player| Side { player, ..Side::default() });
        let log = MatchLog { seed, turns: 0, end_reason: None, winner: None, game_id: None, seats };
        Ok(Self { game: Ruleset::ARENA.start(seed, size, 2)?, log })
    }

    /// Plays a saved match again, and refuses one whose result its moves do not give.
    pub fn replay(saved: &MatchLog, size: Size) -> anyhow::Result<Self> {
        let mut duel = Self::new(&saved.pairing(), size)?;
        let unplayed = |side| Side { moves: String::new(), death: None, ..side };
        (duel.log.seats, duel.log.game_id) =
            (saved.seats.clone().map(unplayed), saved.game_id.clone());
        let fault = || format!("a match on seed {} is not what its moves give", saved.seed);
        saved.moves().try_for_each(|moves| duel.advance(moves)).with_context(fault)?;
        ensure!(duel.log == *saved, fault());
        Ok(duel)
    }

    pub fn step(&mut self, moves: [Move; 2]) -> Result<(), MoveError> {
        self.advance(moves.each_ref().map(|it| it.direction))?;
        for (side, Move { words, miss, .. }) in self.log.seats.iter_mut().zip(moves) {
            side.words = words;
            side.timeouts = side.timeouts.saturating_add((miss == Some(Miss::Timeout)).into());
            side.bad_answers =
                side.bad_answers.saturating_add((miss == Some(Miss::BadAnswer)).into());
        }
        Ok(())
    }

    fn advance(&mut self, moves: [Direction; 2]) -> Result<(), MoveError> {
        let Self { game, log } = self;
        log.seed.play(game, &moves)?;
        for ((side, snake), direction) in log.seats.iter_mut().zip(&game.snakes).zip(moves) {
            side.moves.push(direction.letter());
            side.death = snake.death.map(|death| death.cause);
        }
        (log.turns, log.end_reason) = (game.turn, game.end_reason);
        log.winner = game.winner().map(|seat| log.seats[seat].player.clone());
        Ok(())
    }
}
