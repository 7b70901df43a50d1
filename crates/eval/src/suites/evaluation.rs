//! An evaluation as a contest, whose tasks are each model on each seed.

use parking_lot::Mutex;

use super::{
    baseline::BaselineLogs,
    report::{self, SuiteReport},
    results::{EvalResults, ModelLogs, PlayerLog},
    settings::Trial,
    suite::SeedLog,
};
use crate::{
    models::TestedModel,
    report::Report,
    runner::{Bookkeeping, Contest, Participant, Progress, TaskError, TaskId, Worker},
};

pub struct Evaluation<'a, S: SuiteReport> {
    suite: &'a S,
    /// The models that play in this run.
    playing: Vec<PlayingModel<'a>>,
    /// The logs of every model, including those of earlier runs, in the order in which they joined.
    models: Mutex<Vec<ModelLogs<S::Log>>>,
    baselines: Vec<BaselineLogs<S::Log>>,
}

#[derive(Clone, Copy)]
struct PlayingModel<'a> {
    model: &'a TestedModel,
    /// The model's index in [`Evaluation::models`].
    index: usize,
}

pub struct EvalTask<'a> {
    player: PlayingModel<'a>,
    trial: Trial,
}

impl<'a, S: SuiteReport> Evaluation<'a, S> {
    /// Adds `models` to the `earlier` models and their `logs`.
    pub fn new(
        suite: &'a S,
        baselines: Vec<BaselineLogs<S::Log>>,
        models: &'a [TestedModel],
        earlier: Vec<Participant>,
        logs: Vec<PlayerLog<S::Log>>,
    ) -> Self {
        let setups = earlier.into_iter().filter_map(|participant| participant.model);
        let mut all: Vec<ModelLogs<S::Log>> = setups.map(ModelLogs::new).collect();
        for PlayerLog { player, log } in logs {
            if let Some(model) = all.iter_mut().find(|model| model.setup.player == player) {
                model.insert(log);
            }
        }
        let mut playing = Vec::new();
        for model in models {
            let existing = all.iter().position(|logs| logs.setup.player == model.name());
            playing.push(PlayingModel { model, index: existing.unwrap_or(all.len()) });
            match existing {
                Some(index) => all[index].setup = model.setup.clone(),
                None => all.push(ModelLogs::new(model.setup.clone())),
            }
        }
        Self { suite, playing, models: Mutex::new(all), baselines }
    }
}

impl<'a, S: SuiteReport> Contest for Evaluation<'a, S> {
    type Task = EvalTask<'a>;
    type Results = EvalResults<S>;

    fn task_noun(&self) -> &'static str {
        self.suite.settings().suite.task_noun()
    }

    fn room_prefix(&self) -> Option<&'static str> {
        S::NEEDS_RELAY.then_some("eval")
    }

    /// The order is seed by seed, so that a run that stops early leaves the models on the same
    /// seeds.
    fn unfinished_tasks(&self) -> Vec<EvalTask<'a>> {
        let models = self.models.lock();
        let mut tasks = Vec::new();
        for trial in self.suite.settings().trials() {
            tasks.extend(self.playing.iter().map(|&player| EvalTask { player, trial }));
        }
        let log_of = |task: &EvalTask| models[task.player.index].get(task.trial);
        tasks.retain(|task| !log_of(task).is_some_and(SeedLog::is_finished));
        tasks.sort_by_key(|task| log_of(task).is_none());
        tasks
    }

    fn id_of(&self, task: &EvalTask) -> TaskId {
        task.trial.task_id(task.player.model.name())
    }

    fn name_of(&self, task: &EvalTask) -> String {
        let Trial { seed, repeat } = task.trial;
        let name = format!("{} {seed}{}", self.suite.settings().suite.seed_noun(), repeat.suffix());
        if self.playing.len() > 1 { format!("{name}, {}", task.player.model.name()) } else { name }
    }

    async fn play(
        &self,
        task: &EvalTask<'a>,
        worker: Worker<'_>,
    ) -> Result<Option<String>, TaskError> {
        let PlayingModel { model, index } = task.player;
        let saved = self.models.lock()[index].get(task.trial).cloned();
        let save = |log: &S::Log| {
            // A game in which the model has neither replied nor been billed has nothing to resume.
            if log.usage().is_some() {
                self.models.lock()[index].insert(log.clone());
                worker.request_save();
            }
        };
        self.suite.play_model(model, task.trial, saved, worker, &save).await
    }

    fn progress(&self) -> Progress {
        let models = self.models.lock();
        let logs = || self.playing.iter().flat_map(|player| models[player.index].iter());
        Progress {
            finished: logs().filter(|log| log.is_finished()).count(),
            total: self.playing.len() * self.suite.settings().trial_count(),
            moves: logs().map(|log| u64::from(log.move_count())).sum(),
        }
    }

    fn results(&self, bookkeeping: &Bookkeeping) -> EvalResults<S> {
        let mut results =
            EvalResults::new(self.suite, &self.models.lock(), &self.baselines, bookkeeping);
        results.warnings = report::warnings(self.suite, &results, &bookkeeping.faults.lock());
        results
    }

    fn report(&self, results: &EvalResults<S>) -> anyhow::Result<Report> {
        report::build(self.suite, results)
    }

    fn spreadsheet(&self, results: &EvalResults<S>) -> Vec<u8> {
        results.spreadsheet()
    }
}
