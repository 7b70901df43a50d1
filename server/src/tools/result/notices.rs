//! Notices: sentences about what a call did, or found, that its caller may not expect.

use snake_game::{CommandOutcome, PuzzleAttempt, StoppedGame};
use snake_shared::{
    record::{MAX_TEXT_BYTES, MAX_TURNS},
    wire::{Player, PlayerKind, RoomState},
};
use snake_solver::puzzle::depth_of;

use crate::room::RoomReply;

const USE_YOUR_OWN_ROOM: &str =
    " If that game was not yours, pass a `room` of your own from now on.";
const NO_DUEL_YET: &str = "You are entered in the league, and have no duel yet. Keep calling \
    join_match with the same arguments, because an entrant who does not come to a duel forfeits \
    it.";

pub fn of(reply: &RoomReply) -> Vec<String> {
    let Some(state) = &reply.state else {
        // Only a call for a league's next duel can time out without having reached a room.
        return Vec::from_iter((reply.timed_out == Some(true)).then(|| NO_DUEL_YET.to_owned()));
    };
    let mut notices = match &reply.outcome {
        Some(outcome) => of_outcome(outcome, state),
        None => Vec::new(),
    };
    notices.extend(reply.answered_puzzle().map(puzzle_result));
    if reply.is_past {
        let turn = state.position.turn;
        notices.push(format!("This is the saved game on turn {turn}, and not a live state."));
    }
    notices.extend(of_state(state, reply.snake));
    notices.extend(reply.absent_bots.iter().map(|bot| {
        format!("The bot \"{bot}\" could not be reached, so it lost its moves and is not rated.")
    }));
    notices
}

/// The notices about a command's side effects. `state` is the room's after the command.
fn of_outcome(outcome: &CommandOutcome, state: &RoomState) -> Vec<String> {
    // Every game in a player's room is that player's, so their AI must not be sent elsewhere.
    let advice = if state.owner.is_some() { "" } else { USE_YOUR_OWN_ROOM };
    let own = match *outcome {
        CommandOutcome::AutopilotBeganGame => Some(new_game(state.control().stop_at_score)),
        CommandOutcome::Started { puzzle: Some(number), .. } => Some(puzzle(number)),
        CommandOutcome::Moved { reached_size_limit: true, .. }
        | CommandOutcome::PathPlayed { reached_size_limit: true, .. } => Some(record_limit()),
        _ => None,
    };
    let stopped = outcome.stopped().map(|game| stopped(game, &state.room) + advice);
    let taken = outcome.taken_from().map(|driver| took_the_snake(driver, advice));
    [stopped, taken, own].into_iter().flatten().collect()
}

/// The notices about a game that waits for something. `own_snake` is the caller's, in a match.
fn of_state(state: &RoomState, own_snake: Option<usize>) -> Vec<String> {
    let mut notices = Vec::new();
    if state.is_autopilot_paused() {
        notices.push("A person has paused the autopilot in the page, and can resume it.".into());
    }
    if state.has_live_match() && own_snake.is_some_and(|snake| state.is_seat_reserved(snake)) {
        notices.push(format!(
            "The match is waiting for you to take the seat that is kept for you. First call \
             join_match in room {}; for a rematch, with the same `player` as before.",
            state.room
        ));
    }
    notices
}

fn stopped(StoppedGame { players, turn, score }: &StoppedGame, room: &str) -> String {
    let names: Vec<_> = players.iter().map(name).collect();
    let owners = if names.is_empty() { "nobody".to_owned() } else { names.join(" and ") };
    format!(
        "This stopped the game that {owners} had running in room {room}, on turn {turn} with score \
         {score}."
    )
}

fn took_the_snake(driver: &Player, advice: &str) -> String {
    if driver.kind == PlayerKind::Autopilot {
        "This switched the autopilot off, and dropped any target.".to_owned()
    } else {
        format!("This took the snake from {}.{advice}", name(driver))
    }
}

fn new_game(target: Option<u32>) -> String {
    match target {
        Some(_) => "No game was running, so this is a new game.".to_owned(),
        None => "No game was running, so this is a new game with no target: it goes on until the \
                 board is full. To end it sooner, pass stop_at_score or call end_game."
            .to_owned(),
    }
}

fn puzzle(number: u32) -> String {
    format!(
        "This is puzzle {number}: just one of the safe moves survives, and a wrong one lasts {} \
         steps at most. Make your move, and the result will say whether it was right.",
        depth_of(number)
    )
}

fn puzzle_result(attempt: PuzzleAttempt) -> String {
    let answer = attempt.answer;
    if attempt.is_solved() {
        format!("Puzzle solved: \"{answer}\" was the only move that survives.")
    } else {
        format!(
            "Puzzle not solved: the snake is now trapped. Only \"{answer}\" would have survived."
        )
    }
}

fn record_limit() -> String {
    let mebibytes = MAX_TEXT_BYTES >> 20;
    format!(
        "The game was stopped at the limit of a saved game: {MAX_TURNS} turns, or {mebibytes} MiB \
         of notes."
    )
}

fn name(player: &Player) -> String {
    match player.kind {
        PlayerKind::Autopilot => "the autopilot".to_owned(),
        PlayerKind::Person => format!("\"{}\" (a person)", player.name),
        PlayerKind::Client | PlayerKind::Bot => format!("\"{}\"", player.name),
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::wire::Control;

    use super::*;

    #[test]
    fn each_side_effect_of_a_command_gets_one_notice() {
        use CommandOutcome::{AutopilotBeganGame, DriverSet, Moved, Started};

        let ada = Player::new(PlayerKind::Client, "Ada");
        let mei = Player::new(PlayerKind::Person, "Mei");
        let autopilot = Player::new(PlayerKind::Autopilot, "Autopilot");
        let game_of = |players| Some(StoppedGame { players, turn: 7, score: 10 });
        let cases: [(CommandOutcome, Option<u32>, &[&str]); _] = [
            (Started { stopped: None, puzzle: None }, None, &[]),
            (Moved { taken_from: None, reached_size_limit: false }, None, &[]),
            (
                Started { stopped: game_of(vec![ada, autopilot.clone()]), puzzle: None },
                None,
                &[r#""Ada" and the autopilot had running in room den, on turn 7 with score 10."#],
            ),
            (
                Started { stopped: game_of(Vec::new()), puzzle: Some(3) },
                None,
                &["that nobody had running", "This is puzzle 3"],
            ),
            (DriverSet { taken_from: Some(mei) }, None, &[r#"snake from "Mei" (a person)."#]),
            (
                Moved { taken_from: Some(autopilot), reached_size_limit: true },
                None,
                &["switched the autopilot off", "the limit of a saved game"],
            ),
            (AutopilotBeganGame, Some(100), &["this is a new game."]),
            (AutopilotBeganGame, None, &["this is a new game with no target"]),
        ];
        for (outcome, target, phrases) in cases {
            let mut state = RoomState::empty("den");
            state.set_control(Control { stop_at_score: target, ..Control::default() });
            let notices = of_outcome(&outcome, &state);
            assert_eq!(notices.len(), phrases.len(), "{notices:?}");
            for (notice, phrase) in notices.iter().zip(phrases) {
                assert!(notice.contains(phrase), "{notice}");
            }
        }
    }
}
