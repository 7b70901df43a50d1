//! Why tasks were left unfinished, and which of the finished ones can therefore be scored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::TaskId;

/// A warning lists no more seeds than this.
const MAX_LISTED_SEEDS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// The model or its provider's filter declined a position.
    Declined,
    /// The replies to a position were all empty or truncated.
    Unanswered,
    /// A request failed, and the provider then answered others.
    Failed,
    /// A request failed, and as far as is known any other would have failed too.
    Outage,
}

/// The latest reason why a task could not be finished, as `results.json` stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    #[serde(flatten)]
    pub task: TaskId,
    /// The player whose provider or webhook was at fault.
    pub player: String,
    pub kind: FaultKind,
    pub cause: String,
}

#[derive(Clone, Copy)]
pub enum TaskState {
    /// No move has been made.
    NotStarted,
    Started,
    Finished,
}

/// The fault of each unfinished task that has one.
#[derive(Clone, Default)]
pub struct Faults(BTreeMap<TaskId, Fault>);

impl FromIterator<Fault> for Faults {
    fn from_iter<I: IntoIterator<Item = Fault>>(faults: I) -> Self {
        Self(faults.into_iter().map(|fault| (fault.task.clone(), fault)).collect())
    }
}

impl Faults {
    /// Replaces the task's fault. A task that is known to fail in isolation does not become an
    /// outage by failing again.
    pub fn record(&mut self, mut fault: Fault) {
        if fault.kind == FaultKind::Outage && self.kind_of(&fault.task) == Some(FaultKind::Failed) {
            fault.kind = FaultKind::Failed;
        }
        self.0.insert(fault.task.clone(), fault);
    }

    pub fn remove(&mut self, task: &TaskId) {
        self.0.remove(task);
    }

    pub fn kind_of(&self, task: &TaskId) -> Option<FaultKind> {
        self.0.get(task).map(|fault| fault.kind)
    }

    /// Records that what looked like an outage was particular to `task`.
    pub fn mark_isolated(&mut self, task: &TaskId) {
        if let Some(fault) = self.0.get_mut(task) {
            fault.kind = FaultKind::Failed;
        }
    }

    pub fn to_vec(&self) -> Vec<Fault> {
        self.0.values().cloned().collect()
    }

    /// The length of the prefix of `series` whose finished tasks may be scored.
    ///
    /// Short games finish first, so scoring every finished game of a stopped run would bias its
    /// figures. The prefix therefore ends at the first gap. A task that was skipped for a fault of
    /// its own is not a gap. But long and hard tasks are likelier to meet a fault, so only a
    /// quarter of the series may be skipped, not counting tasks that were declined before any move.
    pub fn scorable_prefix(&self, series: &[(TaskId, TaskState)]) -> usize {
        let mut skips_left = (series.len() / 4).max(1);
        for (index, (task, state)) in series.iter().enumerate() {
            match (state, self.kind_of(task)) {
                (TaskState::Finished, _) | (TaskState::NotStarted, Some(FaultKind::Declined)) => {}
                (_, None | Some(FaultKind::Outage)) => return index,
                _ if skips_left == 0 => return index,
                _ => skips_left -= 1,
            }
        }
        series.len()
    }

    /// A warning for each player and kind of fault. `seed_noun` is "seed" or "puzzle".
    pub fn warnings(&self, seed_noun: &str) -> Vec<String> {
        let mut groups = BTreeMap::<_, Vec<&Fault>>::new();
        for fault in self.0.values() {
            groups.entry((&fault.player, fault.kind)).or_default().push(fault);
        }
        groups.values().map(|group| warning(group, seed_noun)).collect()
    }
}

/// `group` must not be empty. Its first fault gives the cause.
fn warning(group: &[&Fault], seed_noun: &str) -> String {
    let Fault { player, kind, cause, .. } = group[0];
    let mut seeds: Vec<String> = group.iter().map(|fault| fault.task.seed.to_string()).collect();
    seeds.dedup();
    let plural = if seeds.len() > 1 { "s" } else { "" };
    let mut list = seeds[..seeds.len().min(MAX_LISTED_SEEDS)].join(", ");
    if seeds.len() > MAX_LISTED_SEEDS {
        list += &format!(" and {} more", seeds.len() - MAX_LISTED_SEEDS);
    }
    let verdict = if *kind == FaultKind::Outage { "Not scored" } else { "Skipped" };
    let cause = cause.trim_end_matches('.');
    format!("{verdict} for {player}: {seed_noun}{plural} {list}. Cause: {cause}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Repeat;

    /// A letter is a task that is finished (`#`), waiting (`.`), declined at once (`d`) or after a
    /// move (`D`), `f`ailed, or held up by an `o`utage.
    fn parse(letters: &str) -> (Vec<(TaskId, TaskState)>, Faults) {
        let mut series = Vec::new();
        let mut faults = Faults::default();
        for (seed, letter) in (1..).zip(letters.chars()) {
            let task = TaskId { seed, repeat: Repeat::FIRST, players: vec!["m".into()] };
            let (state, kind) = match letter {
                '#' => (TaskState::Finished, None),
                '.' => (TaskState::Started, None),
                'd' => (TaskState::NotStarted, Some(FaultKind::Declined)),
                'D' => (TaskState::Started, Some(FaultKind::Declined)),
                'f' => (TaskState::Started, Some(FaultKind::Failed)),
                _ => (TaskState::Started, Some(FaultKind::Outage)),
            };
            if let Some(kind) = kind {
                let cause = "no.".into();
                faults.record(Fault { task: task.clone(), player: "m".into(), kind, cause });
            }
            series.push((task, state));
        }
        (series, faults)
    }

    #[test]
    fn scoring_stops_at_the_first_gap_and_steps_over_a_few_skips() {
        let cases = [
            ("####", 4),
            ("#.##", 1),
            ("#o##", 1),
            ("#f##", 4),
            ("ddd#", 4),
            ("D#f#", 2),
            ("D#f#####", 8),
        ];
        for (letters, length) in cases {
            let (series, faults) = parse(letters);
            assert_eq!(faults.scorable_prefix(&series), length, "{letters}");
        }
    }

    #[test]
    fn warnings_group_the_seeds_by_kind_of_fault() {
        let (_, faults) = parse("od#dddddddddddd");
        let expected = [
            "Skipped for m: seeds 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14 and 1 more. Cause: no.",
            "Not scored for m: seed 1. Cause: no.",
        ];
        assert_eq!(faults.warnings("seed"), expected);
    }
}
