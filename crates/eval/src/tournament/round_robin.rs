//! A tournament as a contest, whose tasks are its scheduled matches.

use anyhow::Context;
use parking_lot::Mutex;

use super::{
    competitor::Competitor,
    live_match::{LiveMatch, MatchContext},
    local_match::LocalMatch,
    log::MatchLog,
    report,
    results::{MatchHistory, TournamentResults},
    schedule::Pairing,
    sequential::{SprtQuestion, SprtResult},
    spreadsheet,
};
use crate::{
    cost::Forecast,
    models::{TaskOutline, TestedModel},
    report::Report,
    runner::{Bookkeeping, Contest, Faults, Progress, TaskError, TaskId, Worker},
};

pub struct RoundRobin<'a> {
    context: MatchContext<'a>,
    competitors: Vec<Competitor<'a>>,
    /// The matches between this run's competitors, finished or not.
    schedule: Vec<Pairing>,
    history: Mutex<MatchHistory>,
    sprt: Option<SprtQuestion>,
}

impl<'a> RoundRobin<'a> {
    pub fn new(
        context: MatchContext<'a>,
        competitors: Vec<Competitor<'a>>,
        mut history: MatchHistory,
        sprt: Option<SprtQuestion>,
    ) -> Self {
        let names: Vec<&str> = competitors.iter().map(Competitor::name).collect();
        history.participants.retain(|earlier| !names.contains(&earlier.name.as_str()));
        history.participants.extend(competitors.iter().map(Competitor::participant));
        let schedule = context.settings.schedule(&names);
        Self { context, competitors, schedule, history: Mutex::new(history), sprt }
    }

    /// What `model` will take to play the matches that it has left.
    pub fn forecast(
        &self,
        model: &TestedModel,
        outline: &TaskOutline,
        faults: &Faults,
    ) -> Forecast {
        let has_model = |pairing: &&Pairing| pairing.players.iter().any(|it| it == model.name());
        let matches_left = self.unfinished_tasks().iter().filter(has_model).count();
        let (scored, _) = self.history.lock().partition_scored(&self.context.settings, faults);
        let usage = |log: &MatchLog| Some((log.repeat, log.seat_of(model.name())?.usage?));
        let usages = Vec::from_iter(scored.iter().filter_map(usage));
        Forecast::new(&model.setup, outline, matches_left, &usages)
    }

    fn sprt_result(&self) -> Option<SprtResult> {
        Some(self.sprt.as_ref()?.answer(&self.schedule, &self.history.lock()))
    }

    /// Whether `--sprt` has its verdict, so that no more matches are needed.
    fn is_decided(&self) -> bool {
        self.sprt_result().is_some_and(|result| result.is_decided())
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
        if self.is_decided() {
            return Vec::new();
        }
        let history = self.history.lock();
        let mut tasks = self.schedule.clone();
        tasks.retain(|pairing| !history.matches.get(pairing).is_some_and(MatchLog::is_finished));
        tasks.sort_by_key(|pairing| !history.matches.contains_key(pairing));
        tasks
    }

    fn id_of(&self, pairing: &Pairing) -> TaskId {
        pairing.clone()
    }

    fn name_of(&self, pairing: &Pairing) -> String {
        let Pairing { seed, repeat, players } = pairing;
        format!("Seed {seed}{}, {}", repeat.suffix(), report::line_up(players))
    }

    async fn play(
        &self,
        pairing: &Pairing,
        worker: Worker<'_>,
    ) -> Result<Option<String>, TaskError> {
        if self.is_decided() {
            return Ok(None);
        }
        let settings = &self.context.settings;
        let saved = self.history.lock().matches.get(pairing).cloned();
        let local = match saved {
            Some(saved) => LocalMatch::replay(&saved, settings)?,
            None => LocalMatch::new(pairing, settings)?,
        };
        let save = |log: &MatchLog| {
            // A match in which nothing was played or paid for has nothing to resume.
            if log.turns > 0 || log.seats.iter().any(|seat| seat.usage.is_some()) {
                self.history.lock().matches.insert(pairing.clone(), log.clone());
                worker.request_save();
            }
        };
        let competitors = pairing.players.iter().map(|name| self.competitor(name));
        let competitors = competitors.collect::<anyhow::Result<Vec<_>>>()?;
        LiveMatch::new(local, &competitors, &self.context, worker, &save)?.play().await.map(Some)
    }

    fn progress(&self) -> Progress {
        let is_decided = self.is_decided();
        let history = self.history.lock();
        let logs = || self.schedule.iter().filter_map(|pairing| history.matches.get(pairing));
        let finished = logs().filter(|log| log.is_finished()).count();
        let turns = logs().flat_map(|log| log.seats.iter().map(|seat| log.turns_played_by(seat)));
        Progress {
            finished,
            total: if is_decided { finished } else { self.schedule.len() },
            moves: turns.map(u64::from).sum(),
        }
    }

    fn results(&self, bookkeeping: &Bookkeeping) -> TournamentResults {
        let progress = self.progress();
        let sprt = self.sprt_result();
        TournamentResults::new(
            &self.context.settings,
            &self.history.lock(),
            &progress,
            sprt,
            bookkeeping,
        )
    }

    fn report(&self, results: &TournamentResults) -> anyhow::Result<Report> {
        report::build(results)
    }

    fn spreadsheet(&self, results: &TournamentResults) -> Vec<u8> {
        spreadsheet::write(results)
    }
}
