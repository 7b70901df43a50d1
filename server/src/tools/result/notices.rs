//! What a call did that its caller may not have expected, in sentences.

use snake_game::{CommandOutcome, StoppedGame};
use snake_shared::{
    record::{MAX_TEXT_BYTES, MAX_TURNS},
    wire::{Player, PlayerKind},
};
use snake_solver::puzzle::depth_of;

use crate::room::RoomReply;

const OWN_ROOM: &str = "If that game was not yours, pass a `room` of your own from now on.";

pub fn of(reply: &RoomReply) -> Vec<String> {
    let Some(state) = &reply.state else { return Vec::new() };
    let outcome = reply.outcome.as_ref().unwrap_or(&CommandOutcome::Done);
    let mut notices = Vec::new();
    if let Some(StoppedGame { players, turn, score }) = outcome.stopped() {
        let names: Vec<_> = players.iter().map(name).collect();
        let by = if names.is_empty() { "nobody".to_owned() } else { names.join(" and ") };
        notices.push(format!(
            "This stopped the game that {by} had running in room {}, on turn {turn} with score \
             {score}. {OWN_ROOM}",
            state.room
        ));
    }
    match outcome.taken_from() {
        Some(Player { kind: PlayerKind::Autopilot, .. }) => {
            notices.push("This switched the autopilot off, and dropped any target.".to_owned());
        }
        Some(driver) => {
            notices.push(format!("This took the snake from {}. {OWN_ROOM}", name(driver)));
        }
        None => {}
    }
    if *outcome == CommandOutcome::AutopilotBeganGame {
        let target = match state.control().stop_at_score {
            Some(_) => ".",
            None => {
                " with no target: it goes on until the board is full. To end it sooner, pass \
                 stop_at_score or call end_game."
            }
        };
        notices.push(format!("No game was running, so this is a new game{target}"));
    }
    if let CommandOutcome::Started { puzzle: Some(number), .. } = *outcome {
        notices.push(format!(
            "This is puzzle {number}: just one of the safe moves survives, and a wrong one lasts {} \
             steps at most. To check your answer, make it, then call end_game and review_game, \
             which tells of a trap.",
            depth_of(number)
        ));
    }
    if let CommandOutcome::Moved { filled_record: true, .. }
    | CommandOutcome::PathPlayed { filled_record: true, .. } = outcome
    {
        notices.push(format!(
            "The game was stopped at the limit of a saved game: {MAX_TURNS} turns, or {} MiB of notes.",
            MAX_TEXT_BYTES >> 20
        ));
    }
    if state.is_autopilot_paused() {
        notices.push("A person has paused the autopilot in the page, and can resume it.".into());
    }
    if state.has_live_match() && reply.snake.is_some_and(|snake| state.is_seat_kept(snake)) {
        notices.push(format!(
            "The match is waiting for you to take the seat that is kept for you. First call \
             join_match in room {}; for a rematch, with the same `player` as before.",
            state.room
        ));
    }
    notices.extend(reply.absent_bots.iter().map(|bot| {
        format!("The bot \"{bot}\" could not be reached, so it went straight on and is not rated.")
    }));
    notices
}

fn name(player: &Player) -> String {
    match player.kind {
        PlayerKind::Autopilot => "the autopilot".to_owned(),
        PlayerKind::Person => format!("\"{}\" (a person)", player.name),
        PlayerKind::Client | PlayerKind::Bot => format!("\"{}\"", player.name),
    }
}
