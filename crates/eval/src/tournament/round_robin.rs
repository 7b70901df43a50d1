//! A tournament as a contest, whose tasks are its scheduled matches.

use std::time::Duration;

use anyhow::Context;
use parking_lot::Mutex;

use super::{
    competitor::Competitor,
    live_match::LiveMatch,
    local_match::LocalMatch,
    log::MatchLog,
    report,
    results::{MatchHistory, TournamentResults},
    schedule::{Pairing, TournamentSettings},
};
use crate::{
    report::Report,
    runner::{Bookkeeping, Contest, Progress, TaskError, TaskId, Worker},
};

pub struct RoundRobin<'a> {
    settings: TournamentSettings,
    competitors: Vec<Competitor<'a>>,
    /// The matches between this run's competitors, finished or not.
    schedule: Vec<Pairing>,
    history: Mutex<MatchHistory>,
    min_turn_time: Duration,
}

impl<'a> RoundRobin<'a> {
    pub fn new(
        settings: TournamentSettings,
        competitors: Vec<Competitor<'a>>,
        mut history: MatchHistory,
        min_turn_time: Duration,
    ) -> Self {
        let names: Vec<&str> = competitors.iter().map(Competitor::name).collect();
        history.participants.retain(|earlier| !names.contains(&earlier.name.as_str()));
        history.participants.extend(competitors.iter().map(Competitor::participant));
        let schedule = settings.schedule(&names);
        Self { settings, competitors, schedule, history: Mutex::new(history), min_turn_time }
    }

    fn competitor(&self, name: &str) -> anyhow::Result<&Competitor<'a>> {
        let found = self.competitors.iter().find(|competitor| competitor.name() == name);
        found.with_context(|| format!("{name} is not playing"))
    }
}

impl Contest for RoundRobin<'_> {
    type Task = Pairing;
    type Results = TournamentResults;

    fn task_noun(&self) -> &'static str {
        "matches"
    }

    fn room_prefix(&self) -> Option<&'static str> {
        Some("tournament")
    }

    fn unfinished_tasks(&self) -> Vec<Pairing> {
        let history = self.history.lock();
        let is_finished = |pairing| history.matches.get(pairing).is_some_and(MatchLog::is_finished);
        self.schedule.iter().filter(|&pairing| !is_finished(pairing)).cloned().collect()
    }

    fn id_of(&self, pairing: &Pairing) -> TaskId {
        pairing.task_id()
    }

    fn name_of(&self, pairing: &Pairing) -> String {
        let Pairing { seed, players: [first, second] } = pairing;
        format!("Seed {seed}, {first} against {second}")
    }

    async fn play(
        &self,
        pairing: &Pairing,
        worker: Worker<'_>,
    ) -> Result<Option<String>, TaskError> {
        let saved = self.history.lock().matches.get(pairing).cloned();
        let local = match saved {
            Some(saved) => LocalMatch::replay(&saved, &self.settings)?,
            None => LocalMatch::new(pairing, &self.settings)?,
        };
        let save = |log: &MatchLog| {
            // A match in which nothing was played or paid for has nothing to resume.
            if log.turns > 0 || log.seats.iter().any(|seat| seat.usage.is_some()) {
                self.history.lock().matches.insert(pairing.clone(), log.clone());
                worker.request_save();
            }
        };
        let [first, second] = &pairing.players;
        let competitors = [self.competitor(first)?, self.competitor(second)?];
        let live = LiveMatch::new(local, competitors, worker, &save)?;
        live.play(self.min_turn_time).await.map(Some)
    }

    fn progress(&self) -> Progress {
        let history = self.history.lock();
        let logs = || self.schedule.iter().filter_map(|pairing| history.matches.get(pairing));
        Progress {
            finished: logs().filter(|log| log.is_finished()).count(),
            total: self.schedule.len(),
            moves: logs().map(|log| 2 * u64::from(log.turns)).sum(),
        }
    }

    fn results(&self, bookkeeping: &Bookkeeping) -> TournamentResults {
        let progress = self.progress();
        TournamentResults::new(&self.settings, &self.history.lock(), &progress, bookkeeping)
    }

    fn report(&self, results: &TournamentResults) -> anyhow::Result<Report> {
        report::build(results)
    }
}
