//! The flags of `tournament`.

use std::{path::PathBuf, time::Duration};

use anyhow::ensure;
use clap::value_parser;
use snake_battlesnake::WebhookFactory;
use snake_shared::engine::{ARENA_MIN_SIDE, Seed, Size};
use snake_solver::bots::BuiltInBot;

use super::{
    duel::Settings,
    player::{Bot, Member, Player},
    timed_webhook,
};
use crate::contest::{self, Entrant, Folder};

/// The report holds every move of every match, and a browser must be able to open it.
const MAX_MATCHES: usize = 10_000;
/// At up to four bytes each, these fit a file's name.
const MAX_FOLDER_CHARS: usize = 60;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A player: random, greedy, careful, strong, or NAME=URL for a Battlesnake bot. May be repeated
    #[arg(long = "bot", value_name = "NAME[=URL]", value_delimiter = ',')]
    bots: Vec<Bot>,
    /// How many matches each pair plays. Each seed is played twice, with the seats swapped
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..=1000))]
    games: u16,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The side of the board
    #[arg(long, value_name = "CELLS", default_value_t = Size::ARENA.width())]
    #[arg(value_parser = value_parser!(u8).range(i64::from(ARENA_MIN_SIDE)..=i64::from(*Size::SIDES.end())))]
    size: u8,
    /// The least time for a turn, to slow bots down for those who watch
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u16).range(..=10_000))]
    turn_ms: u16,
    #[command(flatten)]
    pub(super) contest: contest::Options,
}

impl Options {
    pub(super) fn entrants(&self) -> anyhow::Result<Vec<Entrant>> {
        let mut entrants = self.contest.entrants()?;
        // Whether or not that bot plays, so that it can join later.
        for entrant in entrants.iter_mut().filter(|it| BuiltInBot::from_name(it.name()).is_some()) {
            entrant.setup.player += " (model)";
        }
        Ok(entrants)
    }

    /// Those who play in this run.
    pub(super) fn members(&self, entrants: &[Entrant]) -> anyhow::Result<Vec<Member>> {
        let members = Vec::from_iter(self.players(entrants)?.iter().map(Player::member));
        ensure!(
            members.len() >= 2,
            "a tournament needs two players or more, such as --bot strong --bot mine=http://localhost:8000. \
             --model and --models add models"
        );
        for (place, Member { name, .. }) in members.iter().enumerate() {
            let is_new = members[..place].iter().all(|other| other.name != *name);
            ensure!(is_new, "two players are named {name}");
        }
        Ok(members)
    }

    pub(super) fn players<'a>(&self, entrants: &'a [Entrant]) -> anyhow::Result<Vec<Player<'a>>> {
        let models = entrants.iter().map(|entrant| Ok(Player::Model(entrant)));
        let mut webhooks = WebhookFactory::with_timeout(timed_webhook::SILENCE);
        models.chain(self.bots.iter().map(|bot| bot.player(&mut webhooks))).collect()
    }

    pub(super) fn settings(&self, players: usize) -> anyhow::Result<Settings> {
        let matches = players * (players - 1) / 2 * usize::from(self.games);
        ensure!(
            matches <= MAX_MATCHES,
            "that makes {matches} matches, and the most is {MAX_MATCHES}"
        );
        Ok(Settings {
            size: Size::new(self.size.into(), self.size.into())?,
            seed: contest::first_seed(self.seed, self.games.div_ceil(2), Seed::MAX)?,
            games: self.games,
        })
    }

    pub(super) fn pace(&self) -> Duration {
        Duration::from_millis(self.turn_ms.into())
    }

    /// By default it is named for the players, so that other players begin other results.
    pub(super) fn folder(&self, members: &[Member]) -> PathBuf {
        let mut names = Vec::from_iter(members.iter().map(|member| &*member.name));
        names.sort_unstable();
        let name = String::from_iter(names.join("-vs-").chars().take(MAX_FOLDER_CHARS));
        self.contest.out.clone().unwrap_or_else(|| Folder::default_path(&name))
    }
}
