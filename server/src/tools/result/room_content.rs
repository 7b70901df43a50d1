//! The `structuredContent` of a room tool's result. A field with no value is left out.
//!
//! The output schema is derived from these types. It declares an enum that may gain cases as a
//! plain string, so that a client's cached copy of the schema does not reject a later relay's
//! results.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use snake_game::{CommandOutcome, PuzzleAttempt, refusal::Refusal};
use snake_render::text;
use snake_shared::{
    engine::{Cause, Cell, Direction, EndReason, Position, Ruleset, Seed},
    ids::{EventName, GameId, HostKey, SeatKey},
    wire::{Arena, AutopilotState, Player, PlayerKind, Problem, RoomState, Status},
};

use super::notices;
use crate::{relay::Links, room::RoomReply};

/// The argument `view`: how much of the game a result shows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Full,
    /// Everything except the board and its legend.
    Brief,
    /// Everything, and a picture of the board.
    Image,
}

/// What a call did, and then the room's game after it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct RoomContent<'a> {
    pub error: Option<Problem>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_arguments: Vec<String>,
    pub timed_out: Option<bool>,
    pub steps_taken: Option<u32>,
    /// Whether the move that this call made was the answer to the puzzle.
    pub solved: Option<bool>,
    pub seat: Option<&'a SeatKey>,
    pub host_key: Option<&'a HostKey>,
    pub missed_turns: Option<&'a [u32]>,
    /// Whether `game` is a saved turn.
    #[serde(skip)]
    pub is_past: bool,
    #[serde(flatten)]
    pub game: Option<GameView<'a>>,
}

/// A room's game, as one caller sees it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GameView<'a> {
    pub room: &'a str,
    pub game_id: Option<&'a GameId>,
    pub event: Option<&'a EventName>,
    #[schemars(with = "String")]
    pub rules: Ruleset,
    pub mode: &'static str,
    pub width: u8,
    pub height: u8,
    pub status: Status,
    #[schemars(with = "String")]
    pub end_reason: Option<EndReason>,
    pub turn: u32,
    pub score: u32,
    /// The caller's own snake, head first. A caller with no seat has none in a match.
    pub snake: Option<&'a VecDeque<Cell>>,
    #[schemars(with = "String")]
    pub direction: Option<Direction>,
    pub food: &'a [Cell],
    /// Only a classic game has this, and only a match has `hazards`.
    pub walls: Option<&'a [Cell]>,
    pub hazards: Option<&'a [Cell]>,
    #[schemars(with = "Vec<String>")]
    pub safe_moves: Option<Vec<Direction>>,
    #[schemars(with = "Vec<String>")]
    pub risky_moves: Option<Vec<Direction>>,
    /// The index in `snakes` of the caller's seat.
    pub you: Option<usize>,
    pub your_move: Option<bool>,
    pub snakes: Option<Vec<MatchSnake<'a>>>,
    pub winner: Option<&'a str>,
    pub turn_timeout_s: Option<u32>,
    pub board: Option<Vec<String>>,
    pub legend: Option<String>,
    /// The text draws its board and lists the scores from this.
    #[serde(skip)]
    pub position: &'a Position,
    #[serde(skip)]
    pub has_a_death_to_review: bool,
    pub autopilot: AutopilotState,
    pub stop_at_score: Option<u32>,
    pub tick_ms: Option<u32>,
    pub driver: Option<&'a Player>,
    #[schemars(with = "u64")]
    pub seed: Option<Seed>,
    pub viewers: u32,
    pub watch_url: String,
    pub replay_url: Option<String>,
}

/// One snake of a match.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct MatchSnake<'a> {
    pub letter: char,
    pub player: Option<&'a str>,
    #[schemars(with = "String")]
    pub kind: Option<PlayerKind>,
    #[schemars(with = "String")]
    pub fate: Fate,
    pub eliminated_on: Option<u32>,
    pub health: u8,
    pub length: usize,
    pub body: &'a VecDeque<Cell>,
    /// Whether the turn is waiting for this snake's move.
    pub thinking: bool,
    pub note: Option<&'a str>,
}

/// Whether a snake of a match is still playing, and if not, why.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Alive,
    Won,
    #[serde(untagged)]
    Eliminated(Cause),
}

