//! Runs the model's games side by side, showing progress and saving it.

use std::{collections::VecDeque, time::Duration};

use futures_util::future::join_all;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use snake_shared::text::one_line;
use tokio::sync::watch;

use super::{
    attempt::{Attempt, GameLog},
    play::{Observer, Referee},
    results::ModelGames,
    settings::Settings,
    stderr,
};
use crate::{mcp::Server, model::Model};

/// The most play that a crash can lose.
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// The model's games: those played, and those still waiting.
pub struct Runner<'a> {
    settings: &'a Settings,
    games: watch::Sender<ModelGames>,
    waiting: Mutex<VecDeque<Attempt>>,
    bar: ProgressBar,
}

impl<'a> Runner<'a> {
    pub fn new(settings: &'a Settings, games: ModelGames) -> anyhow::Result<Self> {
        let mut waiting = VecDeque::new();
        for seed in settings.seeds() {
            let attempt = match games.get(&seed.get()) {
                Some(saved) => Attempt::replay(saved, settings.size, settings.max_steps)?,
                None => Attempt::new(seed, settings.size, settings.max_steps),
            };
            waiting.extend((!attempt.is_over()).then_some(attempt));
        }
        let look = ProgressStyle::with_template("{bar:24.green/dim} {msg} {elapsed:.dim}")?;
        let bar = ProgressBar::new(u64::from(settings.games) * u64::from(settings.max_steps))
            .with_style(look.progress_chars("━╸─"));
        Ok(Self { settings, games: watch::Sender::new(games), waiting: waiting.into(), bar })
    }

    pub fn games_left(&self) -> usize {
        self.waiting.lock().len()
    }

    pub fn into_games(self) -> ModelGames {
        self.games.send_replace(ModelGames::new())
    }

    /// Plays one game at a time in each room. Returns whether Ctrl-C stopped it.
    pub async fn run(
        &self,
        model: &Model,
        relay: &Server,
        page: &str,
        rooms: &[String],
        save: impl Fn(&ModelGames) -> anyhow::Result<()>,
    ) -> anyhow::Result<bool> {
        self.show_progress();
        self.bar.enable_steady_tick(Duration::from_millis(500));
        let referees =
            rooms.iter().map(|room| Referee { model, relay, settings: self.settings, room });
        let (stop, stopped) = watch::channel(false);
        let mut work =
            std::pin::pin!(join_all(referees.map(|one| self.work(one, page, stopped.clone()))));
        let keep_saving = async {
            let mut games = self.games.subscribe();
            while games.changed().await.is_ok() {
                save(&games.borrow_and_update())?;
                tokio::time::sleep(SAVE_EVERY).await;
            }
            Ok(false)
        };
        let outcome = tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => Ok(true),
            failed = keep_saving => failed,
            _ = &mut work => {
                self.bar.finish_and_clear();
                return Ok(false);
            }
        };
        stop.send_replace(true);
        work.await;
        self.bar.finish_and_clear();
        outcome
    }

    /// Stops at its first failure: the games that follow would only meet the same outage.
    async fn work(&self, referee: Referee<'_>, page: &str, mut stopped: watch::Receiver<bool>) {
        let next = || self.waiting.lock().pop_front();
        while let Some(mut attempt) = next() {
            let outcome = tokio::select! {
                biased;
                _ = stopped.wait_for(|&stopped| stopped) => Ok(()),
                outcome = referee.play(&mut attempt, self) => outcome,
            };
            referee.close(&attempt).await;
            let GameLog { seed, score, steps, ending, .. } = attempt.log;
            // A game in which the model never answered has nothing to resume.
            if attempt.log.effort.is_some() {
                self.saw(&attempt.log);
            }
            match (ending, outcome) {
                (Some(ending), _) => {
                    let (ending, id) = (ending.label(), attempt.log.game_id.unwrap_or_default());
                    let outcome = format!("score {score} in {steps} steps, {ending}");
                    self.tell(&format!("Seed {seed}: {outcome}. {page}/?replay={id}"));
                }
                (None, Err(error)) => {
                    return self.tell(&format!("Seed {seed} is not scored: {error:#}"));
                }
                (None, Ok(())) => return,
            }
        }
    }

    fn show_progress(&self) {
        let games = self.games.borrow();
        let done = games.values().filter(|game| game.ending.is_some()).count();
        let steps = |game: &GameLog| u64::from(game.steps);
        let share =
            |game: &GameLog| game.ending.map_or(steps(game), |_| self.settings.max_steps.into());
        let moves: u64 = games.values().map(steps).sum();
        self.bar.set_position(games.values().map(share).sum());
        self.bar.set_message(format!("{done}/{} games, {moves} moves", self.settings.games));
    }
}

impl Observer for Runner<'_> {
    fn saw(&self, game: &GameLog) {
        self.games.send_modify(|games| drop(games.insert(game.seed.get(), game.clone())));
        self.show_progress();
    }

    fn tell(&self, text: &str) {
        self.bar.suspend(|| stderr::tell(&one_line(text, 1000).unwrap_or_default()));
    }
}
