//! A room as its viewers see it, and how each broadcast changes that.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize, Serializer};

use super::{
    Account, Arena, AutopilotState, Control, Player, PlayerKind, Seat, ServerMessage, Step,
};
use crate::{
    engine::{Direction, Position, Seed, Size},
    ids::{EventName, GameId},
};

/// How many of the latest moves [`Classic::recent`] keeps.
const RECENT_MOVES: u32 = 12;

/// All that a viewer knows of a room: its latest game, and who plays it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomState {
    pub room: String,
    /// The player who may drive this room, besides the operator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Account>,
    /// Absent until the room has had a game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    /// The race or the league that the game belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<EventName>,
    pub status: Status,
    #[serde(flatten)]
    pub position: Position,
    /// Absent until the game is over, and always from an attempt at a race.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    #[serde(flatten)]
    pub game: Game,
    #[serde(default)]
    pub viewers: u32,
}

/// How far a room's game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The room has had no game, or the lobby of a match is open.
    Ready,
    Running,
    Over,
}

/// A room's game is either classic or a match. Each variant holds what only that kind has.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "GameJson")]
pub enum Game {
    Classic(Classic),
    Match(Arena),
}

/// The driver and the latest moves of a classic game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Classic {
    pub control: Control,
    /// The latest moves, oldest first. If none has a note, the last move that had one precedes
    /// them.
    pub recent: VecDeque<RecentMove>,
}

/// A move of a classic game, with the turn that it led to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecentMove {
    pub turn: u32,
    pub direction: Direction,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// The error for a message that does not follow from the state. The viewer must ask for the whole
/// state again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap;

/// What a match reports when it is asked about things that only a classic game has.
static NO_CLASSIC: Classic = Classic {
    control: Control {
        driver: None,
        viewer: None,
        autopilot: AutopilotState::Off,
        tick_ms: None,
        stop_at_score: None,
    },
    recent: VecDeque::new(),
};

impl Game {
    /// A classic game that has had no move.
    pub fn classic(control: Control) -> Self {
        Self::Classic(Classic { control, recent: VecDeque::new() })
    }

    fn classic_or_empty(&self) -> &Classic {
        match self {
            Self::Classic(classic) => classic,
            Self::Match(_) => &NO_CLASSIC,
        }
    }

    fn arena(&self) -> Option<&Arena> {
        match self {
            Self::Classic(_) => None,
            Self::Match(arena) => Some(arena),
        }
    }
}

impl RoomState {
    /// A room that has had no game. It shows the standard start position.
    pub fn empty(room: &str) -> Self {
        Self {
            room: room.to_owned(),
            owner: None,
            game_id: None,
            event: None,
            status: Status::Ready,
            position: Position::classic(Size::STANDARD),
            seed: None,
            game: Game::Classic(Classic::default()),
            viewers: 0,
        }
    }

    pub fn is_match(&self) -> bool {
        matches!(self.game, Game::Match(_))
    }

    /// The seats and the timing of a match.
    pub fn arena(&self) -> Option<&Arena> {
        self.game.arena()
    }

    /// Who drives a classic game. A match has no driver, and its autopilot is off.
    pub fn control(&self) -> &Control {
        &self.game.classic_or_empty().control
    }

    /// Changes who drives a classic game. It does nothing to a match.
    pub fn set_control(&mut self, control: Control) {
        if let Game::Classic(classic) = &mut self.game {
            classic.control = control;
        }
    }

    /// The latest moves of a classic game. A match has none.
    pub fn recent(&self) -> &VecDeque<RecentMove> {
        &self.game.classic_or_empty().recent
    }

    /// Whether the game is an attempt at a race, whose seed stays secret after it ends.
    pub fn is_attempt(&self) -> bool {
        self.event.is_some() && !self.is_match()
    }

    /// Whether a lobby is open or a match is being played.
    pub fn has_live_match(&self) -> bool {
        self.is_match() && self.status != Status::Over
    }

    /// Whether a match has ended before its lobby was full.
    pub fn is_called_off(&self) -> bool {
        self.status == Status::Over && self.seats().iter().any(|seat| seat.player.is_none())
    }

    /// Whether the game is a match in which no turn has been played yet.
    pub fn is_on_first_turn(&self) -> bool {
        self.is_match() && self.position.turn == self.first_turn_of_match()
    }

    /// Whether the game is over, and a snake died in it. A retry can begin with some already dead.
    /// An attempt at a race does not count, because it has no review while the race is open.
    pub fn has_a_death_to_review(&self) -> bool {
        let mut deaths = self.position.snakes.iter().filter_map(|snake| snake.death);
        self.position.is_over()
            && !self.is_attempt()
            && deaths.any(|death| death.turn > self.first_turn_of_match())
    }

    /// This is 0 unless the game is the retry of a match.
    fn first_turn_of_match(&self) -> u32 {
        self.arena().and_then(|arena| arena.from_turn).unwrap_or(0)
    }

    /// Whether a match's turns advance on a timer, instead of waiting for every move.
    pub fn is_real_time(&self) -> bool {
        self.arena().is_some_and(|arena| arena.pace_ms.is_some())
    }

