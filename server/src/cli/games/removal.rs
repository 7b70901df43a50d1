//! `games delete` and `games unrank`.

use anyhow::{bail, ensure};
use clap::{ArgGroup, Args};
use snake_shared::{ids::GameId, names::player_name, text::count};
use snake_store::admin::{Access, StoreAdmin, UnrankOutcome, UnrankedCounts};

use super::lookup;
use crate::{
    cli::stdout::say,
    election::{
        folder::Folder,
        maintenance::{self, OpenStore},
    },
};

const RATINGS_STAY: &str = "It was rated before the store kept results, so the ratings stay as \
    they are; `games unrank --player NAME` removes one.";

#[derive(Args)]
pub struct Delete {
    #[arg(required = true, value_name = "GAME_ID")]
    game_ids: Vec<GameId>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true))]
pub struct Unrank {
    /// The game to take out
    #[arg(group = "what")]
    game_id: Option<GameId>,
    /// Take out all that counts for this name or player's id, and its ratings
    #[arg(long, value_name = "NAME", group = "what")]
    player: Option<String>,
}

impl Delete {
    pub fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let OpenStore { admin: store, has_relay } = maintenance::open_store(folder, Access::Write)?;
        for game_id in &self.game_ids {
            let game = lookup::summary(&store, game_id)?;
            ensure!(
                game.end_reason.is_some() || !has_relay,
                "game {game_id} is still running in room {}: end it, or stop the relay. \
                 Nothing was deleted",
                game.room
            );
        }
        for game_id in &self.game_ids {
            let outcome = store.delete(game_id)?;
            say(format!("Deleted game {game_id}."));
            if outcome == UnrankOutcome::RatingsStay {
                say(RATINGS_STAY);
            }
        }
        Ok(())
    }
}

impl Unrank {
    pub fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let store = maintenance::open_store(folder, Access::Write)?.admin;
        say(match self.game_id {
            Some(game_id) => unrank_game(&store, &game_id)?,
            None => unrank_name(&store, &self.player.unwrap_or_default())?,
        });
        Ok(())
    }
}

fn unrank_game(store: &StoreAdmin, game_id: &GameId) -> anyhow::Result<String> {
    let is_over = lookup::summary(store, game_id)?.end_reason.is_some();
    ensure!(is_over, "game {game_id} is still running, and is not ranked until it ends");
    Ok(match store.unrank_game(game_id)? {
        UnrankOutcome::Done => format!("Game {game_id} no longer counts."),
        UnrankOutcome::WasNotRanked => format!("Game {game_id} is not ranked."),
        UnrankOutcome::RatingsStay => bail!("game {game_id} cannot be taken out. {RATINGS_STAY}"),
    })
}

fn unrank_name(store: &StoreAdmin, typed: &str) -> anyhow::Result<String> {
    // A name with nothing visible is invalid, but an old store may have ranked one.
    let name = player_name(typed).unwrap_or_else(|| typed.to_owned());
    let UnrankedCounts { games, ratings } = store.unrank_name(&name)?;
    ensure!(games + ratings > 0, "nothing is ranked under the name {name:?}; capitals matter");
    Ok(format!("Took out {} and {} of {name:?}.", count(games, "game"), count(ratings, "rating")))
}
