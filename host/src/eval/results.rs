//! The results file, which is also what an interrupted run resumes from.

use std::{
    collections::BTreeMap,
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{
    attempt::{Attempt, GameLog},
    settings::Settings,
    stats::Summary,
};
use crate::model::Api;

const FORMAT: &str = "snake-mcp-eval";
const VERSION: u32 = 1;
pub const RESULTS_FILE: &str = "results.json";
pub const REPORT_FILE: &str = "report.html";

/// The model's games by seed, finished or not.
pub type ModelGames = BTreeMap<u64, GameLog>;

/// The contents of `results.json`.
#[derive(Serialize, Deserialize)]
pub struct Results {
    format: String,
    version: u32,
    pub settings: Settings,
    /// Whether every seed has been played to its end.
    pub complete: bool,
    pub players: Vec<Player>,
    /// The model's games that were cut off. They count for nothing until they are resumed.
    unfinished: Vec<GameLog>,
}

/// The model or a baseline, with its games.
#[derive(Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    pub is_model: bool,
    #[serde(skip_deserializing)]
    pub summary: Option<Summary>,
    pub games: Vec<GameLog>,
}

impl Results {
    pub fn new(
        settings: &Settings,
        model: &ModelGames,
        baselines: &[(&str, Vec<GameLog>)],
    ) -> Self {
        let (finished, unfinished): (Vec<_>, _) =
            model.values().cloned().partition(|game| game.ending.is_some());
        let finished_seed =
            |game: &GameLog| model.get(&game.seed.get()).is_some_and(|game| game.ending.is_some());
        let baselines = baselines.iter().map(|(name, games)| {
            // A part of a run is compared on its own seeds only.
            let games = games.iter().filter(|game| finished.is_empty() || finished_seed(game));
            let games: Vec<_> = games.cloned().collect();
            let summary = Summary::of(&games, &finished);
            Player { name: (*name).to_owned(), is_model: false, summary, games }
        });
        let model = settings.model.iter().filter(|_| !finished.is_empty()).map(|model| Player {
            name: model.name.clone(),
            is_model: true,
            summary: Summary::of(&finished, &[]),
            games: finished.clone(),
        });
        Self {
            format: FORMAT.into(),
            version: VERSION,
            settings: settings.clone(),
            complete: settings.model.is_none() || finished.len() == usize::from(settings.games),
            players: model.chain(baselines).collect(),
            unfinished,
        }
    }

    pub fn summaries(&self) -> impl Iterator<Item = (&Player, &Summary)> {
        self.players.iter().filter_map(|player| Some((player, player.summary.as_ref()?)))
    }

    /// Says how much is missing, if anything is.
    pub fn shortfall(&self) -> Option<String> {
        let done = self.players.iter().find(|player| player.is_model).map_or(0, |p| p.games.len());
        let games = self.settings.games;
        let efforts = self.unfinished.iter().filter_map(|game| game.effort);
        let cause = match efforts.map(|effort| u64::from(effort.cut_replies)).sum() {
            0u64 => String::new(),
            cut => format!(" Replies cut at the token limit in the others: {cut}."),
        };
        (!self.complete)
            .then(|| format!("Incomplete: the model has finished {done} of {games} games.{cause}"))
    }

    pub fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self).map(|json| json + "\n")
    }
}

/// The settings and the model's games in a results file.
fn read(bytes: &[u8]) -> anyhow::Result<(Settings, ModelGames)> {
    let file: serde_json::Value = serde_json::from_str(&snake_shared::text::decode(bytes))?;
    ensure!(file["format"] == FORMAT, "it is not a snake-mcp evaluation");
    let version = &file["version"];
    ensure!(
        *version == VERSION,
        "it has format version {version}, and this snake-mcp reads {VERSION}"
    );
    let Results { settings, players, unfinished, .. } = serde_json::from_value(file)?;
    let finished = players.into_iter().filter(|player| player.is_model).flat_map(|p| p.games);
    Ok((settings, finished.chain(unfinished).map(|game| (game.seed.get(), game)).collect()))
}

fn is_unplayed(games: &ModelGames) -> bool {
    games.values().all(|game| game.steps == 0 && game.ending.is_none())
}

/// The model's games in an earlier results file, each checked by playing it again.
fn resume(bytes: &[u8], settings: &Settings) -> anyhow::Result<ModelGames> {
    let (earlier, games) = read(bytes)?;
    if let Some(conflict) = settings.conflict_with(&earlier) {
        // Baselines are played again in no time, so until the model has moved nothing is lost.
        ensure!(is_unplayed(&games), "it was made with other settings: {conflict}");
        return Ok(ModelGames::new());
    }
    for game in games.values() {
        ensure!(
            settings.seeds().any(|seed| seed == game.seed),
            "seed {} is not in the run",
            game.seed
        );
        Attempt::replay(game, settings.size, settings.max_steps)?;
    }
    Ok(games)
}

/// The output folder, held by one run at a time.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(".lock")))
            .with_context(|| format!("cannot write to {}", path.display()))?;
        // On a file system without locks the run goes ahead.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another evaluation is using {}; choose another --out", path.display());
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// The API over which the model of an earlier run made its moves, if it made any.
    pub fn earlier_api(&self) -> Option<Api> {
        let bytes = fs::read(self.path.join(RESULTS_FILE)).ok()?;
        let (settings, games) = read(&bytes).ok()?;
        Some(settings.model.filter(|_| !is_unplayed(&games))?.api)
    }

    pub fn resume(&self, settings: &Settings) -> anyhow::Result<ModelGames> {
        let path = self.path.join(RESULTS_FILE);
        let games = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(ModelGames::new()),
            read => read.map_err(Into::into).and_then(|bytes| resume(&bytes, settings)),
        };
        games.map_err(|error| {
            anyhow::anyhow!(
                "cannot go on from {}: {error:#}. To start afresh, choose another --out",
                path.display()
            )
        })
    }

    /// Replaces a file whole, so that a crash leaves either the old one or the new.
    pub fn write(&self, name: &str, content: &str) -> anyhow::Result<()> {
        let (path, draft) = (self.path.join(name), self.path.join(format!(".{name}.new")));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(content.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
