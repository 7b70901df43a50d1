//! A result's text: what its `structuredContent` says, in the form that a model reads best.

use std::fmt::{Result, Write};

use snake_render::text::{letter, list, write_board, write_cells};
use snake_shared::{
    engine::{Cause, EndReason},
    wire::{AutopilotState, Problem, Status},
};

use super::structured::{Fate, Rival, State, StructuredContent};

pub fn describe(content: &StructuredContent<'_>) -> String {
    let mut text = String::with_capacity(2048);
    write_outcome(&mut text, content).ok();
    if let Some(state) = &content.state {
        write_state(&mut text, state).ok();
    }
    text.truncate(text.trim_end().len());
    text
}

pub fn write_refusal(text: &mut String, error: Option<&Problem>) -> Result {
    error.map_or(Ok(()), |error| writeln!(text, "Refused ({}): {}", error.code, error.message))
}

pub fn write_ignored(text: &mut String, names: &[String]) -> Result {
    if names.is_empty() {
        Ok(())
    } else {
        writeln!(text, "Ignored arguments: {}.", names.join(", "))
    }
}

fn write_outcome(text: &mut String, content: &StructuredContent<'_>) -> Result {
    write_refusal(text, content.error.as_ref())?;
    content.notices.iter().try_for_each(|notice| writeln!(text, "{notice}"))?;
    write_ignored(text, &content.ignored_arguments)?;
    if let Some(turns) = content.missed_turns {
        writeln!(
            text,
            "You missed the deadline, so your snake went straight on, on turns {turns:?}."
        )?;
    }
    if content.timed_out == Some(true) {
        let stands_still = content.state.as_ref().is_some_and(|state| {
            state.rules.is_classic() && state.autopilot == AutopilotState::Off
        });
        let advice = match stands_still {
            true => "The autopilot is off, so the snake moves only when a player moves it.",
            false => "This is not an error: call wait_for.",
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
        writeln!(
            text,
            "seat: {} (secret; pass it to move_step, wait_for and get_state)",
            key.as_str()
        )?;
    }
    Ok(())
}

fn write_state(text: &mut String, state: &State<'_>) -> Result {
    let State { room, width, height, turn, score, .. } = state;
    write!(text, "{} Turn {turn}", headline(state))?;
    match state.snakes.as_ref().filter(|_| state.winner.is_some()) {
        // Beside a winner's name, a single score would pass for the winner's.
        Some(rivals) => {
            let scores = rivals.iter().zip(&state.game.snakes).map(|(rival, snake)| {
                format!("{} {}", rival.player.unwrap_or_default(), snake.score)
            });
            writeln!(text, ". Scores: {}.", Vec::from_iter(scores).join(", "))?;
        }
        None => writeln!(text, ", score {score}.")?,
    }
    // Some applications give the board in the chat only this text, and it finds its game by this line.
    let rules = if state.rules.is_match() { "arena rules, " } else { "" };
    write!(text, "Room {room}, {rules}{width}x{height} board")?;
    state.game_id.map_or(Ok(()), |id| write!(text, ", game_id {id}"))?;
    state.seed.map_or(Ok(()), |seed| write!(text, ", seed {seed}"))?;
    writeln!(text, ".")?;

    for (index, rival) in state.snakes.iter().flatten().enumerate() {
        write_rival(text, rival, state.you == Some(index))?;
    }
    if let Some((body, direction)) = state.snake.zip(state.direction) {
        writeln!(text, "Head {}, heading {direction}, length {}.", body[0], body.len())?;
        // In a match, the list of snakes has it.
        if state.snakes.is_none() {
            write_cells(text, "Body:", body.iter().skip(1))?;
        }
    }
    write_cells(text, "Food:", state.food)?;
    if let Some(moves) = state.safe_moves.as_ref().filter(|_| state.status != Status::Over) {
        writeln!(text, "Safe moves: {}", list(moves))?;
    }
    if let Some(moves) = state.risky_moves.as_ref().filter(|moves| !moves.is_empty()) {
        let danger = "a rival at least as long can reach the same cell, and you would die";
        writeln!(text, "Risky moves: {} ({danger})", list(moves))?;
    }
    if state.board.is_some() {
        write_board(text, state.game)?;
    }
    write_control(text, state)?;
    if state.viewers > 0 {
        write!(text, "Viewers: {}. ", state.viewers)?;
    }
    writeln!(text, "Watch at {}", state.watch_url)?;
    state.replay_url.as_ref().map_or(Ok(()), |url| writeln!(text, "Replay at {url}"))?;
    if state.end_reason.is_some_and(EndReason::is_death) {
        writeln!(text, "review_game tells which move lost it.")?;
    }
    Ok(())
}

fn headline(state: &State<'_>) -> String {
    let own = state.snakes.as_ref().zip(state.you).map(|(snakes, you)| snakes[you].fate);
    if let (Some(Fate::Eliminated(cause)), None) = (own, state.end_reason) {
        let cause = elimination(cause);
        return format!("Your snake is eliminated ({cause}). The match goes on: call wait_for.");
    }
    match (state.end_reason, state.status, state.your_move) {
        (Some(reason), ..) => {
            let (word, meaning) = ending(reason);
            let winner = state.winner.map(|name| format!(" Winner: {name}.")).unwrap_or_default();
            format!("Game over ({word}): {meaning}.{winner}")
        }
        (_, Status::Ready, _) if state.rules.is_match() => {
            "Ready: the match begins when every seat is taken (join_match, then wait_for).".into()
        }
        (_, Status::Ready, _) => "Ready: no game yet. start_game begins one.".into(),
        (.., Some(true)) => {
            let seconds = state.turn_timeout_s.unwrap_or_default();
            format!("Running: it is your move, with {seconds} s allowed for a turn.")
        }
        (.., Some(false)) => "Running: it is not your move. Call wait_for.".into(),
        (.., None) => "Running.".into(),
    }
}

pub fn ending(reason: EndReason) -> (&'static str, &'static str) {
    match reason {
        EndReason::Wall => ("wall", "the snake hit the wall"),
        EndReason::OwnBody => ("self", "the snake hit its own body"),
        EndReason::Won => ("won", "the snake fills the board"),
        EndReason::Target => ("target", "the autopilot reached the score that was asked for"),
        EndReason::Stopped => ("stopped", "it was ended on request"),
        EndReason::Stuck => ("stuck", "the autopilot can get no further"),
        EndReason::LastAlive => ("last_alive", "one snake is left"),
        EndReason::Draw => ("draw", "the last snakes died together"),
        EndReason::TurnLimit => ("turn_limit", "the turns ran out, so the longest snake wins"),
        EndReason::Expired => ("expired", "the seats were never filled"),
    }
}

fn write_rival(text: &mut String, rival: &Rival<'_>, is_you: bool) -> Result {
    let Rival { letter, health, length, .. } = rival;
    let (player, you) = (rival.player.unwrap_or("(open seat)"), if is_you { " (you)" } else { "" });
    write!(text, "Snake {letter}{you}, {player}: ")?;
    if let Fate::Eliminated(cause) = rival.fate {
        let turn = rival.eliminated_on.unwrap_or_default();
        return writeln!(text, "eliminated on turn {turn}, {}.", elimination(cause));
    }
    let thinking = if rival.thinking { ", still to move" } else { "" };
    write!(text, "health {health}, length {length}{thinking}, ")?;
    rival.note.map_or(Ok(()), |note| write!(text, "note {note:?}, "))?;
    write_cells(text, "head first:", rival.body)
}

pub fn elimination(cause: Cause) -> &'static str {
    match cause {
        Cause::Wall => "hit the wall",
        Cause::OwnBody => "hit itself",
        Cause::Body => "hit another snake",
        Cause::HeadToHead => "lost head to head",
        Cause::Starved => "starved",
    }
}

fn write_control(text: &mut String, state: &State<'_>) -> Result {
    if let Some(you) = state.you {
        return writeln!(text, "You are snake {}.", letter(you));
    }
    let mode = match state.autopilot {
        AutopilotState::Off => {
            if let Some(score) = state.stop_at_score {
                writeln!(text, "Autopilot: off. auto_path_find resumes it, to score {score}.")?;
            }
            return state
                .driver
                .map_or(Ok(()), |driver| writeln!(text, "Driver: {}.", driver.name));
        }
        AutopilotState::Recovering => "recovering (driving, but not yet provably safe)",
        AutopilotState::On => "on",
    };
    write!(text, "Autopilot: {mode}")?;
    state.tick_ms.map_or(Ok(()), |ms| write!(text, ", {ms} ms a step"))?;
    match state.stop_at_score {
        Some(score) => writeln!(text, ", ends the game at score {score}."),
        None => writeln!(text, ", no target."),
    }
}
