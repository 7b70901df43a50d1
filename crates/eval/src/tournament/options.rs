//! The flags of `tournament`.

use std::{ops::RangeInclusive, path::PathBuf, str::FromStr, sync::Arc, time::Duration};

use anyhow::ensure;
use clap::value_parser;
use snake_battlesnake::{Registration, WebhookFactory};
use snake_shared::engine::{ARENA_MIN_SIDE, Seed, Size};
use snake_solver::bots::BuiltInBot;

use super::{
    competitor::Competitor,
    schedule::TournamentSettings,
    timed_webhook::{REQUEST_TIMEOUT, TimedWebhook},
};
use crate::{
    models::TestedModel,
    runner::{CommonOptions, first_seed},
    storage::ResultsFolder,
};

/// The report holds every move of every match, and a browser must be able to open it.
const MAX_MATCHES: usize = 10_000;
/// At up to four bytes each, this many characters fit the limit on a file's name.
const MAX_FOLDER_CHARS: usize = 60;

/// The flags of `snake-mcp tournament`.
#[derive(Debug, clap::Args)]
pub struct TournamentOptions {
    /// A player: random, greedy, careful, strong, or NAME=URL for a Battlesnake bot. May be
    /// repeated
    #[arg(long = "bot", value_name = "NAME[=URL]", value_delimiter = ',')]
    bots: Vec<BotFlag>,
    /// How many matches each pair plays. Each seed is played twice, with the seats swapped
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = value_parser!(u16).range(1..=1000))]
    games: u16,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The side of the board
    #[arg(long, value_name = "CELLS", default_value_t = Size::ARENA.width())]
    #[arg(value_parser = value_parser!(u8).range(board_sides()))]
    size: u8,
    /// The least time for a turn, to slow bots down for those who watch
    #[arg(long, value_name = "MS", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u16).range(..=10_000))]
    turn_ms: u16,
    #[command(flatten)]
    pub(super) common: CommonOptions,
}

fn board_sides() -> RangeInclusive<i64> {
    ARENA_MIN_SIDE.into()..=(*Size::SIDES.end()).into()
}

/// The value of one `--bot`.
#[derive(Clone, Debug)]
enum BotFlag {
    BuiltIn(BuiltInBot),
    Webhook(Registration),
}

impl FromStr for BotFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains('=') {
            return text.parse().map(Self::Webhook);
        }
        BuiltInBot::from_name(text).map(Self::BuiltIn).ok_or_else(|| {
            let names: Vec<_> = BuiltInBot::ALL.iter().map(|bot| bot.name()).collect();
            format!("the built-in bots are {}; write any other as NAME=URL", names.join(", "))
        })
    }
}

impl TournamentOptions {
    /// A model that has a built-in bot's name is renamed even if that bot does not play, so that
    /// the bot can join later.
    pub(super) fn models(&self) -> anyhow::Result<Vec<TestedModel>> {
        let mut models = self.common.models()?;
        for model in &mut models {
            if BuiltInBot::from_name(model.name()).is_some() {
                model.setup.player += " (model)";
            }
        }
        Ok(models)
    }

    pub(super) fn bots<'a>(&self) -> anyhow::Result<Vec<Competitor<'a>>> {
        let mut factory = WebhookFactory::with_timeout(REQUEST_TIMEOUT);
        let competitor = |flag: &BotFlag| match flag {
            BotFlag::BuiltIn(bot) => Ok(Competitor::BuiltIn(*bot)),
            BotFlag::Webhook(registration) => Ok(Competitor::Webhook {
                name: registration.name.clone(),
                webhook: Arc::new(TimedWebhook::new(factory.add(registration)?)),
            }),
        };
        self.bots.iter().map(competitor).collect()
    }

    /// The settings of a tournament between the players called `names`.
    pub(super) fn settings(&self, names: &[&str]) -> anyhow::Result<TournamentSettings> {
        ensure!(
            names.len() >= 2,
            "a tournament needs two players or more, such as --bot strong --bot \
             mine=http://localhost:8000. --model and --models add models"
        );
        for (index, name) in names.iter().enumerate() {
            ensure!(!names[..index].contains(name), "two players are named {name}");
        }
        let pairs = names.len() * (names.len() - 1) / 2;
        let matches = pairs * usize::from(self.games);
        ensure!(
            matches <= MAX_MATCHES,
            "that makes {matches} matches, and the most is {MAX_MATCHES}"
        );
        Ok(TournamentSettings {
            size: Size::new(self.size.into(), self.size.into())?,
            seed: first_seed(self.seed, self.games.div_ceil(2), Seed::MAX)?,
            games: self.games,
        })
    }

    pub(super) fn min_turn_time(&self) -> Duration {
        Duration::from_millis(self.turn_ms.into())
    }

    /// `--out`, or else a folder that is named for the players, so that other players get other
    /// results.
    pub(super) fn folder(&self, names: &[&str]) -> PathBuf {
        if let Some(out) = &self.common.out {
            return out.clone();
        }
        let mut names = names.to_vec();
        names.sort_unstable();
        let name: String = names.join("-vs-").chars().take(MAX_FOLDER_CHARS).collect();
        ResultsFolder::default_path(&name)
    }
}
