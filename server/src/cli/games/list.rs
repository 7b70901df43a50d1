//! `games list` and `games export`.

use std::time::{Duration, SystemTime};

use clap::{Args, ValueEnum};
use serde_json::json;
use snake_shared::{ids::GameId, text::one_line, wire::GameSummary};
use snake_store::admin::Access;
use snake_system::columns;

use super::lookup::saved_game;
use crate::{
    cli::{output::Output, stdout::say},
    election::{folder::Folder, maintenance},
};

const HEADINGS: [&str; 8] =
    ["GAME_ID", "STARTED", "ROOM", "MODE", "TURNS", "SCORE", "ENDING", "PLAYERS"];
const MAX_CELL_CHARS: usize = 80;

#[derive(Args)]
pub struct List {
    /// How many to list [default: all]
    #[arg(long, value_name = "COUNT")]
    limit: Option<u32>,
    /// Print JSON, as /api/games does
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Export {
    game_id: GameId,

    #[arg(long, default_value = "snake-mcp", ignore_case = true)]
    format: ExportFormat,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    /// One JSON object
    SnakeMcp,
    /// A match as the JSON Lines of `battlesnake play --output`
    Battlesnake,
}

impl List {
    pub fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let store = maintenance::open_store(folder, Access::Read)?.admin;
        let list = store.read(|store| store.games(self.limit.unwrap_or(u32::MAX), None))?;
        say(if self.json { serde_json::to_string(&list)? } else { table(&list.games) });
        Ok(())
    }
}

impl Export {
    pub async fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let record = saved_game(folder, &self.game_id)?;
        let text = match self.format {
            ExportFormat::SnakeMcp => serde_json::to_string(&record)? + "\n",
            ExportFormat::Battlesnake => record.to_battlesnake_log()?,
        };
        self.output.write(folder, text.into()).await
    }
}

fn table(games: &[GameSummary]) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    rows.extend(games.iter().map(row));
    columns::lines(&rows, |_| false).join("\n")
}

fn row(game: &GameSummary) -> [String; 8] {
    let started = SystemTime::UNIX_EPOCH + Duration::from_millis(game.started_at.unsigned_abs());
    let names: Vec<_> = game.players.iter().map(|player| player.name.as_str()).collect();
    let cells = [
        game.game_id.to_string(),
        humantime::format_rfc3339_seconds(started).to_string(),
        game.room.clone(),
        game.rules.mode().to_owned(),
        game.turn.to_string(),
        game.score.to_string(),
        json!(game.end_reason).as_str().unwrap_or("running").to_owned(),
        names.join(", "),
    ];
    cells.map(|cell| one_line(&cell, MAX_CELL_CHARS).unwrap_or_default())
}
