//! The flags of `tournament`.

use std::{ops::RangeInclusive, path::PathBuf, str::FromStr, sync::Arc, time::Duration};

use anyhow::ensure;
use clap::value_parser;
use snake_battlesnake::Registration;
use snake_shared::engine::{ARENA_MIN_SIDE, GameKind, MAX_SEATS, Ruleset, Seed, Size};
use snake_solver::bots::BuiltInBot;

use super::{
    competitor::Competitor, deadline::MoveDeadline, schedule::TournamentSettings,
    sequential::SprtQuestion, timed_webhook::TimedWebhook,
};
use crate::{
    models::TestedModel,
    runner::{CommonOptions, first_seed},
    storage::ResultsFolder,
};

/// The report holds every move of every match, and a browser must be able to open it.
const MAX_MATCHES: u64 = 10_000;
const DEFAULT_GAMES: u16 = 20;
const MAX_GAMES: u16 = 1000;
/// Names with this many Chinese characters, and a suffix, fit the limit on a file's name.
const MAX_FOLDER_CHARS: usize = 60;

/// The flags of `snake-mcp tournament`.
#[derive(Debug, clap::Args)]
pub struct TournamentOptions {
    /// A player: random, greedy, careful, strong, champion, or NAME=URL for a Battlesnake bot.
    /// May be repeated
    #[arg(long = "bot", value_name = "NAME[=URL]", value_delimiter = ',')]
    bots: Vec<BotFlag>,
    /// The rules: standard, wrapped, constrictor, wrapped_constrictor, royale or solo
    #[arg(long, default_value = "standard")]
    #[arg(value_parser = |mode: &str| GameKind::Match.parse_mode(mode))]
    mode: Ruleset,
    /// How many snakes each match has [default: 2, or 1 in solo]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_SEATS as i64))]
    seats: Option<u8>,
    /// How many matches each group of --seats players plays. The seats rotate on each seed
    /// [default: 20, or 1000 with --sprt]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_GAMES)))]
    games: Option<u16>,
    /// How long a Battlesnake bot has for a move. 0 or off waits for ever, as for a debugger
    #[arg(long, value_name = "MS", default_value_t)]
    move_timeout_ms: MoveDeadline,
    /// Stop once it is clear whether the second of two players beats the first. PERCENT is the win
    /// rate that counts as beating it
    #[arg(long, value_name = "PERCENT", num_args = 0..=1, default_missing_value = "60")]
    #[arg(value_parser = parse_better_rate, conflicts_with = "repeats")]
    sprt: Option<u8>,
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

fn parse_better_rate(text: &str) -> Result<u8, &'static str> {
    let rate = text.trim_end_matches('%').parse().ok().filter(|rate| (51..=75).contains(rate));
    rate.ok_or("it is a whole percentage from 51 to 75, such as 60")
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
        ensure!(
            !models.is_empty() || !self.common.model_flags.provider.has_timeout(),
            "--timeout is how long a model's provider may stay silent, and no model is playing. A \
             bot's time for a move is --move-timeout-ms"
        );
        for model in &mut models {
            if BuiltInBot::from_name(model.name()).is_some() {
                model.setup.player += " (model)";
            }
        }
        Ok(models)
    }

    pub(super) fn bots<'a>(&self) -> anyhow::Result<Vec<Competitor<'a>>> {
        let mut factory = TimedWebhook::factory(self.move_timeout_ms);
        let mut built_in = Vec::new();
        let competitor = |flag: &BotFlag| match flag {
            &BotFlag::BuiltIn(bot) => {
                built_in.push(bot);
                // A built-in bot may be repeated to fill the seats of a larger match.
                let name = match built_in.iter().filter(|&&other| other == bot).count() {
                    copy @ 2.. if self.seats > Some(2) => format!("{} {copy}", bot.name()),
                    _ => bot.name().to_owned(),
                };
                Ok(Competitor::BuiltIn { name, bot })
            }
            BotFlag::Webhook(registration) => Ok(Competitor::Webhook {
                name: registration.name.clone(),
                webhook: Arc::new(TimedWebhook::new(
                    factory.add(&registration.url)?,
                    self.move_timeout_ms,
                )),
            }),
        };
        self.bots.iter().map(competitor).collect()
    }

    /// The settings of a tournament between the players called `names`.
    pub(super) fn settings(&self, names: &[&str]) -> anyhow::Result<TournamentSettings> {
        let min_seats = self.mode.min_seats();
        let seats = self.seats.unwrap_or(min_seats as u8);
        ensure!(usize::from(seats) >= min_seats, "only --mode solo can have --seats 1");
        ensure!(
            names.len() >= usize::from(seats.min(2)),
            "a tournament needs two players or more, such as --bot strong --bot \
             mine=http://localhost:8000. --model and --models add models"
        );
        ensure!(
            names.len() >= seats.into(),
            "--seats {seats} needs as many players, and there are {}. A bot can be repeated, \
             as in --bot strong,strong or --bot a=URL --bot b=URL",
            names.len()
        );
        ensure!(
            self.sprt.is_none() || (names.len() == 2 && seats == 2),
            "--sprt compares two players in duels: name the old version first and the new one \
             second, with --seats 2"
        );
        for (index, name) in names.iter().enumerate() {
            ensure!(!names[..index].contains(name), "two players are named {name}");
        }
        let games =
            self.games.unwrap_or(if self.sprt.is_some() { MAX_GAMES } else { DEFAULT_GAMES });
        let groups = (0..u64::from(seats)).fold(1_u64, |count, chosen| {
            count.saturating_mul(names.len() as u64 - chosen) / (chosen + 1)
        });
        let repeats = self.common.repeats();
        let matches = groups.saturating_mul(u64::from(games) * u64::from(repeats.0));
        ensure!(
            matches <= MAX_MATCHES,
            "that makes {matches} matches, and the most is {MAX_MATCHES}"
        );
        Ok(TournamentSettings {
            mode: self.mode,
            seats,
            size: Size::new(self.size.into(), self.size.into())?,
            seed: first_seed(self.seed, games.div_ceil(seats.into()), Seed::MAX)?,
            games,
            repeats,
            move_timeout_ms: self.move_timeout_ms,
        })
    }

    /// What `--sprt` asks about the players called `names`, if it is given. The models come first
    /// in `names`, and a model that plays a bot is the candidate.
    pub(super) fn sprt(&self, names: &[&str]) -> Option<SprtQuestion> {
        let &[first, second] = names else { return None };
        let (baseline, candidate) =
            if self.bots.len() == 1 { (second, first) } else { (first, second) };
        Some(SprtQuestion {
            baseline: baseline.into(),
            candidate: candidate.into(),
            better_rate: self.sprt?,
        })
    }

    pub(super) fn min_turn_time(&self) -> Duration {
        Duration::from_millis(self.turn_ms.into())
    }

    /// `--out`, or else a folder that is named for the players and for any unusual setting, so
    /// that other players or rules get other results.
    pub(super) fn folder(&self, names: &[&str]) -> PathBuf {
        if let Some(out) = &self.common.out {
            return out.clone();
        }
        let mut names = names.to_vec();
        names.sort_unstable();
        let mut name: String = names.join("-vs-").chars().take(MAX_FOLDER_CHARS).collect();
        if !self.mode.is_default() {
            name += &format!("-{}", self.mode.mode());
        }
        if let Some(seats) = self.seats.filter(|&seats| usize::from(seats) != self.mode.min_seats())
        {
            name += &format!("-{seats}-seats");
        }
        if self.move_timeout_ms != MoveDeadline::default() {
            name += &match self.move_timeout_ms.limit() {
                Some(_) => format!("-{}-ms", self.move_timeout_ms),
                None => "-no-deadline".to_owned(),
            };
        }
        ResultsFolder::default_path(&name)
    }
}
