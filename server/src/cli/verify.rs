//! `snake-mcp verify`: plays an exported game or a Battlesnake log again.

use std::{fs::File, io::Read, path::Path, process::ExitCode};

use anyhow::Context;
use snake_shared::{
    engine::{GameKind, Position},
    record::{MAX_BYTES, Record},
    text::one_line,
};

use super::stdout::say;

pub fn run(path: &Path) -> anyhow::Result<ExitCode> {
    let verdict = verify(path).with_context(|| path.display().to_string())?;
    say(verdict);
    Ok(ExitCode::SUCCESS)
}

/// Reads an exported game or a log, and replays it. Returns the record and its last position.
pub fn read(path: &Path) -> anyhow::Result<(Record, Position)> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let record = Record::read(&bytes)?;
    let position = record.verify()?;
    Ok((record, position))
}

fn verify(path: &Path) -> anyhow::Result<String> {
    let (record, position) = read(path)?;
    let printable = |text: &str| one_line(text, 32).unwrap_or_default();
    let ending = match position.end_reason {
        Some(reason) => format!("ended as {}", serde_json::to_string(&reason)?),
        None if record.log.is_some() => "unfinished".to_owned(),
        None => "still running, so its food cannot be checked against a seed yet".to_owned(),
    };
    let winner = position.winner().and_then(|seat| record.players.get(seat));
    let winner =
        winner.map(|player| format!(", won by {}", printable(&player.name))).unwrap_or_default();
    let id = one_line(record.game_id.as_str(), 40).unwrap_or_default();
    let mode = if position.rules.is_default() {
        String::new()
    } else {
        format!("{}, ", position.rules.mode())
    };
    let size = position.board.size();
    let turns = position.turn;
    let score = match position.rules.kind() {
        GameKind::Classic => format!("score {}", position.score()),
        GameKind::Match => {
            let seats = record.players.iter().zip(&position.snakes);
            let scores =
                seats.map(|(player, snake)| format!("{} {}", printable(&player.name), snake.score));
            format!("scores ({})", scores.collect::<Vec<_>>().join(", "))
        }
    };
    let origin = if record.log.is_some() {
        " Each turn follows the rules. The start, the food and the hazards are taken from the log."
            .to_owned()
    } else if record.open_race().is_some() {
        " Its food cannot be checked until its race has closed, and it is exported again."
            .to_owned()
    } else if record.has_standard_start() {
        String::new()
    } else {
        format!(
            " It began from a position, on turn {} with score {}, which is taken on trust.",
            record.start.turn,
            record.start.score()
        )
    };
    Ok(format!(
        "Verified game {id}: {mode}{size}, {turns} turns, {score}, {ending}{winner}.{origin}"
    ))
}
