//! The part of a review's report that explains one death of a match.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use snake_render::text::{self, letter, write_board, write_cells};
use snake_shared::{engine::Position, ids::GameId, names::player_name, text::count, wire::Player};
use snake_solver::review::{DeathVerdict, Elimination};

use super::wording::elimination;
use crate::relay::Links;

/// Where a report is read, which decides how it refers to its game.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Relay(&'a Links),
    /// The arguments that name the game to `snake-mcp`.
    CommandLine(&'a str),
}

/// One death in words, with the position on its last safe turn.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct DeathReport {
    snake: usize,
    #[serde(skip)]
    pub summary: String,
    board: Option<Vec<String>>,
    legend: Option<String>,
    /// The body of the `/move` request of that turn.
    request_url: Option<String>,
    replay_url: Option<String>,
    #[serde(skip)]
    position: Option<Position>,
    /// The lines that follow the board.
    #[serde(skip)]
    advice: Vec<String>,
}

impl DeathReport {
    /// `positions` are those of the last safe turn and of the next.
    pub fn new(
        death: &Elimination,
        positions: Option<&[Position; 2]>,
        players: &[Player],
        game_id: &GameId,
        source: Source<'_>,
    ) -> Self {
        let snake = death.snake;
        let position = positions.map(|[last_safe, _]| last_safe);
        let turn = death.turn_to_retry();
        let mut report = Self {
            snake,
            summary: format!("{} {}", describe_death(death, players), describe_mistake(death)),
            board: position.map(text::rows),
            legend: position.map(text::legend),
            request_url: None,
            replay_url: None,
            position: position.cloned(),
            advice: Vec::from_iter(positions.and_then(|[_, next]| describe_kill(death, next))),
        };
        match source {
            Source::Relay(links) => {
                let url = links.request(game_id, turn, snake);
                report.advice.push(format!("The /move request of turn {turn}: {url}"));
                report.advice.push(format!(
                    "To try again, call start_match with from_game {game_id:?}, from_turn {turn} \
                     and snake \"{}\".",
                    letter(snake)
                ));
                report.request_url = Some(url);
                report.replay_url = Some(links.turn(game_id, turn));
            }
            Source::CommandLine(game) => report.advice.push(format!(
                "The /move request of turn {turn}: snake-mcp request {game} --turn {turn} --snake \
                 {snake}"
            )),
        }
        report
    }
}

impl fmt::Display for DeathReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary)?;
        if let Some(position) = &self.position {
            writeln!(f, "Turn {}:", position.turn)?;
            for (seat, snake) in position.living() {
                write!(f, "Snake {}: health {}, ", letter(seat), snake.health)?;
                write_cells(f, "head first:", &snake.body)?;
            }
            write_board(f, position)?;
        }
        self.advice.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

fn describe_death(death: &Elimination, players: &[Player]) -> String {
    let label = |snake| format!("{} ({})", letter(snake), name_of_snake(players, snake));
    let cause = elimination(death.cause);
    let other = death.by.map(|by| format!(": {}", label(by))).unwrap_or_default();
    let mut text = format!("On turn {}, snake {} {cause}{other}.", death.turn, label(death.snake));
    if death.is_guess {
        text += " That is the likeliest cause: the log does not have its last move.";
    }
    if death.missed {
        text += " It gave no move in time, so that one was made for it.";
    }
    if let Some(note) = &death.note {
        text += &format!(" Its note: {note:?}.");
    }
    text
}

/// What was proved, and what the proof assumes.
fn describe_mistake(death: &Elimination) -> String {
    let Elimination { last_safe_turn, played, better, horizon, verdict, .. } = *death;
    let (Some(turn), Some(played), Some(horizon)) = (last_safe_turn, played, horizon) else {
        return "The losing move is unproved: no turn before it was proved safe.".to_owned();
    };
    let turns = count(horizon as usize, "turn");
    let Some(better) = better else {
        return format!(
            "The losing move is unproved. On turn {turn} it went {played}, which would have lasted \
             {turns} if no food or hazard had appeared."
        );
    };
    let mistake = match verdict {
        DeathVerdict::Blunder => {
            format!("Blunder on turn {turn}, its last move: it went {played}.")
        }
        DeathVerdict::Trapped => {
            format!("Trapped on turn {turn}: it went {played}, and after that it could not escape.")
        }
        DeathVerdict::Outguessed => format!(
            "Outguessed after turn {turn}: it went {played}, and then had to guess a rival's move."
        ),
        DeathVerdict::Timeout => {
            format!("Timeout on turn {turn}: it gave no move, so it was made to go {played}.")
        }
        DeathVerdict::Unproved => format!(
            "On turn {turn} it went {played}, and after that rivals who guessed right could kill \
             it. Whether they could force that is unproved."
        ),
    };
    let note = match &death.played_note {
        Some(note) if turn + 1 < death.turn => format!(" Its note for that move: {note:?}."),
        _ => String::new(),
    };
    format!(
        "{mistake} Going {better} would have lasted at least {turns} whatever its rivals did. All \
         this assumes no new food or hazards.{note}"
    )
}

/// The forced line from `start`, as the moves of each snake for as long as it lives.
fn describe_kill(death: &Elimination, start: &Position) -> Option<String> {
    if death.forced_line.is_empty() {
        return None;
    }
    let mut position = start.clone();
    let mut played = vec![Vec::new(); position.snakes.len()];
    for moves in &death.forced_line {
        for (seat, _) in position.living() {
            played[seat].push(moves[seat]);
        }
        position.step(moves).ok()?;
    }
    let moves_of = |(seat, _)| format!("{}: {}", letter(seat), text::list(&played[seat]));
    Some(format!(
        "The forced kill from turn {}, against the longest defence. {}.",
        start.turn,
        Vec::from_iter(start.living().map(moves_of)).join("; ")
    ))
}

/// The name is sanitised here, because an export file may hold any text.
pub fn name_of_snake(players: &[Player], snake: usize) -> String {
    players.get(snake).and_then(|player| player_name(&player.name)).unwrap_or_default()
}
