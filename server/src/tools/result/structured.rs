//! A result's `structuredContent`. A field with no value is left out.
//!
//! The output schema is derived from these types. An enum that may gain cases is a plain string
//! there, so that no client's copy of the schema rejects a later relay's results.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use snake_game::{CommandOutcome, refusal::Refusal};
use snake_render::text;
use snake_shared::{
    engine::{Cause, Cell, Direction, EndReason, Position, Ruleset, Seed},
    ids::{GameId, HostKey, SeatKey},
    wire::{Arena, AutopilotState, Player, PlayerKind, Problem, RoomState, Status},
};

use super::notices;
use crate::{relay::Links, room::RoomReply};

/// How much of the state a result shows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Full,
    /// All but the board and its legend.
    Brief,
    /// All, and a picture of the board.
    Image,
}

/// The fields of a result.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct StructuredContent<'a> {
    pub error: Option<Problem>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_arguments: Vec<String>,
    pub timed_out: Option<bool>,
    pub steps_taken: Option<u32>,
    pub seat: Option<&'a SeatKey>,
    pub host_key: Option<&'a HostKey>,
    pub missed_turns: Option<&'a [u32]>,
    #[serde(flatten)]
    pub state: Option<State<'a>>,
}

/// A room's game, as one caller sees it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct State<'a> {
    pub room: &'a str,
    pub game_id: Option<&'a GameId>,
    #[schemars(with = "String")]
    pub rules: Ruleset,
    pub width: u8,
    pub height: u8,
    pub status: Status,
    #[schemars(with = "String")]
    pub end_reason: Option<EndReason>,
    pub turn: u32,
    pub score: u32,
    pub snake: Option<&'a VecDeque<Cell>>,
    #[schemars(with = "String")]
    pub direction: Option<Direction>,
    pub food: &'a [Cell],
    #[schemars(with = "Vec<String>")]
    pub safe_moves: Option<Vec<Direction>>,
    #[schemars(with = "Vec<String>")]
    pub risky_moves: Option<Vec<Direction>>,
    pub you: Option<usize>,
    pub your_move: Option<bool>,
    pub snakes: Option<Vec<Rival<'a>>>,
    pub winner: Option<&'a str>,
    pub turn_timeout_s: Option<u32>,
    pub board: Option<Vec<String>>,
    pub legend: Option<&'static str>,
    /// For the text, which draws the board its own way.
    #[serde(skip)]
    pub game: &'a Position,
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
pub struct Rival<'a> {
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
    pub thinking: bool,
    pub note: Option<&'a str>,
}

/// How a snake of a match stands.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Alive,
    Won,
    #[serde(untagged)]
    Eliminated(Cause),
}

impl<'a> StructuredContent<'a> {
    pub fn of(reply: &'a RoomReply, links: Option<&Links>, view: View) -> Self {
        let state = reply.state.as_ref().zip(links);
        Self {
            error: reply.refusal.as_ref().map(Refusal::problem),
            notices: notices::of(reply),
            ignored_arguments: Vec::new(),
            timed_out: reply.timed_out,
            steps_taken: match reply.outcome {
                Some(CommandOutcome::PathPlayed { steps_taken, .. }) => Some(steps_taken),
                _ => None,
            },
            seat: reply.outcome.as_ref().and_then(CommandOutcome::seat_key),
            host_key: reply.outcome.as_ref().and_then(CommandOutcome::host_key),
            missed_turns: Some(reply.missed_turns.as_slice()).filter(|turns| !turns.is_empty()),
            state: state.map(|(room, links)| State::of(room, reply.snake, links, view)),
        }
    }
}

impl<'a> State<'a> {
    fn of(room: &'a RoomState, own_snake: Option<usize>, links: &Links, view: View) -> Self {
        let (game, arena) = (&room.position, room.arena());
        let you = own_snake.filter(|&snake| snake < room.seats().len());
        let own = if arena.is_some() { you } else { Some(0) };
        let snake = own.map(|own| &game.snakes[own]);
        let snakes = arena.map(|arena| rivals(room, arena));
        let is_drawn = view != View::Brief;
        Self {
            room: &room.room,
            game_id: room.game_id.as_ref(),
            rules: game.rules,
            width: game.board.width(),
            height: game.board.height(),
            status: room.status,
            end_reason: game.end_reason,
            turn: game.turn,
            score: snake.map_or(game.score(), |snake| snake.score),
            snake: snake.map(|snake| &snake.body),
            direction: snake.map(|snake| snake.direction),
            food: &game.food,
            safe_moves: own.map(|own| game.safe_moves(own)),
            risky_moves: you.map(|you| game.risky_moves(you)),
            you,
            your_move: arena.zip(you).map(|(arena, you)| arena.seats[you].thinking),
            winner: snakes.as_ref().zip(game.winner()).and_then(|(snakes, at)| snakes[at].player),
            snakes,
            turn_timeout_s: arena.map(|arena| arena.turn_timeout_s),
            board: is_drawn.then(|| text::rows(game)),
            legend: is_drawn.then(|| text::legend(game.rules)),
            game,
            autopilot: room.control().autopilot,
            stop_at_score: room.control().stop_at_score,
            tick_ms: room.control().tick_ms,
            driver: room.control().driver.as_ref(),
            seed: room.seed,
            viewers: room.viewers,
            watch_url: links.watch(&room.room),
            replay_url: room.game_id.as_ref().filter(|_| game.is_over()).map(|id| links.replay(id)),
        }
    }
}

fn rivals<'a>(room: &'a RoomState, arena: &'a Arena) -> Vec<Rival<'a>> {
    let seated = room.position.snakes.iter().zip(&arena.seats).enumerate();
    let rivals = seated.map(|(index, (snake, seat))| Rival {
        letter: text::letter(index),
        player: seat.player.as_ref().map(|player| player.name.as_str()),
        kind: seat.player.as_ref().map(|player| player.kind),
        fate: match snake.death {
            Some(death) => Fate::Eliminated(death.cause),
            None if room.position.winner() == Some(index) => Fate::Won,
            None => Fate::Alive,
        },
        eliminated_on: snake.death.map(|death| death.turn),
        health: snake.health,
        length: snake.body.len(),
        body: &snake.body,
        thinking: seat.thinking,
        note: seat.note.as_deref(),
    });
    rivals.collect()
}
