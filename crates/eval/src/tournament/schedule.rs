//! A tournament under way: its matches, played and waiting.

use std::time::Duration;

use parking_lot::Mutex;

use super::{
    duel::{Duel, MatchLog, Pairing, Settings},
    play::Match,
    player::Player,
    report,
    results::{Ledger, Results},
};
use crate::contest::{Contest, Job, Progress, Records, Setup, Stop, TaskId, report::Report};

pub struct Tournament<'a> {
    settings: Settings,
    players: Vec<Player<'a>>,
    /// Round by round, so that a run that stops early leaves the pairs level.
    schedule: Vec<Pairing>,
    ledger: Mutex<Ledger>,
    pace: Duration,
}

impl<'a> Tournament<'a> {
    pub fn new(
        settings: Settings,
        players: Vec<Player<'a>>,
        mut ledger: Ledger,
        pace: Duration,
    ) -> Self {
        ledger.members.retain(|member| players.iter().all(|player| player.name() != member.name));
        ledger.members.extend(players.iter().map(Player::member));
        let mut schedule = Vec::new();
        for round in 0..settings.games {
            for (place, a) in players.iter().enumerate() {
                let pairing = |b: &Player| settings.pairing(round, [a.name(), b.name()]);
                schedule.extend(players[place + 1..].iter().map(pairing));
            }
        }
        Self { settings, players, schedule, ledger: ledger.into(), pace }
    }

    pub fn setups(&self) -> Vec<Setup> {
        self.ledger.lock().members.iter().filter_map(|member| member.model.clone()).collect()
    }

    fn player(&self, name: &str) -> anyhow::Result<&Player<'a>> {
        let player = self.players.iter().find(|player| player.name() == name);
        player.ok_or_else(|| anyhow::anyhow!("{name} is not playing"))
    }
}

impl Contest for Tournament<'_> {
    type Task = Pairing;
    type Results = Results;

    fn noun(&self) -> &'static str {
        "matches"
    }

    fn room_prefix(&self) -> Option<&'static str> {
        Some("tournament")
    }

    fn waiting(&self) -> Vec<Pairing> {
        let ledger = self.ledger.lock();
        let is_waiting =
            |it: &&Pairing| ledger.matches.get(it).is_none_or(|log| log.end_reason.is_none());
        self.schedule.iter().filter(is_waiting).cloned().collect()
    }

    fn name_of(&self, Pairing { seed, players: [first, second] }: &Pairing) -> String {
        format!("Seed {seed}, {first} against {second}")
    }

    fn id_of(&self, pairing: &Pairing) -> TaskId {
        pairing.task_id()
    }

    async fn play(&self, pairing: &Pairing, job: Job<'_>) -> Result<Option<String>, Stop> {
        let saved = self.ledger.lock().matches.get(pairing).cloned();
        let duel = match saved {
            Some(saved) => Duel::replay(&saved, self.settings.size)?,
            None => Duel::new(pairing, self.settings.size)?,
        };
        let save = |log: &MatchLog| {
            // A match in which nothing was played or paid for has nothing to resume.
            if log.turns > 0 || log.seats.iter().any(|side| side.effort.is_some()) {
                self.ledger.lock().matches.insert(pairing.clone(), log.clone());
                job.mark_changed();
            }
        };
        let players = [self.player(&pairing.players[0])?, self.player(&pairing.players[1])?];
        let (log, url) = Match::open(duel, players, job, &save).await?.play(self.pace).await?;
        Ok(Some(format!("{} {url}", report::verdict(&log))))
    }

    fn progress(&self) -> Progress {
        let ledger = self.ledger.lock();
        let logs = Vec::from_iter(self.schedule.iter().filter_map(|it| ledger.matches.get(it)));
        Progress {
            finished: logs.iter().filter(|log| log.end_reason.is_some()).count(),
            total: self.schedule.len(),
            moves: logs.iter().map(|log| 2 * u64::from(log.turns)).sum(),
        }
    }

    fn results(&self, records: &Records) -> Results {
        let progress = self.progress();
        Results::new(&self.settings, &self.ledger.lock(), &progress, records)
    }

    fn report(&self, results: &Results) -> anyhow::Result<Report> {
        report::of(results)
    }
}