impl<'a> RoomContent<'a> {
    pub fn of(reply: &'a RoomReply, links: &Links, view: View) -> Self {
        let outcome = reply.outcome.as_ref();
        Self {
            error: reply.refusal.as_ref().map(Refusal::problem),
            notices: notices::of(reply),
            ignored_arguments: Vec::new(),
            timed_out: reply.timed_out,
            steps_taken: match outcome {
                Some(CommandOutcome::PathPlayed { steps_taken, .. }) => Some(*steps_taken),
                _ => None,
            },
            solved: reply.answered_puzzle().map(PuzzleAttempt::is_solved),
            seat: outcome.and_then(CommandOutcome::seat_key),
            host_key: outcome.and_then(CommandOutcome::host_key),
            missed_turns: (!reply.missed_turns.is_empty()).then_some(&reply.missed_turns),
            is_past: reply.is_past,
            game: reply.state.as_ref().map(|state| {
                let mut game = GameView::of(state, reply.snake, links, view);
                if reply.is_past {
                    game.replay_url = game.game_id.map(|game_id| links.turn(game_id, game.turn));
                }
                game
            }),
        }
    }

    pub fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl<'a> GameView<'a> {
    /// `seat` is the index of the caller's snake, if the caller has a seat in a match.
    fn of(state: &'a RoomState, seat: Option<usize>, links: &Links, view: View) -> Self {
        let position = &state.position;
        let arena = state.arena();
        let control = state.control();
        let you = seat.filter(|&index| index < state.seats().len());
        let own_index = if arena.is_some() { you } else { Some(0) };
        let own_snake = own_index.map(|index| &position.snakes[index]);
        let winner = position.winner().and_then(|index| state.player_of(index));
        let shows_board = view != View::Brief;
        Self {
            room: &state.room,
            game_id: state.game_id.as_ref(),
            event: state.event.as_ref(),
            rules: position.rules,
            mode: position.rules.mode(),
            width: position.board.width(),
            height: position.board.height(),
            status: state.status,
            end_reason: position.end_reason,
            turn: position.turn,
            score: own_snake.map_or(position.score(), |snake| snake.score),
            snake: own_snake.map(|snake| &snake.body),
            direction: own_snake.map(|snake| snake.direction),
            food: &position.food,
            walls: arena.is_none().then(|| position.board.walls()),
            hazards: arena.map(|_| position.board.hazards()),
            safe_moves: own_index.map(|index| position.safe_moves(index)),
            risky_moves: you.map(|you| position.risky_moves(you)),
            you,
            your_move: you.map(|you| state.seats()[you].thinking),
            snakes: arena.map(|arena| match_snakes(position, arena)),
            winner: winner.map(|player| player.name.as_str()),
            turn_timeout_s: arena.map(|arena| arena.turn_timeout_s),
            board: shows_board.then(|| text::rows(position)),
            legend: shows_board.then(|| text::legend(position)),
            position,
            has_a_death_to_review: state.has_a_death_to_review(),
            autopilot: control.autopilot,
            stop_at_score: control.stop_at_score,
            tick_ms: control.tick_ms,
            driver: control.driver.as_ref(),
            seed: state.seed,
            viewers: state.viewers,
            watch_url: links.watch(&state.room),
            replay_url: match &state.game_id {
                Some(game_id) if position.is_over() => Some(links.replay(game_id)),
                _ => None,
            },
        }
    }
}

fn match_snakes<'a>(position: &'a Position, arena: &'a Arena) -> Vec<MatchSnake<'a>> {
    let seated = position.snakes.iter().zip(&arena.seats).enumerate();
    let snakes = seated.map(|(index, (snake, seat))| MatchSnake {
        letter: text::letter(index),
        player: seat.player.as_ref().map(|player| player.name.as_str()),
        kind: seat.player.as_ref().map(|player| player.kind),
        fate: match snake.death {
            Some(death) => Fate::Eliminated(death.cause),
            None if position.winner() == Some(index) => Fate::Won,
            None => Fate::Alive,
        },
        eliminated_on: snake.death.map(|death| death.turn),
        health: snake.health,
        length: snake.body.len(),
        body: &snake.body,
        thinking: seat.thinking,
        note: seat.note.as_deref(),
    });
    snakes.collect()
}
