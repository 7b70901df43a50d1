//! `snake-mcp verify`: plays an exported game again.

use std::{fs::File, io::Read, path::Path, process::ExitCode};

use anyhow::Context;
use snake_shared::{
    record::{MAX_BYTES, Record},
    text::one_line,
};

use super::stdout::say;

pub fn run(path: &Path) -> anyhow::Result<ExitCode> {
    let verdict = verify(path).with_context(|| path.display().to_string())?;
    say(verdict);
    Ok(ExitCode::SUCCESS)
}

fn verify(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let record = Record::read(&bytes)?;
    let game = record.verify()?;

    let printable = |text: &str| one_line(text, 32).unwrap_or_default();
    let ending = match game.end_reason {
        Some(reason) => format!("ended as {}", serde_json::to_string(&reason)?),
        None => "still running, so its food cannot be checked against a seed yet".to_owned(),
    };
    let winner = game.winner().and_then(|seat| record.players.get(seat));
    let winner =
        winner.map(|player| format!(", won by {}", printable(&player.name))).unwrap_or_default();
    let (id, size, turns, score) = (printable(&record.game_id), game.size, game.turn, game.score());
    Ok(format!("Verified game {id}: {size}, {turns} turns, score {score}, {ending}{winner}."))
}
