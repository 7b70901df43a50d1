//! A match that is played in this process and logged as it goes.

use anyhow::{Context, ensure};
use snake_shared::{
    battlesnake::Customizations,
    engine::{Direction, MoveError, Position},
    ids::GameId,
    wire::{Arena, Game, Latency, Note, Player, PlayerKind, RoomState, Seat, Status, Step},
};
use snake_solver::review::Elimination;

use super::{
    log::{MatchLog, SeatLog},
    schedule::{Pairing, TournamentSettings},
};

/// What one player does on one turn.
pub struct SeatMove {
    pub direction: Direction,
    pub note: Option<String>,
    /// Why the move was made for the player, if it was.
    pub miss: Option<Miss>,
    /// How long a webhook took.
    pub latency_ms: Option<u32>,
}

impl From<Direction> for SeatMove {
    fn from(direction: Direction) -> Self {
        Self { direction, note: None, miss: None, latency_ms: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Timeout,
    BadAnswer,
}

pub struct LocalMatch {
    start: Position,
    /// The match as a viewer would have it, which is what a webhook's request is made from.
    pub state: RoomState,
    pub log: MatchLog,
}

impl LocalMatch {
    pub fn new(pairing: &Pairing, settings: &TournamentSettings) -> anyhow::Result<Self> {
        let log = MatchLog::new(pairing);
        let start = settings.start(log.seed)?;
        let seat = |name: &String| Seat {
            player: Some(Player::new(PlayerKind::Client, name)),
            ..Seat::default()
        };
        let arena = Arena {
            seats: pairing.players.iter().map(seat).collect(),
            move_timeout_ms: settings.move_timeout_ms.stated_ms(),
            ..Arena::default()
        };
        let state = RoomState {
            status: Status::Running,
            position: start.clone(),
            game: Game::Match(arena),
            ..RoomState::empty("")
        };
        Ok(Self { start, state, log })
    }

    /// Plays a saved match again.
    ///
    /// # Errors
    ///
    /// Fails if its moves cannot be played, or do not give the result that was saved.
    pub fn replay(saved: &MatchLog, settings: &TournamentSettings) -> anyhow::Result<Self> {
        let mut local = Self::new(&saved.pairing(), settings)?;
        let unplayed = |seat: &SeatLog| SeatLog {
            moves: String::new(),
            death: None,
            eliminated_on: None,
            place: None,
            ..seat.clone()
        };
        local.log.seats = saved.seats.iter().map(unplayed).collect();
        local.log.game_id.clone_from(&saved.game_id);
        local.state.game_id.clone_from(&saved.game_id);
        let mismatch = || format!("a match on seed {} is not what its moves give", saved.seed);
        for moves in saved.moves() {
            let step = local.play(Step { moves, ..Step::default() }).with_context(mismatch)?;
            local.log_turn(&step);
        }

        ensure!(local.log == *saved, mismatch());
        Ok(local)
    }

    /// Takes the state back to the first turn, as that of the relay's match `game_id`. The log
    /// keeps its moves, which must be [played](Self::play) again before the next
    /// [step](Self::step).
    pub fn restart(&mut self, game_id: GameId, looks: Vec<Option<Customizations>>) {
        self.log.game_id = Some(game_id.clone());
        self.state.game_id = Some(game_id);
        self.state.position = self.start.clone();
        if let Game::Match(arena) = &mut self.state.game {
            for (seat, customizations) in arena.seats.iter_mut().zip(looks) {
                seat.customizations = customizations;
            }
        }
    }

    /// Plays a turn without logging it.
    ///
    /// # Errors
    ///
    /// Fails if the match is over.
    pub fn play(&mut self, mut step: Step) -> Result<Step, MoveError> {
        step.play(self.log.seed, &mut self.state.position)?;
        self.state.record_step(&step);
        Ok(step)
    }

    /// Plays and logs a new turn. A snake that is out has no move.
    ///
    /// # Errors
    ///
    /// Fails if the match is over.
    pub fn step(&mut self, moves: Vec<Option<SeatMove>>) -> Result<Step, MoveError> {
        let mut step = Step::default();
        for (snake, (seat, made)) in self.log.seats.iter_mut().zip(moves).enumerate() {
            let Some(SeatMove { direction, note, miss, latency_ms }) = made else {
                step.moves.push(self.state.position.snakes[snake].direction);
                continue;
            };
            step.moves.push(direction);
            step.notes.extend(note.clone().map(|text| Note { snake, text }));
            step.missed.extend(miss.map(|_| snake));
            seat.missed_turns.extend(miss.map(|_| self.state.position.turn));
            seat.note = note;
            match miss {
                Some(Miss::Timeout) => seat.timeouts = seat.timeouts.saturating_add(1),
                Some(Miss::BadAnswer) => seat.bad_answers = seat.bad_answers.saturating_add(1),
                None => {}
            }
            if let Some(ms) = latency_ms {
                step.latencies.push(Latency { snake, ms });
                *seat.latencies_ms.entry(ms).or_default() += 1;
            }
        }
        let step = self.play(step)?;
        self.log_turn(&step);
        Ok(step)
    }

    /// A job that reviews the deaths of the match. It can take half a second.
    pub fn review(&self) -> impl FnOnce() -> Vec<Elimination> + use<> {
        let start = self.start.clone();
        let log = self.log.clone();
        move || {
            let mut position = start.clone();
            let play = |moves| {
                let has_missed =
                    |&snake: &usize| log.seats[snake].missed_turns.contains(&position.turn);
                let missed = (0..log.seats.len()).filter(has_missed).collect();
                let mut step = Step { moves, missed, ..Step::default() };
                step.play(log.seed, &mut position).ok().map(|_| step)
            };
            Elimination::all_in(&start, &Vec::from_iter(log.moves().map_while(play)))
        }
    }

    fn log_turn(&mut self, step: &Step) {
        let position = &self.state.position;
        let log = &mut self.log;
        for (snake, seat) in log.seats.iter_mut().enumerate() {
            let death = position.snakes[snake].death;
            seat.moves.push(step.moves[snake].letter());
            seat.death = death.map(|death| death.cause);
            seat.eliminated_on = death.map(|death| death.turn).filter(|&turn| turn < position.turn);
            seat.place =
                (position.is_over() && position.snakes.len() > 2).then(|| position.place(snake));
        }
        log.turns = position.turn;
        log.end_reason = position.end_reason;
        log.winner = position.winner().map(|snake| log.seats[snake].player.clone());
    }
}
