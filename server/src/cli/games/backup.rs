//! `games backup` and `games restore`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use snake_shared::text::count;

use super::output::write_file;
use crate::{
    cli::stdout::say,
    election::{folder::Folder, upkeep},
    store::care::{self, Access, CheckedBackup},
};

#[derive(Args)]
pub struct Backup {
    /// The file to write. It holds seeds and seat keys, so keep it private
    #[arg(value_parser = snake_host::path::parser())]
    file: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

#[derive(Args)]
pub struct Restore {
    /// A file that `games backup` wrote
    #[arg(value_parser = snake_host::path::parser())]
    file: PathBuf,
}

impl Backup {
    pub fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let (store, _) = upkeep::open_store(folder, Access::Read)?;
        let games = write_file(folder, &self.file, self.force, |file| store.back_up(file))?;
        say(format!("Backed up {} to {}.", count(games, "game"), self.file.display()));
        Ok(())
    }
}

impl Restore {
    pub async fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let name = self.file.display();
        ensure!(self.file.is_file(), "there is no file {name}. Nothing was restored");
        ensure!(!care::is_part_of_store(folder.path(), &self.file), "{name} is the store itself");
        folder.create()?;
        let backup = CheckedBackup::new(&self.file, folder.path())?;
        let games = count(backup.games, "game");
        let kept = upkeep::restore(folder, backup).await?;
        say(format!("Restored {games} from {name}."));
        if let Some(kept) = kept {
            say(format!("The store that was there is kept as {}.", kept.display()));
        }
        Ok(())
    }
}
