//! The argument with which a command names a game: a file, or a saved game.

use std::path::{Path, PathBuf};

use anyhow::Context;
use snake_shared::record::Record;
use url::Url;

use super::{games::saved_game, verify};
use crate::{election::folder::Folder, relay::DataFolder};

#[derive(clap::Args)]
pub struct GameArgument {
    /// An exported game, a log of `battlesnake play --output`, or a saved game's id or replay link
    #[arg(value_name = "FILE|GAME_ID", value_parser = snake_system::path::parser())]
    game: PathBuf,

    #[command(flatten)]
    folder: DataFolder,
}

impl GameArgument {
    pub fn read(&self) -> anyhow::Result<Record> {
        read_game(&self.game, &self.folder)
    }

    /// These arguments, for a command that is suggested. Each shell quotes in its own way, so a
    /// placeholder stands for a path that would need quotes.
    pub fn to_shell_words(&self) -> String {
        let word = |path: &Path, placeholder: &str| {
            let is_plain =
                |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
            path.to_str().filter(is_plain).unwrap_or(placeholder).to_owned()
        };
        let game = word(&self.game, "GAME");
        match &self.folder.data_dir {
            Some(folder) if !self.game.exists() => {
                format!("{game} --data-dir {}", word(folder, "FOLDER"))
            }
            _ => game,
        }
    }
}

/// Reads and verifies a game. `game` is an id only if it looks like one and names no file.
pub fn read_game(game: &Path, folder: &DataFolder) -> anyhow::Result<Record> {
    let saved = |id: &str| saved_game(&Folder::at(folder.path()?), &id.into());
    let name = game.display().to_string();
    let record = if let Some(id) = id_in_replay_link(&name) {
        saved(&id)?
    } else if game.exists() || !name.chars().all(|c| c.is_ascii_alphanumeric()) {
        let (record, _) = verify::read(game).context(name)?;
        return Ok(record);
    } else {
        saved(&name).with_context(|| format!("there is no file {name}"))?
    };
    record.verify().with_context(|| format!("game {name}"))?;
    Ok(record)
}

fn id_in_replay_link(link: &str) -> Option<String> {
    let link = Url::parse(link).ok()?;
    link.query_pairs().find(|(name, _)| name == "replay").map(|(_, id)| id.into_owned())
}
