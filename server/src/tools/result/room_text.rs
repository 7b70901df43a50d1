//! The text of a room tool's result. It says what [`RoomContent`] says, in fewer tokens.

use std::fmt::{Result, Write};

use snake_render::text::{letter, list, write_board, write_cells, write_terrain};
use snake_shared::{
    engine::Ruleset,
    text::name_of,
    wire::{AutopilotState, Status},
};

use super::{
    room_content::{Fate, GameView, MatchSnake, RoomContent},
    wording::{elimination, ending, write_ignored, write_refusal},
};

pub fn describe(content: &RoomContent<'_>) -> String {
    let mut text = String::with_capacity(2048);
    write_outcome(&mut text, content).ok();
    if let Some(game) = &content.game {
        write_game(&mut text, game, content.is_past).ok();
    }
    text
}

/// Writes what the call did, which comes before the state of the game.
fn write_outcome(text: &mut String, content: &RoomContent<'_>) -> Result {
    write_refusal(text, content.error.as_ref())?;
    for notice in &content.notices {
        writeln!(text, "{notice}")?;
    }
    write_ignored(text, &content.ignored_arguments)?;
    if let Some(turns) = content.missed_turns {
        writeln!(
            text,
            "You missed the deadline, so your snake went straight on, on turns {turns:?}."
        )?;
    }
    if let (Some(true), Some(game)) = (content.timed_out, &content.game) {
        let stands_still = game.rules.is_classic() && game.autopilot == AutopilotState::Off;
        let advice = if stands_still {
            "The autopilot is off, so the snake moves only when a player moves it."
        } else {
            "This is not an error: call wait_for."
        };
        writeln!(text, "Still waiting (timed_out: true). {advice}")?;
    }
    if let Some(steps) = content.steps_taken {
        writeln!(text, "steps_taken: {steps}")?;
    }
    if let Some(key) = content.host_key {
        writeln!(text, "host_key: {} (secret; end_game needs it)", key.as_str())?;
    }
    if let Some(key) = content.seat {
        let key = key.as_str();
        writeln!(text, "seat: {key} (secret; pass it to move_step, wait_for and get_state)")?;
    }
    Ok(())
}

fn write_game(text: &mut String, game: &GameView<'_>, is_past: bool) -> Result {
    // A saved turn gets no advice on what to call next.
    if !is_past || game.end_reason.is_some() {
        write!(text, "{} ", headline(game))?;
    }
    write!(text, "Turn {}", game.turn)?;
    write_scores(text, game)?;
    write_identity(text, game)?;
    write_position(text, game)?;
    write_control(text, game)?;
    write_links(text, game)
}

fn headline(game: &GameView<'_>) -> String {
    if let Some(reason) = game.end_reason {
        let winner = game.winner.map(|name| format!(" Winner: {name}.")).unwrap_or_default();
        return format!("Game over ({}): {}.{winner}", name_of(reason), ending(reason));
    }
    if let (Some(snakes), Some(you)) = (&game.snakes, game.you)
        && let Fate::Eliminated(cause) = snakes[you].fate
    {
        let cause = elimination(cause);
        return format!("Your snake is eliminated ({cause}). The match goes on: call wait_for.");
    }
    match (game.status, game.your_move) {
        (Status::Ready, _) if game.rules.is_match() => {
            "Ready: the match begins when every seat is taken (join_match, then wait_for).".into()
        }
        (Status::Ready, _) => "Ready: no game yet. start_game begins one.".into(),
        (_, Some(true)) => {
            let seconds = game.turn_timeout_s.unwrap_or_default();
            format!("Running: it is your move, with {seconds} s allowed for a turn.")
        }
        (_, Some(false)) => "Running: it is not your move. Call wait_for.".into(),
        (_, None) => "Running.".into(),
    }
}

/// Once a match has a winner this lists every score, since a single one would pass for the
/// winner's.
fn write_scores(text: &mut String, game: &GameView<'_>) -> Result {
    let (Some(snakes), Some(_)) = (&game.snakes, game.winner) else {
        return writeln!(text, ", score {}.", game.score);
    };
    let scores: Vec<_> = std::iter::zip(snakes, &game.position.snakes)
        .map(|(seat, snake)| format!("{} {}", seat.player.unwrap_or_default(), snake.score))
        .collect();
    writeln!(text, ". Scores: {}.", scores.join(", "))
}

