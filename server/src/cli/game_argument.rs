//! The argument with which `review` and `request` name a game: a file, or a saved game.

use std::path::PathBuf;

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
    /// Reads and verifies the game. The argument is an id only if it looks like one and names no
    /// file.
    pub fn read(&self) -> anyhow::Result<Record> {
        let name = self.game.display().to_string();
        let record = if let Some(id) = id_in_replay_link(&name) {
            self.saved_game(&id)?
        } else if self.game.exists() || !name.chars().all(|c| c.is_ascii_alphanumeric()) {
            let (record, _) = verify::read(&self.game).context(name)?;
            return Ok(record);
        } else {
            self.saved_game(&name).with_context(|| format!("there is no file {name}"))?
        };
        record.verify().with_context(|| format!("game {name}"))?;
        Ok(record)
    }

    fn saved_game(&self, id: &str) -> anyhow::Result<Record> {
        saved_game(&Folder::at(self.folder.path()?), &id.into())
    }
}

fn id_in_replay_link(link: &str) -> Option<String> {
    let link = Url::parse(link).ok()?;
    link.query_pairs().find(|(name, _)| name == "replay").map(|(_, id)| id.into_owned())
}
