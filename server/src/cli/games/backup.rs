//! `games backup` and `games restore`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use snake_shared::text::count;
use snake_store::admin::{self, Access, CheckedBackup, Staging};

use crate::{
    cli::{interruption::Interruption, output::write_file, stdout::say},
    election::{folder::Folder, maintenance},
};

#[derive(Args)]
pub struct Backup {
    /// The file to write. It holds seeds and seat keys, so keep it private
    #[arg(value_parser = snake_system::path::parser())]
    file: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

#[derive(Args)]
pub struct Restore {
    /// A file that `games backup` wrote
    #[arg(value_parser = snake_system::path::parser())]
    file: PathBuf,
}

impl Backup {
    pub async fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let store = maintenance::open_store(folder, Access::Read)?.admin;
        let games =
            write_file(folder, &self.file, self.force, move |file| store.back_up(file)).await?;
        say(format!("Backed up {} to {}.", count(games, "game"), self.file.display()));
        Ok(())
    }
}

impl Restore {
    pub async fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let name = self.file.display();
        ensure!(self.file.is_file(), "there is no file {name}. Nothing was restored");
        ensure!(!admin::is_part_of_store(folder.path(), &self.file), "{name} is the store itself");
        folder.create()?;
        let mut interruption = Interruption::listen()?;
        let staging = Staging::create(folder.path(), folder.path())
            .with_context(|| format!("cannot write in {}", folder.path().display()))?;
        let source = self.file.clone();
        let destination = staging.path().to_owned();
        let check = move || CheckedBackup::new(&source, &destination);
        let backup = interruption.run_blocking(check).await?;
        let games = count(backup.games, "game");
        let kept = interruption.run(maintenance::restore(folder, backup)).await?;
        say(format!("Restored {games} from {name}."));
        if let Some(kept) = kept {
            say(format!("The store that was there is kept as {}.", kept.display()));
        }
        Ok(())
    }
}
