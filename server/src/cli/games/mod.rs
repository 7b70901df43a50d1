//! `snake-mcp games`: administration of the store, whether or not its relay is running.

mod backup;
mod list;
mod lookup;
mod prune;
mod removal;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use snake_store::admin::Staging;

pub use self::lookup::saved_game;
use crate::{election::folder::Folder, relay::DataFolder};

#[derive(Args)]
#[command(mut_arg("data_dir", |arg| arg.global(true)))]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    folder: DataFolder,
}

#[derive(Subcommand)]
enum Command {
    /// List saved games, newest first
    List(list::List),
    /// Write a game as a file that the page and `verify` read
    Export(list::Export),
    /// Delete games, with their places in the rankings and their effect on the ratings
    Delete(removal::Delete),
    /// Take a game or a name out of the rankings, and keep the games
    Unrank(removal::Unrank),
    /// Delete old games, and give their space back
    Prune(prune::Prune),
    /// Copy the whole store to one file
    Backup(backup::Backup),
    /// Check a backup and make it the store. The one before is kept
    Restore(backup::Restore),
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let folder = Folder::at(options.folder.path()?);
    Staging::remove_abandoned(folder.path());
    match options.command {
        Command::List(list) => list.run(&folder),
        Command::Export(export) => export.run(&folder).await,
        Command::Delete(delete) => delete.run(&folder),
        Command::Unrank(unrank) => unrank.run(&folder),
        Command::Prune(prune) => prune.run(&folder),
        Command::Backup(backup) => backup.run(&folder).await,
        Command::Restore(restore) => restore.run(&folder).await,
    }
    .map(|()| ExitCode::SUCCESS)
}