/// The chat board's script parses this line, in applications that pass it only the text.
fn write_identity(text: &mut String, game: &GameView<'_>) -> Result {
    let GameView { room, width, height, .. } = game;
    let rules = if game.rules == Ruleset::CLASSIC {
        String::new()
    } else {
        format!("{} rules, ", game.rules.name())
    };
    write!(text, "Room {room}, {rules}{width}x{height} board")?;
    if let Some(game_id) = game.game_id {
        write!(text, ", game_id {game_id}")?;
    }
    if let Some(seed) = game.seed {
        write!(text, ", seed {seed}")?;
    }
    writeln!(text, ".")?;
    if !game.rules.is_default() {
        writeln!(text, "In this mode: {}", game.rules.description())?;
    }
    Ok(())
}

fn write_position(text: &mut String, game: &GameView<'_>) -> Result {
    for (index, snake) in game.snakes.iter().flatten().enumerate() {
        write_match_snake(text, snake, game.you == Some(index))?;
    }
    if let (Some(body), Some(direction)) = (game.snake, game.direction) {
        writeln!(text, "Head {}, heading {direction}, length {}.", body[0], body.len())?;
        // In a match, the list of snakes above has already given the body.
        if game.snakes.is_none() {
            write_cells(text, "Body:", body.iter().skip(1))?;
        }
    }
    write_cells(text, "Food:", game.food)?;
    write_terrain(text, game.position)?;
    if let Some(moves) = &game.safe_moves
        && game.status != Status::Over
    {
        writeln!(text, "Safe moves: {}", list(moves))?;
    }
    if let Some(moves) = &game.risky_moves
        && !moves.is_empty()
    {
        let danger = "a rival at least as long can reach the same cell, and you would die";
        writeln!(text, "Risky moves: {} ({danger})", list(moves))?;
    }
    if game.board.is_some() {
        write_board(text, game.position)?;
    }
    Ok(())
}

fn write_match_snake(text: &mut String, snake: &MatchSnake<'_>, is_you: bool) -> Result {
    let MatchSnake { letter, health, length, .. } = snake;
    let you = if is_you { " (you)" } else { "" };
    write!(text, "Snake {letter}{you}, {}: ", snake.player.unwrap_or("(open seat)"))?;
    if let Fate::Eliminated(cause) = snake.fate {
        let turn = snake.eliminated_on.unwrap_or_default();
        return writeln!(text, "eliminated on turn {turn}, {}.", elimination(cause));
    }
    let thinking = if snake.thinking { ", still to move" } else { "" };
    write!(text, "health {health}, length {length}{thinking}, ")?;
    if let Some(note) = snake.note {
        write!(text, "note {note:?}, ")?;
    }
    write_cells(text, "head first:", snake.body)
}

/// Writes who moves the snake: the caller's seat, a driver, or the autopilot.
fn write_control(text: &mut String, game: &GameView<'_>) -> Result {
    match (game.you, game.autopilot) {
        (Some(you), _) => writeln!(text, "You are snake {}.", letter(you)),
        (None, AutopilotState::On) => write_autopilot(text, game, "on"),
        (None, AutopilotState::Recovering) => {
            write_autopilot(text, game, "recovering (driving, but not yet provably safe)")
        }
        (None, AutopilotState::Off) => {
            if let Some(score) = game.stop_at_score {
                writeln!(text, "Autopilot: off. auto_path_find resumes it, to score {score}.")?;
            }
            if let Some(driver) = game.driver {
                writeln!(text, "Driver: {}.", driver.name)?;
            }
            Ok(())
        }
    }
}

fn write_autopilot(text: &mut String, game: &GameView<'_>, mode: &str) -> Result {
    write!(text, "Autopilot: {mode}")?;
    if let Some(tick_ms) = game.tick_ms {
        write!(text, ", {tick_ms} ms a step")?;
    }
    match game.stop_at_score {
        Some(score) => writeln!(text, ", ends the game at score {score}."),
        None => writeln!(text, ", no target."),
    }
}

fn write_links(text: &mut String, game: &GameView<'_>) -> Result {
    if game.viewers > 0 {
        write!(text, "Viewers: {}. ", game.viewers)?;
    }
    writeln!(text, "Watch at {}", game.watch_url)?;
    if let Some(url) = &game.replay_url {
        writeln!(text, "Replay at {url}")?;
    }
    if game.has_a_death_to_review {
        writeln!(text, "review_game tells which move lost it.")?;
    }
    Ok(())
}
