//! The phrases that several kinds of result have in common.

use std::fmt::{Result, Write};

use snake_shared::{
    engine::{Cause, EndReason},
    wire::Problem,
};

pub fn write_refusal(text: &mut String, error: Option<&Problem>) -> Result {
    match error {
        Some(error) => writeln!(text, "Refused ({}): {}", error.code, error.message),
        None => Ok(()),
    }
}

pub fn write_ignored(text: &mut String, names: &[String]) -> Result {
    if names.is_empty() {
        return Ok(());
    }
    writeln!(text, "Ignored arguments: {}.", names.join(", "))
}

/// A clause that says why a game ended.
pub fn ending(reason: EndReason) -> &'static str {
    match reason {
        EndReason::Wall => "the snake hit the wall",
        EndReason::OwnBody => "the snake hit its own body",
        EndReason::Won => "the snake fills the board",
        EndReason::Target => "the autopilot reached the score that was asked for",
        EndReason::Stopped => "it was stopped before the end",
        EndReason::Stuck => "the autopilot can get no further",
        EndReason::LastAlive => "one snake is left",
        EndReason::Draw => "the last snakes died together",
        EndReason::Eliminated => "no snake is left",
        EndReason::TurnLimit => "the turns ran out, so the longest snake wins",
        EndReason::Expired => "the seats were never filled",
    }
}

/// The words that complete "The snake …" for one that a match has eliminated.
pub fn elimination(cause: Cause) -> &'static str {
    match cause {
        Cause::Wall => "hit the wall",
        Cause::OwnBody => "hit itself",
        Cause::Body => "hit another snake",
        Cause::HeadToHead => "lost head to head",
        Cause::Starved => "starved",
        Cause::Hazard => "ran out of health in a hazard",
    }
}
