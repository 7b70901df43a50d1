//! The order in which tasks are played, and when a player is given up for this run.

use std::collections::{HashMap, VecDeque};

use super::faults::{FaultKind, Faults, TaskId};

/// After this many failed tasks in a row, the fault is taken to be the provider's or the settings'.
const MAX_FAILURES: usize = 3;
/// The same for unanswered tasks, once the model has shown that it can answer.
const MAX_UNANSWERED: usize = 10;

pub struct Queue<T> {
    waiting: VecDeque<Entry<T>>,
    players: HashMap<String, Health>,
    /// How many tasks have been handed out.
    started: u64,
}

pub struct Entry<T> {
    pub task: T,
    pub id: TaskId,
    has_failed_before: bool,
    /// Its place in the order in which tasks were handed out.
    number: u64,
}

#[derive(Default)]
struct Health {
    has_finished_any: bool,
    is_given_up: bool,
    /// Since its last finished task.
    unanswered: usize,
    /// The tasks that failed, each with the number of the last task that had begun by then.
    outages: Vec<(TaskId, u64)>,
}

impl<T> Queue<T> {
    /// Tasks that were skipped in an earlier run go last, since they may never be answered.
    pub fn new(tasks: impl Iterator<Item = (T, TaskId)>, faults: &Faults) -> Self {
        let entry = |(task, id)| {
            let has_failed_before = faults.kind_of(&id).is_some();
            Entry { task, id, has_failed_before, number: 0 }
        };
        let mut waiting = Vec::from_iter(tasks.map(entry));
        waiting.sort_by_key(|it| faults.kind_of(&it.id).is_some_and(|it| it != FaultKind::Outage));
        Self { waiting: waiting.into(), players: HashMap::new(), started: 0 }
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn next(&mut self) -> Option<Entry<T>> {
        let any_player = |entry: &Entry<T>, test: fn(&Health) -> bool| {
            entry.id.players.iter().filter_map(|name| self.players.get(name)).any(test)
        };
        let is_playable = |entry: &Entry<T>| !any_player(entry, |it| it.is_given_up);
        // After a failure, only a task that has never failed can tell whether the provider is down.
        let is_informative = |entry: &Entry<T>| {
            !(entry.has_failed_before && any_player(entry, |it| !it.outages.is_empty()))
        };
        let place = self.waiting.iter().position(|it| is_playable(it) && is_informative(it));
        let place = place.or_else(|| self.waiting.iter().position(is_playable))?;
        self.started += 1;
        Some(Entry { number: self.started, ..self.waiting.remove(place)? })
    }

    /// Returns the tasks whose failure this shows to have been particular to them.
    pub fn finished(&mut self, entry: &Entry<T>) -> Vec<TaskId> {
        let mut narrowed = Vec::new();
        for name in &entry.id.players {
            let health = self.players.entry(name.clone()).or_default();
            health.has_finished_any = true;
            health.unanswered = 0;
            let earlier = health.outages.extract_if(.., |(_, started)| *started < entry.number);
            narrowed.extend(earlier.map(|(task, _)| task));
        }
        narrowed
    }

    pub fn failed(&mut self, entry: &Entry<T>, player: &str, kind: FaultKind) {
        let health = self.players.entry(player.to_owned()).or_default();
        match kind {
            FaultKind::Declined => {}
            FaultKind::Unanswered => health.unanswered += 1,
            FaultKind::Failed | FaultKind::Outage => {
                health.outages.push((entry.id.clone(), self.started));
            }
        }
        let patience = if health.has_finished_any { MAX_UNANSWERED } else { MAX_FAILURES };
        health.is_given_up |= health.outages.len() >= MAX_FAILURES || health.unanswered >= patience;
    }

    pub fn give_up(&mut self, player: &str) {
        self.players.entry(player.to_owned()).or_default().is_given_up = true;
    }
}
