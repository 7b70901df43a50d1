//! The argument with which `review` and `request` name a game: a file, or a saved game's id.

use std::path::PathBuf;

use anyhow::Context;
use snake_shared::record::Record;

use super::{games::saved_game, verify};
use crate::{election::folder::Folder, relay::DataFolder};

#[derive(clap::Args)]
pub struct GameArgument {
    /// An exported game, a log of `battlesnake play --output`, or the id of a saved game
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
        if self.game.exists() || !name.chars().all(|c| c.is_ascii_alphanumeric()) {
            let (record, _) = verify::read(&self.game).context(name)?;
            return Ok(record);
        }
        let record = saved_game(&Folder::at(self.folder.path()?), &name.as_str().into())
            .with_context(|| format!("there is no file {name}"))?;
        record.verify().with_context(|| format!("game {name}"))?;
        Ok(record)
    }
}