    /// The seats of a match; none in a classic game.
    pub fn seats(&self) -> &[Seat] {
        self.arena().map_or(&[], |arena| &arena.seats)
    }

    /// Who plays `snake` in a match.
    pub fn player_of(&self, snake: usize) -> Option<&Player> {
        self.seats().get(snake)?.player.as_ref()
    }

    /// Whether the seat of `snake` is reserved for someone who has yet to take it.
    pub fn is_seat_reserved(&self, snake: usize) -> bool {
        self.seats().get(snake).is_some_and(|seat| seat.reserved)
    }

    pub fn is_on_autopilot(&self) -> bool {
        self.control().autopilot != AutopilotState::Off
    }

    /// Whether the autopilot has the snake but is paused.
    pub fn is_autopilot_paused(&self) -> bool {
        let driver = self.control().driver.as_ref();
        !self.is_on_autopilot() && driver.is_some_and(|it| it.kind == PlayerKind::Autopilot)
    }

    /// Whether the autopilot has the snake, paused or not.
    pub fn is_autopilot_driver(&self) -> bool {
        self.is_on_autopilot() || self.is_autopilot_paused()
    }

    /// Follows one message. One that says nothing about the room's state is ignored.
    ///
    /// The relay changes its own copy of the state with this function too, so the two cannot
    /// differ.
    ///
    /// # Errors
    ///
    /// Returns [`Gap`] if the message is for another turn than the next, or cannot be played.
    pub fn apply(&mut self, message: &ServerMessage) -> Result<(), Gap> {
        match message {
            ServerMessage::State(state) | ServerMessage::Start(state) => self.clone_from(state),
            ServerMessage::Step { turn, step } => self.apply_step(*turn, step)?,
            ServerMessage::Steps { turn, steps } => {
                for (turn, step) in (*turn..=u32::MAX).zip(steps) {
                    self.apply_step(turn, step)?;
                }
            }
            ServerMessage::End { turn, .. } if *turn != self.position.turn => return Err(Gap),
            ServerMessage::End { end_reason, seed, .. } => {
                self.position.end_reason = Some(*end_reason);
                self.status = Status::Over;
                self.seed = *seed;
                self.set_control(Control::default());
            }
            ServerMessage::Control(control) => self.set_control(control.clone()),
            ServerMessage::Seats { status, arena } => {
                self.status = *status;
                self.game = Game::Match(arena.clone());
            }
            ServerMessage::Owner(owner) => self.owner = Some(owner.clone()),
            ServerMessage::Viewers { count } => self.viewers = *count,
            _ => {}
        }
        Ok(())
    }

    /// Plays `step`, which leads to `turn`.
    ///
    /// # Errors
    ///
    /// Returns [`Gap`] if `turn` is not the next one, or if the rules reject the step.
    pub fn apply_step(&mut self, turn: u32, step: &Step) -> Result<(), Gap> {
        if turn != self.position.turn + 1 {
            return Err(Gap);
        }
        step.apply(&mut self.position).map_err(|_| Gap)?;
        self.record_step(step);
        Ok(())
    }

    /// Updates the status, the notes and the recent moves for a step that the position has just
    /// taken.
    pub fn record_step(&mut self, step: &Step) {
        let turn = self.position.turn;
        self.status = if self.position.is_over() { Status::Over } else { Status::Running };
        match &mut self.game {
            Game::Classic(classic) => classic.record_step(turn, step),
            Game::Match(arena) => arena.record_step(turn, step),
        }
    }
}

impl Arena {
    fn record_step(&mut self, turn: u32, step: &Step) {
        for (snake, seat) in self.seats.iter_mut().enumerate() {
            if let Some(note) = step.notes.iter().rfind(|note| note.snake == snake) {
                seat.note = Some(note.text.clone());
                seat.note_turn = Some(turn);
            }
            if let Some(latency) = step.latencies.iter().find(|latency| latency.snake == snake) {
                seat.latency_ms = Some(latency.ms);
            }
            seat.missed = step.missed.contains(&snake);
        }
    }
}

impl Classic {
    fn record_step(&mut self, turn: u32, step: &Step) {
        let note = step.notes.first().map(|note| note.text.clone());
        self.recent.push_back(RecentMove { turn, direction: step.moves[0], note });
        let latest_note = self.recent.iter().rfind(|it| it.note.is_some()).map(|it| it.turn);
        self.recent.retain(|it| {
            turn.saturating_sub(it.turn) < RECENT_MOVES || Some(it.turn) == latest_note
        });
    }
}

/// In JSON the fields of both kinds of game lie side by side, and a match is one that has `arena`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct GameJson {
    control: Control,
    #[serde(skip_serializing_if = "Option::is_none")]
    arena: Option<Arena>,
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    recent: VecDeque<RecentMove>,
}

impl From<GameJson> for Game {
    fn from(GameJson { control, arena, recent }: GameJson) -> Self {
        arena.map_or(Self::Classic(Classic { control, recent }), Self::Match)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Classic { control, recent } = self.classic_or_empty().clone();
        GameJson { control, arena: self.arena().cloned(), recent }.serialize(serializer)
    }
}
