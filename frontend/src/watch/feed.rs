//! One game on a large board: a room's, or a replay.

use snake_shared::{
    ids::GameId,
    wire::{ClientMessage, Gap, Problem, RefusalCode, RoomState, ServerMessage, Status},
};

use crate::{
    live::{LiveGame, Speed},
    model::Replay,
};

/// How long a result is shown before anything follows it.
pub(super) const RESULT_MS: f64 = 4000.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Room(String),
    /// It plays from that turn to its end, and once the game is over again and again.
    Replay {
        game_id: GameId,
        from: u32,
    },
}

#[derive(Default)]
pub enum Feed {
    #[default]
    Loading,
    Failed(Problem),
    Live(Box<LiveGame>),
    Replay {
        replay: Box<Replay>,
        from: u32,
        ended_at: Option<f64>,
    },
}

impl Feed {
    /// From the body of `api/games/GAME_ID`. `None` if the request should be tried again.
    ///
    /// It begins on `turn`, and each later round on `from`.
    pub fn of_replay(body: &[u8], turn: u32, from: u32, now: f64) -> Option<Self> {
        let Ok(mut replay) = Replay::open(body) else {
            let mut refusal: serde_json::Value = serde_json::from_slice(body).ok()?;
            let problem: Problem = serde_json::from_value(refusal.get_mut("error")?.take()).ok()?;
            let is_transient =
                matches!(problem.code, RefusalCode::Unavailable | RefusalCode::Storage);
            return (!is_transient).then_some(Self::Failed(problem));
        };
        play_from(&mut replay, turn, now);
        Some(Self::Replay { replay: replay.into(), from, ended_at: None })
    }

    /// Follows a room's socket. After a [`Gap`] that must be opened anew.
    pub fn receive(&mut self, message: ServerMessage, now: f64) -> Result<(), Gap> {
        match (&mut *self, message) {
            (Self::Live(live), message) => {
                live.receive(&message, now);
                if live.outbox.drain(..).any(|wanted| wanted == ClientMessage::GetState) {
                    return Err(Gap);
                }
            }
            (_, ServerMessage::Error(problem)) => *self = Self::Failed(problem),
            (_, state @ ServerMessage::State(_)) => {
                *self = Self::Live(Box::default());
                return self.receive(state, now);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn advance(&mut self, now: f64) {
        match self {
            Self::Live(live) => live.advance(Speed::Normal, now),
            Self::Replay { replay, ended_at, .. } if replay.turn() < replay.last_turn() => {
                *ended_at = None;
                replay.advance(now);
            }
            // Later than TV moves on, so that it never shows the start again.
            Self::Replay { replay, from, ended_at } => {
                let is_over = replay.record.result.end_reason.is_some();
                if is_over && now - *ended_at.get_or_insert(now) > 1.5 * RESULT_MS {
                    play_from(replay, *from, now);
                }
            }
            Self::Loading | Self::Failed(_) => {}
        }
    }

    pub fn state(&self) -> Option<&RoomState> {
        match self {
            Self::Live(live) => Some(live.shown()),
            Self::Replay { replay, .. } => Some(replay.state()),
            Self::Loading | Self::Failed(_) => None,
        }
    }

    pub fn step_ms(&self) -> f64 {
        match self {
            Self::Live(live) => live.step_ms(Speed::Normal),
            Self::Replay { replay, .. } => replay.step_ms(),
            Self::Loading | Self::Failed(_) => 0.0,
        }
    }

    /// The turn on the board, in the replay of a game that was still running, and whether that is
    /// the last that it has.
    pub fn unfinished(&self) -> Option<(u32, bool)> {
        let Self::Replay { replay, .. } = self else { return None };
        let is_running = replay.record.result.end_reason.is_none();
        is_running.then(|| (replay.turn(), replay.turn() == replay.last_turn()))
    }

    /// Whether it has nothing more to show.
    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Failed(_)) || self.state().is_some_and(|it| it.status == Status::Over)
    }
}

fn play_from(replay: &mut Replay, turn: u32, now: f64) {
    replay.play(now);
    replay.seek(turn);
}
