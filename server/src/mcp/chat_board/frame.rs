//! What the view is given to show: the drawing, and the facts that it puts into words.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_with::skip_serializing_none;
use snake_game::refusal::Refusal;
use snake_shared::{
    engine::{Cause, EndReason},
    ids::GameId,
    wire::{AutopilotState, Player, Problem, RoomState, Status},
};

use crate::{
    relay::Links,
    tools::{ToolResult, flat_schema},
};

/// The result of one `app_board` call.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Frame<'a> {
    error: Option<Problem>,
    room: &'a str,
    game_id: Option<&'a GameId>,
    status: Status,
    #[schemars(with = "String")]
    end_reason: Option<EndReason>,
    turn: u32,
    score: u32,
    autopilot: AutopilotState,
    stop_at_score: Option<u32>,
    driver: Option<&'a Player>,
    /// The latest of a classic game's recent notes.
    note: Option<&'a str>,
    /// The number of turns that were played after the move which carried `note`.
    note_age: Option<u32>,
    /// Only in a match.
    seats: Option<Vec<Seat<'a>>>,
    winner: Option<usize>,
    watch_url: String,
    svg: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Seat<'a> {
    player: Option<&'a str>,
    colour: String,
    length: usize,
    health: u8,
    #[schemars(with = "String")]
    eliminated: Option<Cause>,
}

pub fn result(state: &RoomState, refusal: Option<Refusal>, links: &Links) -> ToolResult {
    let game = &state.position;
    let control = state.control();
    let noted = state.recent().iter().rfind(|step| step.note.is_some());
    let frame = Frame {
        error: refusal.as_ref().map(Refusal::problem),
        room: &state.room,
        game_id: state.game_id.as_ref(),
        status: state.status,
        end_reason: game.end_reason,
        turn: game.turn,
        score: game.score(),
        autopilot: control.autopilot,
        stop_at_score: control.stop_at_score,
        driver: control.driver.as_ref(),
        note: noted.and_then(|step| step.note.as_deref()),
        note_age: noted.map(|step| game.turn.saturating_sub(step.turn)),
        seats: seats(state),
        winner: game.winner(),
        watch_url: links.watch(&state.room),
        svg: snake_render::svg(state),
    };
    let standing = || format!("Turn {}, score {}.", frame.turn, frame.score);
    let words = refusal.as_ref().map_or_else(standing, Refusal::to_string);
    let structured = serde_json::to_value(&frame).unwrap_or_default();
    ToolResult {
        // Some applications pass on only the text.
        text: format!("{words}\n{structured}"),
        structured,
        is_error: refusal.is_some(),
        png: None,
    }
}

fn seats(state: &RoomState) -> Option<Vec<Seat<'_>>> {
    let seated = state.arena()?.seats.iter().zip(&state.position.snakes).enumerate();
    let seats = seated.map(|(index, (seat, snake))| Seat {
        player: seat.player.as_ref().map(|player| player.name.as_str()),
        colour: snake_render::head_colour(index),
        length: snake.body.len(),
        health: snake.health,
        eliminated: snake.death.map(|death| death.cause),
    });
    Some(seats.collect())
}

pub fn schema() -> Value {
    flat_schema::<Frame<'_>>()
}
