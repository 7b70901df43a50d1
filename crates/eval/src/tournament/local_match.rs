//! A match that is played in this process and logged as it goes.

use anyhow::{Context, ensure};
use snake_shared::engine::{Direction, MoveError, Position};

use super::{
    log::{MatchLog, SeatLog},
    schedule::{Pairing, TournamentSettings},
};

/// What one player does on one turn.
pub struct SeatMove {
    pub direction: Direction,
    pub note: Option<String>,
    /// Why the snake goes straight on, if its player did not choose the direction.
    pub miss: Option<Miss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Timeout,
    BadAnswer,
}

pub struct LocalMatch {
    pub start: Position,
    pub position: Position,
    pub log: MatchLog,
}

impl LocalMatch {
    pub fn new(pairing: &Pairing, settings: &TournamentSettings) -> anyhow::Result<Self> {
        let log = MatchLog::new(pairing);
        let start = settings.start(log.seed)?;
        Ok(Self { position: start.clone(), start, log })
    }

    /// Plays a saved match again.
    ///
    /// # Errors
    ///
    /// Fails if its moves cannot be played, or do not give the result that was saved.
    pub fn replay(saved: &MatchLog, settings: &TournamentSettings) -> anyhow::Result<Self> {
        let mut local = Self::new(&saved.pairing(), settings)?;
        let unplayed = |seat| SeatLog { moves: String::new(), death: None, ..seat };
        local.log.seats = saved.seats.clone().map(unplayed);
        local.log.game_id.clone_from(&saved.game_id);
        let mismatch = || format!("a match on seed {} is not what its moves give", saved.seed);
        for directions in saved.moves() {
            local.advance(directions).with_context(mismatch)?;
        }
        ensure!(local.log == *saved, mismatch());
        Ok(local)
    }

    /// Plays one turn.
    ///
    /// # Errors
    ///
    /// Fails if the match is over.
    pub fn step(&mut self, moves: [SeatMove; 2]) -> Result<(), MoveError> {
        self.advance(moves.each_ref().map(|seat_move| seat_move.direction))?;
        for (seat, SeatMove { note, miss, .. }) in self.log.seats.iter_mut().zip(moves) {
            seat.note = note;
            match miss {
                Some(Miss::Timeout) => seat.timeouts = seat.timeouts.saturating_add(1),
                Some(Miss::BadAnswer) => seat.bad_answers = seat.bad_answers.saturating_add(1),
                None => {}
            }
        }
        Ok(())
    }

    fn advance(&mut self, directions: [Direction; 2]) -> Result<(), MoveError> {
        let Self { position, log, .. } = self;
        log.seed.play(position, &directions)?;
        for (index, seat) in log.seats.iter_mut().enumerate() {
            seat.moves.push(directions[index].letter());
            seat.death = position.snakes[index].death.map(|death| death.cause);
        }
        log.turns = position.turn;
        log.end_reason = position.end_reason;
        log.winner = position.winner().map(|seat| log.seats[seat].player.clone());
        Ok(())
    }
}
