//! An evaluation under way: every player's logs, and the seeds that are left.

use parking_lot::Mutex;
use snake_shared::engine::Seed;

use super::{
    baseline::Baseline,
    report::{self, Reported},
    results::{ModelLogs, Results},
    suite::Log,
};
use crate::contest::{
    Contest, Entrant, Job, Progress, Records, Setup, Stop, TaskId, report::Report,
};

pub struct Evaluation<'a, S: Reported> {
    suite: S,
    /// This run's models, each with its place in `models`.
    entrants: Vec<(&'a Entrant, usize)>,
    /// Those of earlier runs too, in the order in which they joined.
    models: Mutex<Vec<ModelLogs<S::Log>>>,
    baselines: Vec<(&'static str, Vec<S::Log>)>,
}

/// One model on one seed.
pub struct Task<'a> {
    entrant: &'a Entrant,
    place: usize,
    seed: Seed,
}

impl<'a, S: Reported> Evaluation<'a, S> {
    pub fn new(suite: S, entrants: &'a [Entrant], mut models: Vec<ModelLogs<S::Log>>) -> Self {
        let join = |entrant: &'a Entrant| {
            let setup = entrant.setup.clone();
            let place = models.iter().position(|model| model.setup.player == setup.player);
            match place {
                Some(place) => models[place].setup = setup,
                None => models.push(ModelLogs { setup, logs: Default::default() }),
            }
            (entrant, place.unwrap_or(models.len() - 1))
        };
        let entrants = entrants.iter().map(join).collect();
        let play = |&baseline: &Baseline| {
            let logs = suite.settings().seeds().map(|seed| suite.play_baseline(baseline, seed));
            (baseline.name(), logs.collect())
        };
        let baselines = Baseline::all_of(suite.settings().suite).iter().map(play).collect();
        Self { suite, entrants, models: models.into(), baselines }
    }

    pub fn setups(&self) -> Vec<Setup> {
        self.models.lock().iter().map(|model| model.setup.clone()).collect()
    }
}

impl<'a, S: Reported> Contest for Evaluation<'a, S> {
    type Task = Task<'a>;
    type Results = Results<S>;

    fn noun(&self) -> &'static str {
        self.suite.settings().noun()
    }

    fn room_prefix(&self) -> Option<&'static str> {
        S::NEEDS_RELAY.then_some("eval")
    }

    /// Seed by seed, so that a run that stops early leaves the models on the same seeds.
    fn waiting(&self) -> Vec<Task<'a>> {
        let models = self.models.lock();
        let tasks = self.suite.settings().seeds().flat_map(|seed| {
            self.entrants.iter().map(move |&(entrant, place)| Task { entrant, place, seed })
        });
        let log = |task: &Task| models[task.place].logs.get(&task.seed.get());
        tasks.filter(|task| log(task).and_then(Log::score).is_none()).collect()
    }

    fn name_of(&self, task: &Task) -> String {
        let seed = format!("{} {}", self.suite.settings().seed_noun(), task.seed);
        if self.entrants.len() > 1 { format!("{seed}, {}", task.entrant.name()) } else { seed }
    }

    fn id_of(&self, task: &Task) -> TaskId {
        TaskId { seed: task.seed.get(), players: vec![task.entrant.name().to_owned()] }
    }

    async fn play(&self, task: &Task<'a>, job: Job<'_>) -> Result<Option<String>, Stop> {
        let Task { entrant, place, seed } = *task;
        let saved = self.models.lock()[place].logs.get(&seed.get()).cloned();
        // A game in which the model never answered has nothing to resume.
        let save = |log: &S::Log| {
            if log.effort().is_some() {
                self.models.lock()[place].logs.insert(seed.get(), log.clone());
                job.mark_changed();
            }
        };
        self.suite.play_model(entrant, seed, saved, job, &save).await
    }

    fn progress(&self) -> Progress {
        let models = self.models.lock();
        let logs = || self.entrants.iter().flat_map(|&(_, place)| models[place].logs.values());
        Progress {
            finished: logs().filter_map(Log::score).count(),
            total: self.entrants.len() * usize::from(self.suite.settings().games),
            moves: logs().map(|log| u64::from(log.moves())).sum(),
        }
    }

    fn results(&self, records: &Records) -> Results<S> {
        let mut results = Results::new(&self.suite, &self.models.lock(), &self.baselines, records);
        results.warnings = report::warnings(&self.suite, &results, &records.faults.lock());
        results
    }

    fn report(&self, results: &Results<S>) -> anyhow::Result<Report> {
        report::of(&self.suite, results)
    }
}
