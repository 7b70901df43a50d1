//! The order in which tasks are played, with a circuit breaker for each player.

use std::collections::{HashMap, VecDeque};

use super::{FaultKind, Faults, TaskId};

/// After this many failed tasks in a row, the provider or the settings are taken to be at fault,
/// and the player is given up for this run.
const MAX_FAILURES: usize = 3;
/// The higher limit on unanswered tasks in a row, for a model that has shown that it can answer.
const MAX_UNANSWERED: usize = 10;

pub struct TaskQueue<T> {
    waiting: VecDeque<QueuedTask<T>>,
    players: HashMap<String, PlayerHealth>,
    /// How many tasks have been started.
    started: u64,
}

pub struct QueuedTask<T> {
    pub task: T,
    pub id: TaskId,
    failed_in_earlier_run: bool,
    /// The task's place in the order of starting, from 1. It is 0 while the task waits.
    sequence: u64,
}

#[derive(Default)]
struct PlayerHealth {
    has_finished_a_task: bool,
    is_given_up: bool,
    /// The tasks that went unanswered since the player last finished one.
    unanswered: usize,
    outages: Vec<Outage>,
}

/// A failure that no later success has shown to be particular to its task.
struct Outage {
    task: TaskId,
    /// How many tasks had been started when it failed.
    started_by_then: u64,
}

impl<T> TaskQueue<T> {
    /// Tasks that an earlier run skipped go last, because they may never be answered.
    pub fn new(tasks: impl Iterator<Item = (TaskId, T)>, faults: &Faults) -> Self {
        let queued = |(id, task)| {
            let failed_in_earlier_run = faults.kind_of(&id).is_some();
            QueuedTask { task, id, failed_in_earlier_run, sequence: 0 }
        };
        let was_skipped = |entry: &QueuedTask<T>| {
            faults.kind_of(&entry.id).is_some_and(|kind| kind != FaultKind::Outage)
        };
        let mut waiting: Vec<_> = tasks.map(queued).collect();
        waiting.sort_by_key(was_skipped);
        Self { waiting: waiting.into(), players: HashMap::new(), started: 0 }
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// The task that [`Self::pop`] would start.
    pub fn peek(&self) -> Option<&TaskId> {
        Some(&self.waiting[self.next_index()?].id)
    }

    /// Starts the next task whose players have not been given up.
    pub fn pop(&mut self) -> Option<QueuedTask<T>> {
        let entry = self.waiting.remove(self.next_index()?)?;
        self.started += 1;
        Some(QueuedTask { sequence: self.started, ..entry })
    }

    fn next_index(&self) -> Option<usize> {
        let any_player = |entry: &QueuedTask<T>, test: fn(&PlayerHealth) -> bool| {
            entry.id.players.iter().filter_map(|name| self.players.get(name)).any(test)
        };
        let is_playable = |entry: &QueuedTask<T>| !any_player(entry, |health| health.is_given_up);
        // After a failure, only a task that has never failed can tell whether the provider is down.
        let is_informative = |entry: &QueuedTask<T>| {
            !entry.failed_in_earlier_run || !any_player(entry, |health| !health.outages.is_empty())
        };
        let best =
            self.waiting.iter().position(|entry| is_playable(entry) && is_informative(entry));
        best.or_else(|| self.waiting.iter().position(is_playable))
    }

    /// Returns the tasks that had failed before this one started. Its success shows that their
    /// failures were particular to them.
    pub fn record_success(&mut self, entry: &QueuedTask<T>) -> Vec<TaskId> {
        let mut isolated = Vec::new();
        for name in &entry.id.players {
            let health = self.health(name);
            health.has_finished_a_task = true;
            health.unanswered = 0;
            let is_earlier = |outage: &mut Outage| outage.started_by_then < entry.sequence;
            isolated.extend(health.outages.extract_if(.., is_earlier).map(|outage| outage.task));
        }
        isolated
    }

    pub fn record_failure(&mut self, entry: &QueuedTask<T>, player: &str, kind: FaultKind) {
        let started_by_then = self.started;
        let health = self.health(player);
        match kind {
            FaultKind::Declined => {}
            FaultKind::Unanswered => health.unanswered += 1,
            FaultKind::Failed | FaultKind::Outage => {
                health.outages.push(Outage { task: entry.id.clone(), started_by_then });
            }
        }
        let max_unanswered = if health.has_finished_a_task { MAX_UNANSWERED } else { MAX_FAILURES };
        if health.outages.len() >= MAX_FAILURES || health.unanswered >= max_unanswered {
            health.is_given_up = true;
        }
    }

    /// Starts no more tasks of `player`.
    pub fn give_up(&mut self, player: &str) {
        self.health(player).is_given_up = true;
    }

    fn health(&mut self, player: &str) -> &mut PlayerHealth {
        self.players.entry(player.to_owned()).or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::{Fault, Repeat};

    /// A letter is a task that is `d`eclined, is `u`nanswered, meets an `o`utage, or else succeeds.
    fn kind(letter: char) -> Option<FaultKind> {
        match letter {
            'd' => Some(FaultKind::Declined),
            'u' => Some(FaultKind::Unanswered),
            'o' => Some(FaultKind::Outage),
            _ => None,
        }
    }

    /// The seeds that one worker plays, given each seed's result in an earlier run and in this one.
    fn played(earlier: &str, results: &str) -> Vec<u64> {
        let id = |seed| TaskId { seed, repeat: Repeat::FIRST, players: vec!["m".into()] };
        let fault = |(seed, letter)| {
            let kind = kind(letter)?;
            Some(Fault { task: id(seed), player: "m".into(), kind, cause: String::new() })
        };
        let faults = (0..).zip(earlier.chars()).filter_map(fault).collect();
        let tasks = (0..).zip(results.chars()).map(|(seed, letter)| (id(seed), letter));
        let mut queue = TaskQueue::new(tasks, &faults);
        let mut seeds = Vec::new();
        while let Some(entry) = queue.pop() {
            seeds.push(entry.id.seed);
            if let Some(kind) = kind(entry.task) {
                queue.record_failure(&entry, "m", kind);
            } else {
                queue.record_success(&entry);
            }
        }
        seeds
    }

    #[test]
    fn a_player_is_given_up_after_too_many_failures_in_a_row() {
        let cases = [
            ("ooo##", 3),
            ("oo#oo#", 6),
            ("uuu##", 3),
            ("#uuuuuuuuu#", 11),
            ("#uuuuuuuuuu#", 11),
            ("dddddddddddd#", 13),
        ];
        for (results, count) in cases {
            assert_eq!(played("", results).len(), count, "{results}");
        }
    }

    #[test]
    fn tasks_that_failed_in_an_earlier_run_give_way_to_fresh_ones() {
        let cases = [
            ("du..", "####", [2, 3, 0, 1]),
            ("oo..", "####", [0, 1, 2, 3]),
            ("oo..", "oo##", [0, 2, 1, 3]),
        ];
        for (earlier, results, order) in cases {
            assert_eq!(played(earlier, results), order, "{earlier}, {results}");
        }
    }
}
